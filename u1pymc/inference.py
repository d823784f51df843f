"""From a spec to its evidence and draws."""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from u1pymc.config.observables import OBSERVABLES
from u1pymc.config.spec import Spec
from u1pymc.lanes.cache import is_cold
from u1pymc.model.builder import direct_model, parameter_slots
from u1pymc.model.coordinates import RESOLUTION, resolvable
from u1pymc.model.fused import Fused, fuse_orderings
from u1pymc.model.solving import Solution, solve
from u1pymc.results.outcome import Outcome
from u1pymc.smc.batch import draw_prior, named_quantities
from u1pymc.smc.estimates import add
from u1pymc.smc.evidence import Report
from u1pymc.smc.pooling import pooled_draws
from u1pymc.smc.problem import problems

PRIOR_DRAWS = 4000


def infer(spec: Spec, report: Report) -> Outcome:
    """Build the PyMC model, integrate it, and draw its named quantities."""
    if is_cold():
        report("Compiling for this processor. It takes some seconds, and happens once.")
    fused = fuse_orderings(spec)
    model = direct_model(spec, fused)
    solution = solve(spec, fused, report=report)
    rng = np.random.default_rng(spec.seed)
    quantities = named_quantities(model)
    stored = {"epsilon", *OBSERVABLES, "inverted", *parameter_slots(spec)}
    names = [name for name in quantities if name in stored]
    count = min(PRIOR_DRAWS, spec.sampler.runs * spec.sampler.draws)
    draws = draw_prior(model, [quantities[name] for name in names], count, rng)
    prior = {name: x[None] for name, x in zip(names, draws, strict=True)}
    coordinates = str(fused[0].coordinates)
    if not solution.estimates:
        reason = next(iter(solution.exclusions.values()))
        nothing = np.full(spec.sampler.runs, -math.inf)
        return Outcome(-math.inf, 0.0, nothing, {}, prior, coordinates, 0, excluded=reason)

    targets = {ordering: part.target for ordering, part in zip(spec.orderings, fused, strict=True)}
    each = {problem.target: problem for problem in problems(model, rng)}
    solved = [(each[targets[x]], estimate) for x, estimate in solution.estimates.items()]
    names = [name for name in names if name != "inverted" or spec.ordering == "both"]
    total = add(list(solution.estimates.values()))
    orderings = dict.fromkeys(spec.orderings, (-math.inf, 0.0))
    orderings |= {ordering: (x.log_z, x.error) for ordering, x in solution.estimates.items()}
    return Outcome(
        log_evidence=total.log_z,
        log_evidence_error=total.error,
        run_log_evidences=total.run_log_z,
        posterior=pooled_draws(model, solved, names, spec.sampler.draws, rng),
        prior=prior,
        coordinates=coordinates,
        moves=total.moves,
        orderings={str(ordering): pair for ordering, pair in orderings.items()},
        unconverged=total.unconverged,
        notes=tuple(dict.fromkeys(_notes(spec, fused, solution))),
    )


def _notes(spec: Spec, fused: Sequence[Fused], solution: Solution) -> Iterator[str]:
    for ordering, reason in solution.exclusions.items():
        yield f"The {ordering} ordering is excluded: {reason}."
    for ordering, part in zip(spec.orderings, fused, strict=True):
        likelihood = spec.data.likelihoods[ordering]
        if resolvable(likelihood, part.coordinates).curves != likelihood.curves:
            yield (
                f"In direct coordinates the charged-lepton mass ratios are sampled with errors of "
                f"{RESOLUTION:.0%}, which leaves log Z as it is."
            )
        if spec.sampler.coordinates == "aligned" and not all(part.coordinates):
            yield "A sector with texture zeros, or loosely measured, stays in direct coordinates."
