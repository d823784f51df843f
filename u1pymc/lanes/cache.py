"""Compiling with Numba, through a disk cache that is never stale and never in the way.

Numba's own cache checks only the file that defines a function, where traced formulas live in
others. It also moves to `__pycache__` unasked, and fails on a full disk or a damaged file. It has
no public way to replace it, so this module alone touches Numba's internals.
"""

import glob
import hashlib
import pickle
import sys
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import llvmlite.binding as llvm
import numba
import numpy as np
from numba.core import serialize
from numba.core.caching import NullCache
from numba.core.compiler import CompileResult
from numba.core.registry import cpu_target

from u1pymc import caches, interrupts, sources
from u1pymc.environment import require_memory
from u1pymc.progress import say

COMPILING_MB = 96
"""The memory needed to compile. LLVM aborts the process when it runs out."""


def host() -> tuple[str, str]:
    """Give the processor's name and features."""
    return llvm.get_host_cpu_name(), llvm.get_host_cpu_features().flatten()


def digest(key: object) -> str:
    """Hash what tells one piece of compiled code from another."""
    return hashlib.sha256(repr(key).encode()).hexdigest()[:16]


def folder() -> Path:
    """Give the folder for the source as it is now. Nodes share a home but not a processor."""
    tools = sys.version, numba.__version__, llvm.llvm_version_info, np.__version__
    machine = tools, host(), cpu_target.target_context.codegen().magic_tuple()
    return caches.folder(sources.read()) / digest(machine)


def is_cold() -> bool:
    """Whether nothing has been compiled for this source and processor yet."""
    return not _Cache.is_used and not glob.glob("*.nbc", root_dir=folder())


def keep(path: Path, code: bytes) -> None:
    """Store compiled code, or say once that it cannot be."""
    try:
        caches.keep(path, code)
    except OSError as error:
        _note_unkept(path.parents[2], error.strerror)


@cache
def _note_unkept(place: Path, reason: str) -> None:
    say(
        f"Note: compiled code cannot be kept in {place} ({reason}), so each start compiles. "
        "Set NUMBA_CACHE_DIR to a folder that can be written."
    )


class _Cache(NullCache):
    """One function's machine code, in a file for each signature."""

    is_used = False

    def __init__(self, function: Any) -> None:
        self.function = function
        self.paths: dict[Any, Path] = {}

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        _Cache.is_used = True
        target_context.refresh()
        name = self.function.__name__
        self.paths[sig] = folder() / f"{name}-{digest((self.function.__module__, str(sig)))}.nbc"
        if content := caches.fetch(self.paths[sig]):
            return CompileResult._rebuild(target_context, *pickle.loads(content))
        require_memory(COMPILING_MB)
        return None

    def save_overload(self, sig: Any, cres: Any) -> None:
        if not cres.library.has_dynamic_globals:
            keep(self.paths[sig], serialize.dumps(cres._reduce()))


def compiled(function: Callable[..., Any]) -> Any:
    """Give `numba.njit` with a cache, for a function at the top of a module of this package."""
    made = numba.njit(error_model="numpy", nogil=True)(function)
    if function.__module__ in sources.snapshot().texts:
        made._cache = _Cache(function)
    # LLVM's callbacks would swallow Ctrl-C, and go on with half a result.
    made.compile = interrupts.held()(made.compile)
    return made
