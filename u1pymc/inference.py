"""From a spec to its evidence and draws."""

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from u1pymc.lanes.cache import is_cold
from u1pymc.model.builder import direct_model
from u1pymc.model.coordinates import DIRECT, alignable, resolvable
from u1pymc.model.measured import log_likelihoods
from u1pymc.model.solving import Solution, solve
from u1pymc.results.outcome import Outcome
from u1pymc.smc.batch import draw_prior, named_quantities
from u1pymc.smc.evidence import Report
from u1pymc.smc.pooling import evaluate, pooled_values
from u1pymc.spec import Spec
from u1pymc.theory.observables import RESOLUTION

PRIOR_DRAWS = 4000


def infer(spec: Spec, report: Report) -> Outcome:
    """Build the PyMC model, integrate it, and draw its named quantities."""
    if is_cold():
        report("Compiling for this processor. It takes some seconds, and happens once.")
    model, sampler = direct_model(spec), spec.sampler
    solution = solve(spec, report=report)
    rng = np.random.default_rng(spec.seed)
    quantities = named_quantities(model)
    count = min(PRIOR_DRAWS, sampler.runs * sampler.draws)
    draws = draw_prior(model, list(quantities.values()), count, rng)
    nothing = math.nan if solution.unreached else -math.inf
    outcome = Outcome(
        log_evidence=nothing,
        log_evidence_error=nothing if solution.unreached else 0.0,
        run_log_evidences=np.full(sampler.runs, nothing),
        posterior={},
        prior={name: x[None] for name, x in zip(quantities, draws, strict=True)},
        coordinates="direct",
        moves=0,
        unconverged=solution.unconverged,
        dims=model.named_vars_to_dims,
    )
    if not solution.integrals:
        reason = "" if solution.unreached else next(iter(solution.exclusions.values()))
        return replace(outcome, excluded=reason)

    arrays = pooled_values(solution.pieces, model.smc_shortcut.values, sampler.draws, rng)
    values = dict(zip(model.value_vars, arrays, strict=True))
    posterior = evaluate(model, quantities, values, (sampler.runs, sampler.draws))
    likelihood = log_likelihoods(spec, posterior)
    if spec.ordering != "both":
        del posterior["inverted"]
    total, (main, _) = solution.total, max(solution.pieces, key=lambda piece: piece[1].log_z)
    orderings = dict.fromkeys(spec.orderings, (-math.inf, 0.0))
    orderings |= dict.fromkeys(solution.unreached, (math.nan, math.nan))
    orderings |= {
        x: (found.total.log_z, found.total.error) for x, found in solution.integrals.items()
    }
    return replace(
        outcome,
        log_evidence=total.log_z,
        log_evidence_error=total.error,
        run_log_evidences=total.run_log_z,
        posterior=posterior,
        log_likelihood=likelihood,
        coordinates=str(main.coordinates),
        moves=total.moves,
        orderings={str(ordering): pair for ordering, pair in orderings.items()},
        notes=tuple(dict.fromkeys(_notes(spec, solution))),
    )


def _notes(spec: Spec, solution: Solution) -> Iterator[str]:
    for ordering, reason in solution.exclusions.items():
        yield f"The {ordering} ordering is excluded: {reason}."
    model, wish = spec.model, spec.sampler.coordinates
    if (model.mechanism, model.negative_powers) == ("seesaw", "zero") and "neutrino" in model.free:
        yield "Charges that make M_R singular are taken at its limit, where r = 0."
    for way, found in solution.pieces:
        if found.log_z < solution.total.log_z - 5:
            continue
        likelihood = spec.data.likelihoods[way.ordering]
        for name, curve in resolvable(likelihood, way.coordinates).curves.items():
            if curve is not likelihood.curves[name]:
                yield (
                    f"In direct coordinates {name} is sampled with an error of "
                    f"{100 * RESOLUTION[name]:g}%, which leaves log Z as it is."
                )
        wanted = alignable(spec.model, likelihood) if wish == "aligned" else DIRECT
        if wish == "aligned" and not all(wanted):
            yield "A sector with texture zeros, or unmeasured, stays in direct coordinates."
        if wish != "auto" and way.coordinates != wanted:
            yield f"Where {wish} coordinates would lose a mode, {way.coordinates} ones stood in."
