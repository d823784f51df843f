"""The modes of a quantity's draws.

A valley is a stretch of the axis that is emptier than one stretch on each side of it, beyond the
noise of the draws. No distribution with one mode has such a stretch, whatever its tails or edges.
"""

import math
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

ONE_SIGMA = (0.158655, 0.5, 0.841345)
LEAST_SHARE = 0.01
"""A mode with less is counted with its neighbour."""
SURE = 2.2
"""Both peaks exceed their valley even with each of the three moved by this many errors."""
STEPS = 256
"""The number of places at which a stretch may end."""


class Stretches(NamedTuple):
    """Stretches of many lengths: their ends, and bounds on the logarithm of their density."""

    start: NDArray
    stop: NDArray
    lower: NDArray
    upper: NDArray


def interval(values: NDArray, periodic: bool = False) -> tuple[float, float, float]:
    """Give the lower end, median and upper end of the central 68%.

    A phase is cut open opposite its circular mean, so the ends may lie outside 0 to 2π.
    """
    low, median, high = np.quantile(unwrapped(values) if periodic else values, ONE_SIGMA)
    return float(low), float(median), float(high)


def unwrapped(phases: NDArray) -> NDArray:
    """Cut phases open opposite their circular mean, with the median between 0 and 2π."""
    start = np.angle(np.exp(1j * phases).mean()) - math.pi
    values = (phases - start) % math.tau + start
    return values - math.tau * (np.median(values) // math.tau)


def modes(values: NDArray, periodic: bool = False) -> list[NDArray]:
    """Split draws, given run after run, at their valleys. The modes come in rising order."""
    # Many particles share an exact zero without being copies of one.
    places = np.where(values == 0, np.linspace(0, 1e-10 * values.max(), len(values)), values)
    if not np.isfinite(places).all() or len(np.unique(places)) < 30:
        return [values]
    if periodic:
        places = (places - _emptiest(places)) % math.tau
    cuts = _valleys(_stretches(places), np.sort(places), -math.inf, math.inf)
    parts = [values[(a <= places) & (places < b)] for a, b in pairwise([-np.inf, *cuts, np.inf])]
    return sorted(parts, key=lambda part: interval(part, periodic)[1])


def _emptiest(phases: NDArray) -> float:
    found = _stretches(np.stack([phases, phases + math.tau], axis=1).ravel())
    return (found.start + found.stop)[found.upper.argmin()] / 2


def _stretches(values: NDArray) -> Stretches:
    distinct, copies = np.unique(values, return_counts=True)
    ends = np.linspace(0, len(distinct) - 1, min(STEPS, len(distinct) // 4) + 1).astype(int)
    lengths = np.unique(np.geomspace(1, len(ends) // 3, 12).astype(int))
    first = np.concatenate([ends[:-length] for length in lengths])
    last = np.concatenate([ends[length:] for length in lengths])
    count, squares = (np.cumsum(x)[last] - np.cumsum(x)[first] for x in (copies, copies**2))
    copied = np.maximum(squares / count, np.average(copies, weights=copies))
    effective = count / np.maximum(copied, _clumping(values))
    # Gamma quantiles, after Wilson and Hilferty. Short stretches are many, so each needs more.
    z = SURE + 0.5 * np.sqrt(2 * np.log(len(values) / count))
    roots = 1 - 1 / (9 * effective) + np.array([[-1], [1]]) * z / (3 * np.sqrt(effective))
    density = np.log(count) - np.log(distinct[last] - distinct[first])
    lower, upper = density + 3 * np.log(np.maximum(roots, np.array([[1e-100], [1]])))
    return Stretches(distinct[first], distinct[last], lower, upper)


def _clumping(values: NDArray, batches: int = 16, bins: int = 32) -> float:
    """Give the variance of counts over Poisson's: a run's particles have common ancestors."""
    edges = np.quantile(values, np.linspace(0, 1, bins + 1))
    counts = np.array([np.histogram(part, edges)[0] for part in np.array_split(values, batches)])
    return float((np.diff(counts) ** 2).sum() / (2 * counts.sum()))


def _valleys(found: Stretches, ordered: NDArray, low: float, high: float) -> list[float]:
    """Cut at the clearest valley between `low` and `high`, and go on at each side of it."""
    start, stop, lower, upper = (x[(low <= found.start) & (found.stop <= high)] for x in found)
    middle = (start + stop) / 2
    before, through = np.searchsorted(ordered, [low, high])
    rank = np.searchsorted(ordered, middle)
    large = np.minimum(rank - before, through - rank) >= LEAST_SHARE * len(ordered)
    left = _highest_before(stop, lower, start)
    right = _highest_before(-start, lower, -stop)
    depth = np.where(large, np.minimum(left, right) - upper, -np.inf)
    if depth.max(initial=-np.inf) <= 0:
        return []
    cut = float(middle[depth.argmax()])
    return [*_valleys(found, ordered, low, cut), cut, *_valleys(found, ordered, cut, high)]


def _highest_before(ends: NDArray, heights: NDArray, places: NDArray) -> NDArray:
    order = np.argsort(ends)
    highest = np.maximum.accumulate(np.r_[-np.inf, heights[order]])
    return highest[np.searchsorted(ends[order], places, side="right")]
