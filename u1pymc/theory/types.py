"""The kinds of thing that a theory declares.

Rules may read any quantity by its name. Besides the observables, there are:

    FIELD_charges, FLAVON, COUPLING       the parameters, as a result names them
    COUPLING.charges                      those of its rows, with the Higgs's added
    COUPLING.given                        its powers, before a sector's rules have changed any
    COUPLING.powers, .scales, .matrix     the powers of ε, ε to them, and those times COUPLING
    COUPLING.least, .unit                 the least power, which those leave out, and ε to it
    SECTOR.matrix, .masses, .left         Y = U D V†, with D rising, and U
    MIXING                                (U1† U2)*, with the lightest states first
    OBSERVABLE.drawn, SECTOR.rows         in a chart: the value drawn, and the sizes of Y's rows

Whatever is named `….weight` is added to the log weight.
"""

import math
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

import numpy as np

from u1pymc.lanes.rules import Rule, rule
from u1pymc.physics.observables import mass_ratio, size

Triple = tuple[float, float, float]


class Flavon(NamedTuple):
    """A field whose value over the cut-off, a small ratio, breaks the symmetry."""

    name: str
    symbol: str
    latex: str


class Field(NamedTuple):
    """A fermion, with a charge for each generation, or a scalar with one."""

    name: str
    symbol: str
    default: Triple | None = None
    is_scalar: bool = False
    """If so, a model and a scan hold its charge as three equal ones."""

    @property
    def charges(self) -> str:
        """The name of its charges, in rules and results."""
        return f"{self.name}_charges"

    def shown(self, held: Any) -> Any:
        """Give charges, which lie along the last axis, as rules and users have them."""
        return np.asarray(held)[..., 0] if self.is_scalar else held


class Coupling(NamedTuple):
    """A matrix of O(1) coefficients, each times ε to the sum of its fields' charges."""

    name: str
    symbol: str
    rows: Field
    columns: Field
    higgs: tuple[Field, ...] = ()
    is_general: bool = False
    """Whether rows and columns are different fermions even if one multiplet holds both."""
    is_given: bool = False
    """Whether a model gives its powers, so that no charge acts on it."""
    alias: str = ""

    @property
    def key(self) -> str:
        """Its name under `model.powers`."""
        return self.alias or self.name

    @property
    def symmetric(self) -> bool:
        """Whether it couples a fermion to itself."""
        return self.rows == self.columns and not self.is_general

    @property
    def fields(self) -> tuple[Field, ...]:
        """All whose charges add up."""
        return () if self.is_given else (self.rows, self.columns, *self.higgs)


class Observable(NamedTuple):
    """What a model predicts, and so what data may measure: `formula(*settings, *inputs)`."""

    name: str
    latex: str
    formula: Callable[..., Any] | None = None
    inputs: str = ""
    settings: tuple[Any, ...] = ()
    low: float = 0.0
    high: float = math.inf
    unit: str = ""
    resolution: float = 0.0
    """The smallest relative error that direct coordinates resolve, if a chart draws it."""
    walled: bool = False
    """Whether the formula can leave the range, and points where it does are ruled out."""
    majorana: bool = False
    """Whether it exists only where the second sector's mass matrix is symmetric."""
    needs_lightest: bool = False
    """Whether it exists only where that sector's lightest state has a mass."""

    @property
    def span(self) -> tuple[float, float]:
        """Its range."""
        return self.low, self.high

    @property
    def periodic(self) -> bool:
        """Whether it is a phase."""
        return self.unit == "rad"

    @property
    def is_mass_ratio(self) -> bool:
        """Whether it is the ratio of the two masses that `settings` number."""
        return self.formula is mass_ratio

    @property
    def is_size(self) -> bool:
        """Whether it is a largest singular value, with no free factor."""
        return self.formula is size

    def is_size_of(self, sector: "Sector") -> bool:
        """Say whether it is the size of this sector's matrix."""
        return self.is_size and self.inputs.startswith(f"{sector.name}.")

    def is_ratio_in(self, sector: "Sector") -> bool:
        """Say whether it is a ratio of this sector's masses."""
        return self.is_mass_ratio and self.inputs == f"{sector.name}.masses"

    @property
    def rule(self) -> Rule:
        """How to compute it."""
        assert self.formula
        return rule(self.name, self.formula, self.inputs, *self.settings)


class Chart(NamedTuple):
    """Rules for aligned coordinates, which start from observables drawn near their measurements."""

    drawn: tuple[str, ...]
    rules: tuple[Rule, ...]
    latents: tuple[tuple[str, tuple[int, ...]], ...] = ()
    """The name and shape of any further standard normal numbers that they read."""


class Sector(NamedTuple):
    """Three fermions with one mass matrix, which is its coupling's unless `rules` say otherwise."""

    name: str
    couplings: tuple[Coupling, ...]
    particles: tuple[str, ...] = ("lightest", "middle", "heaviest")
    mechanism: str = ""
    words: str = ""
    rules: tuple[Rule, ...] = ()
    majorana: bool = False
    chart: Chart | None = None
    """To its masses. With none, it is always sampled in direct coordinates."""
    inverse: Chart | None = None
    """From its masses and left factor to the first of several couplings."""
    rank: Callable[..., int | None] | None = None
    """Counts the masses that the zeros of several couplings allow; None if they make no sense."""
    cancelling: Field | None = None
    """A field whose charges cancel unless a power is negative."""
    has_ordering: bool = False
    """Whether either pair of its masses may be the close one. Such a spectrum has funnels."""
    is_massless: bool = False
    """Whether zeros leave its lightest state with no mass."""

    def size(self, name: str, latex: str) -> Observable:
        """Declare the largest singular value of its one coupling."""
        inputs = f"{self.name}.matrix {self.name}.masses {self.couplings[0].name}.unit"
        return Observable(name, latex, size, inputs, resolution=0.01)


class Limit(NamedTuple):
    """A range to which a model confines an observable. With no name, the model is excluded."""

    reason: str
    name: str = ""
    low: float = 0.0
    high: float = 0.0
    chi2: float = 2e5
    """The Δχ² at which that range excludes the model."""


class Mixing(NamedTuple):
    """Two sectors that share their left-handed field, and all that is observed of them."""

    name: str
    fields: tuple[Field, ...]
    first: Sector
    seconds: tuple[Sector, ...]
    """One for each mechanism, the default first. In a `Theory`, only the one chosen."""
    observables: tuple[Observable, ...]
    rules: tuple[Rule, ...] = ()
    chart: Chart | None = None
    """To the mixing matrix."""
    limits: Callable[[Sector, int, bool, float], Iterable[Limit]] | None = None
    """From the second sector, its rank, whether it is inverted, and the unit of its masses."""
    words: str = "fermions"
    chart_with_zeros: Chart | None = None
    """To the mixing matrix, where one or two zeros of a symmetric second sector give the masses."""
    unmixed: tuple[str, ...] = ()
    """Observables of which one is zero, or above 0.7, if a state of both sectors does not mix."""

    @property
    def second(self) -> Sector:
        """The second sector."""
        return self.seconds[0]


class Theory(NamedTuple):
    """A model's structure: all but its charges and priors."""

    flavons: tuple[Flavon, ...]
    mixings: tuple[Mixing, ...]

    @property
    def sectors(self) -> list[Sector]:
        """Each mixing's two sectors."""
        return [sector for mixing in self.mixings for sector in (mixing.first, mixing.second)]

    @property
    def couplings(self) -> list[Coupling]:
        """Every sector's couplings."""
        return [coupling for sector in self.sectors for coupling in sector.couplings]

    @property
    def fields(self) -> dict[str, Field]:
        """The fields that couple."""
        used = {field for x in self.couplings for field in x.fields}
        fields = (x for mixing in self.mixings for x in mixing.fields if x in used)
        return {x.name: x for x in sorted(fields, key=lambda x: x.is_scalar)}

    @property
    def fermions(self) -> list[str]:
        """The fields that have generations."""
        return [name for name, field in self.fields.items() if not field.is_scalar]

    @property
    def has_ordering(self) -> bool:
        """Whether it has a mass ordering to choose."""
        return any(sector.has_ordering for sector in self.sectors)

    @property
    def cancelling(self) -> set[str]:
        """The fields whose charges cancel unless a power is negative."""
        return {sector.cancelling.name for sector in self.sectors if sector.cancelling}

    @property
    def observables(self) -> dict[str, Observable]:
        """All that it predicts."""
        found = ((x, mixing.second) for mixing in self.mixings for x in mixing.observables)
        return {
            x.name: x
            for x, sector in found
            if (sector.majorana or not x.majorana) and not (sector.is_massless and x.needs_lightest)
        }

    @property
    def mechanism(self) -> str:
        """The name of its choice of second sector, if it had one to make."""
        return "".join(sector.mechanism for sector in self.sectors)
