"""Where the effort goes: a coarse pass over all, and finer ones over those that may matter.

What a pass finds for an assignment depends on nothing else, and what is asked next depends only on
what was found. So a scan ends alike however it is split, ordered or interrupted.
"""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

PASSES = ("coarse", "fine", "precise")
COARSE, FINE, PRECISE = range(3)
WINDOW = 10.0
"""How far below the best log Z the fine pass reaches."""
LEADERS = 20
"""How many of the best get the precise pass."""
DOUBT = 3.0
"""How many errors too low a value may be."""


class Finding(NamedTuple):
    """What one pass found for one assignment."""

    log_evidence: float
    """-inf where it is excluded, and NaN where the sampler failed."""
    log_evidence_error: float
    epsilon_mean: float = math.nan
    epsilon_sd: float = math.nan
    excluded: str = ""
    unconverged: str = ""


Find = Callable[[int, Sequence[int]], Sequence[Finding]]
"""Takes a pass and the rows of some assignments."""


def refine(
    rows: Sequence[int], find: Find, last: int = PRECISE
) -> tuple[list[Finding], NDArray[np.int8]]:
    """Go through the passes up to `last`, and give each row's last finding and its pass.

    A finding replaces the one that chose it, with no average: a lucky value leaves no trace.
    """
    findings = list(find(COARSE, rows))
    levels = np.full(len(rows), COARSE, dtype=np.int8)
    while True:
        level, chosen = _next(findings, levels)
        if level > last or not len(chosen):
            return findings, levels
        for place, finding in zip(chosen, find(level, [rows[k] for k in chosen]), strict=True):
            findings[place], levels[place] = finding, level


def _next(findings: Sequence[Finding], levels: NDArray[np.int8]) -> tuple[int, NDArray[np.int64]]:
    log_z, error = np.array([finding[:2] for finding in findings]).reshape(-1, 2).T
    finite = np.isfinite(log_z)
    if not finite.any():
        return FINE, np.flatnonzero(finite)
    highest = log_z + DOUBT * error
    floor = (log_z - error)[finite].max() - WINDOW
    twentieth = np.sort(log_z[finite])[-LEADERS:][0]
    near = finite & (levels < FINE) & (highest >= floor)
    if near.any():
        return FINE, np.flatnonzero(near)
    return PRECISE, np.flatnonzero(finite & (levels < PRECISE) & (highest >= twentieth))


def mixture(means: NDArray, variances: NDArray, weights: NDArray) -> tuple[float, float]:
    """Give the mean and standard deviation of a weighted mixture."""
    mean = float(np.average(means, weights=weights))
    return mean, math.sqrt(np.average(variances + (means - mean) ** 2, weights=weights))
