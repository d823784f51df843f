"""The files of one composition, and their `defaults` lists as Hydra is to see them."""

import re
from contextlib import suppress
from pathlib import Path
from typing import Any

from u1pymc.errors import InputError
from u1pymc.inputs import library
from u1pymc.inputs.documents import Document, literal

ROOT = "u1pymc"
LAUNCHER = "hydra/launcher"
MAX_FILES = 100


class DefaultsLists:
    """Finds files by any spelling or path, and gives each a name that Hydra can take."""

    def __init__(self, folder: Path | None, groups: list[str], model_keys: list[str]) -> None:
        self.folder, self.groups, self.model_keys = folder, groups, model_keys
        self.files: dict[str, Document] = {}
        self.defaults: dict[str, list[Any]] = {}
        self.usual: dict[str, Any] = {}
        """The data and the model, unless they are overridden."""
        self.declared: set[str] = set()
        """The groups to which the user's primary config gives a place."""
        self.dependent: list[Any] = []
        """Those such as `prior: ${model}`, which must stand in one list with the model."""
        self.choosers: dict[str, list[Path | None]] = {}
        """The files that override each group. None is the command line."""

    def add(self, group: str, name: Any, child: Document | None = None) -> str:
        """Find a file, and give its name for Hydra."""
        if (
            group == "data"
            and isinstance(name, str)
            and "+" in name
            and not name.endswith(library.SUFFIXES)
        ):
            name = (
                name if child or name in library.available(group, self.folder) else name.split("+")
            )
        if group == "data" and child is None and name and isinstance(name, list):
            return self._joined(name) if name[1:] else self.add(group, name[0])
        if not isinstance(name, str | int | float):
            choices = library.suggest("", library.available(group, self.folder))
            raise InputError(f"{group} needs one name. {choices}")
        path = library.find(group, str(name), child.path if child else None, self.folder)
        file = Document(group, path, (*child.children, child.path) if child else ())
        file.member = child.member if child else ""
        if path in file.children or len(self.files) > MAX_FILES:
            raise InputError(f"inheriting from {name} goes round in a circle. Remove it.")
        alias = re.sub(r"[^\w.+-]", "_", path.stem)
        taken = self.files.get(f"{group}/{alias}", file).path != path
        # Hydra would merge a launcher or a primary config with one that it stores by that name.
        alias += f"-{len(self.files)}" * bool(child or taken or group in ("", LAUNCHER))
        self.files.setdefault(f"{group}/{alias}".lstrip("/"), file)
        return alias

    def _joined(self, names: list[Any]) -> str:
        """Make up a data set whose parents are these, each known as a member."""
        files = [self.files[f"data/{self.add('data', [name])}"] for name in names]
        paths, parents = [file.path for file in files], []
        if len(set(paths)) < len(paths):
            raise InputError(f"data=[{','.join(map(str, names))}] would count one twice. Drop it.")
        for path in paths:
            parents.append(alias := f"member-{len(self.files)}")
            is_plain = [other.stem for other in paths].count(path.stem) == 1
            member = path.stem if is_plain else str(path)
            self.files[f"data/{alias}"] = Document("data", path, (Path(),), member=member)
        name = "+".join(path.stem for path in paths)
        alias = re.sub(r"[^\w.+-]", "_", name)
        alias += f"-{len(self.files)}" * (f"data/{alias}" in self.files)
        content = {"data": {"name": literal(name)}}
        self.files[f"data/{alias}"] = Document("data", Path(name), (), content, [], "_global_")
        self.defaults[f"data/{alias}"] = [*parents, "_self_"]
        return alias

    def option(self, group: str, name: Any) -> Any:
        """Give Hydra's name for a choice. Hydra fills in one that is `???` or `${...}`."""
        if group.startswith("hydra") and group != LAUNCHER:
            if (group, name) == ("hydra/sweeper", "basic"):
                return name
            raise InputError(f"{group}={name} is not supported. Remove it.")
        if group not in (*library.FOLDERS, LAUNCHER) and isinstance(name, list | None):
            return [self.add(group, item) for item in name] if name else None
        if name == "???" or (isinstance(name, str) and "${" in name):
            with suppress(InputError):
                return self.add(group, name)
            return name
        return self.add(group, name)

    def start(self, name: str | None) -> None:
        """Make the root: the data, the model, the user's primary config, then other groups."""
        root = self.files[ROOT] = Document("", library.SHIPPED / "conf/config.yaml")
        root.read(self.model_keys)
        self.usual = {key: self.add(key, x) for entry in root.entries for key, x in entry.items()}
        own = self._parent(self.add("", name)) if name else []
        if own:
            primary = self.files[own[0]]
            order = [x for x in primary.entries if x == "_self_" or "model" in x]
            if order[1:] and order[0] == "_self_" and "override" not in str(order[1]):
                root.path, root.content, primary.content = primary.path, primary.content, {}
        rest = [{group: None} for group in self.groups if group not in self.declared]
        last = self.dependent + (rest + own if "experiment" in self.declared else own + rest)
        self.defaults[ROOT] = ["_self_", *({key: x} for key, x in self.usual.items()), *last]

    def load(self, key: str) -> Document:
        """Read a file once."""
        file = self.files[key]
        if key not in self.defaults:
            file.read(self.model_keys)
            try:
                entries = [new for entry in file.entries for new in self._entry(file, entry)]
            except InputError as error:
                raise InputError(f"{file.path}: {error}") from None
            entries += [] if "_self_" in entries else ["_self_"]
            self.defaults[key] = sorted(entries, key=lambda x: str(x).startswith("{'override "))
        return file

    def _parent(self, alias: str) -> list[str]:
        """Read a config at the top now, to learn its groups. The shipped one is there anyway."""
        return [] if library.is_shipped(self.load(alias).path) else [alias]

    def _entry(self, file: Document, entry: Any) -> list[Any]:
        """Rewrite an entry, so that a choice needs no `override` and the command line wins."""
        if entry == "_self_":
            return [entry]
        words, group, package, name = file.parse(entry)
        if "optional" in words and "${" not in str(name):
            name = name if name in list(library.available(group, self.folder)) else None
        if group == file.group:
            alias = self.add(group, name, file)
            return [alias + package] if group else self._parent(alias)
        if file.group == "data" or (file.group == "model" and group not in ("data", *self.groups)):
            raise InputError(f"defaults cannot choose {group}. Name a parent, as in [NAME].")
        fixed = group in library.FOLDERS or group.startswith("hydra/")
        if isinstance(entry, str) and not fixed:
            return [f"/{group}/{self.add(group, name)}".replace("//", "/") + package]
        option = self.option(group, name or None)
        if group in self.usual and not file.group and "override" not in words:
            self.usual[group] = option
            return []
        if not fixed and (package or group not in self.groups):
            return [dict.fromkeys(entry, option)]
        if not fixed and not file.group and group not in self.declared:
            self.declared.add(group)
            place = [{"optional " * ("optional" in words) + group: option}]
            if "${" not in str(option):
                return place
            self.dependent += place
            return []
        if not fixed and file.group and (file.group == "model" or "override" not in words):
            options = option if isinstance(option, list) else filter(None, [option])
            return [f"/{group}/{each}" for each in options if group not in self.choosers]
        self.choosers.setdefault(group, []).append(file.path)
        return [{f"override /{group}@_global_.{group.replace('/', '.')}": option}]
