"""The result file's layout, and the writing of it."""

import errno
import json
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import UTC, datetime
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any

import netCDF4
import numpy as np
from numpy.typing import NDArray

from u1pymc.results.atomic import replacing
from u1pymc.results.changes import changes
from u1pymc.results.identity import code_digest, run_key, settings
from u1pymc.results.outcome import COORDS, Outcome
from u1pymc.results.reading import FORMAT_VERSION
from u1pymc.results.text import to_json
from u1pymc.spec import Spec
from u1pymc.theory.observables import OBSERVABLES
from u1pymc.version import __version__

PACKAGES = ("pymc", "pytensor", "numba", "numpy", "arviz")


def write(path: Path, spec: Spec, outcome: Outcome) -> None:
    """Write a run's result file."""
    with created(path, "run") as root:
        root.setncatts(describe(spec) | _verdict(outcome))
        for name in ("posterior", "prior", "log_likelihood"):
            if draws := getattr(outcome, name):
                _put_draws(root.createGroup(name), draws, outcome.dims)
        evidences = np.asarray(outcome.run_log_evidences, dtype=float)
        put(root.createGroup("sample_stats"), "log_marginal_likelihood", evidences, ("chain",))
        _put_data(root.createGroup("observed_data"), spec)


@contextmanager
def created(path: Path, kind: str) -> Iterator[netCDF4.Dataset]:
    """Give a new NetCDF file with its provenance, which appears at `path` once it is whole."""
    provenance = {
        "format_version": FORMAT_VERSION,
        "kind": kind,
        "created_at": datetime.now(UTC).isoformat(),
        "code_hash": code_digest(),
        "u1pymc_version": __version__,
    }
    with replacing(path) as draft:
        try:
            with netCDF4.Dataset(draft, "w") as root:
                root.setncatts(provenance | _versions())
                yield root
        except PermissionError:
            # The folder has just taken a file, and NetCDF has no other word for HDF5's failures.
            reason = "the disk is full, or it has no locks and needs HDF5_USE_FILE_LOCKING=FALSE"
            raise OSError(errno.ENOLCK, f"{reason} set before Python starts") from None
        except RuntimeError as error:
            raise OSError(errno.ENOSPC, f"the disk or quota is probably full ({error})") from None


def put(group: netCDF4.Dataset, name: str, values: NDArray, dims: tuple[str, ...]) -> Any:
    """Store an array, with any dimension and coordinate that the group still lacks."""
    for dim, size in zip(dims, values.shape, strict=True):
        if dim not in group.dimensions:
            group.createDimension(dim, size)
            if dim != name:
                put(group, dim, np.asarray(COORDS.get(dim, np.arange(size))), (dim,))
    kind: Any = {"U": str, "O": str, "b": "i1"}.get(values.dtype.kind, values.dtype)
    variable = group.createVariable(name, kind, dims, fill_value=False)
    variable[...] = values
    return variable


@cache
def _versions() -> dict[str, str]:
    return {f"{name}_version": version(name) for name in PACKAGES}


def describe(spec: Spec) -> dict[str, Any]:
    """Give the root attributes that say what was computed."""
    attrs = {
        "run_hash": run_key(spec),
        "model": spec.model.name,
        "label": spec.model.label,
        "ordering": spec.ordering,
        "seed": spec.seed,
        "config": to_json(spec.config),
        "settings": json.dumps(settings(spec)),
        "data": spec.data.name,
        "data_hash": spec.data.digest,
        "data_references": "\n".join(spec.data.references),
        "data_description": to_json(spec.data.description),
    }
    return attrs | {"changes": json.dumps(changes(attrs, local=True))}


def _verdict(outcome: Outcome) -> dict[str, Any]:
    attrs = {
        "log_evidence": float(outcome.log_evidence),
        "log_evidence_error": float(outcome.log_evidence_error),
        "converged": int(not outcome.unconverged),
        "unconverged": outcome.unconverged,
        "excluded": outcome.excluded,
        "notes": "\n".join(outcome.notes),
        "sampler_coordinates": outcome.coordinates,
        "moves": int(outcome.moves),
    }
    for ordering, (log_z, error) in outcome.orderings.items():
        attrs[f"log_evidence_{ordering}"] = float(log_z)
        attrs[f"log_evidence_error_{ordering}"] = float(error)
    return attrs


def _put_draws(
    group: netCDF4.Dataset, draws: Mapping[str, NDArray], dims: Mapping[str, Sequence[str]]
) -> None:
    for name, values in draws.items():
        variable = put(group, name, np.asarray(values), ("chain", "draw", *dims.get(name, ())))
        if name in OBSERVABLES and OBSERVABLES[name].unit:
            variable.units = OBSERVABLES[name].unit


def _put_data(group: netCDF4.Dataset, spec: Spec) -> None:
    put(group, "ordering", np.array(spec.orderings), ("ordering",))
    by_ordering = [spec.data.likelihoods[ordering].curves for ordering in spec.orderings]
    for name in dict.fromkeys(name for curves in by_ordering for name in curves):
        best, minus, plus = (
            np.array([getattr(curves.get(name), part, np.nan) for curves in by_ordering], float)
            for part in ("best", "minus", "plus")
        )
        put(group, name, best, ("ordering",)).setncatts({"minus": minus, "plus": plus})
