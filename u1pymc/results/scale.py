"""The error of the mass scale, for results whose masses have an exact unit."""

from functools import lru_cache
from statistics import NormalDist

import numpy as np
from numpy.typing import NDArray

from u1pymc.theory.leptons import LEPTONS

SCALE_ERROR = 0.0205 / 2.511 / 2
"""The relative error of a mass: half that of Δm²3l in NuFIT 6.1."""
MASSES = tuple(x.name for x in LEPTONS.observables if x.unit == "eV")
"""The observables whose unit Δm²3l sets."""


def widened(masses: NDArray) -> NDArray:
    """Give each draw, along the last axis, its own scale."""
    return masses * _scales(masses.shape[-1])


@lru_cache(2)
def _scales(count: int) -> NDArray:
    """Spread the scales evenly over their distribution, so that they add little noise."""
    normal = NormalDist(0, SCALE_ERROR)
    logs = [normal.inv_cdf((k + 0.5) / count) for k in range(count)]
    return np.exp(np.random.default_rng(0).permutation(logs))
