"""The most masses that a texture's zeros allow, whatever the coefficients."""

from functools import cache
from itertools import permutations

import numpy as np
from numpy.typing import NDArray

Pattern = NDArray[np.bool_]
"""Which entries of a square matrix are not zero."""


def rank(pattern: Pattern) -> int:
    """Give the rank for all but special coefficients: the most entries in one term of det."""
    return int(pattern[np.arange(len(pattern)), _orders(len(pattern))].sum(axis=1).max())


@cache
def _orders(size: int) -> NDArray[np.int64]:
    return np.array(list(permutations(range(size))))


def seesaw_rank(dirac: Pattern, heavy: Pattern) -> int | None:
    """Count the light states that have a mass. It is None if M_R cannot be inverted.

    A heavy state with no coupling at all is left out of M_R.
    """
    coupled = int((dirac.any(axis=0) | heavy.any(axis=0)).sum())
    if rank(heavy) < coupled:
        return None
    return rank(np.block([[np.zeros_like(dirac), dirac], [dirac.T, heavy]])) - coupled
