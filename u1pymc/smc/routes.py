"""Ways from a target's reference to its posterior.

Every route gives an unbiased Z, but one that loses a mode on the way gives a low Z with a small
scatter. Where the going is hard, runs are therefore shared between routes that lose different
modes, and such a loss shows as a large error. With no softness, only their pilots differ.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from u1pymc.lanes.numbers import LANES
from u1pymc.smc.pilot import HOPELESS, Stage, explore
from u1pymc.smc.target import Target

HARDEN_AT = (0.1875, 0.5)
"""Early hardening crosses barriers, and late finds deep funnels. Each is exact in binary."""
EASY_SWEEPS = 100
"""A pilot that needs no more than this makes a second route needless."""


@dataclass(frozen=True, eq=False)
class Route:
    """A target, with the stages that a pilot found for it."""

    target: Target
    stages: tuple[Stage, ...]
    log_z: float
    """The pilot's own, as are the particles."""
    particles: NDArray[np.float64]


def whole_batches(count: float) -> int:
    """Round a number of particles up to fill the vector lanes."""
    return LANES * int(-(-count // LANES))


def find_routes(
    target: Target,
    count: float,
    rng: np.random.Generator,
    options: Sequence[float] = HARDEN_AT,
    floor: float = -math.inf,
) -> tuple[list[Route], int]:
    """Run pilots for populations of `count`, and give their routes, if any, and the moves spent.

    A pilot gives up below the log Z of `floor`. With no floor, a failure earns a larger pilot.
    """
    count = whole_batches(min(max(count, 192), 2048))
    routes, moves = [], 0
    for variant in [replace(target, harden_at=at) for at in options]:
        pilot = explore(variant, count, rng, max(floor, HOPELESS))
        moves += count * pilot.sweeps
        if pilot.arrived:
            # A few sweeps at the end part the copies that the last resampling made.
            last = pilot.stages[-1]
            rest = replace(last, start=last.end, sweeps=(last.sweeps + 7) // 8)
            routes.append(Route(variant, (*pilot.stages, rest), pilot.log_z, pilot.particles))
            if pilot.sweeps <= EASY_SWEEPS * target.factors and options == HARDEN_AT:
                break
    if routes or count >= 1024 or floor > -math.inf:
        return routes, moves
    return find_routes(target, 1024, rng, options)
