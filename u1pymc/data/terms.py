"""One measurement of one observable, checked and in the observable's own unit."""

import hashlib
import math
from pathlib import Path
from typing import NamedTuple

import numpy as np

from u1pymc.data import densities, tables
from u1pymc.data.curve import Curve
from u1pymc.data.densities import Density
from u1pymc.data.grids import Array, interpolate, quantile
from u1pymc.data.measurements import UNITS, Measurement
from u1pymc.theory.catalogue import OBSERVABLES


class Term(NamedTuple):
    """A likelihood, and words that hold all its numbers."""

    density: Density
    words: str


def figure(value: float) -> str:
    """Write a number in full, but for the noise of rounding."""
    return f"{value:.12g}"


class _Scale:
    """Checks a measurement's numbers, and converts them to the observable's unit."""

    def __init__(self, name: str, unit: str | None) -> None:
        self.name, self.observable, self.stated = name, OBSERVABLES[name], unit is not None
        base, self.factor = UNITS[unit] if unit else (self.observable.unit, 1.0)
        if base != self.observable.unit:
            units = [key for key, (to, _) in UNITS.items() if to == self.observable.unit]
            raise ValueError(f"cannot be in {unit}. Give it {' or '.join(units) or 'no'} unit")
        self.periodic = self.observable.periodic
        # Phases are always described in degrees, so that equal numbers read the same.
        self.shown = 180 / math.pi if self.periodic else 1.0
        self.suffix = {"rad": " deg", "eV": " eV", "": ""}[base]

    def place(self, value: float, slack: float = 0.0) -> float:
        """Convert a value, which must be physical to within `slack`."""
        low, high = self.observable.span
        x = value * self.factor
        if self.periodic:
            if abs(x) > 1.01 * math.tau:
                remedy = "Take whole turns off" if self.factor < 1 else "For degrees, add unit: deg"
                raise ValueError(f"has {value:g}, which is over a turn. {remedy}")
        elif self.name.startswith("sin2") and 1 < x <= 90:
            sin2 = math.sin(math.radians(x)) ** 2
            raise ValueError(f"has {x:g}, which is above 1. If in degrees, its sin² is {sin2:.4g}")
        elif not low - slack <= x <= high:
            raise ValueError(f"has {value:g}, outside its range of {low:g} to {high:g}. Correct it")
        return x

    def peak(self, value: float, minus: float, plus: float) -> tuple[float, float, float]:
        """Convert a value and its errors. A mass may be measured a little below zero."""
        if self.periodic and not self.stated and max(minus, plus) > math.tau:
            raise ValueError("has an error of over a turn. Add unit: deg, or unit: rad")
        if min(minus, plus) < 1e-12 * abs(value):
            raise ValueError("has an error below 1e-12 of its value. Widen it")
        minus, plus = minus * self.factor, plus * self.factor
        best = self.place(value, 5 * plus if self.observable.unit == "eV" else 0)
        return best % math.tau if self.periodic else best, minus, plus

    def show(self, value: float) -> str:
        """Write a converted number."""
        return figure(value * self.shown)

    def show_peak(self, best: float, minus: float, plus: float) -> str:
        """Write a converted value with its errors."""
        above, below = self.show(plus), self.show(minus)
        errors = f"± {above}" if above == below else f"+{above} -{below}"
        return f"{self.show(best)} {errors}{self.suffix}"


def _peaks(scale: _Scale, given: Measurement) -> Term:
    stated = [(peak.errors(), peak.chi2) for peak in given.minima or []] or [(given.errors(), 0)]
    lowest = min(chi2 for _, chi2 in stated)
    peaks = sorted((*scale.peak(*errors), chi2 - lowest) for errors, chi2 in stated)
    words = [
        scale.show_peak(*peak[:3]) + (f" (Δχ² = {figure(peak[3])})" if peak[3] else "")
        for peak in peaks
    ]
    return Term(densities.minima(peaks, scale.periodic), " or ".join(words))


def _truncated(scale: _Scale, given: Measurement) -> Term:
    if scale.observable.unit != "eV":
        raise ValueError("is not a mass, so it cannot be truncated or squared. Remove that key")
    power = 2 if given.squared else 1
    value, minus, plus = given.errors()
    if value < -5 * plus:
        raise ValueError(f"has {value:g}, which is over five errors below zero. Correct it")
    peak = scale.peak(*(x * scale.factor ** (power - 1) for x in (value, minus, plus)))
    density = densities.truncated(*peak, power)
    words = ("square {}²" if given.squared else "{}").format(scale.show_peak(*peak))
    words += ", cut at zero"
    if density.curve.best == density.curve.minus:
        words = f"< {quantile(density.curve, 0.95):.3g} eV at 95% ({words})"
    return Term(density, words)


def _range(scale: _Scale, low: float, high: float) -> Term:
    if scale.periodic and high - low > math.tau * (1 + 1e-9):
        raise ValueError("has a range of over a turn. Narrow it")
    words = f"from {scale.show(low)} to {scale.show(high)}{scale.suffix}"
    return Term(densities.interval(low, high, scale.periodic), words)


def _limit(scale: _Scale, upper: float, level: float | None) -> Term:
    if scale.periodic:
        raise ValueError("is a phase, which has no upper limit. Give a range")
    upper = scale.place(upper)
    if level is None:
        return _range(scale, 0.0, upper)
    words = f"< {scale.show(upper)}{scale.suffix} at {figure(100 * level)}%"
    return Term(densities.limit(upper, level), words)


def _one_turn(scale: _Scale, rows: Array) -> Array:
    """Keep the first turn of a phase's table, which any later rows must repeat."""
    values, chi2 = rows.T
    turn = math.tau / scale.factor
    first = values - values[0] <= 1.001 * turn
    if first.all():
        return rows
    if not scale.stated or first.sum() < 3:
        remedy = "Check its unit" if scale.stated else "Add unit: deg, or unit: rad"
        raise ValueError(f"has a table of over a turn. {remedy}")
    twins = (values - values[0]) % turn + values[0]
    expected = interpolate(values, chi2)(twins)
    for k in np.flatnonzero(np.abs(chi2 - expected) > 0.5 + 0.1 * (chi2 - chi2.min())):
        raise ValueError(
            f"has Δχ² = {expected[k]:.3g} at {twins[k]:g} but {chi2[k]:.3g} at {values[k]:g}, "
            "which is the same phase. Keep the rows of one turn"
        )
    return rows[first]


def _table(scale: _Scale, rows: Array) -> Term:
    rows = tables.ordered(rows)
    values, chi2 = (_one_turn(scale, rows) if scale.periodic else rows).T
    x = values * scale.factor
    scale.place(values[np.argmin(chi2)], math.inf if scale.observable.unit == "eV" else 0)
    density = densities.table(x, chi2, scale.periodic)
    numbers = " ".join(f"{value:.10g}" for value in (*x, *(chi2 - chi2.min())))
    digest = hashlib.sha256(numbers.encode()).hexdigest()[:10]
    best, minus, plus = (getattr(density.curve, k) * scale.shown for k in ("best", "minus", "plus"))
    return Term(density, f"table {digest}: {best:.4g} +{plus:.2g} -{minus:.2g}{scale.suffix}")


def _check_quoted(scale: _Scale, curve: Curve, given: Measurement) -> None:
    """Refuse a value or errors that the table beside them would silently overrule."""
    best, minus, plus = scale.peak(*given.errors())
    misses = np.sqrt(np.abs(curve.chi2([best - minus, best, best + plus]))) - [1, 0, 1]
    if np.abs(misses).max() > 0.1:
        raise ValueError(
            f"quotes {scale.show_peak(best, minus, plus)}, which its table does not give. "
            "Remove the table, or the value and its errors"
        )


def tabulated(name: str, rows: Array, unit: str | None = None) -> Term:
    """Build the likelihood of a table."""
    return _table(_Scale(name, unit), rows)


def term(name: str, given: Measurement) -> Term:
    """Build a measurement's likelihood. A ValueError says what is wrong with it."""
    scale = _Scale(name, given.unit)
    if given.upper is not None:
        return _limit(scale, given.upper, given.cl)
    if given.range is not None:
        low, high = given.range
        return _range(scale, scale.place(low, scale.observable.low), scale.place(high))
    if given.table is not None:
        found = _table(scale, np.array(given.table).reshape(-1, 2))
        if given.value is not None:
            _check_quoted(scale, found.density.curve, given)
        return found
    if given.file is not None:
        return _table(scale, tables.read_rows(Path(given.file)))
    return (_truncated if given.truncated or given.squared else _peaks)(scale, given)
