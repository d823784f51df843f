"""The evidence of each branch of a model, or the reason that it has none."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Generic, NamedTuple

import numpy as np

from u1pymc.smc.estimates import Estimate, add
from u1pymc.smc.evidence import Integral, Report, estimate
from u1pymc.smc.parts import Part, W
from u1pymc.smc.settings import Sampler


class Branch(NamedTuple, Generic[W]):
    """A term of the evidence that is wanted by itself, with its own precision and budget."""

    name: str
    title: str
    number: int
    """Picks its random numbers, whichever other branches are run."""
    parts: Iterable[Part[W]]
    """The highest ceiling first. They are read once, and no further than they can matter."""
    excluded: str = ""
    """The proof that its evidence is zero, if there is one."""


@dataclass(frozen=True)
class Solution(Generic[W]):
    """What was found for each branch."""

    integrals: dict[str, Integral[W]] = field(default_factory=dict)
    exclusions: dict[str, str] = field(default_factory=dict)
    unreached: dict[str, str] = field(default_factory=dict)
    """The titles of those with neither an evidence nor a proof that it is zero."""

    @property
    def pieces(self) -> list[tuple[W, Estimate]]:
        """The parts of every branch."""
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
            f"the sampler found no point near the data in {' or '.join(self.unreached.values())}, "
            "which does not prove that there is none. Check the measurements and charges"
        )


def solve(
    branches: Sequence[Branch[W]],
    sampler: Sampler,
    seed: int,
    key: Sequence[int] = (),
    report: Report = lambda line: None,
) -> Solution[W]:
    """Integrate each branch, with random numbers of its own under the seed and `key`."""
    solution: Solution[W] = Solution()
    for branch in branches:
        own = np.random.SeedSequence(seed, spawn_key=(*key, branch.number))
        if branch.excluded:
            solution.exclusions[branch.name] = branch.excluded
        elif integral := estimate(branch.parts, sampler, own, report):
            solution.integrals[branch.name] = integral
        else:
            solution.unreached[branch.name] = branch.title
    return solution
