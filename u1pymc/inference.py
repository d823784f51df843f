"""From a config to a PyMC model, and from any PyMC model to a result."""

import math
import warnings
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pymc as pm
from numpy.typing import NDArray

from u1pymc.config.compose import resolve
from u1pymc.config.overrides import as_lines
from u1pymc.errors import InputError
from u1pymc.lanes.cache import is_cold
from u1pymc.model.builder import aligned_model, direct_model, faithful
from u1pymc.model.coordinates import describe
from u1pymc.model.notes import sampling_notes
from u1pymc.provenance import described
from u1pymc.results.edges import edge_notes
from u1pymc.results.outcome import Outcome
from u1pymc.results.reading import Result
from u1pymc.results.writing import result
from u1pymc.smc.evidence import Report
from u1pymc.smc.problem import Problem, find_fast_form, refuse_unreached
from u1pymc.smc.sampling import draw
from u1pymc.smc.settings import Sampler
from u1pymc.smc.solving import Solution, solve
from u1pymc.spec import Spec

GRAPH_BUDGET = 5e7
"""The most moves to spend, by default, where terms are evaluated from their graph."""


def build_model(
    model: str | None = None, overrides: Sequence[str] = (), coordinates: str = "direct"
) -> pm.Model:
    """Give a model as a plain `pymc.Model`, to inspect, change or pass to `u1pymc.sample`.

    In `direct` coordinates it is the paper's model as written. In `aligned` ones its only free
    variable is a vector of standard normal numbers. Both have the same named quantities and the
    same evidence, and an aligned model that would not is refused. Which of them the sampler works
    in for a direct model is the key `sampler.coordinates`. The default model is Hprime.
    """
    spec = resolve(as_lines(model, overrides))
    if coordinates not in ("direct", "aligned"):
        raise InputError(f"coordinates={coordinates!r} is unknown. Use 'direct' or 'aligned'.")
    return direct_model(spec) if coordinates == "direct" else aligned_model(spec, faithful(spec))


def sample(
    model: pm.Model | None = None,
    *,
    precision: float | None = None,
    seed: int | None = None,
    runs: int | None = None,
    particles: int | None = None,
    draws: int | None = None,
    budget: float | None = None,
    report: Report | None = None,
) -> Result:
    """Sample a PyMC model until the error on its log evidence is at most `precision`.

    The result is like that of `u1pymc.run`, and `u1pymc.save` writes it. The arguments are the
    config keys of the same names, and default to those that the model was built with. `report` is
    called with lines of progress; without it, a run that does not converge gives a warning.
    """
    settings = {"precision": precision, "runs": runs, "particles": particles, "draws": draws}
    given = {key: x for key, x in (settings | {"budget": budget}).items() if x is not None}
    spec, outcome = integrate(pm.modelcontext(model), seed, report or (lambda line: None), **given)
    if outcome.unconverged and not report:
        warnings.warn(f"Not converged: {outcome.unconverged}.", stacklevel=2)
    return result(spec, outcome)


def infer(spec: Spec, report: Report) -> Result:
    """Build a spec's model, and sample it."""
    return sample(direct_model(spec), report=report)


def integrate(
    model: pm.Model, seed: int | None = None, report: Report = lambda line: None, **settings: Any
) -> tuple[Spec, Outcome]:
    """Give the spec that describes a model as it now is, and its evidence and draws."""
    if is_cold():
        report("Compiling for this processor. It takes some seconds, and happens once.")
    form = find_fast_form(model)
    seed = (form.spec.seed if form else Spec.seed) if seed is None else seed
    problem = Problem(model, form, np.random.default_rng(seed))
    sampler = form.spec.sampler if form else Sampler()
    budget = sampler.budget if problem.is_compiled else min(sampler.budget, GRAPH_BUDGET)
    sampler = replace(sampler, **{"budget": budget, **settings})
    if not sampler.precision > 0 or sampler.runs < 8 or sampler.particles < 16 or sampler.draws < 1:
        raise InputError("sample needs precision > 0, runs ≥ 8, particles ≥ 16 and draws ≥ 1.")
    solution = solve(problem.branches(), sampler, seed, report=report)
    if solution.unreached and not form:
        refuse_unreached()
    spec = described(model, form and form.reading, sampler, seed)
    found = draw(problem, solution, sampler)
    outcome = replace(
        _evidence(spec, solution),
        posterior=_completed(spec, found.posterior, spec.ordering == "both" or not form),
        prior=_completed(spec, found.prior, True),
        log_likelihood=found.log_likelihood,
        observed=found.observed,
        dims=model.named_vars_to_dims,
        coords=model.coords,
        unconverged="; ".join(filter(None, (solution.unconverged, found.mismatch))),
    )
    notes = sampling_notes(form.spec, solution) if problem.form and solution.integrals else ()
    return spec, replace(
        outcome, notes=(*dict.fromkeys(notes), *edge_notes(spec, outcome.posterior))
    )


def _completed(spec: Spec, draws: dict[str, NDArray], with_ordering: bool) -> dict[str, NDArray]:
    """Add the ratios that PyMC has turned into data, and drop an ordering that is certain."""
    ratios = {x.name: spec.prior.of(x.name).epsilon for x in spec.model.theory.flavons if draws}
    fixed = {name: np.full(draws["inverted"].shape, x) for name, x in ratios.items() if x}
    with_ordering &= spec.model.theory.has_ordering or not spec.model.theory.mixings
    return fixed | {name: x for name, x in draws.items() if with_ordering or name != "inverted"}


def _evidence(spec: Spec, solution: Solution) -> Outcome:
    if not solution.integrals:
        log_z, error = (math.nan, math.nan) if solution.unreached else (-math.inf, 0.0)
        reason = "" if solution.unreached else next(iter(solution.exclusions.values()))
        return Outcome(log_z, error, np.full(spec.sampler.runs, log_z), excluded=reason)
    total, (main, _) = solution.total, max(solution.pieces, key=lambda piece: piece[1].log_z)
    orderings = dict.fromkeys(solution.exclusions, (-math.inf, 0.0))
    orderings |= dict.fromkeys(solution.unreached, (math.nan, math.nan))
    orderings |= {x: (y.total.log_z, y.total.error) for x, y in solution.integrals.items() if x}
    return Outcome(
        total.log_z,
        total.error,
        total.run_log_z,
        coordinates=describe(spec.model.theory, main.base.aligned) if main.base else "direct",
        moves=total.moves,
        orderings=orderings,
    )
