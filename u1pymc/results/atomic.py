"""Writing a file so that it is either whole or absent."""

import os
import secrets
import stat
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from u1pymc.errors import InputError

DRAFT = ".u1pymc-*.tmp"
ABANDONED_SECONDS = 3600


def check_writable(path: Path) -> None:
    """Make the file's folder, and refuse now a path that could not be written later."""
    with explained(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        with suppress(FileNotFoundError):
            if not stat.S_ISREG(path.stat().st_mode):
                raise InputError(
                    f"Cannot write {path}: it is not a plain file. Choose another path."
                )
        with tempfile.TemporaryFile(dir=path.parent, buffering=0) as probe:
            probe.write(b"0")


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Give a hidden file to write, which becomes `path` if the block ends well.

    Whoever holds the old file open keeps it. Drafts that killed writers left are cleared.
    """
    check_writable(path)
    target = path.resolve()
    draft = target.with_name(DRAFT.replace("*", secrets.token_hex(8)))
    with explained(path):
        _clear_drafts(target.parent)
        try:
            yield draft
            with draft.open("r+b") as file:
                os.fsync(file.fileno())
            draft.replace(target)
        except BaseException:
            with suppress(OSError):
                # HDF5 cannot close a file that it failed to write, and would keep its space.
                os.truncate(draft, 0)
            draft.unlink(missing_ok=True)
            raise


def _clear_drafts(folder: Path) -> None:
    for draft in folder.glob(DRAFT):
        with suppress(OSError):
            if time.time() - draft.stat().st_mtime > ABANDONED_SECONDS:
                draft.unlink()


@contextmanager
def explained(path: Path) -> Iterator[None]:
    """Turn a failure to write `path` into a message."""
    try:
        yield
    except OSError as error:
        blocked = isinstance(error, FileExistsError | NotADirectoryError)
        reason = "a file stands where its folder should be" if blocked else error.strerror
        raise InputError(
            f"Cannot write {path}: {reason}. Put that right, or choose another path."
        ) from None
