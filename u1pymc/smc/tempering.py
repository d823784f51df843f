"""Importance weights: their mean, resampling by them, and the choice of the next β."""

import math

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


def next_stage(weights: NDArray[np.float64], beta: float) -> tuple[float, float]:
    """Give the next β, and the power p such that β rises evenly in distance as (progress)^p."""
    excess = weights - weights.max()
    length = _length(excess, 1 - beta)
    rise = 1 - beta if length < 1.2 * STAGE_LENGTH else _rise(excess, STAGE_LENGTH, 1 - beta)
    length = length if rise == 1 - beta else STAGE_LENGTH
    power = math.log2(rise / _rise(excess, length / 2, rise))
    return 1.0 if rise == 1 - beta else min(beta + rise, 1.0), min(max(power, 1), 8)
