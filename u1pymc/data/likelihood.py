"""A data set as the model sees it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from u1pymc.data.curve import Curve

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
