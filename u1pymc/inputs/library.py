"""Finding config files by name: in `--config-dir`, the working folder, then those shipped."""

import difflib
import re
from collections.abc import Iterable
from pathlib import Path

from u1pymc.errors import InputError

_PACKAGE = Path(__file__).resolve().parents[1]
SHIPPED = _PACKAGE / "shipped" if (_PACKAGE / "shipped").is_dir() else _PACKAGE.parent
FOLDERS = {"model": Path("models"), "data": Path("conf/data")}
SUFFIXES = (".yaml", ".yml")


def suggest(word: str, choices: Iterable[str]) -> str:
    """Name the choice nearest to `word`, or else all of them."""
    known = {choice.casefold(): choice for choice in choices}
    close = difflib.get_close_matches(word.casefold(), known, n=1)
    if close:
        return f"Did you mean {known[close[0]]}?"
    return f"Choose from {', '.join(known.values())}."


def _home(group: str) -> Path:
    return FOLDERS.get(group, Path("conf", group))


def is_shipped(path: Path) -> bool:
    """Tell whether a file comes with the package."""
    groups = "", "hydra/launcher", *FOLDERS
    return path.absolute().parent in (SHIPPED / _home(group) for group in groups)


def shipped(group: str, name: str) -> Path | None:
    """Give the shipped file of exactly this name, if there is one."""
    return _listing(SHIPPED / _home(group)).get(name)


def _listing(folder: Path) -> dict[str, Path]:
    paths = sorted(set(folder.glob("[!.]*")) - {SHIPPED / "conf/bounds.yaml"}, reverse=True)
    return dict(sorted({p.stem: p for p in paths if p.suffix.lower() in SUFFIXES}.items()))


def available(group: str, extra: Path | None = None) -> dict[str, Path]:
    """List the files of a group by name. Those in the `extra` folder hide the others."""
    folders = [SHIPPED / _home(group), Path("conf", group), _home(group)]
    if extra:
        folders += [extra / "models"] * (group == "model") + [extra / group]
    return {name: path for each in dict.fromkeys(folders) for name, path in _listing(each).items()}


def groups(extra: Path | None = None) -> list[str]:
    """Name the user's own config groups."""
    folders = [*Path("conf").glob("*/"), *(extra.glob("*/") if extra else ())]
    names = {path.name for path in folders if re.fullmatch(r"[A-Za-z][\w-]*", path.name, re.ASCII)}
    return sorted(names - {*FOLDERS, "models", "hydra"})


def _spelling(name: str) -> str:
    letters = {"'": "prime", "′": "prime", "’": "prime", "μ": "mu", "τ": "tau"}
    return name.casefold().translate(str.maketrans(letters | dict.fromkeys("_-. ", "")))


def find(group: str, name: str, child: Path | None = None, extra: Path | None = None) -> Path:
    """Find a file by its path or by its name in any spelling.

    A parent is beside its `child` or shipped, so a local H.yaml can inherit from the shipped H.
    """
    path = Path(name)
    if "/" in name and path.suffix.lower() not in SUFFIXES:
        inner = available(f"{group}/{path.parent}".lstrip("/"), extra)
        if path.name in inner:
            return inner[path.name]
    files = available(group, extra)
    if child is not None:
        places = files, _listing(SHIPPED / _home(group)), _listing(child.parent)
        files = {key: other for place in places for key, other in place.items() if other != child}
    if path.suffix.lower() in SUFFIXES:
        if path.name != name or (path.stem not in files and child is None):
            return path if child is None else child.parent / path
        name = path.stem
    if name in files:
        return files[name]
    matches = [key for key in files if _spelling(key) == _spelling(name)]
    if len(matches) == 1:
        return files[matches[0]]
    key = group or ("defaults" if child else "--config-name")
    if matches:
        raise InputError(f"{key}={name} could be {' or '.join(matches)}. Give the exact name.")
    kind = {"data": "data set", "": "config"}.get(group, group.rpartition("/")[2])
    choices = f"{suggest(name, files)} " if files else ""
    raise InputError(
        f"{key}={name}: no such {kind}. {choices}Your own go in {_home(group)}/NAME.yaml."
    )
