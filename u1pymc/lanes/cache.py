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

import llvmlite
import numba
import numpy as np
from numba.core import serialize, sigutils
from numba.core.caching import NullCache
from numba.core.ccallback import CFunc
from numba.core.compiler import CompileResult
from numba.core.registry import cpu_target

from u1pymc import caches, interrupts, sources
from u1pymc.environment import require_memory
from u1pymc.progress import say

PROGRAM_MB = 96
"""The memory needed to compile a traced program. LLVM aborts the process when it runs out."""


def _hash(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:16]


def _folder() -> Path:
    # Nodes of a cluster share a home but not a processor.
    tools = sys.version, numba.__version__, llvmlite.__version__, np.__version__
    machine = tools, cpu_target.target_context.codegen().magic_tuple()
    return caches.folder(sources.read()) / _hash(repr(machine).encode())


def is_cold() -> bool:
    """Whether nothing has been compiled for this source and processor yet."""
    return not _Cache.is_used and not glob.glob("*.nbc", root_dir=_folder())


@cache
def _note_unkept(folder: Path, reason: str) -> None:
    say(
        f"Note: compiled code cannot be kept in {folder} ({reason}), so each start compiles. "
        "Set NUMBA_CACHE_DIR to a folder that can be written."
    )


class _Cache(NullCache):
    """One function's machine code, in a file for each signature."""

    is_used = False

    def __init__(self, function: Any, options: dict[str, Any], megabytes: int) -> None:
        self.function, self.options, self.megabytes = function, options, megabytes
        self.paths: dict[Any, Path] = {}

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        _Cache.is_used = True
        target_context.refresh()
        function = self.function
        closure = [cell.cell_contents for cell in function.__closure__ or ()]
        key = function.__module__, function.__code__.co_firstlineno, str(sig), self.options, closure
        self.paths[sig] = _folder() / f"{function.__name__}-{_hash(serialize.dumps(key))}.nbc"
        if content := caches.fetch(self.paths[sig]):
            return CompileResult._rebuild(target_context, *pickle.loads(content))
        require_memory(self.megabytes)
        return None

    def save_overload(self, sig: Any, cres: Any) -> None:
        if cres.library.has_dynamic_globals:
            return
        try:
            caches.keep(self.paths[sig], serialize.dumps(cres._reduce()))
        except OSError as error:
            _note_unkept(self.paths[sig].parents[2], error.strerror)


def cached(decorator: Callable[..., Any], *signature: Any, **options: Any) -> Callable[..., Any]:
    """Give `numba.njit` or `numba.cfunc` with a cache, for a function of this package."""
    options = {"error_model": "numpy", **options}
    is_cfunc = decorator is numba.cfunc

    def apply(function: Callable[..., Any]) -> Any:
        made: Any
        if is_cfunc:
            made = CFunc(function, sigutils.normalize_signature(*signature), {}, dict(options))
        else:
            made = decorator(**options)(function)
        if function.__module__ in sources.snapshot().texts:
            made._cache = _Cache(function, options, PROGRAM_MB if is_cfunc else 1)
        # LLVM's callbacks would swallow Ctrl-C, and go on with half a result.
        made.compile = interrupts.held()(made.compile)
        if is_cfunc:
            made.compile()
        elif signature:
            made.compile(*signature)
            made.disable_compile()
        return made

    return apply


compiled = cached(numba.njit, nogil=True)
