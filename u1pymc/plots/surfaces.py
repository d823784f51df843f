"""Joint densities of draws, on a mesh that is fine where the draws are and ends where they do."""

import math
from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.interpolate import make_lsq_spline
from scipy.ndimage import gaussian_filter, gaussian_filter1d, map_coordinates

CELLS = 128
WIDTHS = (3, 6, 12, 24)
"""The kernel's widths to choose from, in cells."""
PLAIN = 8
"""A kernel narrower by e must predict unseen draws better by this much in log likelihood."""
THIN = 0.6
"""A band is followed if it has under this much of the draws' whole spread."""


class Mesh(NamedTuple):
    """Nodes at x = u and y = trend + v × spread, where trend and spread are given at each u."""

    u: NDArray
    v: NDArray
    trend: NDArray
    spread: NDArray

    def straightened(self, x: NDArray, y: NDArray) -> NDArray:
        """Give the v of points."""
        return (y - np.interp(x, self.u, self.trend)) / np.interp(x, self.u, self.spread)

    def places(self, x: NDArray, y: NDArray) -> NDArray:
        """Give the fractional indices of points, and -9 for those outside."""
        pairs = (x, self.u), (self.straightened(x, y), self.v)
        return np.array([np.interp(p, n, np.arange(len(n)), left=-9, right=-9) for p, n in pairs])


class Surface(NamedTuple):
    """A density at a mesh's nodes, in draws per unit area."""

    x: NDArray
    y: NDArray
    density: NDArray
    area: NDArray
    mesh: Mesh
    periodic: tuple[bool, bool]


def surface(x: NDArray, y: NDArray, periodic: tuple[bool, bool] = (False, False)) -> Surface:
    """Estimate a joint density. It wraps round a phase's period.

    The kernel follows the trend and spread of y along x, so that a thin curved band, such as Σ
    against m1, stays as thin as it is. Its widths are those that best predict unseen draws.
    """
    u = _nodes(x, periodic[0])
    mesh = Mesh(u, u, np.zeros(len(u)), np.ones(len(u)))
    if not any(periodic):
        mesh = _along_band(mesh, x, y)
    mesh = mesh._replace(v=_nodes(mesh.straightened(x, y), periodic[1]))
    area = np.outer(np.gradient(u) * mesh.spread, np.gradient(mesh.v))
    # Runs go to the two halves in turn, and copies of a particle stay together.
    _, origin, particle = np.unique(x, return_index=True, return_inverse=True)
    even = (origin[particle] * 16 // len(x)) % 2 == 0
    places, edges = mesh.places(x, y), [np.arange(CELLS + 1)] * 2
    halves = [np.histogramdd(places.T[half], edges)[0] for half in (even, ~even)]
    density = _at_nodes(_smoothed(halves, mesh, periodic), periodic)
    heights = mesh.trend[:, None] + mesh.spread[:, None] * mesh.v
    heights = heights if periodic[1] else heights.clip(y.min(), y.max())
    return Surface(np.broadcast_to(u[:, None], area.shape), heights, density, area, mesh, periodic)


def sampled(field: NDArray, places: NDArray) -> NDArray:
    """Read a field between its nodes. It is zero outside them."""
    return map_coordinates(field, places, order=1)


def _nodes(values: NDArray, periodic: bool) -> NDArray:
    """Space nodes as the inverse root of the density, so that the kernel widens in the tails."""
    shares = (1 - np.cos(np.linspace(0, math.pi, min(200, len(values) // 10 + 5)))) / 2
    places = np.quantile(values, shares)
    if periodic:
        places[[0, -1]] = 0, math.tau
    lengths = np.r_[0, np.cumsum(np.sqrt(np.diff(shares) * np.diff(places)))]
    steps = np.diff(np.interp(np.linspace(0, lengths[-1], CELLS + 1), lengths, places))
    nodes = places[0] + np.r_[0, np.cumsum(gaussian_filter1d(steps + 1e-9 * steps.mean(), 1.5))]
    return np.interp(nodes, nodes[[0, -1]], places[[0, -1]])


def _along_band(mesh: Mesh, x: NDArray, y: NDArray) -> Mesh:
    distinct, first = np.unique(x, return_index=True)
    pieces = min(10, 1 + len(distinct) // 100)
    inner = np.quantile(distinct, (1 - np.cos(np.linspace(0, math.pi, pieces + 1))) / 2)
    knots = np.r_[[distinct[0]] * 3, inner, [distinct[-1]] * 3]
    trend = make_lsq_spline(distinct, y[first], knots)(mesh.u).clip(y.min(), y.max())
    offsets = abs(y - np.interp(x, mesh.u, trend))
    if offsets.mean() > THIN * abs(y - np.median(y)).mean():
        return mesh
    index = np.searchsorted(mesh.u, x)
    total, count = (
        gaussian_filter1d(np.bincount(index, weights, CELLS + 1), 10, truncate=14)
        for weights in (offsets, np.ones(len(x)))
    )
    return mesh._replace(trend=trend, spread=total / count + 1e-6 * np.ptp(y))


def _smoothed(halves: list[NDArray], mesh: Mesh, periodic: tuple[bool, bool]) -> NDArray:
    """Give the product of the two marginal densities and a smooth factor for their dependence.

    So a narrow peak or a sharp edge in one variable survives a wide kernel.
    """
    modes = ["wrap" if wraps else "reflect" for wraps in periodic]

    def dependence(counts: NDArray, widths: tuple[float, float]) -> NDArray:
        held = gaussian_filter(counts, widths, mode=modes)
        return held / (np.outer(held.sum(1), held.sum(0)) + 1e-100)

    def fit(widths: tuple[float, float]) -> float:
        logs = (np.log(dependence(h, widths) * h.sum() + 0.01) for h in halves)
        return sum((other * log).sum() for other, log in zip(halves[::-1], logs, strict=True))

    along, across = (
        _marginal([half.sum(1 - axis) for half in halves], np.diff(mesh[axis]), modes[axis])
        for axis in (0, 1)
    )
    along /= (mesh.spread[1:] + mesh.spread[:-1]) / 2
    widths = max(product(WIDTHS, WIDTHS), key=lambda pair: fit(pair) + PLAIN * np.log(pair).sum())
    return np.outer(along, across) * dependence(halves[0] + halves[1], widths)


def _marginal(halves: list[NDArray], steps: NDArray, mode: str) -> NDArray:
    def density(counts: NDArray, width: float) -> NDArray:
        smooth = np.exp(gaussian_filter1d(np.log((counts + 0.5) / steps), width, mode=mode))
        # The cap keeps a peak from spilling into the long, empty cells of a gap.
        return np.minimum(smooth, (counts + 3 * np.sqrt(counts + 1)) / steps)

    def fit(width: float) -> float:
        each = (density(half, width) for half in halves)
        return sum(n @ np.log(d / (d @ steps)) for n, d in zip(halves[::-1], each, strict=True))

    return density(
        halves[0] + halves[1], max(WIDTHS, key=lambda width: fit(width) + PLAIN * math.log(width))
    )


def _at_nodes(values: NDArray, periodic: tuple[bool, bool]) -> NDArray:
    for wraps in periodic:
        padded = np.pad(values, ((1, 1), (0, 0)), "wrap" if wraps else "edge")
        values = (padded[1:] + padded[:-1]).T / 2
    return values
