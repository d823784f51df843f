"""An evidence from independent runs, and sums of evidences."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from u1pymc.smc.tempering import log_mean_exp


@dataclass(frozen=True)
class Estimate:
    """log Z from each run, and each run's equally weighted particles."""

    run_log_z: NDArray[np.float64]
    particles: NDArray[np.float64] = field(default_factory=lambda: np.empty(0))
    moves: int = 0
    unconverged: str = ""
    floor: float = 0.0
    """The least error: runs can agree exactly, and miss what one particle in all would show."""

    @cached_property
    def log_z(self) -> float:
        """The logarithm of the runs' mean Z."""
        return log_mean_exp(self.run_log_z)

    @cached_property
    def error(self) -> float:
        """The standard error of `log_z`.

        That of the mean Z never exceeds the mean, however wildly runs differ, so the scatter of
        their logarithms sets a floor.
        """
        ratios = np.exp(self.run_log_z - self.log_z)
        logs = np.maximum(self.run_log_z, self.run_log_z.max() - 100)
        scatter = max(ratios.std(ddof=1), logs.std(ddof=1)) / math.sqrt(len(ratios))
        return float(max(scatter, self.floor))

    def lead(self, other: "Estimate") -> float:
        """Give how far this lies above another estimate, in their joint standard error."""
        return (self.log_z - other.log_z) / max(math.hypot(self.error, other.error), 1e-9)


def add(parts: Sequence[Estimate]) -> Estimate:
    """Add evidences, run by run. A part's doubts count unless it is negligible even so."""
    run_log_z = np.logaddexp.reduce([part.run_log_z for part in parts])
    total = log_mean_exp(run_log_z)
    doubts = [part.unconverged for part in parts if part.log_z + 5 * part.error > total - 10]
    moves = sum(part.moves for part in parts)
    floor = math.hypot(*(part.floor * math.exp(part.log_z - total) for part in parts))
    return Estimate(run_log_z, np.empty(0), moves, next(filter(None, doubts), ""), floor)
