"""The evidence after a measurement, from the draws of one run (Eqs. 24 and 25)."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from u1pymc.data import densities
from u1pymc.data.densities import Density
from u1pymc.forecasts.measurement import Measurement
from u1pymc.theory.types import Observable

ENOUGH = 200
"""The fewest independent draws that must survive, each kept with its weight over the greatest."""
NOISIEST = 0.1
"""The largest relative error of a mean weight. One chain that holds a tenth too much fails it."""
SLIGHT = 0.005
"""The share of a kernel's weight below which an ordering's shape does not matter."""


class Estimate(NamedTuple):
    """A logarithm and its error."""

    log: float
    error: float


class _Weights(NamedTuple):
    """Each draw's weight, over the greatest that any draw could have."""

    shares: NDArray
    log_top: float


class Predictive:
    """One observable's draws, of shape (chain, draw), and the evidence of their run.

    The likelihood that was `added` for the run is divided out. The data allow nothing below
    `floor`. `inverted` gives each draw's ordering, where there are both.
    """

    def __init__(
        self,
        draws: NDArray,
        kind: Observable,
        evidence: Estimate,
        floor: float = 0.0,
        added: Density | None = None,
        inverted: NDArray | int = 0,
    ) -> None:
        self.draws, self.kind, self.evidence = draws, kind, evidence
        self.floor, self.added, self.inverted = floor, added, inverted
        self.independent = _independent(draws)
        self._log_added = _log_likelihood(added, draws)

    def estimate(self, result: Measurement) -> Estimate | None:
        """Give the log evidence after a result, if these draws give it reliably."""
        if not result.is_exact:
            weights = self._weights(likelihood(result), self.floor)
            if found := self._enough(weights) and self._average(weights):
                return found
        return None if result.upper else self._narrow(result.centre, result.width)

    def bounds(self, density: Density, sigmas: float, floor: float) -> tuple[float, float]:
        """Bound the log evidence after a likelihood, however few draws it keeps.

        The upper bound leaves out whatever lies below `floor`.
        """
        shares, log_top = self._weights(density, floor)
        count, start = shares.mean() * self.independent, self.evidence.log + log_top
        # As for a Poisson count, which allows for a region that no draw has reached.
        most = min((count + sigmas * math.sqrt(count) + 0.75 * sigmas**2) / self.independent, 1)
        least = shares.mean() - sigmas * self._error(shares)
        margin = sigmas * self.evidence.error
        lower = start + math.log(least) - margin if least > 0 else -math.inf
        return lower, start + math.log(most) + margin

    def offsets(self, value: float) -> NDArray:
        """Give each draw's distance above a value."""
        offsets = self.draws - value
        return (offsets + math.pi) % math.tau - math.pi if self.kind.periodic else offsets

    def _weights(self, density: Density, floor: float) -> _Weights:
        curve = density.curve
        logs = _log_likelihood(density, self.draws) - self._log_added
        points = curve.best + curve.plus * np.linspace(-20, 20, 401)
        if not self.kind.periodic:
            points = np.clip(points, floor, self.kind.high)
        points = points[points <= curve.high]
        unseen = _log_likelihood(density, points) - _log_likelihood(self.added, points)
        log_top = float(max(logs.max(), unseen.max(initial=-math.inf)))
        return _Weights(np.exp(logs - log_top), log_top)

    def _kernel(self, centre: float, width: float) -> _Weights:
        kernel = densities.gaussian(centre, width, width, self.kind.periodic)
        return self._weights(kernel, self.floor)

    def _enough(self, weights: _Weights) -> bool:
        """Say whether the mean weight would hold, even if what no draw has reached weighs most."""
        mean = weights.shares.mean()
        return bool(self.independent * mean >= ENOUGH * (1 - mean))

    def _error(self, terms: NDArray) -> float:
        return max(_scatter(terms.mean(axis=1)), terms.std() / math.sqrt(self.independent))

    def _average(self, weights: _Weights, factor: NDArray | float = 1.0) -> Estimate | None:
        terms = weights.shares * factor
        if (error := self._error(terms)) > NOISIEST * (mean := terms.mean()):
            return None
        total = math.hypot(self.evidence.error, error / mean, 1 / self.independent)
        return Estimate(self.evidence.log + weights.log_top + math.log(mean), total)

    def _narrow(self, centre: float, sigma: float) -> Estimate | None:
        """Reach a Gaussian that holds too few draws, or an exact value, from a wider one.

        The kernel is right to second order in its width. It grows from the least that holds
        enough draws, for as long as the density is smooth over twice that.
        """
        offsets, found = self.offsets(centre), None
        if offsets.size < ENOUGH:
            return None
        nearest = float(np.quantile(abs(offsets), ENOUGH / offsets.size))
        for width in max(nearest, sigma, 1e-100) * np.sqrt(2) ** np.arange(10):
            if self._enough(weights := self._kernel(centre, width)):
                if not self._is_smooth(centre, 2 * width) or self._has_detail(centre, width):
                    break
                factor = _sharpening(offsets / width, sigma / width)
                found = self._average(weights, factor) or found
        return found

    def _has_detail(self, centre: float, width: float) -> bool:
        """Say whether narrower kernels give another density, as a small sharp peak would."""
        kernels = []
        for each in (width, width / 2, width / 4):
            shares, log_top = self._kernel(centre, each)
            kernels.append((shares * _sharpening(self.offsets(centre) / each, 0), log_top))
        (wide, log_wide), *narrower = kernels
        return not all(self._is_noise(x * math.exp(log - log_wide) - wide) for x, log in narrower)

    def _is_smooth(self, centre: float, width: float) -> bool:
        """Say whether, under a Gaussian, the log density is a gentle parabola within its noise."""
        weights = self._kernel(centre, width)
        if not self._enough(weights) or (self.kind.periodic and width > 1):
            return False
        shares, places = weights.shares, self.offsets(centre) / width
        # A rare ordering piles up at its own floor, in a peak too small to show in the sum.
        parts = [shares * (self.inverted == side) for side in (0, 1)]
        for part in filter(lambda part: part.sum() > SLIGHT * shares.sum(), [*parts, shares]):
            mean = np.average(places, weights=part)
            variance = np.average((places - mean) ** 2, weights=part)
            if abs(mean) > 0.7 or not 0.6 < variance < 1.5:
                return False
        z = (places - mean) / math.sqrt(variance)
        skew, kurtosis = shares * z * (z * z - 3), shares * (z * z * (z * z - 6) + 3)
        return self._is_noise(skew) and self._is_noise(kurtosis)

    def _is_noise(self, terms: NDArray) -> bool:
        return bool(abs(terms.mean()) <= 2.3 * terms.std() / math.sqrt(self.independent))


def likelihood(result: Measurement, width: float = 0.0) -> Density:
    """Give a result's likelihood, widened to `width` if it is a Gaussian narrower than that."""
    if result.is_cut:
        return densities.interval(-result.centre, result.centre)._replace(log_peak=0.0)
    width = max(width, result.width)
    return densities.gaussian(result.centre, width, width, result.kind.periodic)


def _sharpening(places: NDArray, sigma: float) -> NDArray:
    """Give the factor that turns a unit Gaussian into a narrower one, to second order."""
    return 1 - (1 - sigma**2) * (places**2 - 1) / 2


def _log_likelihood(density: Density | None, points: NDArray) -> NDArray:
    return density.log_peak - density.curve.chi2(points) / 2 if density else 0 * points


def _scatter(means: NDArray) -> float:
    return float(means.std(ddof=1) / math.sqrt(len(means))) if len(means) > 1 else 0.0


def _independent(draws: NDArray) -> float:
    """Count what the draws are worth, given their duplicates and the chains' disagreement."""
    _, which, counts = np.unique(draws, return_inverse=True, return_counts=True)
    distinct = draws.size**2 / float(np.sum(counts**2))
    ranks = (np.cumsum(counts) - counts / 2)[which].reshape(draws.shape)
    scatter = _scatter(ranks.mean(axis=1))
    return min(distinct, float(ranks.var()) / scatter**2) if scatter else distinct
