"""A hash of the code that a result depends on, which a change of wording leaves as it is."""

import hashlib
from collections.abc import Iterable, Mapping
from contextlib import suppress
from fnmatch import fnmatchcase

from u1pymc import caches, sources
from u1pymc.syntax import Syntax

WITHOUT_EFFECT = (
    *("launch*", "config.sweeps", "config.ranges", "config.notes"),
    *("progress", "environment", "interrupts"),
)
"""The modules that cannot change a number, whoever imports them."""

_known: dict[tuple[str, tuple[str, ...]], str] = {}


def source_digest(*parts: str) -> str:
    """Hash the named subpackages or modules, and all of the package that they import."""
    source = sources.snapshot()
    if (key := (source.digest, parts)) not in _known:
        # Parsing takes half as long as all the rest of a reused run.
        path = caches.folder(source) / f"{_hash(parts)}.digest"
        if not (digest := caches.fetch(path)):
            digest = _hash(sorted(outlines(source.texts, parts).items())).encode()
            with suppress(OSError):
                caches.keep(path, digest)
        _known[key] = digest.decode()
    return _known[key]


def outlines(texts: Mapping[str, list[bytes]], parts: Iterable[str]) -> dict[str, list[str]]:
    """Give what each module does that the parts hold or import."""
    waiting = [name for part in parts for name in texts if f"{name}.".startswith(f"u1pymc.{part}.")]
    found: dict[str, list[str]] = {}
    while waiting:
        name = waiting.pop()
        is_idle = any(fnmatchcase(name, f"u1pymc.{pattern}") for pattern in WITHOUT_EFFECT)
        if name in found or name not in texts or is_idle:
            continue
        versions = [Syntax(text, name) for text in texts[name]]
        found[name] = sorted({version.outline() for version in versions})
        is_package = any(other.startswith(f"{name}.") for other in texts)
        for version in versions:
            imports = version.imports(name + ".__init__" * is_package)
            waiting += [item if item in texts else module for item, module in imports]
    return found


def _hash(content: object) -> str:
    return hashlib.sha256(ascii(content).encode()).hexdigest()[:16]
