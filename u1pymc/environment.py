"""What the libraries need of the machine: folders that they can write, and memory."""

import atexit
import errno
import mmap
import os
import shutil
import sys
import tempfile
from functools import cache
from pathlib import Path

from platformdirs import user_cache_dir

CACHE = user_cache_dir("u1pymc")
"""Read before `prepare` can move the libraries' caches."""
LIBRARIES_MB = 500


@cache
def prepare() -> None:
    """Give ArviZ and PyTensor a temporary folder where a read-only home would fail their import."""
    if not _is_writable(Path(user_cache_dir("arviz"))):
        os.environ["XDG_CACHE_HOME"] = _scratch()
    flags = os.environ.get("PYTENSOR_FLAGS", "")
    if not _is_writable(Path("~/.pytensor")) and "compiledir" not in flags + _pytensor_settings():
        os.environ["PYTENSOR_FLAGS"] = f"base_compiledir={_scratch()},{flags}"


def _is_writable(folder: Path) -> bool:
    folder = Path(os.path.expanduser(folder)).absolute()
    nearest = next(place for place in (folder, *folder.parents) if os.path.lexists(place))
    try:
        with tempfile.TemporaryFile(dir=nearest, buffering=0) as probe:
            probe.write(b"0")
    except OSError:
        return False
    return True


def _pytensor_settings() -> str:
    files = map(os.path.expanduser, os.environ.get("PYTENSORRC", "~/.pytensorrc").split(os.pathsep))
    return "".join(Path(file).read_text("latin-1") for file in files if os.path.isfile(file))


@cache
def _scratch() -> str:
    folder = tempfile.mkdtemp(prefix="u1pymc-")
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return folder


def _has_room(megabytes: int) -> bool:
    try:
        mmap.mmap(-1, megabytes << 20).close()
    except (OSError, MemoryError):
        return False
    return True


def require_memory(megabytes: int) -> None:
    """Raise `MemoryError` now, ahead of a library that would crash or hang for want of memory."""
    if not _has_room(megabytes):
        raise MemoryError


def require_libraries() -> None:
    """Make sure of the memory that Numba, SciPy and PyMC map, before they are first imported."""
    if "numba" not in sys.modules:
        require_memory(LIBRARIES_MB)


def shortage(error: Exception) -> str | None:
    """Say what the machine lacks and what to do, if a lack is the cause of `error`.

    Libraries that run out of memory raise anything, so what is left of it decides.
    """
    if "can't start new thread" in str(error):
        return (
            "A thread could not start. Raise the limit on memory (ulimit -v) or on processes "
            "(ulimit -u), or lower sampler.cores."
        )
    is_plain = isinstance(error, MemoryError) or getattr(error, "errno", None) == errno.ENOMEM
    if is_plain or "failed to map segment" in str(error) or not _has_room(64):
        return (
            "There is too little memory. Raise the limit (ulimit -v, or the job's request) to 1 GB "
            "or more, or lower sampler.cores, sampler.particles or sampler.draws."
        )
    return None
