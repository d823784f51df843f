"""What is slow to derive from the source, kept on disk in a folder named after all of it.

A file starts with the hash of the rest, so a damaged one is as good as absent.
"""

import hashlib
import os
import secrets
from contextlib import suppress
from pathlib import Path

from u1pymc.environment import CACHE
from u1pymc.sources import Source


def folder(source: Source) -> Path:
    """Give the folder for one state of the source."""
    return Path(os.environ.get("NUMBA_CACHE_DIR") or CACHE, source.digest)


def fetch(path: Path) -> bytes | None:
    """Give what was kept at `path`, if it is there and whole."""
    with suppress(OSError):
        checksum, _, content = path.read_bytes().partition(b"\n")
        if checksum == _checksum(content):
            return content
    return None


def keep(path: Path, content: bytes) -> None:
    """Store `content` with no lock, or raise `OSError`."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f"{secrets.token_hex(8)}.tmp")
    try:
        draft.write_bytes(_checksum(content) + b"\n" + content)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def _checksum(content: bytes) -> bytes:
    return hashlib.sha256(content).hexdigest().encode()
