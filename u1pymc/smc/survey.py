"""A first look, by pilots, at which parts matter and which need dividing."""

import math
from collections import deque
from collections.abc import Iterator, Sequence

import numpy as np

from u1pymc.smc.attempts import Attempt
from u1pymc.smc.contests import Contest
from u1pymc.smc.parts import Part, W

SAFETY = 6.0
"""A part is left out if it is this far, in log Z, below what the precision could show."""
MOST_DIVISIONS = 60
ABYSS = 100.0
"""A pilot gives up once it has sunk this far below what could matter."""


def survey(
    parts: Sequence[Part[W]], count: float, precision: float, seed: np.random.SeedSequence
) -> list[Contest[W]]:
    """Give the parts that may matter, each with the ways in which pilots have reached it."""
    queue, rng = deque(sorted(parts, key=lambda part: -part.ceiling)), np.random.default_rng(seed)
    found: list[Contest[W]] = []
    visible, divisions = -math.inf, 0
    while queue:
        part = queue.popleft()
        contest = Contest(part, list(_attempts(part, count, visible - SAFETY, seed)))
        if not contest.attempts:
            continue
        best = max(contest.attempts, key=lambda attempt: attempt.scouted)
        divisible = best.scouted > visible - SAFETY / 2 and divisions < MOST_DIVISIONS
        if part.divide and divisible and (smaller := part.divide(best.way, best.glimpse(rng))):
            queue.extendleft(reversed(smaller))
            divisions += 1
        else:
            found.append(contest)
            visible = np.logaddexp(visible, best.scouted + math.log(min(precision, 0.05)))
    return [x for x in found if _hope(x.part, x.scouted) >= visible - SAFETY]


def _attempts(
    part: Part[W], count: float, least: float, seed: np.random.SeedSequence
) -> Iterator[Attempt[W]]:
    """Try each way, unless one shows that the part's log Z is under `least`."""
    best = -math.inf
    for number, way in enumerate(part.ways() if part.ceiling >= least else ()):
        attempt = Attempt(way, 0 if number else count, max(best, least) - ABYSS, seed)
        if attempt.strata:
            yield attempt
            best = max(best, attempt.scouted)
            if _hope(part, attempt.scouted) < least:
                return


def _hope(part: Part, scouted: float) -> float:
    """Allow for a pilot that falls short, as it does the more the deeper it has to go."""
    return scouted + (part.ceiling - scouted) / 4
