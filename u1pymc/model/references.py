"""Tables that turn standard normal numbers into draws from a prior, or from near a measurement."""

import math
from collections.abc import Mapping
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray
from scipy.special import ndtr, ndtri

from u1pymc.data.curve import Curve
from u1pymc.lanes.tables import IMPOSSIBLE, LATENT_GRID, pack_line
from u1pymc.model.regions import Pairs, Region, Span
from u1pymc.theory.catalogue import OBSERVABLES
from u1pymc.theory.priors import ChargePrior, Prior
from u1pymc.theory.types import Observable, Sector

_BELOW = ndtr(LATENT_GRID)
_RADII = np.linspace(0, 8.5, 8193)


def epsilon_quantile(prior: Prior, probability: NDArray[np.float64]) -> NDArray[np.float64]:
    """Invert the CDF of Eq. 10."""
    if math.isinf(prior.eps0):
        return prior.eps_max * probability
    return prior.eps0 * np.expm1(probability * math.log1p(prior.eps_max / prior.eps0))


def epsilon_law(prior: Prior) -> tuple[float, float, float]:
    """Give 1/ε0, the logarithm of Eq. 10's normalisation, and log ε_max."""
    flat = math.isinf(prior.eps0)
    norm = prior.eps_max if flat else prior.eps0 * math.log1p(prior.eps_max / prior.eps0)
    return 1 / prior.eps0, math.log(norm), math.log(prior.eps_max)


@lru_cache(maxsize=8)
def epsilon_map(prior: Prior) -> NDArray[np.float64]:
    """Tabulate the prior of ε."""
    return pack_line(LATENT_GRID, epsilon_quantile(prior, _BELOW))


def modulus_law(prior: Prior) -> tuple[float, float]:
    """Give the two ends of a uniform modulus, or for both the width of a log-normal one."""
    return prior.modulus_range if prior.coefficients == "uniform" else (prior.log_sigma,) * 2


def _modulus(prior: Prior, radius: NDArray[np.float64]) -> NDArray[np.float64]:
    """Give the modulus that is as far up its prior as `radius` is up a complex normal's."""
    above = np.exp(-0.5 * np.maximum(radius, 1e-4) ** 2)
    if prior.coefficients == "lognormal":
        return np.exp(-prior.log_sigma * ndtri(above))
    low, high = prior.modulus_range
    return high - (high - low) * above


@lru_cache(maxsize=8)
def modulus_map(prior: Prior) -> NDArray[np.float64]:
    """Tabulate the modulus of a coefficient against that of a complex normal number."""
    return pack_line(_RADII, _modulus(prior, _RADII))


@lru_cache(maxsize=16)
def size_law(prior: Prior, single: int, double: int) -> tuple[float, float]:
    """Give a mean and a generous spread for the log norm of a matrix of coefficients.

    Of its independent entries, so many stand in it once, and so many twice.
    """
    copies = np.repeat([1, 2], [single, double])
    radii = np.random.default_rng(0).rayleigh(size=(2000, len(copies)))
    if prior.coefficients == "gaussian":
        logs = 0.5 * np.log((radii**2).sum(axis=1))
    else:
        logs = 0.5 * np.log(_modulus(prior, radii) ** 2 @ copies)
    return float(logs.mean()), 1.05 * float(logs.std())


def _quantiles(edges: NDArray, masses: NDArray) -> NDArray[np.float64]:
    """Tabulate the distribution with these masses between these edges, exact in both tails."""
    masses = masses / masses.sum()
    lower = np.interp(_BELOW, np.append(0, masses.cumsum()), edges)
    upper = np.interp(_BELOW[::-1], np.append(0, masses[::-1].cumsum()), edges[::-1])
    return pack_line(LATENT_GRID, np.where(LATENT_GRID < 0, lower, upper))


@lru_cache(maxsize=32)
def charge_tables(prior: ChargePrior, pairs: Pairs | None) -> tuple[NDArray[np.float64], ...]:
    """Tabulate the marginal priors of n2 and of n1 - n2, and then their joint log prior.

    Given `pairs` of (n1, n2), the prior is zero elsewhere and is not renormalised.
    """
    low, high = prior.span
    edges = np.arange(high - low + 2)
    second, gap = np.meshgrid(low + edges[:-1], edges[:-1], indexing="ij")
    joint = prior.probability(second + gap, second)
    if pairs is not None:
        n1, n2 = np.transpose(list(pairs))
        inside = np.zeros(joint.shape, bool)
        inside[n2 - low, n1 - n2] = True
        joint = joint * inside
    logs = np.log(joint, out=np.full(joint.shape, IMPOSSIBLE), where=joint > 0)
    maps = (_quantiles(edges, joint.sum(axis=axis)) for axis in (1, 0))
    return *maps, np.append([low, len(joint)], logs)


def grid_about(about: Observable, curve: Curve, span: Span) -> NDArray[np.float64]:
    """Give points across a span of an observable, dense near its measurement and near its floor."""
    low, high = max(span[0], curve.low), min(span[1], curve.high, 1e6 * curve.best + 1e6)
    if about.periodic:
        low, high = curve.best - math.pi, curve.best + math.pi
    near = curve.best + min(curve.minus or math.inf, curve.plus or math.inf) * np.sinh(
        np.linspace(-12, 12, 1201)
    )
    spread = low + (high - low) * np.append(np.linspace(0, 1, 401), np.geomspace(1e-30, 1, 300))
    return np.unique(np.clip(np.append(near, spread), low, high))


@lru_cache(maxsize=64)
def histogram(about: Observable, curve: Curve) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """Give edges across an observable's range, and the integral of exp(-Δχ²/2) between them."""
    edges = grid_about(about, curve, about.span)
    return edges, np.diff(edges) * np.exp(-0.5 * curve.chi2((edges[1:] + edges[:-1]) / 2))


@lru_cache(maxsize=128)
def observable_map(about: Observable, curve: Curve | None, span: Span) -> NDArray[np.float64]:
    """Tabulate where to draw an observable: near its measurement if any, with generous tails."""
    if curve is None and about.periodic:
        return pack_line(LATENT_GRID, math.tau * _BELOW)
    if curve is None and math.isinf(about.high):
        return pack_line(
            LATENT_GRID, np.exp(-5 * np.log(_BELOW[::-1]) / np.hypot(1, LATENT_GRID / 4))
        )
    curve = curve or Curve.gaussian(about.high / 2, about.high, about.high)
    edges = grid_about(about, curve, span)
    chi2 = curve.chi2((edges[1:] + edges[:-1]) / 2)
    masses = np.diff(edges) * (1 + chi2 / 12) ** -6.5
    if about.low == 1:
        masses /= edges[1:]  # The prior of a mass ratio is nearly flat in its logarithm.
    masses /= masses.sum()
    if edges[0] == 0 and not about.periodic:
        # Hierarchical textures pile up at zero, over many decades.
        reach = min(max(curve.best, curve.plus), edges[-1])
        masses += 0.4 * np.diff(np.minimum(edges / reach, 1) ** (1 / 6))
    return _quantiles(edges, masses)


def hints(sector: Sector, curves: Mapping[str, Curve], region: Region) -> NDArray[np.float64]:
    """Give log m3/m1, m3/m2, m2/m1 and 1/m3 of a sector, weighted by their precision."""
    found = np.zeros((4, 2))
    for about in (OBSERVABLES[name] for name in curves):
        if about.is_ratio_in(sector) or about.is_size_of(sector):
            table = observable_map(about, curves[about.name], region.span(about))
            low, median, high = np.log(np.interp([-1, 0, 1], LATENT_GRID, table[-len(_BELOW) :]))
            row = [{0, 2}, {1, 2}, {0, 1}, set()].index(set(about.settings))
            found[row] = -median if about.is_size else abs(median), 1 / (1 + (high - low) ** 2 / 4)
    known = np.flatnonzero(found[:3, 1])
    if len(known) == 2:
        # The third follows from these two, and takes its weight from the smaller step.
        row, signs, both = 3 - known.sum(), np.array([1, -1, -1]), found[known, 1].prod()
        found[row] = -signs[row] * signs @ found[:3, 0], both
        found[known[1], 1] -= both
    return found
