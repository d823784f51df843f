"""The evidence and posterior of any PyMC model."""

import warnings
from typing import Any

import numpy as np
import pymc as pm
import xarray as xr

from u1pymc.errors import InputError
from u1pymc.results.reading import container
from u1pymc.smc.batch import named_quantities
from u1pymc.smc.evidence import estimate
from u1pymc.smc.pooling import evaluate, pooled_values
from u1pymc.smc.problem import Problem, refuse_unreached
from u1pymc.smc.settings import Sampler


def sample(
    model: pm.Model | None = None,
    *,
    precision: float = Sampler.precision,
    seed: int = 0,
    runs: int = Sampler.runs,
    particles: int = Sampler.particles,
    draws: int = Sampler.draws,
    budget: float = 5e7,
) -> Any:
    """Sample a PyMC model until the error on its log evidence is at most `precision`.

    A model from `build_model` keeps its compiled speed for all but the terms added to it. The
    result is ArviZ's container, with `log_evidence`, `log_evidence_error` and `converged` in its
    `attrs`. The other arguments are the `sampler` keys of the same names.
    """
    if not (precision > 0 and runs >= 8 and particles >= 16 and draws >= 1):
        raise InputError("sample needs precision > 0, runs ≥ 8, particles ≥ 16 and draws ≥ 1.")
    model, rng = pm.modelcontext(model), np.random.default_rng(seed)
    sampler = Sampler(precision=precision, runs=runs, particles=particles, budget=budget)
    problem = Problem(model, rng)
    integral = estimate(problem.parts(), sampler, np.random.SeedSequence(seed, spawn_key=[0]))
    if integral is None:
        refuse_unreached()
    total = integral.total
    if total.unconverged:
        warnings.warn(f"Not converged: {total.unconverged}. Raise budget.", stacklevel=2)
    arrays = pooled_values(integral.pieces, problem.values, draws, rng)
    values = dict(zip(problem.additions.inputs, arrays, strict=True))
    logps = {x.name: pm.logp(x, model.rvs_to_values[x], warn_rvs=False) for x in model.observed_RVs}
    posterior, likelihood = (
        evaluate(model, outputs, values, (runs, draws)) if outputs else {}
        for outputs in (named_quantities(model), logps)
    )
    attrs = {
        "log_evidence": total.log_z,
        "log_evidence_error": total.error,
        "converged": int(not total.unconverged),
    }
    tree = {
        "/": xr.Dataset(attrs=attrs),
        "posterior": _dataset(model, posterior),
        "log_likelihood": _dataset(model, likelihood),
        "sample_stats": xr.Dataset({"log_marginal_likelihood": ("chain", total.run_log_z)}),
    }
    return container(xr.DataTree.from_dict(tree))


def _dataset(model: pm.Model, draws: dict[str, np.ndarray]) -> xr.Dataset:
    def dims(name: str) -> list[str]:
        given = model.named_vars_to_dims.get(name) or [None] * (draws[name].ndim - 2)
        given = given[: draws[name].ndim - 2]  # A multivariate likelihood has no support axis.
        return ["chain", "draw", *(dim or f"{name}_dim_{k}" for k, dim in enumerate(given))]

    data = xr.Dataset({name: (dims(name), x) for name, x in draws.items()})
    coords = {dim: list(model.coords.get(dim) or range(size)) for dim, size in data.sizes.items()}
    return data.assign_coords(coords)
