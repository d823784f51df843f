"""Putting any Δχ² on the uniform knots of a Curve."""

import math
from collections.abc import Callable
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from u1pymc.data.curve import Curve
from u1pymc.physics.likelihood import WALL

Array = NDArray[np.float64]
Function = Callable[[Array], Array]
CELLS = (256, 1024, 4096, 16384)


def interpolate(x: Array, y: Array) -> Function:
    """Join points by parabolas, exactly for a Gaussian and with no overshoot at a step.

    Each takes the harmonic mean of the curvatures at its ends, or none if their signs differ.
    """
    slopes = np.diff(y) / np.diff(x)
    bends = np.pad(np.diff(slopes) / (x[2:] - x[:-2]), 1, mode="edge") if len(x) > 2 else 0 * x
    left, right = bends[:-1], bends[1:]
    bend = np.divide(2 * left * right, left + right, 0 * left, where=left * right > 0)
    for end, inner in ((0, 1), (-1, -2)) if len(x) > 3 else ():
        bend[end] = bend[inner]

    def function(points: Array) -> Array:
        k = np.clip(np.searchsorted(x, points) - 1, 0, len(slopes) - 1)
        return y[k] + (points - x[k]) * (slopes[k] + bend[k] * (points - x[k + 1]))

    return function


def _through(first: Array, middle: Array, last: Array) -> Array:
    """The parabolas with these values at t = 0, 1/2 and 1."""
    c2 = 2 * (first + last) - 4 * middle
    return np.stack([first, last - first - c2, c2], axis=-1)


def _lowest(cells: Array) -> tuple[Array, Array]:
    """Where each cell is lowest, and its value there."""
    c0, c1, c2 = cells.T
    t = np.clip(np.divide(-c1, 2 * c2, 1.0 * (c1 + c2 < 0), where=c2 > 0), 0, 1)
    return t, c0 + t * (c1 + t * c2)


def _tail(chi2: Function, edge: float, step: float, wall: bool) -> Array:
    """The piece beyond an edge, which rises in the direction of `step`."""
    c0, c1, c2 = _through(*chi2(edge + step * np.array([0, 0.5, 1])))
    if wall:
        return np.array([c0, 0, WALL])
    return np.array([c0, math.copysign(max(c1, 0), step), max(c2, 1e-12)])


def _pieces(chi2: Function, low: float, high: float, n: int, walls: tuple[bool, bool]) -> Array:
    step = (high - low) / n
    values = chi2(np.linspace(low, high, 2 * n + 1))
    cells = _through(values[:-1:2], values[1::2], values[2::2])
    t, dips = _lowest(cells)
    depths = np.minimum(values[:-1:2], values[2::2]) - dips
    # A parabola through a kink dips where the function does not: use a straight line there.
    kinks = (t > 0) & (t < 1) & (chi2(low + step * (np.arange(n) + t)) - dips > depths / 2)
    cells[kinks, 1] += cells[kinks, 2]
    cells[kinks, 2] = 0
    return np.vstack([_tail(chi2, low, -step, walls[0]), cells, _tail(chi2, high, step, walls[1])])


def _width(curve: Curve, end: float) -> float:
    """The distance from the best value towards `end` at which Δχ² first reaches 1."""
    points = curve.best + (end - curve.best) * np.linspace(0, 1, 4001) ** 3
    values = curve.chi2(points)
    if values.max() < 1:
        return abs(end - curve.best)
    k = max(int(np.argmax(values >= 1)), 1)
    return abs(float(np.interp(1, values[k - 1 : k + 1], points[k - 1 : k + 1])) - curve.best)


def _centred(pieces: Array, low: float, high: float) -> tuple[Curve, float]:
    step = (high - low) / (len(pieces) - 2)
    t, dips = _lowest(pieces[1:-1])
    ties = np.flatnonzero(dips == dips.min())
    k = ties[len(ties) // 2]
    curve = Curve(low, step, pieces - [dips[k], 0, 0], float(low + step * (k + t[k])), 0, 0)
    return replace(curve, minus=_width(curve, low), plus=_width(curve, high)), float(dips[k])


def fit(
    chi2: Function,
    low: float,
    high: float,
    probes: Array,
    walls: tuple[bool, bool] = (False, False),
) -> tuple[Curve, float]:
    """Find the coarsest curve that follows `chi2` at the probes, and the minimum taken out."""
    low, high = float(low), float(high)
    probes = np.append(probes[(probes > low) & (probes < high)], (low + high) / 2)
    exact = chi2(probes)
    weights = np.exp((exact.min() - exact) / 2)
    for n in CELLS:
        curve, lowest = _centred(_pieces(chi2, low, high, n, walls), low, high)
        misses = np.abs(curve.chi2(probes) + lowest - exact)
        error = np.average(np.minimum(misses, 2), weights=weights)
        resolved = curve.step < curve.minus + curve.plus
        if resolved and error < (1e-2 if n == CELLS[-1] else 1e-4):
            edges = low if walls[0] else -math.inf, high if walls[1] else math.inf
            return replace(curve, low=edges[0], high=edges[1]), lowest
    raise ValueError(f"has detail too fine for {CELLS[-1]:,} even steps. Narrow its range")


def fit_period(chi2: Function, probes: Array) -> tuple[Curve, float]:
    """Fit a periodic Δχ², on knots that lie within π of its best value."""
    points = np.append(probes, np.linspace(0, math.tau, 1000)) % math.tau
    middle = points[np.argmin(chi2(points))]
    low = middle - math.pi
    curve, lowest = fit(chi2, low, low + math.tau, (points - low) % math.tau + low)
    knots = len(curve.pieces) - 2
    shift = round((curve.best - middle) / curve.step)
    # One more cell at each end covers the period, wherever the best value lies in its cell.
    cells = curve.pieces[1:-1][np.arange(shift - 1, shift + knots + 1) % knots]
    pieces = np.vstack([[cells[0, 0], 0, 0], cells, [cells[-1].sum(), 0, 0]])
    turns = curve.best % math.tau - curve.best
    start = float(low + (shift - 1) * curve.step + turns)
    return replace(
        curve, start=start, pieces=pieces, best=curve.best + turns, periodic=True
    ), lowest


def quantile(curve: Curve, level: float) -> float:
    """Find the value below which a fitted curve has this share of its likelihood."""
    edges = curve.start + curve.step * np.linspace(0, len(curve.pieces) - 2, 20_001)
    below = np.cumsum(np.exp(-curve.chi2((edges[1:] + edges[:-1]) / 2) / 2))
    return float(np.interp(level * below[-1], below, edges[1:]))


def log_area(curve: Curve) -> float:
    """Integrate exp(-Δχ²/2) over the knots of a fitted curve, or over its period."""
    nodes, weights = np.polynomial.legendre.leggauss(6)
    t = (nodes + 1) / 2
    cells = curve.pieces[2:-2] if curve.periodic else curve.pieces[1:-1]
    values = cells @ np.array([t**0, t, t**2])
    return math.log((np.exp(-values / 2) @ weights).sum() * curve.step / 2)
