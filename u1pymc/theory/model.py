"""A theory with its charges, and the powers of ε that they give."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from u1pymc.physics.ranks import rank
from u1pymc.theory.priors import ChargePrior
from u1pymc.theory.types import Coupling, Sector, Theory, Triple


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
    charges: Mapping[str, Triple | ChargePrior]
    negative_powers: Literal["conjugate", "zero"] | None = None
    """None exactly when no power can be negative."""
    held: Mapping[str, NDArray] = field(default_factory=dict)
    """Coefficients and nuisance parameters that have been given values inside PyMC."""

    @property
    def mechanism(self) -> str:
        """As in `model.mechanism=NAME`."""
        return self.theory.mechanism

    @property
    def free(self) -> dict[str, ChargePrior]:
        """The fields whose charges are parameters, with their priors."""
        return {name: x for name, x in self.charges.items() if isinstance(x, ChargePrior)}

    @property
    def fixed(self) -> dict[str, Triple]:
        """Every field's charges, with zeros in place of the free ones."""
        return {k: (0, 0, 0) if isinstance(x, ChargePrior) else x for k, x in self.charges.items()}

    @property
    def holds_coefficients(self) -> bool:
        """Whether any coupling is among those `held`."""
        return any(coupling.name in self.held for coupling in self.theory.couplings)

    def least_power(self, coupling: Coupling, floor: int = 0) -> float:
        """Give the least signed power, where free charges go down to `floor` if not further."""
        lowest = {name: (min(prior.span[0], floor), 0, 0) for name, prior in self.free.items()}
        return float(signed_powers(coupling, self.fixed | lowest).min())

    def is_signed(self, sector: Sector) -> bool:
        """Say whether a sector can have a negative power."""
        return any(self.least_power(coupling) < 0 for coupling in sector.couplings)

    def rank(self, sector: Sector) -> int | None:
        """Give the most masses that the zeros allow, which are fewest for the highest charges."""
        if self.negative_powers != "zero" or not (sector.rank or len(sector.couplings) == 1):
            return 3
        highest = {name: (prior.span[1], prior.span[1], 0) for name, prior in self.free.items()}
        patterns = (signed_powers(x, self.fixed | highest) >= 0 for x in sector.couplings)
        return (sector.rank or rank)(*patterns)
