"""The evidence of each ordering that a spec asks for, or the reason that it has none."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from u1pymc.config.spec import Ordering, Spec
from u1pymc.model import exclusion
from u1pymc.model.fused import Fused
from u1pymc.smc.estimates import Estimate
from u1pymc.smc.evidence import Report, estimate
from u1pymc.smc.routes import Unreachable

_ORDERINGS = ("normal", "inverted")
_DEEPEST = -70
"""Below this log Z, both routes through a rugged target have been seen to lose the same mode."""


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
            found = estimate(part.target, spec.sampler, seed, report, slack)
        except Unreachable as stop:
            reason = exclusion.by_search(spec, ordering, part, stop.particles)
            solution.exclusions[ordering] = reason
            continue
        if found.rugged and found.log_z < _DEEPEST:
            doubt = "with so much fine-tuning a mode may be missing, so log Z is a lower bound"
            found = replace(found, unconverged=doubt)
        solution.estimates[ordering] = found
    return solution
