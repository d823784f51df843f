"""The files that make up a config, in the order that Hydra composes their `defaults` lists."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from hydra._internal.config_repository import ConfigRepository
from hydra._internal.config_search_path_impl import ConfigSearchPathImpl
from hydra._internal.defaults_list import create_defaults_list
from hydra.plugins.config_source import ConfigResult, ConfigSource
from omegaconf import OmegaConf

from u1pymc.config.overrides import parse
from u1pymc.errors import InputError
from u1pymc.inputs import library
from u1pymc.inputs.files import read_yaml

MAX_FILES = 100
_MODEL_KEYS = ("charges", "mechanism", "negative_powers", "label", "defaults")
_RUN_KEYS = ("prior", "data", "ordering", "sampler", "scan", "seed")


@dataclass(frozen=True)
class Layer:
    """What one file or override sets, under the keys that users type."""

    content: dict[str, Any]
    path: Path | None = None
    group: str = ""


@dataclass(frozen=True)
class _File:
    group: str
    path: Path
    heirs: tuple[Path, ...] = ()


class _Source(ConfigSource):
    """Shows Hydra each file's `defaults` list, under a number that stands for the file.

    Hydra never sees a value, so no text is interpolated, and nothing enters its global stores.
    """

    def __init__(self) -> None:
        super().__init__("u1pymc", "u1pymc://")
        self.files = [_File("", library.SHIPPED / "conf/config.yaml")]
        self.layers: dict[int, Layer] = {}
        self.defaults: dict[int, Any] = {}
        self.choosers: set[Path | None] = set()

    @staticmethod
    def scheme() -> str:
        return "u1pymc"

    def available(self) -> bool:
        return True

    def is_group(self, config_path: str) -> bool:
        return config_path in library.FOLDERS

    def is_config(self, config_path: str) -> bool:
        return not self.is_group(config_path)

    def load_config(self, config_path: str) -> ConfigResult:
        number = _number(config_path)
        if number not in self.layers:
            file = self.files[number]
            content = read_yaml(file.path)
            if file.group == "data" and not content:
                raise InputError(f"{file.path} is empty. For no data, write measurements: {{}}.")
            try:
                self.defaults[number] = self._defaults(file, content)
            except InputError as error:
                raise InputError(f"{file.path}: {error}") from None
            self.layers[number] = Layer(_place(file, content), file.path, file.group)
        config = OmegaConf.create({"defaults": self.defaults[number]})
        return ConfigResult(self.provider, self.path, config, header={"package": "_global_"})

    def register(self, group: str, name: Any, heir: _File | None = None) -> str:
        """Find a file and give the name by which Hydra knows it."""
        if not isinstance(name, str | int | float):
            raise InputError(
                f"{group} needs one name. {library.suggest('', library.available(group))}"
            )
        path = library.find(group, str(name), heir.path if heir else None)
        heirs = (*heir.heirs, heir.path) if heir else ()
        if path in heirs or len(self.files) > MAX_FILES:
            raise InputError(f"inheriting from {name} goes round in a circle. Remove it.")
        self.files.append(_File(group, path, heirs))
        return f"file{len(self.files) - 1}"

    def _defaults(self, file: _File, content: dict[str, Any]) -> list[Any]:
        entries = content.pop("defaults", None) or []
        entries = entries if isinstance(entries, list) else [entries]
        entries += _data_choice(content) if file.group == "model" else []
        parents: Any = []
        choice = []
        for group, name in (_entry(file.group, entry) for entry in entries):
            if name == "_self_":
                parents += [] if name in parents else [name]
            elif not file.group:
                parents.append({group: self.register(group, name)})
            elif group == file.group:
                parents.append(self.register(group, name, file))
            elif group == "data":
                self.choosers.add(file.path)
                choice = [{"override /data": self.register(group, name)}]
            else:
                raise InputError(f"defaults cannot choose {group}. Name a parent, as in [NAME].")
        return parents + ([] if "_self_" in parents else ["_self_"]) + choice

    def list(self, config_path: str, results_filter: Any) -> Any:
        return []


def _data_choice(content: dict[str, Any]) -> list[Any]:
    """Take `data: NAME` or `data: {name: NAME, ...}` out of a model file."""
    data = content.get("data")
    if isinstance(data, dict):
        return [{"data": data.pop("name")}] if "name" in data else []
    return [{"data": content.pop("data")}] if data else []


def _number(config_path: str) -> int:
    return int(config_path.rpartition("file")[2])


def _entry(group: str, entry: Any) -> tuple[str, Any]:
    """Read `H`, `/model/H@_here_` or `override /data: paper` as a group and a name."""
    if isinstance(entry, dict) and len(entry) == 1:
        [(key, name)] = entry.items()
        return key.rpartition(" ")[2].partition("@")[0].strip("/").removesuffix("s"), name
    if not isinstance(entry, str):
        raise InputError(f"defaults holds {entry!r}. List names, as in [NAME].")
    folder, _, name = entry.partition("@")[0].rpartition("/")
    other = folder.strip("/").removesuffix("s")
    return (other, name) if other in library.FOLDERS else (group, entry.partition("@")[0])


def _place(file: _File, content: dict[str, Any]) -> dict[str, Any]:
    """Put a file's keys where the command line has them."""
    if not file.group:
        return content
    if isinstance(content.get(file.group), dict):
        content |= content.pop(file.group)
    name = content.pop("name", None)
    shared = {}
    if file.group == "model":
        for key in content.keys() - {*_MODEL_KEYS, *_RUN_KEYS}:
            remedy = library.suggest(key, (*_MODEL_KEYS, *_RUN_KEYS))
            raise InputError(f"{file.path}: {key}: no such key in a model file. {remedy}")
        shared = {key: content.pop(key) for key in _RUN_KEYS if key in content}
        label = content.pop("label", name)
        content |= {} if file.heirs else {"label": label}
    content |= {} if file.heirs else {"name": file.path.stem}
    return _anchor({file.group: content} | shared, file.path.parent)


def _anchor(tree: Any, folder: Path, key: str = "") -> Any:
    """Look for the files that a file names beside it, before the working folder."""
    if isinstance(tree, dict):
        return {name: _anchor(value, folder, name) for name, value in tree.items()}
    if isinstance(tree, list):
        return [_anchor(item, folder, key) for item in tree]
    if key in ("file", "files") and isinstance(tree, str) and os.path.isfile(folder / tree):
        return str(folder / tree)
    return tree


def layers(choices: dict[str, Any]) -> list[Layer]:
    """Read the defaults, the data set and the model, each after its parents.

    `choices` holds the command line's `model` and `data`. Whoever chooses a data set also
    drops the changes that earlier model files made to theirs.
    """
    source = _Source()
    repository = ConfigRepository(ConfigSearchPathImpl())
    repository.sources = [source]
    picks = [parse(f"{group}={source.register(group, name)}") for group, name in choices.items()]
    composed = create_defaults_list(repository, "file0", picks, False, False)
    found = [source.layers[_number(str(entry.config_path))] for entry in composed.defaults]
    replaced = "data" in choices
    for layer in reversed(found):
        if layer.group == "model" and replaced:
            layer.content.pop("data", None)
        replaced |= layer.path in source.choosers
    return found
