"""Rival attempts at one part: which to believe, and which to pursue until that is clear."""

import math
from dataclasses import dataclass
from typing import Generic

import numpy as np

from u1pymc.smc.attempts import Attempt
from u1pymc.smc.parts import Part, W

ROUGH = 2.0
"""The scatter of a run's log Z, times the root of its particles, beyond which modes get lost."""


@dataclass(eq=False)
class Contest(Generic[W]):
    """A part and the attempts at it, the preferred one first."""

    part: Part[W]
    attempts: list[Attempt[W]]
    rough: bool = False

    @property
    def scouted(self) -> float:
        """The highest log Z that pilots found."""
        return max(attempt.scouted for attempt in self.attempts)

    def leader(self) -> Attempt[W]:
        """Choose a higher estimate, since lost modes only lower one, or else a far cheaper one."""
        best = self.attempts[0]
        for rival in self.attempts[1:]:
            lead = rival.estimate().lead(best.estimate())
            if lead > 3 or (lead > -2 and 3 * _cost(rival) < _cost(best)):
                best = rival
        return best

    def settle_by_pilots(self) -> None:
        """Keep the first attempt whose pilots came near the best."""
        self.attempts = [next(x for x in self.attempts if x.scouted > self.scouted - 1.5)]

    def note_roughness(self) -> None:
        """Judge, from the first round, whether the way was hard."""
        first = self.attempts[0]
        particles = sum(len(run.particles) for stratum in first.strata for run in stratum.runs)
        scatter = first.estimate().error * math.sqrt(particles / first.way.target.factors)
        self.rough = scatter > ROUGH

    def challengers(self, log_tolerance: float) -> list[Attempt[W]]:
        """Give the rivals that may yet exceed the leader's Z by more than the tolerance."""
        ours = (leader := self.leader()).estimate()
        wary = self.rough or self.part.suspect
        rivals = {x: x.estimate() for x in self.attempts if x is not leader}
        tolerated = np.logaddexp(ours.log_z, log_tolerance)
        return [
            rival
            for rival, theirs in rivals.items()
            if theirs.log_z + 2 * theirs.error > tolerated and (wary or theirs.lead(ours) > 2)
        ]

    def doubt(self, log_tolerance: float) -> str:
        """Say why even a precise leader is not to be trusted, if it is not."""
        ours = (leader := self.leader()).estimate()
        others = [x.estimate() for x in self.attempts if x is not leader]
        tolerated = np.logaddexp(ours.log_z, log_tolerance)
        if any(x.lead(ours) > 2 and x.log_z > tolerated for x in others):
            return "other coordinates were still finding more, so log Z is a lower bound"
        supported = any(x.error < 0.25 and abs(x.lead(ours)) < 3 for x in others)
        is_deep = self.part.depth < self.part.ceiling - ours.log_z < math.inf
        if self.rough and is_deep and not supported:
            return "with so much fine-tuning a mode may be missing, so log Z is a lower bound"
        return ""


def _cost(attempt: Attempt) -> float:
    found = attempt.estimate()
    return found.error**2 * found.moves * attempt.way.target.handicap
