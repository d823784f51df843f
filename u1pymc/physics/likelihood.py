"""The terms of a log weight."""

import math

import numpy as np

from u1pymc.lanes.maths import floor, log, maximum, minimum, square, total, wrap
from u1pymc.lanes.numbers import Array, Real, array, where
from u1pymc.lanes.tables import IMPOSSIBLE, Table, clamp, gather

WALL = 1e24
"""The curvature of Δχ² beyond a hard edge. Nothing survives there, yet tempering feels a slope."""
_HEADER = 4


def log_sum(*terms: Real) -> Real:
    """Add terms, of which any that is NaN makes the sum impossible."""
    weight = total(terms)
    return where(weight > IMPOSSIBLE, weight, IMPOSSIBLE)


def log_likelihood(periodic: bool, one_knot: bool, x: Real, curve: Table) -> Real:
    """Give -Δχ²/2 from a packed `Curve`. One knot, as in a Gaussian, needs no look-up."""
    if periodic:
        x = curve[3] + wrap(x - curve[3])
    t = (x - curve[0]) * curve[1]
    if one_knot:
        c = [where(t < 0, curve[_HEADER + k], curve[_HEADER + 3 + k]) for k in range(3)]
    else:
        piece = clamp(floor(t) + 1, curve[2])
        c = gather(curve, _HEADER + 3 * piece, 3)
        t = t - maximum(piece - 1, 0)
    return -0.5 * (c[0] + t * (c[1] + t * c[2]))


def wall(bounded: bool, x: Real, edges: Array) -> Real:
    """Give zero between two edges, and a hopeless value outside.

    The edges are logarithms or, for a number that is `bounded` by one, logits. On that scale a
    wall has a slope however deep in a spike a particle lies. After the edges comes their sign.
    """
    x = x * edges[2]
    place = log(maximum(x / maximum(1 - x, 1e-17) if bounded else x, 0))
    return -0.5 * WALL * square(maximum(edges[0] - place, place - edges[1], 0))


def placed(row: int, state: int, matrix: Array, masses: Array) -> Real:
    """Give zero if a row that does not mix is this state, and else a wall that slopes that way."""
    distance = abs(0.5 * log(total(square(matrix[row]))) - log(masses[state]))
    return -0.5 * WALL * square(maximum(distance - 1e-6, 0))


def resolved(scale: Array) -> Real:
    """Give zero unless an entry lies so far below its row and column that rounding would make it.

    A matrix built from its factors could then hit an exact zero, and gain a weight that is not due.
    """
    rows, columns = (array([maximum(*x) for x in lines]) for lines in (scale, scale.T))
    ratios = (scale / np.outer(rows, columns)).flat
    least = minimum(*(where(x > 0, x, 1) for x in ratios))
    return -0.5 * WALL * square(maximum(math.log(1e-13) - log(least), 0))
