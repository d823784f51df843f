"""From charges and ε to the size of each entry of a 3×3 mass matrix."""

import numpy as np

from u1pymc.lanes.maths import TINY, exp, maximum, minimum, total
from u1pymc.lanes.numbers import Array, Real, array, where

ABSENT = 1e30
"""The power of ε of a holomorphic zero."""
UPPER = np.triu_indices(3)
SYMMETRIC = np.array([[0, 1, 2], [1, 3, 4], [2, 4, 5]])
"""Indexing a matrix with `UPPER` gives its six independent entries, and this puts them back."""


def shifted(charges: Array, *scalars: Real) -> Array:
    """Add the same charges to each generation's."""
    return array([total([charge, *scalars]) for charge in charges])


def powers(rows: Array, columns: Array, holomorphic: Real) -> tuple[Array, Real]:
    """Give the powers of ε less the smallest, which only a size feels, and that smallest."""
    sums = np.add.outer(rows, columns)
    entries = [where((n < 0) & (holomorphic > 0), ABSENT, abs(n)) for n in sums.flat]
    least = minimum(*entries, ABSENT / 2)
    return array(entries).reshape(3, 3) - least, least


def raised(power: Real, log_epsilon: Real) -> Real:
    """Give ε to a power."""
    return exp(power * log_epsilon)


def softened(power: Array, log_epsilon: Real, softness: Real) -> Real:
    """Raise ε, if need be, until no entry is more than e^(2/softness) times another."""
    return maximum(log_epsilon, -2 / (softness * maximum(*power.flat) + TINY))


def scales(power: Array, log_epsilon: Real) -> tuple[Array, Real]:
    """Give ε to each power, and the logarithm of their product."""
    logs = power * log_epsilon
    return array([exp(entry) for entry in logs.flat]).reshape(power.shape), total(logs)


def symmetric_scales(power: Array, log_epsilon: Real) -> tuple[Array, Real]:
    """Give `scales` for a symmetric matrix, whose product is over the independent entries."""
    upper, log_volume = scales(power[UPPER], log_epsilon)
    return upper[SYMMETRIC], log_volume


def row_powers(power: Array) -> Array:
    """Give the smallest power in each row: the row's charge, if no power is negative."""
    return array([minimum(*row) for row in power])


def row_scales(power: Array, log_epsilon: Real) -> Array:
    """Give the size of each row to a power under one, which makes frames cover the tails."""
    return scales(row_powers(power), 0.9 * log_epsilon)[0]


def matrix(coefficients: Array, scale: Array) -> Array:
    """Multiply each coefficient by its power of ε."""
    return coefficients * scale


def seesaw_powers(left: Array, heavy: Array, holomorphic: Real) -> tuple[Array, Array]:
    """Give the powers of Y_D and M_R, less heavy charges that cancel and could only underflow.

    A heavy state that has no coupling at all gets a mass, which nothing feels.
    """
    least = minimum(*heavy)
    heavy = where((least >= 0) & (least + minimum(*left) >= 0), array([least] * 3), heavy)
    dirac, majorana = (powers(rows, heavy, holomorphic)[0] for rows in (left, heavy))
    for k in range(3):
        alone = minimum(*dirac[:, k], *majorana[k]) > ABSENT / 4
        majorana[k, k] = where(alone, 0, majorana[k, k])
    return dirac, majorana
