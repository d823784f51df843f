"""The result file's layout, and the writing of it."""

import errno
import json
import os
from collections.abc import Mapping
from datetime import UTC, datetime
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any

import numpy as np
import xarray as xr

from u1pymc.errors import InputError
from u1pymc.results.atomic import replacing
from u1pymc.results.changes import changes
from u1pymc.results.identity import code_digest, run_key, settings
from u1pymc.results.outcome import Outcome
from u1pymc.results.reading import FORMAT_VERSION, Result, container, read_attrs
from u1pymc.spec import Spec
from u1pymc.text import to_json
from u1pymc.version import __version__

PACKAGES = ("pymc", "pytensor", "numba", "numpy", "arviz")


def result(spec: Spec, outcome: Outcome) -> Result:
    """Put a run into ArviZ's container."""
    groups = {
        "/": xr.Dataset(attrs=describe(spec, "run") | _verdict(outcome)),
        **{
            name: _dataset(draws, ("chain", "draw"), spec, outcome)
            for name in ("posterior", "prior", "log_likelihood")
            if (draws := getattr(outcome, name))
        },
        "sample_stats": _dataset(
            {"log_marginal_likelihood": outcome.run_log_evidences}, ("chain",), spec, outcome
        ),
        "observed_data": _measured(spec).merge(_dataset(outcome.observed, (), spec, outcome)),
    }
    return container(xr.DataTree.from_dict(groups))


def save(result: Result, path: str | os.PathLike, force: bool = False) -> None:
    """Write a result or a scan, whole or not at all. Only `force` replaces another file."""
    file, attrs = Path(path).expanduser(), read_attrs(result)
    if not force and os.path.lexists(file):
        raise InputError(f"{file} exists. Choose another path, or add force=True to replace it.")
    is_tree = isinstance(result, xr.Dataset | xr.DataTree)
    tree = result.copy() if is_tree else xr.DataTree.from_dict(dict(result.items()))
    tree.attrs = {key: value for key, value in attrs.items() if key != "path"}
    with replacing(file) as draft:
        try:
            tree.to_netcdf(draft, engine="netcdf4")
        except PermissionError:
            # The folder has just taken a file, and NetCDF has no other word for HDF5's failures.
            reason = "the disk is full, or it has no locks and needs HDF5_USE_FILE_LOCKING=FALSE"
            raise OSError(errno.ENOLCK, f"{reason} set before Python starts") from None
        except RuntimeError as error:
            raise OSError(errno.ENOSPC, f"the disk or quota is probably full ({error})") from None


@cache
def _versions() -> dict[str, str]:
    return {f"{name}_version": version(name) for name in PACKAGES}


def describe(spec: Spec, kind: str) -> dict[str, Any]:
    """Give the root attributes that say what was computed, and by what."""
    attrs = {
        "format_version": FORMAT_VERSION,
        "kind": kind,
        "created_at": datetime.now(UTC).isoformat(),
        "code_hash": code_digest(),
        "u1pymc_version": __version__,
        **_versions(),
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
    return attrs | {"changes": json.dumps(changes(attrs, spec.originals))}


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


def _dataset(
    arrays: Mapping[str, Any], leading: tuple[str, ...], spec: Spec, outcome: Outcome
) -> xr.Dataset:
    variables, observables = {}, spec.model.theory.observables
    for name, x in arrays.items():
        # The log likelihood of a multivariate observation lacks its last dimension.
        own = [*outcome.dims.get(name, ()), *[None] * x.ndim][: x.ndim - len(leading)]
        dims = *leading, *(dim or f"{name}_dim_{k}" for k, dim in enumerate(own))
        unit = name in observables and observables[name].unit
        variables[name] = xr.Variable(dims, x, {"units": unit} if unit else {})
    sizes = {dim: size for x in variables.values() for dim, size in x.sizes.items()}
    coords = {dim: list(outcome.coords.get(str(dim)) or range(size)) for dim, size in sizes.items()}
    return xr.Dataset(variables, {dim: _storable(x) for dim, x in coords.items()})


def _storable(labels: list[Any]) -> list[Any]:
    """Turn labels that NetCDF cannot hold, such as dates and tuples, into text."""
    is_plain = all(isinstance(x, int | float | np.generic | datetime) for x in labels)
    return labels if is_plain else list(map(str, labels))


def _measured(spec: Spec) -> xr.Dataset:
    sides, variables = [spec.data.likelihoods[x].curves for x in spec.orderings], {}
    for name in sides[0]:
        best, minus, plus = np.array([(x[name].best, x[name].minus, x[name].plus) for x in sides]).T
        variables[name] = "ordering", best, {"minus": minus, "plus": plus}
    return xr.Dataset(variables, {"ordering": list(spec.orderings)})
