"""Smooth densities of draws, which keep inside the draws' physical range."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.polynomial import Chebyshev
from numpy.typing import NDArray
from scipy.ndimage import gaussian_filter, gaussian_filter1d

BINS = 512
SIGMAS = (math.erf(1 / math.sqrt(2)), math.erf(2 / math.sqrt(2)))
"""The probabilities inside the 1σ and 2σ contours."""
FEWEST = 30
"""The fewest distinct draws that are given a contour."""


def smooth(
    values: NDArray, low: float, high: float, periodic: bool = False
) -> tuple[NDArray, NDArray]:
    """Give points from `low` to `high` and a kernel density, reflected or wrapped at the ends."""
    counts, edges = np.histogram(values, BINS, (low, high))
    step = edges[1] - edges[0]
    width = max(_bandwidth(values) / step, 1)
    mode = "wrap" if periodic else "reflect"
    density = gaussian_filter1d(counts / (len(values) * step), width, mode=mode)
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


class Surface(NamedTuple):
    """A density on a curved mesh, and the number of draws in each of its cells."""

    x: NDArray
    y: NDArray
    density: NDArray
    counts: NDArray


def surface(x: NDArray, y: NDArray) -> Surface:
    """Estimate a joint density, in draws per unit area.

    The kernel follows the trend and spread of y along x, so that a thin curved band, such as Σ
    against m1, stays as thin as it is.
    """
    tail = max(0.002, 3 / len(x))
    ends = np.quantile(x, [tail, 1 - tail])
    bulk = (ends[0] <= x) & (x <= ends[1])
    degree = min(10, 1 + len(np.unique(x)) // 200)
    trend = Chebyshev.fit(x[bulk], y[bulk], degree)
    offsets = y - trend(x)
    floor = 0.2 * np.median(abs(offsets)) + 1e-12
    spread = Chebyshev.fit(x[bulk], np.log(abs(offsets[bulk]) + floor), degree // 2)
    u, v = x[bulk], offsets[bulk] / np.exp(spread(x[bulk]))
    widths = np.array([_bandwidth(u, 2), _bandwidth(v, 2)])
    across = np.quantile(v, [tail / 2, 1 - tail / 2]) + np.array([-3, 3]) * widths[1]
    counts, *edges = np.histogram2d(u, v, 128, [ends, across])
    steps = np.array([e[1] - e[0] for e in edges])
    counts = gaussian_filter(counts, widths / steps, mode="reflect") * len(x) / counts.sum()
    u, v = np.meshgrid(*(e[:-1] + s / 2 for e, s in zip(edges, steps, strict=True)), indexing="ij")
    scale = np.exp(spread(u))
    return Surface(u, trend(u) + v * scale, counts / (scale * steps.prod()), counts)


def levels(surfaces: Sequence[Surface], shares: Sequence[float] = SIGMAS) -> NDArray:
    """Give the densities above which each share of all the surfaces' draws lies."""
    density = np.concatenate([s.density.ravel() for s in surfaces])
    order = np.argsort(-density)
    held = np.cumsum(np.concatenate([s.counts.ravel() for s in surfaces])[order])
    return np.interp(shares, held / held[-1], density[order])


def _bandwidth(values: NDArray, dimensions: int = 1) -> float:
    """Follow Silverman's rule, counting a resampled particle once."""
    quartiles = np.subtract(*np.quantile(values, [0.75, 0.25])) / 1.349
    spread = min(values.std(), quartiles or np.inf)
    return float(0.9 * spread * len(np.unique(values)) ** (-1 / (4 + dimensions)))
