"""The evidence of each ordering that a spec asks for, or the reason that it has none."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from u1pymc.config.spec import Ordering, Spec
from u1pymc.model import exclusion
from u1pymc.model.fused import Fused
from u1pymc.smc.estimates import Estimate
from u1pymc.smc.evidence import Report, estimate
from u1pymc.smc.routes import Unreachable

_ORDERINGS = ("normal", "inverted")


@dataclass(frozen=True)
class Solution:
    """What was found for each ordering."""

    estimates: dict[Ordering, Estimate]
    exclusions: dict[Ordering, str]


def solve(
    spec: Spec,
    fused: Sequence[Fused],
    key: Sequence[int] = (),
    report: Report = lambda line: None,
    slack: Callable[[float], float] = lambda log_z: 1.0,
) -> Solution:
    """Integrate each ordering, with random numbers of its own under the seed and `key`."""
    solution = Solution({}, {})
    for ordering, part in zip(spec.orderings, fused, strict=True):
        seed = np.random.SeedSequence(spec.seed, spawn_key=(*key, _ORDERINGS.index(ordering)))
        if reason := exclusion.by_texture(spec, ordering):
            solution.exclusions[ordering] = reason
            continue
        try:
            solution.estimates[ordering] = estimate(part.target, spec.sampler, seed, report, slack)
        except Unreachable as stop:
            reason = exclusion.by_search(spec, ordering, part, stop.particles)
            solution.exclusions[ordering] = reason
    return solution
