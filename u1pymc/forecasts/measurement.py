"""A future measurement, in the unit that it was given in."""

import math
from dataclasses import dataclass
from statistics import NormalDist

from u1pymc.data.measurements import UNITS
from u1pymc.errors import InputError
from u1pymc.results.scale import MASSES
from u1pymc.theory.catalogue import OBSERVABLES
from u1pymc.theory.types import Observable

HEAVIEST = 0.45
"""KATRIN's limit on one mass, in eV. A larger number with no unit is probably in meV."""
LEEWAY = 10
"""How many times larger a mass may be, if it is said to be in eV."""


@dataclass(frozen=True)
class Measurement:
    """A future result: exact, Gaussian with `sigma`, or an `upper` limit at confidence `cl`."""

    observable: str
    value: float
    sigma: float | None = None
    upper: bool = False
    cl: float | None = None
    unit: str | None = None
    """That of `value` and `sigma`. None means the observable's own."""

    def __post_init__(self) -> None:
        unit_size(self.observable, self.unit)
        if fault := self._malformed() or self._out_of_range() or self._too_heavy():
            raise InputError(f"{self.observable}={self.value:g}{self.unit or ''}: {fault}")

    def __str__(self) -> str:
        unit = f" {self.shown_unit}".rstrip()
        if self.upper:
            level = f"at {100 * self.cl:g}% CL" if self.cl else "(a hard cut)"
            return f"{self.observable} < {self.value:g}{unit} {level}"
        rest = f" ± {self.sigma:g}{unit}" if self.sigma else f"{unit} exactly"
        return f"{self.observable} = {self.value:g}{rest}"

    @property
    def kind(self) -> Observable:
        """The observable's range and unit."""
        return kind_of(self.observable)

    @property
    def shown_unit(self) -> str:
        """The unit, stated or not."""
        return self.unit or self.kind.unit

    @property
    def size(self) -> float:
        """The unit in eV or radians."""
        return unit_size(self.observable, self.unit)

    @property
    def is_cut(self) -> bool:
        """Whether the likelihood is one up to `centre`, and zero above it."""
        return self.upper and not self.cl

    @property
    def is_exact(self) -> bool:
        """Whether it is a value with no error."""
        return not (self.sigma or self.upper)

    @property
    def centre(self) -> float:
        """Where the likelihood peaks or is cut, in eV or radians."""
        return 0.0 if self.cl else self.value * self.size

    @property
    def width(self) -> float:
        """The Gaussian's error in eV or radians. It is zero for an exact value or a cut."""
        if self.cl:
            return self.value * self.size / NormalDist().inv_cdf((1 + self.cl) / 2)
        return (self.sigma or 0.0) * self.size

    def _malformed(self) -> str:
        if self.sigma is not None and not 1e-30 < self.sigma < math.inf:
            return f"sigma is {self.sigma}. Make it positive, or omit it for an exact measurement."
        low = max(self.kind.low, 0)
        if self.upper and (self.sigma or self.kind.periodic or self.value <= low):
            return f"an upper limit is above {low:g}, has no sigma, and is not on a phase."
        if self.cl is not None and not (self.upper and 1e-6 < self.cl < 1 - 1e-12):
            return f"cl is {self.cl}. It goes with an upper limit, as a fraction such as 0.95."
        return ""

    def _out_of_range(self) -> str:
        kind, value, sigma = self.kind, self.value * self.size, (self.sigma or 0) * self.size
        if not kind.periodic:
            if math.isfinite(value) and kind.low - 5 * sigma <= value <= kind.high + 5 * sigma:
                return ""
            return f"give a value in the physical range, {kind.low:g} to {kind.high:g}."
        if not abs(value) <= 1.001 * math.tau:
            return "give a phase of up to one turn, in radians or with the unit deg."
        if sigma > math.pi and not self.unit:
            return f"an error of {sigma:g} radians is over half a turn. Give the unit, deg or rad."
        return ""

    def _too_heavy(self) -> str:
        if self.observable not in MASSES:
            return ""
        largest = max(self.value, self.sigma or 0) * self.size
        most = HEAVIEST * (3 if self.observable == "sum_m" else 1)
        # A limit of 1 meV on these would be far below their floors, and limits of 1 eV exist.
        plain = self.unit or (self.upper and self.observable in ("m_beta", "sum_m"))
        if largest <= most * (LEEWAY if plain else 1):
            return ""
        remedy = "Give a smaller one." if self.unit == "meV" else "If meV is meant, give that unit."
        insist = " To insist on eV, give the unit eV." if largest <= most * LEEWAY else ""
        return f"{largest:g} eV is more than any model or experiment allows. {remedy}{insist}"


def kind_of(name: str) -> Observable:
    """Give an observable's declaration. A variable of the user's own is any real number."""
    return OBSERVABLES.get(name) or Observable(name, name, low=-math.inf)


def unit_size(observable: str, unit: str | None) -> float:
    """Give a unit in eV or radians. Refuse one that the observable cannot have."""
    own = {name: size for name, (base, size) in UNITS.items() if base == kind_of(observable).unit}
    if unit and unit not in own:
        remedy = f"Give it in {' or '.join(own)}." if own else "Give it no unit."
        raise InputError(f"{observable} cannot be in {unit!r}. {remedy}")
    return own[unit] if unit else 1.0
