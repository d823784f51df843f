"""Latent numbers for the variables of a PyMC model."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

_TAIL = 0.35


@dataclass(frozen=True)
class Axes:
    """Each value is its centre plus its width times sinh(0.35 z) / 0.35, rounded if discrete.

    Far from the centre z is a logarithm, so that moves cross from one scale to another.
    """

    centre: NDArray[np.float64]
    width: NDArray[np.float64]
    discrete: NDArray[np.bool_]

    @classmethod
    def about(cls, draws: NDArray[np.float64], discrete: NDArray[np.bool_], broad: bool) -> "Axes":
        """Fit the middle of some draws or, if `broad`, make a normal z cover them all and more."""
        levels, share = ([0, 50, 100], 0.3) if broad else ([16, 50, 84], 0.45)
        known = np.where(np.isnan(draws).all(axis=0), 0, draws)
        low, centre, high = (np.nanpercentile(known, x, axis=0, method="nearest") for x in levels)
        width = share * (high - low) + discrete / 2
        return cls((low + high) / 2 if broad else centre, np.where(width > 0, width, 1), discrete)

    def values(self, latents: NDArray[np.float64]) -> NDArray[np.float64]:
        """Give the values at some latent points."""
        x = self.centre + self.width * np.sinh(_TAIL * latents) / _TAIL
        return np.where(self.discrete, np.round(x), x)

    def latents(self, values: NDArray[np.float64], rng: np.random.Generator) -> NDArray[np.float64]:
        """Give latent points with these values. A discrete one stands for its whole cell."""
        x = values + self.discrete * rng.uniform(-0.5, 0.5, values.shape)
        return np.arcsinh(_TAIL * (x - self.centre) / self.width) / _TAIL

    def log_jacobian(self, latents: NDArray[np.float64]) -> NDArray[np.float64]:
        """Give what turns a log density of values into one over standard normal latents."""
        slopes = math.sqrt(math.tau) * self.width * np.cosh(_TAIL * latents)
        return (np.log(slopes) + latents**2 / 2).sum(axis=1)
