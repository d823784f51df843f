"""The rows of a summary that describe one quantity: one for each of its modes."""

import math
from collections.abc import Sequence
from itertools import zip_longest

import numpy as np
from numpy.typing import NDArray

from u1pymc.data.curve import Curve
from u1pymc.results.modes import interval, modes
from u1pymc.results.pulls import SHOWN, Minimum, basin, measured_modes, minima, pull
from u1pymc.text import Figure, spread
from u1pymc.theory.catalogue import OBSERVABLES

Row = dict[str, str]


def measured(name: str, values: NDArray, shown: NDArray, curve: Curve, words: str) -> list[Row]:
    """Set each minimum of the data beside the modes that lie in it.

    The pull is that of `values`, which the likelihood saw, and the intervals those of `shown`.
    """
    found, parts = minima(curve), measured_modes(shown, curve)
    size, place = pull(parts if shown is values else measured_modes(values, curve), curve)
    medians = np.array([interval(part, curve.periodic)[1] for part in parts])
    homes, cells = basin(found, medians, curve.periodic), mode_texts(parts, curve.periodic)
    pulls = {int(abs(medians - place).argmin()): Figure(f"{size:+z.2f}")}
    rows: list[Row] = []
    for k, minimum in sorted(enumerate(found), key=lambda pair: pair[1].ends[1]):
        inside = np.flatnonzero(homes == k).tolist()
        if inside or minimum.chi2 < SHOWN:
            text = words if len(found) == 1 and _is_limit(name, curve) else _data(minimum)
            rows += [
                {"data": data or "", "posterior": cells.get(j, ""), "pull": pulls.get(j, "")}
                for data, j in zip_longest([text], inside or [-1])
            ]
    return _headed(name, rows)


def predicted(name: str, values: NDArray) -> list[Row]:
    """Give the modes of an observable that was not measured."""
    periodic = OBSERVABLES[name].periodic
    parts = modes(values, periodic)
    noise = max(0.05, 2.5 / math.sqrt(len(np.unique(values)) + 25))
    if periodic and len(parts) == 1 and abs(np.exp(1j * values).mean()) < noise:
        return _headed(name, [{"posterior": "no preferred value"}])
    return _headed(name, [{"posterior": text} for text in mode_texts(parts, periodic).values()])


def mode_texts(parts: Sequence[NDArray], periodic: bool = False) -> dict[int, str]:
    """Write each mode's median and central 68%, and its share if there are several."""
    total = sum(map(len, parts))
    return {
        k: spread(*interval(part, periodic)) + f" ({len(part) / total:.0%})" * (len(parts) > 1)
        for k, part in enumerate(parts)
    }


def _is_limit(name: str, curve: Curve) -> bool:
    """Say whether the data allow all down to an edge, so that a value with errors would mislead."""
    edge = curve.low if curve.periodic else max(curve.low, OBSERVABLES[name].low)
    return curve.best - curve.minus <= edge + 1e-9 * curve.plus


def _data(minimum: Minimum) -> str:
    return spread(*minimum.ends) + f" (Δχ² = {minimum.chi2:.2f})" * (minimum.chi2 >= 0.005)


def _headed(name: str, rows: Sequence[Row]) -> list[Row]:
    heading = f"{name} [{OBSERVABLES[name].unit}]" if OBSERVABLES[name].unit else name
    return [{"observable": "  or" if k else heading, **row} for k, row in enumerate(rows)]
