"""Bayesian evidences for Abelian Froggatt-Nielsen models of lepton and quark flavour.

Each name is imported on first use, so that reading results never costs an import of PyMC.
"""

import os
from importlib import import_module
from typing import TYPE_CHECKING, Any

from u1pymc import sources
from u1pymc.errors import InputError
from u1pymc.version import __version__

if TYPE_CHECKING:
    from u1pymc.comparing import compare
    from u1pymc.forecasts.forecasting import forecast, forecast_curve
    from u1pymc.inference import build_model, sample
    from u1pymc.results.reading import load
    from u1pymc.results.writing import save
    from u1pymc.running import run
    from u1pymc.scans.running import scan
    from u1pymc.smc.kernel import BatchedKernel
    from u1pymc.sweeping import sweep

sources.watch_imports()
# Many cluster disks have no locks, and a result needs none: it never changes once it has its name.
# HDF5 reads this when it is first imported.
os.environ.setdefault("HDF5_USE_FILE_LOCKING", "FALSE")

_HOMES = {
    "BatchedKernel": "smc.kernel",
    "build_model": "inference",
    "compare": "comparing",
    "forecast": "forecasts.forecasting",
    "forecast_curve": "forecasts.forecasting",
    "load": "results.reading",
    "run": "running",
    "sample": "inference",
    "save": "results.writing",
    "scan": "scans.running",
    "sweep": "sweeping",
}
__all__ = ["InputError", "__version__", *_HOMES]


def __getattr__(name: str) -> Any:
    if name not in (*_HOMES, "plots", "scans"):
        raise AttributeError(f"module 'u1pymc' has no attribute {name!r}")
    import_module("u1pymc.environment").prepare()
    if name not in _HOMES:
        return import_module(f"u1pymc.{name}")
    return getattr(import_module(f"u1pymc.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
