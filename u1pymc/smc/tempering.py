"""Importance weights: their mean, resampling by them, and the next step along the path."""

import math
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from u1pymc.lanes.cache import compiled

STAGE_LENGTH = 0.9
"""How far a stage goes: a single jump would keep exp(-0.9²), or 44%, of the effective size."""


def log_mean_exp(logs: NDArray[np.float64]) -> float:
    """Give the logarithm of the mean weight."""
    peak = logs.max()
    return float(peak + np.log(np.exp(logs - peak).mean()))


def resample(logs: NDArray[np.float64], count: int, rng: np.random.Generator) -> NDArray[np.int64]:
    """Choose `count` indices in proportion to their weights, systematically."""
    cumulative = np.exp(logs - logs.max()).cumsum()
    return cumulative.searchsorted((np.arange(count) + rng.random()) * (cumulative[-1] / count))


@compiled
def _length(excess: NDArray, rise: float) -> float:
    first = second = 0.0
    for x in excess:
        if rise * x > -30:
            weight = math.exp(rise * x)
            first += weight
            second += weight * weight
    return math.sqrt(max(math.log(len(excess) * second / first**2), 0.0))


@compiled
def _rise(excess: NDArray, length: float, most: float) -> float:
    # Log weights span hundreds of orders of magnitude, so bisect the logarithm.
    low, high = math.log(1e-305), math.log(most)
    for _ in range(14):
        middle = 0.5 * (low + high)
        if _length(excess, math.exp(middle)) < length:
            low = middle
        else:
            high = middle
    return math.exp(high)


def next_beta(weights: NDArray[np.float64], room: float) -> tuple[float, float]:
    """Give the next rise in β, at most `room`, and the power that spreads it evenly."""
    excess = weights - weights.max()
    length = _length(excess, room)
    rise = room if length < 1.2 * STAGE_LENGTH else _rise(excess, STAGE_LENGTH, room)
    length = length if rise == room else STAGE_LENGTH
    power = math.log2(rise / _rise(excess, length / 2, rise))
    return rise, min(max(power, 1), 8)


def next_softness(gain: Callable[[float], NDArray[np.float64]], room: float) -> float:
    """Give the next fall of the softness from `room`, given the log weights of a fall.

    The softness falls by a third at most, as a mode with few particles adds little to the length.
    """

    def length(fall: float) -> float:
        logs = gain(fall)
        return _length(logs - logs.max(), 1.0)

    if length(room) < 0.1 or room < 1e-3:
        return room
    step = room / 3
    while (found := length(step)) > 1.2 * STAGE_LENGTH and step > 1e-6:
        step *= STAGE_LENGTH / found
    return step
