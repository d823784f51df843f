"""Normalised likelihoods of one observable, each as a Curve and its height."""

import math
from collections.abc import Sequence
from dataclasses import replace
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from u1pymc.data.curve import Curve
from u1pymc.data.grids import Array, Function, fit, fit_period, interpolate, log_area
from u1pymc.physics.likelihood import WALL

REACH = 12
"""How many errors from its best value a Gaussian is followed on a grid."""
OPEN_END = 25.0
"""The Δχ² from which a table's end goes on rising. Below it, the end is a hard edge."""


class Density(NamedTuple):
    """log L = log_peak - (tension + Δχ²) / 2."""

    curve: Curve
    log_peak: float
    tension: float = 0.0
    """The lowest total Δχ² of several measurements, which disagree if it is large."""


def gaussian(best: float, minus: float, plus: float, periodic: bool = False) -> Density:
    """A two-piece Gaussian, normalised over the real line or over the period."""
    reach = math.pi / math.sqrt(2) if periodic else math.inf
    area = math.sqrt(math.pi / 2) * sum(side * math.erf(reach / side) for side in (minus, plus))
    best = best % math.tau if periodic else best
    return Density(Curve.gaussian(best, minus, plus, periodic), -math.log(area))


def _half_gaussian(sigma: float) -> Curve:
    return Curve(0.0, sigma, np.array([[0, 0, WALL], [0, 0, 1.0]]), 0.0, 0.0, sigma, low=0.0)


def limit(upper: float, level: float) -> Density:
    """A half-Gaussian at zero, with the probability `level` below `upper`."""
    sigma = upper / NormalDist().inv_cdf((1 + level) / 2)
    return Density(_half_gaussian(sigma), -math.log(math.sqrt(math.pi / 2) * sigma))


def interval(low: float, high: float, periodic: bool = False) -> Density:
    """A flat density between hard edges."""
    width, middle = high - low, (low + high) / 2
    shift = middle % math.tau - middle if periodic else 0.0
    low, middle, high = low + shift, middle + shift, high + shift
    pieces = np.array([[0, 0, WALL], [0, 0, 0], [0, 0, WALL]])
    curve = Curve(low, width, pieces, middle, width / 2, width / 2, periodic, low, high)
    return Density(curve, -math.log(width))


def _probes(curves: Sequence[Curve]) -> Array:
    """Points that cover all the structure of some curves."""
    spans = [(c.best - REACH * c.minus, c.best + REACH * c.plus) for c in curves]
    spans += [(c.start, c.start + c.step * (len(c.pieces) - 2)) for c in curves]
    return np.concatenate([np.linspace(*span, 997) for span in spans])


def _normalised(curve: Curve) -> Density:
    return Density(curve, -log_area(curve))


def minima(peaks: Sequence[Sequence[float]], periodic: bool = False) -> Density:
    """The lowest of several parabolas, each given as (best, minus, plus, Δχ²)."""
    parts = [gaussian(best, minus, plus, periodic) for best, minus, plus, _ in peaks]
    if len(parts) == 1:
        return parts[0]

    def chi2(x: Array) -> Array:
        parabolas = [part.curve.chi2(x) + peak[3] for part, peak in zip(parts, peaks, strict=True)]
        return np.stack(parabolas).min(axis=0)

    probes = _probes([part.curve for part in parts])
    found = fit_period(chi2, probes) if periodic else fit(chi2, probes.min(), probes.max(), probes)
    return _normalised(found[0])


def truncated(best: float, minus: float, plus: float, power: int) -> Density:
    """A two-piece Gaussian in a power of a mass, normalised over the mass from zero up."""
    parabola = Curve.gaussian(best, minus, plus)
    ends = np.maximum([best - 3 * REACH * minus, best + 3 * REACH * plus], 0)
    low, high = ends ** (1 / power)
    probes = np.linspace(low, high, 997)
    walls = bool(low == 0), False
    return _normalised(fit(lambda x: parabola.chi2(x**power), low, high, probes, walls)[0])


def _with_tails(x: Array, y: Array) -> Function:
    """Interpolate, and go on past each end along the parabola from the lowest point."""
    inside, k = interpolate(x, y), int(np.argmin(y))
    near = np.linspace(x[max(k - 1, 0)], x[min(k + 1, len(x) - 1)], 4001)
    best, lowest = near[np.argmin(inside(near))], inside(near).min()

    def chi2(points: Array) -> Array:
        ends = np.clip(points, x[0], x[-1])
        beyond = (ends != points) & (ends != best)
        stretch = np.divide(points - best, ends - best, np.ones_like(points), where=beyond)
        return (inside(ends) - lowest) * stretch**2

    return chi2


def _around(x: Array, y: Array) -> Function:
    """Interpolate a phase's table, which goes all round or rises at both ends."""
    gap = x[0] + math.tau - x[-1]
    if gap > 1.5 * np.diff(x).max():
        if min(y[0], y[-1]) < 9:
            raise ValueError("must cover the whole period, or reach Δχ² = 9 at both ends")
        part, middle = _with_tails(x, y), (x[0] + x[-1]) / 2
        return lambda points: part((points - middle + math.pi) % math.tau + middle - math.pi)
    once = x < x[0] + math.tau - 0.1 * np.diff(x).min()
    turns = np.concatenate([x[once] + turn * math.tau for turn in (-1, 0, 1, 2)])
    whole = interpolate(turns, np.tile(y[once], 4))
    return lambda points: whole((points - x[0]) % math.tau + x[0])


def table(x: Array, y: Array, periodic: bool = False) -> Density:
    """A tabulated Δχ² at rising x."""
    y = np.minimum(y - y.min(), 1e8)
    probes = np.interp(np.arange(0, len(x) - 1, 0.37), np.arange(len(x)), x)
    if periodic:
        return _normalised(fit_period(_around(x, y), probes)[0])
    near = np.flatnonzero(y < 1000)
    first, last = max(near[0] - 1, 0), min(near[-1] + 1, len(x) - 1)
    walls = (bool(y[first] < OPEN_END), bool(y[last] < OPEN_END))
    kept = slice(first, last + 1)
    return _normalised(fit(_with_tails(x[kept], y[kept]), x[first], x[last], probes, walls)[0])


def _parabolas(curves: Sequence[Curve]) -> tuple[Curve, float] | None:
    """Add symmetric Gaussians, or half-Gaussians, exactly."""
    if any(len(curve.pieces) > 2 or curve.periodic for curve in curves):
        return None
    weights = np.array([curve.plus**-2 for curve in curves])
    sigma = float(weights.sum() ** -0.5)
    if all(curve.minus == 0 for curve in curves):
        return _half_gaussian(sigma), 0.0
    if any(curve.minus != curve.plus for curve in curves):
        return None
    best = float(np.average([curve.best for curve in curves], weights=weights))
    return Curve.gaussian(best, sigma, sigma), sum(float(curve.chi2(best)) for curve in curves)


def _sum(curves: Sequence[Curve]) -> tuple[Curve, float]:
    low, high = max(curve.low for curve in curves), min(curve.high for curve in curves)
    if curves[0].periodic and math.isfinite(low):
        raise ValueError("cannot join a phase's range to another measurement. Keep one")
    if low >= high:
        raise ValueError("has measurements that exclude each other. Remove one")

    def chi2(x: Array) -> Array:
        return np.sum([replace(c, pieces=_unwalled(c)).chi2(x) for c in curves], axis=0)

    probes = _probes(curves)
    if curves[0].periodic:
        return fit_period(chi2, probes)
    probes = np.unique(np.clip([*probes, *filter(math.isfinite, (low, high))], low, high))
    values = chi2(probes)
    near = np.flatnonzero(values < values.min() + 1000)
    first, last = probes[max(near[0] - 1, 0)], probes[min(near[-1] + 1, len(probes) - 1)]
    return fit(chi2, first, last, probes, (bool(first == low), bool(last == high)))


def _unwalled(curve: Curve) -> Array:
    """The pieces without their walls, which would magnify rounding at an edge."""
    return np.where(curve.pieces == WALL, 0, curve.pieces)


def product(parts: Sequence[Density]) -> Density:
    """Multiply the likelihoods of independent measurements of one observable."""
    if len(parts) == 1:
        return parts[0]
    curves = [part.curve for part in parts]
    curve, lowest = _parabolas(curves) or _sum(curves)
    return Density(curve, sum(part.log_peak for part in parts), lowest)
