"""Which sectors to sample in aligned coordinates, and which in direct ones."""

import math
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from u1pymc.config.curve import Curve
from u1pymc.config.spec import FIELDS, ChargePrior, Likelihood, Model
from u1pymc.model.references import grid_about
from u1pymc.model.slots import OSCILLATION_MAP, RATIO_MAP
from u1pymc.physics.charges import powers

RESOLUTION = 0.01
"""The smallest relative error on a charged-lepton mass ratio that direct coordinates resolve."""


class Coordinates(NamedTuple):
    """Whether each sector is aligned."""

    charged: bool
    neutrino: bool

    def __str__(self) -> str:
        return ("direct", "mixed", "aligned")[sum(self)]


DIRECT = Coordinates(False, False)


def choose(model: Model, likelihood: Likelihood, wish: str) -> Coordinates:
    """Align each sector that can be aligned and, unless asked to, that gains from it."""
    if wish == "direct":
        return DIRECT
    negative = _negative(model)
    charged_zeros, *neutrino_zeros = (x and model.negative_powers == "zero" for x in negative)
    curves = likelihood.curves
    charged = any(_pinned(curves.get(name), 1) for name in RATIO_MAP)
    oscillations = [curves.get(name) for name in OSCILLATION_MAP]
    precise = any(curve and _relative_error(curve) < RESOLUTION / 2 for curve in oscillations)
    # Unless the data or the masses keep ε from zero, the prior has a spike that aligning misses.
    neutrino = all(_pinned(curve, 0) for curve in oscillations)
    # A see-saw whose heavy charges do not cancel has modes that only direct coordinates find.
    neutrino &= wish == "aligned" or not (model.mechanism == "seesaw" and any(negative[1:]))
    neutrino |= charged and (precise or wish == "aligned")
    # A matrix with a holomorphic zero has no density to weight by.
    return Coordinates(charged and not charged_zeros, neutrino and not any(neutrino_zeros))


def _negative(model: Model) -> list[bool]:
    """Say of each matrix whether it can have a negative power."""
    charges = {name: getattr(model, name) for name in FIELDS}
    least = {
        name: [min(q.span[0], 0)] if isinstance(q, ChargePrior) else q
        for name, q in charges.items()
    }
    matrices = powers(least, model.mechanism).values()
    return [bool(matrix.min() < 0) for matrix in matrices]


def _pinned(curve: Curve | None, floor: float) -> bool:
    """Whether a measurement rules out the floor of its range, where priors can pile up."""
    return curve is not None and bool(curve.chi2(floor) > 16)


def _relative_error(curve: Curve) -> float:
    return (curve.minus + curve.plus) / 2 / max(curve.best, 1e-300)


def resolvable(likelihood: Likelihood, coordinates: Coordinates) -> Likelihood:
    """Widen mass ratios that are too precise for these coordinates, keeping their integrals.

    The prior is smooth on that scale, so log Z changes by about (0.01 × its log slope)² / 2.
    """
    curves, constant = dict(likelihood.curves), likelihood.log_constant
    for name in RATIO_MAP:
        if name in curves and not coordinates.charged:
            curves[name], change = _widened(name, curves[name])
            constant += change
    return replace(likelihood, curves=curves, log_constant=constant)


@lru_cache(maxsize=8)
def _widened(name: str, curve: Curve) -> tuple[Curve, float]:
    grid = grid_about(name, curve)
    points = (grid[1:] + grid[:-1]) / 2
    masses = np.diff(grid) * np.exp(-0.5 * curve.chi2(points))
    mean = np.average(points, weights=masses)
    sigma = RESOLUTION * mean
    if np.average((points - mean) ** 2, weights=masses) > sigma**2:
        return curve, 0.0
    return Curve.gaussian(mean, sigma, sigma), math.log(masses.sum() / sigma / math.sqrt(math.tau))
