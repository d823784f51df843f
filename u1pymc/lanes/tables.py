"""Functions given by tables, and how to pack those tables."""

import math
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from u1pymc.lanes.maths import floor, log, minimum
from u1pymc.lanes.numbers import Real, where

IMPOSSIBLE = -1e300
"""Stands for the logarithm of zero, and unlike -inf can be multiplied by a zero β."""
LOG_ROOT_TAU = 0.5 * math.log(math.tau)
LATENT_GRID = np.linspace(-8, 8, 513)
"""The standard normal quantiles at which a map is tabulated. Beyond lies a mass of 1e-15."""

Table = Any
"""Numbers that all particles share: a NumPy vector or, in compiled code, `Constants`."""


def gather(table: Table, position: Any, count: int) -> Any:
    """Read `count` numbers from each particle's own position, which must be in range."""
    if isinstance(table, np.ndarray):
        return table[int(position) :][:count]
    return table.gather(position, count)


def clamp(index: Real, last: Real) -> Real:
    """Bring any number, NaN included, into [0, last]."""
    return minimum(where(index > 0, index, 0), last)


def pack_line(grid: NDArray[np.float64], values: ArrayLike) -> NDArray[np.float64]:
    """Pack values on an even grid for `interpolate`."""
    return np.append([grid[0], 1 / (grid[1] - grid[0]), len(grid) - 2], values)


def interpolate(x: Real, table: Table) -> tuple[Real, Real]:
    """Give the value and slope of a broken line, which stays level beyond its ends."""
    steps = clamp((x - table[0]) * table[1], table[2] + 1)
    cell = minimum(floor(steps), table[2])
    left, right = gather(table, cell + 3, 2)
    return left + (steps - cell) * (right - left), (right - left) * table[1]


def from_normal(latent: Real, table: Table) -> tuple[Real, Real]:
    """Map a standard normal number by a rising line, and give minus the result's log density.

    The density is that of the line itself, so a coarse table costs efficiency, never accuracy.
    """
    value, slope = interpolate(latent, table)
    weight = log(slope) + 0.5 * latent * latent + LOG_ROOT_TAU
    return value, where(abs(latent) < LATENT_GRID[-1], weight, IMPOSSIBLE)
