"""Draws set against a measurement, either of which may have several modes."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from u1pymc.data.curve import Curve
from u1pymc.results.modes import LEAST_SHARE, interval, modes

BARRIER = 0.5
"""The least rise of Δχ² that parts two minima."""
SHOWN = 9.0
"""A minimum at a greater Δχ² is shown only if a mode lies in it."""
MAJOR = 1 / 3
"""A mode counts towards the pull if it has this much of the largest one's share."""


class Minimum(NamedTuple):
    """A minimum of Δχ², whose `ends` are its place and where it has risen by 1 or meets another."""

    ends: tuple[float, float, float]
    chi2: float
    start: float
    """Where its basin starts. A phase's may lie up to 2π above `Curve.best`."""


def minima(curve: Curve) -> list[Minimum]:
    """Give a curve's minima, in the order of their basins."""
    if curve.periodic:
        turn = np.linspace(0, math.tau, 20_001)
        x = (curve.best + turn[curve.chi2(curve.best + turn).argmax()]) + turn
    else:
        x = curve.start + curve.step * np.linspace(-1, len(curve.pieces) - 1, 20_001)
    y = curve.chi2(x)
    # A barrier stands above the lowest point on each side of it, up to the next barrier.
    barriers, pending = [0, len(x) - 1], [(0, len(x) - 1)]
    while pending:
        low, high = pending.pop()
        part = y[low : high + 1]
        floor = np.maximum(np.minimum.accumulate(part), np.minimum.accumulate(part[::-1])[::-1])
        if (part - floor).max() >= BARRIER:
            barriers.append(top := low + int((part - floor).argmax()))
            pending += [(low, top), (top, high)]
    barriers.sort()
    if len(barriers) == 2:
        return [Minimum((curve.best - curve.minus, curve.best, curve.best + curve.plus), 0, x[0])]
    basins = map(slice, barriers, barriers[1:])
    return [_minimum(x[basin], y[basin], curve.periodic) for basin in basins]


def basin(found: Sequence[Minimum], values: NDArray | float, periodic: bool) -> NDArray:
    """Give the index of the minimum in whose basin each value lies."""
    starts = [minimum.start for minimum in found]
    places = (values - starts[0]) % math.tau + starts[0] if periodic else values
    return np.searchsorted(starts[1:], places)


def measured_modes(values: NDArray, curve: Curve) -> list[NDArray]:
    """Give the draws' modes. Where they are too few to show a valley, the data's barriers count.

    That is so if they fall into basins that each fit the data better than their median does.
    """
    parts = modes(values, curve.periodic)
    places = basin(minima(curve), values, curve.periodic)
    basins = [values[places == k] for k in np.unique(places)]
    if len(parts) > 1 or min(map(len, basins)) < LEAST_SHARE * len(values):
        return parts
    misfit = [curve.chi2(interval(part, curve.periodic)[1]) for part in (values, *basins)]
    return basins if min(misfit[1:]) < misfit[0] - BARRIER else parts


def pull(parts: Sequence[NDArray], curve: Curve) -> tuple[float, float]:
    """Give ±√Δχ² at the median of the major mode that fits best, and that median."""
    major = [part for part in parts if len(part) >= MAJOR * max(map(len, parts))]
    medians = [interval(part, curve.periodic)[1] for part in major]
    median = min(medians, key=lambda x: float(curve.chi2(x)))
    offset = median - curve.best
    side = math.remainder(offset, math.tau) if curve.periodic else offset
    return math.copysign(math.sqrt(max(float(curve.chi2(median)), 0)), side), median


def _minimum(x: NDArray, y: NDArray, periodic: bool) -> Minimum:
    near = x[y <= y.min() + 1]
    best = x[y <= y.min() + 1e-9].mean()
    ends = np.array([near[0], best, near[-1]]) - (best // math.tau * math.tau if periodic else 0)
    return Minimum(tuple(ends), float(y.min()), x[0])
