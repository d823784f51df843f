"""One config file, with its keys where the command line has them."""

import os
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from u1pymc.errors import InputError
from u1pymc.inputs import library
from u1pymc.inputs.fields import listed
from u1pymc.inputs.files import MAX_YAML_BYTES, read_text, read_yaml

SECTIONS = ("model", "data", "prior", "sampler", "scan")
_HEADER = re.compile(r"(?:\s*#.*\n)*?\s*#\s*@package[ \t]+(\S+)")
_RUN_KEYS = ("prior", "data", "ordering", "sampler", "scan", "seed")


def literal(text: str) -> str:
    """Escape text, so that interpolation gives it back."""
    return re.sub(r"(\\*)\$\{", r"\1\1\\${", text)


@dataclass
class Document:
    """A file of a config group, which is "" at the top. `read` fills in the rest."""

    group: str
    path: Path
    children: tuple[Path, ...] = ()
    """The files that inherit from this one."""
    content: dict[str, Any] = field(default_factory=dict)
    entries: list[Any] = field(default_factory=list)
    """Its `defaults` list, and then what it chooses by keys such as `data: NAME`."""
    package: str | None = None
    """Where its keys go, if not under its group."""
    member: str = ""
    """The data set that it is part of, where several are joined."""

    def read(self, model_keys: Sequence[str]) -> None:
        """Read the file. A group that is not among the config's sections is global."""
        content = read_yaml(self.path)
        if self.group == "data" and not content:
            raise InputError(f"{self.path} is empty. For no data, write measurements: {{}}.")
        self.entries = listed(content.pop("defaults", None) or [])
        header = _HEADER.match(read_text(self.path, MAX_YAML_BYTES))
        self.package = header[1] if header and header[1] != "_group_" else None
        if self.group in library.FOLDERS:
            content = self._placed(content, model_keys)
        elif self.group.partition("/")[0] not in (*SECTIONS, "hydra"):
            self.package = self.package or "_global_"
        if self.package == "_global_":
            self.entries += _choices(content, [key for key in SECTIONS if key != self.group])
        self.content = _anchor(content, self.path.parent)

    def parse(self, entry: Any) -> tuple[list[str], str, str, Any]:
        """Split an entry such as `override /data@x: paper`: keywords, group, package and name."""
        if isinstance(entry, dict) and len(entry) == 1:
            [(key, name)] = entry.items()
            *words, key = key.split(" ")
            folder, at, package = key.partition("@")
        elif isinstance(entry, str):
            words, (key, at, package) = [], entry.partition("@")
            folder, _, name = key.rpartition("/")
        else:
            raise InputError(f"defaults holds {entry!r}. List names, as in [NAME].")
        group = folder.strip("/")
        if group.removesuffix("s") in library.FOLDERS:
            return words, group.removesuffix("s"), "", name
        if isinstance(entry, str) and name.lower().endswith(library.SUFFIXES):
            group, name = self.group, key
        elif not key.startswith(("/", "hydra/")) and not (group and self.group in library.FOLDERS):
            group = f"{self.group}/{group}".strip("/")
        return words, group, "" if group in library.FOLDERS else at + package, name

    def _placed(self, content: dict[str, Any], model_keys: Sequence[str]) -> dict[str, Any]:
        if self.package not in (None, "_global_", self.group):
            raise InputError(f"{self.path}: @package {self.package} is not supported. Remove it.")
        self.package = "_global_"
        if isinstance(content.get(self.group), dict):
            content |= content.pop(self.group)
        name, stem = content.pop("name", None), literal(self.path.stem)
        shared = {}
        if self.group == "model":
            for key in content.keys() - {*model_keys, *_RUN_KEYS}:
                remedy = library.suggest(key, (*model_keys, "defaults", *_RUN_KEYS))
                raise InputError(f"{self.path}: {key}: no such key in a model file. {remedy}")
            shared = {key: content.pop(key) for key in _RUN_KEYS if key in content}
            label = content.pop("label", name) or stem
            content |= {} if self.children else {"label": label}
        return {self.group: content | ({} if self.children else {"name": stem})} | shared


def _choices(content: dict[str, Any], groups: Sequence[str]) -> list[dict[str, Any]]:
    """Take out `data: NAMES` and `data: {name: NAME}`. A model with charges is itself so named."""
    found = []
    for group in groups:
        given = content.get(group)
        if isinstance(given, (str, list) if group == "data" else str) and given:
            found.append({f"override /{group}": content.pop(group)})
        elif group in library.FOLDERS and isinstance(given, dict) and "name" in given:
            if {"charges", "powers"} & given.keys():
                given.setdefault("label", given["name"])
            else:
                found.append({f"override /{group}": given.pop("name")})
    return found


def _anchor(tree: Any, folder: Path, key: str = "") -> Any:
    """Look for the files that a file names beside it, before the working folder."""
    if isinstance(tree, dict):
        return {name: _anchor(value, folder, name) for name, value in tree.items()}
    if isinstance(tree, list):
        return [_anchor(item, folder, key) for item in tree]
    if key in ("file", "files") and isinstance(tree, str) and os.path.isfile(folder / tree):
        return literal(str(folder / tree))
    return tree
