"""Smooth densities of draws, which keep inside the draws' physical range."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.ndimage import gaussian_filter1d

from u1pymc.results.modes import modes, unwrapped

BINS = 512
FEWEST = 30
"""The fewest distinct draws that are given a contour."""


def smooth(
    values: NDArray, low: float, high: float, periodic: bool = False
) -> tuple[NDArray, NDArray]:
    """Give points from `low` to `high` and a kernel density, reflected or wrapped at the ends.

    Each mode has a kernel of its own width.
    """
    edges, step = np.linspace(low, high, BINS + 1, retstep=True)
    density = np.zeros(BINS)
    for part in modes(values, periodic):
        width = max(_bandwidth(unwrapped(part) if periodic else part) / step, 1)
        counts = np.histogram(part, edges)[0] / (len(values) * step)
        density += gaussian_filter1d(counts, width, mode="wrap" if periodic else "reflect")
    ends = np.full(2, density[[0, -1]].mean()) if periodic else density[[0, -1]]
    return np.r_[low, edges[:-1] + step / 2, high], np.r_[ends[0], density, ends[1]]


def skewed(values: NDArray) -> tuple[NDArray, NDArray]:
    """Give the density of a mass, which has a sharp lower edge and a long tail.

    It is smoothed in the logarithm of the distance from a point just below that edge.
    """
    low = values.min()
    origin = low - (np.quantile(values, 0.1) - low or np.ptp(values))
    logs = np.log(values - origin)
    points, density = smooth(logs, logs.min(), logs.max())
    return origin + np.exp(points), density / np.exp(points)


def mixture(parts: Sequence[tuple[NDArray, NDArray]], sizes: Sequence[int]) -> tuple[NDArray, ...]:
    """Add densities, each zero outside its own points, in proportion to their numbers of draws."""
    outside = [np.nextafter(points[[0, -1]], [-np.inf, np.inf]) for points, _ in parts]
    grid = np.unique(np.concatenate([*(points for points, _ in parts), *outside]))
    each = [np.interp(grid, *part, left=0, right=0) for part in parts]
    return grid, np.average(each, axis=0, weights=sizes)


def _bandwidth(values: NDArray) -> float:
    """Follow Silverman's rule, counting a resampled particle once."""
    quartiles = np.subtract(*np.quantile(values, [0.75, 0.25])) / 1.349
    spread = min(values.std(), quartiles or np.inf)
    return float(0.9 * spread * len(np.unique(values)) ** -0.2)
