"""The draws of a PyMC model that has been integrated, checked against its own graph."""

from collections.abc import Mapping
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
import pymc as pm
from numpy.typing import NDArray
from pytensor.graph import graph_replace
from scipy.stats import norm

from u1pymc.smc.batch import batched, draw_prior
from u1pymc.smc.graphs import constant
from u1pymc.smc.pooling import pooled_values
from u1pymc.smc.problem import Extended, Problem
from u1pymc.smc.settings import Sampler
from u1pymc.smc.solving import Solution

PRIOR_DRAWS = 4000
STRAY = 0.02
"""The share of the draws at which rounding may part the graph's density from the sampled one."""


class Draws(NamedTuple):
    """Named quantities by chain and draw. Only the prior has any if nothing was integrated."""

    prior: dict[str, NDArray]
    posterior: dict[str, NDArray]
    log_likelihood: dict[str, NDArray]
    observed: dict[str, Any]
    """The data of the observed variables that no fast form covers."""
    mismatch: str
    """Says so, if the graph does not give the density that was sampled."""


def draw(problem: Problem, solution: Solution[Extended], sampler: Sampler) -> Draws:
    """Draw the free variables, and compute all else from the model's graph."""
    model, rng, shape = problem.additions.model, problem.rng, (sampler.runs, sampler.draws)
    evaluate, count = _Graph(problem), min(PRIOR_DRAWS, sampler.runs * sampler.draws)
    values = draw_prior(model, model.free_RVs, count, rng)
    prior, _ = evaluate(
        {rv.name: x for rv, x in zip(model.free_RVs, values, strict=True)}, (1, count)
    )
    data = {
        x.name: evaluate.data[x.name] for x in model.observed_RVs if x in problem.additions.terms
    }
    if not solution.integrals:
        return Draws(prior, {}, {}, data, "")

    def read(way: Extended, particles: NDArray[np.float64]) -> dict[Any, NDArray]:
        own = problem.own(way.base, particles)
        sampled = problem.form.densities(way.base, own) if problem.form else {}
        return {**problem.draws(way, particles), **sampled}

    found = pooled_values(solution.pieces, read, sampler.draws, rng)
    posterior, terms = evaluate(found, shape)
    logs = {name: _log_density(model[name], *x) for name, x in terms.items()}
    likelihood = {rv.name: logs[rv.name] for rv in model.observed_RVs}
    sampled = {names: x for names, x in found.items() if isinstance(names, tuple)}
    return Draws(prior, posterior, likelihood, data, _mismatch(sampled, logs))


class _Graph:
    """From the free variables to the named quantities, and to the terms of the log density."""

    def __init__(self, problem: Problem) -> None:
        model, covered = problem.additions.model, problem.form.covered if problem.form else ()
        self.inputs = model.basic_RVs
        self.named = {x.name: x for x in (*model.free_RVs, *model.deterministics)}
        self.data: dict[str, Any] = {
            rv.name: constant(model, model.rvs_to_values[rv]) for rv in model.observed_RVs
        }
        checked = (*problem.additions.given, *model.observed_RVs)
        self.terms = {rv.name: _term(model, rv) for rv in checked}
        self.terms |= {x.name: [x] for x in model.potentials if x in covered}
        self.function = batched(self.inputs, [*self.named.values(), *chain(*self.terms.values())])

    def __call__(self, free: Mapping[Any, NDArray], shape: tuple[int, int]) -> tuple[dict, dict]:
        count = shape[0] * shape[1]
        data = {k: np.broadcast_to(x, (count, *np.shape(x))) for k, x in self.data.items()}
        values = ({**free, **data}[rv.name].astype(rv.dtype, copy=False) for rv in self.inputs)
        arrays = self.function(*values, count=count)
        shaped = (x.reshape(*shape, *x.shape[1:]) for x in arrays)
        named = {name: next(shaped) for name in self.named}
        return named, {name: [next(shaped) for _ in term] for name, term in self.terms.items()}


def _term(model: pm.Model, rv: Any) -> list[Any]:
    """Give a log density or, where PyTensor is slow to batch that graph, its arguments."""
    is_choice = isinstance(rv.owner.op, pm.Categorical) and not rv.ndim
    if is_choice or isinstance(rv.owner.op, pm.Normal):
        return [rv, *rv.owner.op.dist_params(rv.owner)]
    if not isinstance(rv.owner.op, pm.SymbolicRandomVariable):
        return [pm.logp(rv, rv, warn_rvs=False)]
    # PyMC may clone the graph to derive this density, and cloned parents would be drawn afresh.
    stand_ins = {x: x.type() for x in model.basic_RVs}
    parents = {x: y for x, y in stand_ins.items() if x is not rv}
    logp = pm.logp(graph_replace(rv, parents, strict=False), stand_ins[rv], warn_rvs=False)
    return [graph_replace(logp, {y: x for x, y in stand_ins.items()}, strict=False)]


def _log_density(variable: Any, value: NDArray, *arguments: NDArray) -> NDArray:
    """Finish what `_term` began."""
    if arguments and isinstance(variable.owner.op, pm.Categorical):
        return np.log(np.take_along_axis(arguments[0], value[..., None], -1)[..., 0])
    return norm.logpdf(value, *arguments) if arguments else value


def _mismatch(sampled: Mapping[tuple[str, ...], NDArray], logs: Mapping[str, NDArray]) -> str:
    for names, x in sampled.items():
        graph = sum(logs[name].reshape(len(x), -1).sum(axis=1) for name in names)
        if np.mean(~(abs(graph - x[:, 0]) <= x[:, 1])) > STRAY:
            return f"the PyMC graph gives {' and '.join(names)} another density than was sampled"
    return ""
