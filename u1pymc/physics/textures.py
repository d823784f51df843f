"""From charges and ε to the size of each entry of a 3×3 mass matrix."""

from collections.abc import Sequence

import numpy as np

from u1pymc.lanes.maths import TINY, exp, maximum, minimum, total
from u1pymc.lanes.numbers import Array, Real, array, where
from u1pymc.lanes.tables import Table, clamp, gather

ABSENT = 1e30
"""The power of ε of a zero."""
UPPER = np.triu_indices(3)
SYMMETRIC = np.array([[0, 1, 2], [1, 3, 4], [2, 4, 5]])
"""Indexing a matrix with `UPPER` gives its six independent entries, and this puts them back."""


def shifted(charges: Array, *scalars: Real) -> Array:
    """Add the same charges to each generation's."""
    return array([total([charge, *scalars]) for charge in charges])


def _relative(entries: Sequence[Real]) -> tuple[Array, Real]:
    least = minimum(*entries, ABSENT / 2)
    return array(entries).reshape(3, 3) - least, least


def powers(rows: Array, columns: Array, holomorphic: Real) -> tuple[Array, Real]:
    """Give the powers of ε less the smallest, which only a size feels, and that smallest."""
    sums = np.add.outer(rows, columns)
    return _relative([where((n < 0) & (holomorphic > 0), ABSENT, abs(n)) for n in sums.flat])


def largest(products: Array, *logs: Real) -> tuple[Array, Real]:
    """Do as `powers`, for the largest of each entry's products, as a power of the first flavon.

    `products` has the powers by row, column, product and flavon. One flavon needs no `logs`.
    """
    rates = array([1, *(x / logs[0] for x in logs[1:])])
    return _relative([minimum(*entry) for entry in (products @ rates).reshape(9, -1)])


def looked_up(count: int, flavons: int, rows: Array, columns: Array, table: Table) -> Array:
    """Give each entry's products by its charge. `table` starts with the lowest, and how many."""
    found = [
        gather(
            table,
            2 + (k * table[1] + clamp(n - table[0], table[1] - 1)) * (count * flavons),
            count * flavons,
        )
        for k, n in enumerate(np.add.outer(rows, columns).flat)
    ]
    return array(found).reshape(3, 3, count, flavons)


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


def uncancelled(left: Array, heavy: Array) -> Array:
    """Level the heavy charges of a see-saw where they cancel, and so could only underflow."""
    least = minimum(*heavy)
    return where((least >= 0) & (least + minimum(*left) >= 0), array([least] * 3), heavy)


def decoupled(dirac: Array, majorana: Array) -> Array:
    """Give the powers of M_R, with a mass that nothing feels for a state that has no coupling."""
    majorana = majorana.copy()
    for k in range(3):
        alone = minimum(*dirac[:, k], *majorana[k]) > ABSENT / 4
        majorana[k, k] = where(alone, 0, majorana[k, k])
    return majorana
