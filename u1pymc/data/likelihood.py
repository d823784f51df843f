"""A data set as the model sees it."""

import hashlib
import json
import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Literal

from u1pymc.data.curve import Curve
from u1pymc.data.densities import Density, product

Ordering = Literal["normal", "inverted"]
ORDERINGS: tuple[Ordering, ...] = ("normal", "inverted")


@dataclass(frozen=True)
class Likelihood:
    """The data under one ordering: log L = log_constant - Σ Δχ² / 2."""

    curves: Mapping[str, Curve]
    log_constant: float
    """The normalisation that both orderings share, less half of this ordering's Δχ² offset."""
    dm2_3l: float
    """|Δm²3l| in eV², which sets the unit of the masses."""
    dm2_3l_error: float = 0.0
    """Its standard error, or zero if the data give none."""

    @property
    def constants(self) -> dict[str, float]:
        """What a theory's rules may read of the data, for each ordering."""
        return {"dm2_3l": self.dm2_3l, "dm2_3l.spread": self.dm2_3l_error / self.dm2_3l}

    @property
    def nuisances(self) -> dict[str, bool]:
        """Whether each of the pulls that rules may read is free, or else zero."""
        return {"mass_scale_pull": bool(self.dm2_3l_error)}

    def unit(self, pull: float) -> float:
        """Give √|Δm²3l| in eV, so many errors from its best value."""
        return math.sqrt(self.dm2_3l * math.exp(pull * self.dm2_3l_error / self.dm2_3l))

    def times(self, name: str, added: Density) -> "Likelihood":
        """Multiply by one more measurement. A ValueError says why they cannot both hold."""
        present = [Density(self.curves[name], 0.0)] if name in self.curves else []
        both = product([*present, added])
        constant = self.log_constant + both.log_peak - both.tension / 2
        return replace(self, curves={**self.curves, name: both.curve}, log_constant=constant)


@dataclass(frozen=True)
class Data:
    """A data set."""

    name: str
    likelihoods: Mapping[Ordering, Likelihood]
    """Holds every ordering that the run asks for."""
    references: tuple[str, ...] = ()
    digest: str = ""
    """A hash of the numbers alone: equal digests mean that evidences can be compared."""
    description: Mapping[str, str] = field(default_factory=dict)
    """Each measurement in words and figures. Data sets that differ, differ here."""


def data_digest(description: object) -> str:
    """Hash the words that hold a data set's numbers."""
    return hashlib.sha256(json.dumps(description, sort_keys=True).encode()).hexdigest()[:16]
