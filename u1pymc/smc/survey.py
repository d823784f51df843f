"""A first look, by pilots, at which parts matter and which need dividing."""

import math
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Generic

import numpy as np

from u1pymc.smc.attempts import Attempt
from u1pymc.smc.contests import Contest
from u1pymc.smc.parts import Part, W
from u1pymc.smc.settings import Sampler

SAFETY = 6.0
"""A part is left out if it is this far, in log Z, below what the precision could show."""
ABYSS = 100.0
"""A pilot gives up once it has sunk this far below what could matter."""
FEWEST_MOVES = 1e7
"""A survey may spend a tenth of the budget, or this. It divides parts during the first half."""


@dataclass(frozen=True)
class Survey(Generic[W]):
    """The parts that may matter, each with the ways in which pilots have reached it."""

    contests: list[Contest[W]]
    is_whole: bool
    """Whether all were seen before the budget ended."""


def survey(parts: Iterable[Part[W]], sampler: Sampler, seed: np.random.SeedSequence) -> Survey[W]:
    """Look at parts that come with the highest ceilings first, until they rule out the rest."""
    rest, rng = iter(parts), np.random.default_rng(seed)
    queue = deque(islice(rest, 1))
    found: list[Contest[W]] = []
    least, spent, limit = -math.inf, 0, max(sampler.budget / 10, FEWEST_MOVES)
    while queue and queue[0].ceiling >= least and spent < limit:
        part, reached = queue.popleft(), []
        for attempt in _attempts(part, sampler.particles / 2, least, seed):
            spent += attempt.spent
            reached += [attempt] if attempt.strata else []
            divisible = attempt.scouted > least + SAFETY / 2 and spent < limit / 2
            smaller = divisible and part.divide and part.divide(attempt.way, attempt.glimpse(rng))
            if smaller:
                queue.extendleft(reversed(smaller))
                reached = []
                break
        if reached:
            found.append(Contest(part, reached))
            visible = found[-1].scouted + math.log(min(sampler.precision, Sampler.precision))
            least = np.logaddexp(least, visible - SAFETY)
        queue.extend(islice(rest, 0 if queue else 1))
    unseen = any(part.ceiling >= least for part in queue)
    return Survey([x for x in found if _hope(x.part, x.scouted) >= least], not unseen)


def _attempts(
    part: Part[W], count: float, least: float, seed: np.random.SeedSequence
) -> Iterator[Attempt[W]]:
    """Try each way, unless one shows that the part's log Z is under `least`."""
    best = -math.inf
    for number, way in enumerate(part.ways()):
        size = 0 if number else count / way.target.factors
        yield (attempt := Attempt(way, size, max(best, least) - ABYSS, seed))
        best = max(best, attempt.scouted)
        if best > -math.inf and _hope(part, best) < least:
            return


def _hope(part: Part, scouted: float) -> float:
    """Allow for a pilot that falls short, as it does the more the deeper it has to go."""
    return scouted + max(part.ceiling - scouted, 0) / 4
