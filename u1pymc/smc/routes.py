"""Ways from a target's reference to its posterior.

Every route gives an unbiased Z, but one that loses a mode on the way gives a low Z with a small
scatter. Where the going is hard, runs are therefore shared between routes that lose different
modes, and such a loss shows as a large error. With nothing to ease, routes differ by their pilots.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from u1pymc.lanes.numbers import LANES
from u1pymc.smc.pilot import Stage, explore
from u1pymc.smc.target import Target

EASE_AT = (0.1875, 0.5)
"""Early easing crosses barriers, and late easing finds deep funnels. Each is exact in binary."""
EASY_SWEEPS = 100
"""A pilot that needs no more than this makes a second route needless."""


@dataclass(frozen=True)
class Route:
    """A target, with the stages that a pilot found for it."""

    target: Target
    stages: tuple[Stage, ...]


NOWHERE = "The model is excluded: its likelihood is zero, NaN or below e^-100000 wherever tried."


class Unreachable(Exception):
    """No pilot found a posterior to speak of."""

    def __init__(self, particles: NDArray[np.float64]) -> None:
        super().__init__(NOWHERE)
        self.particles = particles


def whole_batches(count: float) -> int:
    """Round a number of particles up to fill the vector lanes."""
    return LANES * int(-(-count // LANES))


def find_routes(
    target: Target, count: int, rng: np.random.Generator, options: Sequence[float] = EASE_AT
) -> tuple[list[Route], int]:
    """Run pilots for populations of `count`, and give their routes and the moves spent."""
    count = whole_batches(min(max(count, 192), 2048))
    routes, moves = [], 0
    for variant in [replace(target, ease_at=at) for at in options]:
        pilot = explore(variant, count, rng)
        moves += count * pilot.sweeps
        if pilot.arrived:
            # A few sweeps at the end part the copies that the last resampling made.
            last = pilot.stages[-1]
            rest = replace(last, start=last.end, sweeps=(last.sweeps + 7) // 8)
            routes.append(Route(variant, (*pilot.stages, rest)))
            if pilot.sweeps <= EASY_SWEEPS and options == EASE_AT:
                break
    if routes:
        return routes, moves
    if count < 1024:
        return find_routes(target, 1024, rng, options)
    raise Unreachable(pilot.particles)
