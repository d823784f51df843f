"""The one form that every kind of measurement takes: a piecewise-quadratic Δχ²."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray


@dataclass(frozen=True, eq=False)
class Curve:
    """Δχ² of one observable, zero at `best`.

    Knots lie at `start + k * step`. With n knots `pieces` has n + 1 rows (c0, c1, c2), each
    meaning c0 + c1 t + c2 t². Row 0 holds left of the first knot, and row k + 1 from knot k to
    the next or to infinity; t is the distance from that knot in steps. A periodic curve is read
    within π of `best`.
    """

    start: float
    step: float
    pieces: NDArray[np.float64]
    best: float
    minus: float
    """The distance below `best` at which Δχ² reaches 1, or the range ends."""
    plus: float
    periodic: bool = False
    low: float = -math.inf
    """The hard edges, outside which the likelihood is zero."""
    high: float = math.inf

    @classmethod
    def gaussian(cls, best: float, minus: float, plus: float, periodic: bool = False) -> "Curve":
        """Build a two-piece Gaussian."""
        pieces = np.array([[0, 0, (plus / minus) ** 2], [0, 0, 1.0]])
        return cls(best, plus, pieces, best, minus, plus, periodic)

    def packed(self) -> NDArray[np.float64]:
        """Lay the curve out for `physics.likelihood.log_likelihood`."""
        return np.append([self.start, 1 / self.step, len(self.pieces) - 1, self.best], self.pieces)

    def is_gaussian(self) -> bool:
        """Say whether this is a plain Gaussian on the real line."""
        if self.periodic or not self.plus or (self.start, self.step) != (self.best, self.plus):
            return False
        return np.array_equal(self.pieces, self.gaussian(self.best, self.plus, self.plus).pieces)

    def chi2(self, values: ArrayLike) -> NDArray[np.float64]:
        """Evaluate Δχ²."""
        x = np.asarray(values, dtype=float)
        if self.periodic:
            x = x - math.tau * np.round((x - self.best) / math.tau)
        steps = (x - self.start) / self.step
        row = np.clip(np.floor(steps) + 1, 0, len(self.pieces) - 1).astype(int)
        t = steps - np.maximum(row - 1, 0)
        c0, c1, c2 = np.moveaxis(self.pieces[row], -1, 0)
        return c0 + t * (c1 + t * c2)
