"""Numba's disk cache, in a folder named after the source so that it is never stale.

Numba checks only the file that defines a function, and traced formulas live in other files.
"""

import hashlib
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numba
from llvmlite import binding
from platformdirs import user_cache_dir

from u1pymc.version import source_digest


def _folder() -> Path:
    # Nodes of a cluster share a home but not a processor, and must not share an index file.
    machine = f"{numba.__version__} {binding.get_host_cpu_name()}"
    machine += binding.get_host_cpu_features().flatten()
    source = source_digest("lanes", "physics", "model", "smc", "config/observables", "config/curve")
    base = os.environ.get("NUMBA_CACHE_DIR") or user_cache_dir("u1pymc")
    return Path(base, f"{source}-{hashlib.sha256(machine.encode()).hexdigest()[:8]}")


FOLDER = _folder()


def is_cold() -> bool:
    """Whether nothing has been compiled for this source and processor yet."""
    return next(FOLDER.rglob("*.nbc"), None) is None


def cached(decorator: Callable[..., Any], *signature: Any, **options: Any) -> Callable[..., Any]:
    """Give `numba.njit` or `numba.cfunc` with its cache in `FOLDER`."""

    def apply(function: Callable[..., Any]) -> Any:
        usual, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(FOLDER)  # type: ignore[attr-defined]
        try:
            return decorator(*signature, cache=True, error_model="numpy", **options)(function)
        finally:
            numba.config.CACHE_DIR = usual  # type: ignore[attr-defined]

    return apply


compiled = cached(numba.njit, nogil=True)
