"""A theory with its charges, and the powers of the flavons that they give."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from u1pymc.physics.ranks import rank
from u1pymc.text import triple
from u1pymc.theory.priors import ChargePrior
from u1pymc.theory.symmetry import Products, Symmetry
from u1pymc.theory.textures import Texture
from u1pymc.theory.types import Coupling, Sector, Theory

Charges = tuple[Any, Any, Any]
"""For each generation a number, or with several factors a tuple. NaN is a missing generation."""


def signed_powers(coupling: Coupling, charges: Mapping[str, ArrayLike]) -> NDArray[np.float64]:
    """Give the sums of charges, from each field's along the last axis."""
    rows, columns = (np.asarray(charges[x.name], float) for x in (coupling.rows, coupling.columns))
    rows = rows + sum(np.asarray(charges[x.name], float)[..., :1] for x in coupling.higgs)
    return rows[..., :, None] + columns[..., None, :]


def effective(signed: ArrayLike, negative_powers: str | None) -> NDArray[np.float64]:
    """Apply the rule for negative powers. A holomorphic zero is an infinite power."""
    values = np.asarray(signed, dtype=float)
    return np.where(values < 0, np.inf if negative_powers == "zero" else -values, values)


@dataclass(frozen=True)
class Model:
    """The charges of each of a theory's fields, fixed or free."""

    name: str
    """As in `model=NAME`."""
    label: str
    """The name shown to readers, such as H′. Any text."""
    theory: Theory = field(repr=False)
    charges: Mapping[str, Charges | ChargePrior]
    negative_powers: Literal["conjugate", "zero"] | None = None
    """None exactly when the two rules give the same textures."""
    held: Mapping[str, NDArray] = field(default_factory=dict)
    """Coefficients and nuisance parameters that have been given values inside PyMC."""
    symmetry: Symmetry = Symmetry()  # noqa: RUF009
    powers: Mapping[str, Sequence[Sequence[Products]]] = field(default_factory=dict)
    """The rows of each coupling that is given directly."""

    @property
    def mechanism(self) -> str:
        """As in `model.mechanism=NAME`."""
        return self.theory.mechanism

    @property
    def free(self) -> dict[str, ChargePrior]:
        """The fields whose charges are parameters, with their priors."""
        return {name: x for name, x in self.charges.items() if isinstance(x, ChargePrior)}

    @property
    def fixed(self) -> dict[str, Charges]:
        """Every field's charges, with zeros in place of the free ones."""
        return {k: (0, 0, 0) if isinstance(x, ChargePrior) else x for k, x in self.charges.items()}

    @property
    def holds_coefficients(self) -> bool:
        """Whether any coupling is among those `held`."""
        return any(coupling.name in self.held for coupling in self.theory.couplings)

    @property
    def is_usual(self) -> bool:
        """Whether every power is a sum of charges."""
        return all(map(self.is_summed, self.theory.couplings))

    @property
    def read_fields(self) -> list[str]:
        """The fields whose charges rules read. The others' are worked into the `textures`."""
        summed = {x.name for y in self.theory.couplings if self.is_summed(y) for x in y.fields}
        return [name for name in self.charges if name in summed or name in self.free]

    @property
    def parameters(self) -> list[str]:
        """The names of its flavons, charges and couplings, as rules read them."""
        theory = self.theory
        charges = (theory.fields[name].charges for name in self.read_fields)
        return [*(x.name for x in theory.flavons), *charges, *(x.name for x in theory.couplings)]

    def written(self, name: str) -> str:
        """Write a field's fixed charges."""
        held = self.fixed[name]
        return triple(held[0] if self.theory.fields[name].is_scalar else held)

    def is_summed(self, coupling: Coupling) -> bool:
        """Say whether a coupling is 3×3, with one flavon to the sums of the charges."""
        return not coupling.is_given and self.symmetry.is_usual and self.generations(coupling) == 3

    def generations(self, coupling: Coupling) -> int:
        """Count a coupling's columns."""
        if coupling.is_given:
            return len(self.powers[coupling.name][0])
        return 2 if np.isnan(self.fixed[coupling.columns.name][2]).any() else 3

    def sums(self, coupling: Coupling) -> NDArray[np.float64]:
        """Give each entry's fixed charge under each factor, along the last axis."""
        by_factor = {name: np.reshape(x, (3, -1)).T for name, x in self.fixed.items()}
        return np.moveaxis(signed_powers(coupling, by_factor), 0, -1)

    @cached_property
    def textures(self) -> dict[str, Texture]:
        """Each coupling's."""
        return {coupling.name: self._texture(coupling) for coupling in self.theory.couplings}

    def _texture(self, coupling: Coupling) -> Texture:
        if coupling.is_given:
            rows = ([*row, (), (), ()][:3] for row in [*self.powers[coupling.name], []][:3])
            return Texture.of([[products] for row in rows for products in row])
        ends = [self._ends(coupling, side) for side in (0, 1)]
        conjugates, entries = self.negative_powers == "conjugate", []
        for charge, low, high in zip(self.sums(coupling).reshape(9, -1), *ends, strict=True):
            shifts = np.arange(ends[0].min(), ends[1].max() + 1).clip(low, high)
            totals = (charge + shifts[:, None]).tolist()
            entries.append([self.symmetry.products(tuple(x), conjugates) for x in totals])
        return Texture.of(entries, int(ends[0].min()))

    def _ends(self, coupling: Coupling, side: int) -> NDArray[np.float64]:
        """Give the least, or the greatest, that free charges add to each entry."""
        ends = {name: (prior.span[side],) * 2 + (0,) for name, prior in self.free.items()}
        return signed_powers(coupling, dict.fromkeys(self.charges, (0, 0, 0)) | ends).ravel()

    @property
    def needs_rule(self) -> list[Coupling]:
        """The couplings to which the flavons' conjugates would make a difference."""
        one, other = (replace(self, negative_powers=x).textures for x in ("conjugate", "zero"))
        return [y for y in self.theory.couplings if one[y.name].entries != other[y.name].entries]

    def least_power(self, coupling: Coupling, floor: int = 0) -> float:
        """Give the least sum of charges, where free ones go down to `floor` if not further."""
        lowest = {name: (min(prior.span[0], floor), 0, 0) for name, prior in self.free.items()}
        return float(np.nanmin(signed_powers(coupling, self.fixed | lowest)))

    def is_irregular(self, sector: Sector) -> bool:
        """Say whether a sector's sizes can be other than a row's factor times a column's."""
        if all(map(self.is_summed, sector.couplings)):
            return any(self.least_power(coupling) < 0 for coupling in sector.couplings)
        first, *others = sector.couplings
        return bool(others) or not self.textures[first.name].is_factorised

    def has_zeros(self, sector: Sector) -> bool:
        """Say whether a sector can have an entry that is zero."""
        return any(self.textures[coupling.name].has_zeros for coupling in sector.couplings)

    def rank(self, sector: Sector) -> int | None:
        """Give the most masses that the zeros allow, whatever the free charges."""
        if not (sector.rank or len(sector.couplings) == 1):
            return 3
        return (sector.rank or rank)(*(self.textures[x.name].pattern for x in sector.couplings))
