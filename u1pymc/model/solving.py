"""The evidence of each ordering that a spec asks for, or the reason that it has none."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from u1pymc.data.likelihood import Ordering
from u1pymc.model.exclusion import proof
from u1pymc.model.fused import Fused
from u1pymc.model.parts import parts
from u1pymc.smc.estimates import Estimate, add
from u1pymc.smc.evidence import Integral, Report, estimate
from u1pymc.spec import Spec

_ORDERINGS = ("normal", "inverted")


@dataclass(frozen=True)
class Solution:
    """What was found for each ordering."""

    integrals: dict[Ordering, Integral[Fused]] = field(default_factory=dict)
    exclusions: dict[Ordering, str] = field(default_factory=dict)
    unreached: list[Ordering] = field(default_factory=list)
    """Those with neither an evidence nor a proof that it is zero."""

    @property
    def pieces(self) -> list[tuple[Fused, Estimate]]:
        """The parts of every ordering."""
        return [piece for integral in self.integrals.values() for piece in integral.pieces]

    @property
    def total(self) -> Estimate:
        """The sum of the evidences, if there are any."""
        return add([integral.total for integral in self.integrals.values()])

    @property
    def unconverged(self) -> str:
        """Why the total is not to be trusted, if it is not."""
        if not self.unreached:
            return self.total.unconverged if self.integrals else ""
        return (
            f"the sampler found no point near the data in the {' or '.join(self.unreached)} "
            "ordering, which does not prove that there is none. Check the measurements and charges"
        )


def solve(spec: Spec, key: Sequence[int] = (), report: Report = lambda line: None) -> Solution:
    """Integrate each ordering, with random numbers of its own under the seed and `key`."""
    solution = Solution()
    for ordering in spec.orderings:
        seed = np.random.SeedSequence(spec.seed, spawn_key=(*key, _ORDERINGS.index(ordering)))
        if reason := proof(spec, ordering):
            solution.exclusions[ordering] = reason
        elif integral := estimate(parts(spec, ordering), spec.sampler, seed, report):
            solution.integrals[ordering] = integral
        else:
            solution.unreached.append(ordering)
    return solution
