"""The package's source as this process has it, which is not always what the disk holds now.

Modules load on first use and a notebook lives for days, so a file may be edited before or after
it is loaded. A module with two texts belongs to neither version, and shares no hash with either.
"""

import hashlib
import sys
from collections import defaultdict
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

ROOT = Path(__file__).parent

_loaded: defaultdict[str, set[bytes]] = defaultdict(set)


class Source(NamedTuple):
    """Each module's texts, loaded and on disk, by its dotted name; and a hash of them all."""

    texts: dict[str, list[bytes]]
    digest: str


def read() -> Source:
    """Read the source afresh."""
    texts = defaultdict(set, {name: set(known) for name, known in _loaded.copy().items()})
    for path in ROOT.rglob("*.py"):
        parts = path.relative_to(ROOT.parent).with_suffix("").parts
        if all(part.isidentifier() for part in parts):
            texts[".".join(parts).removesuffix(".__init__")].add(path.read_bytes())
    ordered = {name: sorted(texts[name]) for name in sorted(texts)}
    digest = hashlib.sha256()
    for name, versions in ordered.items():
        digest.update(b"\0".join([name.encode(), *versions, b""]))
    return Source(ordered, digest.hexdigest()[:16])


@cache
def snapshot() -> Source:
    """Give the source as last read. It is read again if a module loads with another text."""
    return read()


def edited() -> list[str]:
    """Take a new snapshot, and name the modules that have changed since they were loaded."""
    snapshot.cache_clear()
    return [name for name, versions in snapshot().texts.items() if len(versions) > 1]


def _record(name: str) -> None:
    package, *parts = name.split(".")
    if package != ROOT.name:
        return
    place = ROOT.joinpath(*parts)
    with suppress(FileNotFoundError):
        text = (place / "__init__.py" if place.is_dir() else place.with_suffix(".py")).read_bytes()
        _loaded[name].add(text)
        if snapshot.cache_info().currsize and text not in snapshot().texts.get(name, ()):
            snapshot.cache_clear()


class _Recorder:
    """An import finder that finds nothing, and keeps the text of each module that is sought."""

    def find_spec(self, name: str, path: Any, target: Any = None) -> None:
        _record(name)


def watch_imports() -> None:
    """Keep the text of the package's modules that are loaded, now and later."""
    sys.meta_path.insert(0, _Recorder())
    for name in list(sys.modules):
        _record(name)
