"""Finding models and data sets by name: in the working folder, then among those shipped."""

import difflib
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


def is_shipped(path: Path) -> bool:
    """Tell whether a file comes with the package."""
    return path.parent in (SHIPPED / "conf", *(SHIPPED / folder for folder in FOLDERS.values()))


def _listing(folder: Path) -> dict[str, Path]:
    paths = sorted(folder.glob("[!.]*"), reverse=True)
    return dict(sorted({p.stem: p for p in paths if p.suffix.lower() in SUFFIXES}.items()))


def available(group: str) -> dict[str, Path]:
    """List the files of a group, `model` or `data`, by name."""
    return _listing(SHIPPED / FOLDERS[group]) | _listing(FOLDERS[group])


def _spelling(name: str) -> str:
    letters = {"'": "prime", "′": "prime", "’": "prime", "μ": "mu", "τ": "tau"}
    return name.casefold().translate(str.maketrans(letters | dict.fromkeys("_-. ", "")))


def find(group: str, name: str, heir: Path | None = None) -> Path:
    """Find a file by its path or by its name in any spelling.

    A parent is beside its `heir` or shipped, so a local H.yaml can inherit from the shipped H.
    """
    path = Path(name)
    files = available(group)
    if heir is not None:
        siblings = {key: other for key, other in _listing(heir.parent).items() if other != heir}
        files = _listing(SHIPPED / FOLDERS[group]) | siblings
    if path.suffix.lower() in SUFFIXES:
        if path.name != name or (path.stem not in files and heir is None):
            return path if heir is None else heir.parent / path
        name = path.stem
    if name in files:
        return files[name]
    matches = [key for key in files if _spelling(key) == _spelling(name)]
    if len(matches) == 1:
        return files[matches[0]]
    if matches:
        raise InputError(f"{group}={name} could be {' or '.join(matches)}. Give the exact name.")
    raise InputError(
        f"{group}={name}: no such {'model' if group == 'model' else 'data set'}. "
        f"{suggest(name, files)} Your own go in {FOLDERS[group]}/NAME.yaml."
    )
