"""The probability of a future measurement under one posterior (Eqs. 24 and 25)."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from u1pymc.config.observables import Observable

ENOUGH = 15
"""The fewest independent draws that an estimate may rest on."""
WINDOW = 0.05
"""The largest share of the draws that a density is averaged over."""
TILT = 0.125
"""How far from a window's middle, in widths, the mean of its draws may lie."""


@dataclass(frozen=True)
class Estimate:
    """A log probability and its error, or NaN and a bound where the draws are too few."""

    log: float = math.nan
    error: float = math.nan
    bound: float = math.inf

    @property
    def known(self) -> bool:
        """Whether there is an estimate."""
        return not math.isnan(self.log)

    @property
    def span(self) -> tuple[float, float]:
        """The range that holds the true value with about 95% confidence or more."""
        if self.known:
            return self.log - 2 * self.error, self.log + 2 * self.error
        return -math.inf, self.bound


class Predictive:
    """One observable's posterior draws, of shape (chain, draw)."""

    def __init__(self, draws: NDArray, observable: Observable) -> None:
        self.draws, self.observable = draws, observable
        self.constant = bool(np.ptp(draws) == 0)
        self.independent = _independent(draws)

    def exact(self, value: float) -> Estimate:
        """Estimate the density at `value`."""
        if self.constant:
            return Estimate(math.inf if self.draws.flat[0] == value else -math.inf, 0.0)
        return self._density(value)[0]

    def gaussian(self, value: float, sigma: float) -> Estimate:
        """Average a Gaussian. One too narrow for the draws to fill gives the density."""
        low, high = self._room(value)
        if not self.constant and 4 * sigma < min(-low, high):
            density, reach = self._density(value)
            if density.known and 3 * sigma < reach:
                return density
        peak = -math.log(sigma * math.sqrt(math.tau))
        return self._average(-0.5 * (self._offsets(value) / sigma) ** 2, peak)

    def below(self, limit: float) -> Estimate:
        """Estimate the probability of a hard cut."""
        return self._average(np.where(self.draws <= limit, 0.0, -np.inf), 0.0)

    def _offsets(self, value: float) -> NDArray:
        offsets = self.draws - value
        return (offsets + math.pi) % math.tau - math.pi if self.observable.periodic else offsets

    def _room(self, value: float) -> tuple[float, float]:
        if self.observable.periodic:
            return -math.pi, math.pi
        return self.observable.low - value, self.observable.high - value

    def _average(self, logs: NDArray, peak: float) -> Estimate:
        """Average a likelihood, given its log less that of its peak."""
        top = float(logs.max())
        if self.constant:
            return Estimate(peak + top, 0.0)
        if top > -math.inf:
            weights = np.exp(logs - top)
            mean = weights.mean()
            if self.independent * mean**2 / (weights**2).mean() >= ENOUGH:
                floor = weights.std() / math.sqrt(self.independent)
                error = max(_scatter(weights.mean(axis=1)), floor) / mean
                return Estimate(peak + top + math.log(mean), error)
        return Estimate(bound=peak + math.log(self._at_most(np.exp(logs).mean())))

    def _density(self, value: float) -> tuple[Estimate, float]:
        """Narrow a window about `value` until the draws fill it nearly evenly."""
        offsets, room = self._offsets(value), self._room(value)
        low = offsets.min() if offsets.min() < 0 else room[0]
        high = offsets.max() if offsets.max() > 0 else room[1]
        reach, bound = float(np.quantile(abs(offsets), WINDOW)), math.inf
        spread = np.subtract(*np.quantile(offsets, [0.75, 0.25]))
        while reach > 1e-9 * spread:
            left, width = max(-reach, low), min(reach, high) - max(-reach, low)
            inside = abs(offsets) <= reach
            if reach <= min(-room[0], room[1]):
                bound = min(bound, math.log(self._at_most(inside.mean()) / reach))
            if (count := inside.mean() * self.independent) < ENOUGH:
                break
            places = np.where(inside, (offsets - left) / width - 0.5, 0.0)
            if _is_even(places[inside], count):
                log, error = self._fit(inside, places, -left / width - 0.5)
                return Estimate(log - math.log(width), error), reach
            reach /= math.sqrt(2)
        return Estimate(bound=bound), 0.0

    def _fit(self, inside: NDArray, places: NDArray, place: float) -> tuple[float, float]:
        """Fit exp(a + bx + cx²) in a window of unit width, to first order in c.

        Unlike a kernel estimate, this is not biased by a boundary, a slope or a peak.
        """
        share, tilt = inside.mean(), places.sum() / inside.sum()
        slopes = np.linspace(-3, 3, 300)
        slope = float(np.interp(tilt, 0.5 / np.tanh(slopes / 2) - 1 / slopes, slopes))
        norm = math.sinh(slope / 2) / (slope / 2) if slope else 1.0
        bends = inside * 180 * (place**2 - 1 / 12) * _curvatures(places, tilt)
        influence = (inside * (1 + 12 * (place - tilt) * (places - tilt)) + bends) / share
        floor = influence.std() / math.sqrt(self.independent)
        log = math.log(share / norm) + slope * place + bends.mean() / share
        return log, max(_scatter(influence.mean(axis=1)), floor)

    def _at_most(self, share: float) -> float:
        """Bound the mean of a quantity between 0 and 1, as for a Poisson count."""
        count = share * self.independent
        return min((count + 2 * math.sqrt(count) + 3) / self.independent, 1.0)


def _is_even(places: NDArray, count: float) -> bool:
    """Say whether points from -1/2 to 1/2 show little slope, and no curvature beyond 2σ."""
    tilt = places.mean()
    curvature = _curvatures(places, tilt).mean()
    return abs(tilt) <= TILT and abs(curvature) <= 2 / math.sqrt(180 * count)


def _curvatures(places: NDArray, tilt: float) -> NDArray:
    """Give x², less its mean under the exponential density whose mean is `tilt`."""
    return places**2 - (1 / 12 + 0.4 * tilt**2)


def _scatter(means: NDArray) -> float:
    return float(means.std(ddof=1) / math.sqrt(len(means))) if len(means) > 1 else 0.0


def _independent(draws: NDArray) -> float:
    """Count what the draws are worth, given their duplicates and the chains' disagreement."""
    _, which, counts = np.unique(draws, return_inverse=True, return_counts=True)
    distinct = draws.size**2 / float(np.sum(counts**2))
    ranks = (np.cumsum(counts) - counts / 2)[which].reshape(draws.shape)
    scatter = _scatter(ranks.mean(axis=1))
    return min(distinct, float(ranks.var()) / scatter**2) if scatter else distinct
