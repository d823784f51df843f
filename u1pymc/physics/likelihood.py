"""The log likelihood of an observable: a `Curve` on symbolic numbers."""

import numpy as np
from numpy.typing import NDArray

from u1pymc.data.curve import WALL, Curve
from u1pymc.lanes.maths import floor, log, maximum, square, wrap
from u1pymc.lanes.memory import Constants
from u1pymc.lanes.numbers import Array, Real, where
from u1pymc.lanes.tables import clamp

_HEADER = 4


def pack_curve(curve: Curve) -> NDArray[np.float64]:
    """Lay a curve out for `log_likelihood`."""
    return np.append([curve.start, 1 / curve.step, len(curve.pieces) - 1, curve.best], curve.pieces)


def log_likelihood(periodic: bool, one_knot: bool, x: Real, curve: Constants) -> Real:
    """Give -Δχ²/2. With one knot, as a Gaussian has, nothing needs looking up."""
    if periodic:
        x = curve[3] + wrap(x - curve[3])
    t = (x - curve[0]) * curve[1]
    if one_knot:
        c = [where(t < 0, curve[_HEADER + k], curve[_HEADER + 3 + k]) for k in range(3)]
    else:
        piece = clamp(floor(t) + 1, curve[2])
        c = curve.gather(_HEADER + 3 * piece, 3)
        t = t - maximum(piece - 1, 0)
    return -0.5 * (c[0] + t * (c[1] + t * c[2]))


def wall(bounded: bool, x: Real, edges: Array) -> Real:
    """Give zero between two edges, and a hopeless value outside.

    The edges are logarithms or, for a number that is `bounded` by one, logits. On that scale a
    wall has a slope however deep in a spike a particle lies.
    """
    place = log(x / maximum(1 - x, 1e-17) if bounded else x)
    return -0.5 * WALL * square(maximum(edges[0] - place, place - edges[1], 0))
