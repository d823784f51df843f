"""Formulas wired to named quantities."""

from collections.abc import Callable
from typing import Any, Literal, NamedTuple


class Rule(NamedTuple):
    """How to compute some quantities from others."""

    outputs: tuple[str, ...]
    formula: Callable[..., Any]
    inputs: tuple[str, ...]
    settings: tuple[Any, ...]


def rule(outputs: str, formula: Callable[..., Any], inputs: str = "", *settings: Any) -> Rule:
    """Declare `outputs = formula(*settings, *inputs)`, with spaces between the names.

    The formula is a function at the top of a module, and its settings are plain numbers or text.
    """
    return Rule(tuple(outputs.split()), formula, tuple(inputs.split()), settings)


class Kind(NamedTuple):
    """The shape of a quantity, and whether each particle has its own."""

    shape: tuple[int, ...] = ()
    is_complex: bool = False
    home: Literal["particle", "shared", "table"] = "particle"

    @property
    def real_shape(self) -> tuple[int, ...]:
        """The shape with a last axis for the real and imaginary parts, if there are both."""
        return (*self.shape, 2) if self.is_complex else self.shape
