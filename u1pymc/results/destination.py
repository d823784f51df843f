"""The right to write a result to a path: reuse the same one, and never replace another."""

import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from u1pymc.errors import InputError
from u1pymc.results.reading import DamagedError, read_attrs


@dataclass(frozen=True)
class Destination:
    """A run or a scan, and where it is to go."""

    kind: str
    key: str
    path: Path
    name: str
    """The file name that no other result has."""
    force: bool
    change: Callable[[Mapping[str, Any]], str]
    """Says, from its root attributes, how another result of this kind differs."""

    def is_met(self) -> bool:
        """Say whether the path holds this result, to reuse. Refuse it if it holds anything else."""
        if self.force or not os.path.isfile(self.path):
            return False
        remedy = "Choose another output, or add force=true to replace it."
        try:
            attrs = read_attrs(self.path)
            is_kin = attrs["kind"] == self.kind
            change = self.change(attrs) if is_kin else f"a {attrs['kind']}"
        except InputError as error:
            if self.path.name == self.name and isinstance(error, DamagedError):
                return False
            raise InputError(f"The output exists, and {error}\n{remedy}") from None
        if attrs.get("run_hash") != self.key:
            raise InputError(f"{self.path} holds a different result ({change}). {remedy}")
        return True

    def save(self, write: Callable[[Path], None]) -> None:
        """Write to the path, or beside it if another result has come there meanwhile."""
        try:
            self.is_met()
        except InputError:
            write(spare := self.path.with_name(self.name))
            raise InputError(
                f"{self.path} was taken during this {self.kind}, which is saved as {spare}."
            ) from None
        write(self.path)
