"""A run, fully resolved: what every later stage reads."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from u1pymc.data.likelihood import Data, Likelihood, Ordering
from u1pymc.physics.charges import powers
from u1pymc.smc.settings import Sampler

Triple = tuple[float, float, float]
FIELDS = ("singlet", "doublet", "neutrino")


@dataclass(frozen=True)
class ChargePrior:
    """Free charges (n1, n2, 0) with n1 ≥ n2: geometric (Eq. 18), or uniform from n_min to n_max."""

    kind: Literal["geometric", "uniform"] = "geometric"
    mean: float = 2.0
    """λ, for the geometric prior."""
    n_min: int = 0
    n_max: int = 10
    nonzero: bool = False
    """Whether (0, 0, 0) is left out."""

    @property
    def span(self) -> tuple[int, int]:
        """The smallest and largest charge. The geometric tail is cut where under 1e-7 is lost."""
        if self.kind == "uniform":
            return self.n_min, self.n_max
        return 0, 1 + math.ceil(20 / math.log1p(1 / self.mean))

    def probability(self, n1: ArrayLike, n2: ArrayLike) -> NDArray[np.float64]:
        """Give the prior probability of each pair of integers."""
        first, second = np.asarray(n1, dtype=float), np.asarray(n2, dtype=float)
        low, high = self.span
        allowed = (low <= second) & (second <= first) & (first <= high)
        if self.kind == "geometric":
            origin = 1 / (1 + self.mean) ** 2
            mass = origin * (self.mean / (1 + self.mean)) ** np.abs(first)
        else:
            origin = 2 / ((high - low + 1) * (high - low + 2))
            mass = np.full(first.shape, origin)
        if self.nonzero and low <= 0 <= high:
            allowed &= (first != 0) | (second != 0)
            mass = mass / (1 - origin)
        return np.where(allowed, mass, 0.0)


@dataclass(frozen=True)
class Model:
    """The charges of each field, fixed or free, and how neutrinos get their mass."""

    name: str
    """As in `model=NAME`."""
    label: str
    """The name shown to readers, such as H′. Any text."""
    singlet: Triple | ChargePrior
    doublet: Triple | ChargePrior
    neutrino: Triple | ChargePrior = (0.0, 0.0, 0.0)
    """Always (0, 0, 0) for the Weinberg operator."""
    mechanism: Literal["weinberg", "seesaw", "dirac"] = "weinberg"
    negative_powers: Literal["conjugate", "zero"] | None = None
    """None exactly when no power can be negative."""

    @property
    def free(self) -> dict[str, ChargePrior]:
        """The fields whose charges are parameters, with their priors."""
        charges = {name: getattr(self, name) for name in FIELDS}
        return {name: prior for name, prior in charges.items() if isinstance(prior, ChargePrior)}

    @property
    def fixed(self) -> dict[str, Triple]:
        """Every field's charges, with zeros in place of the free ones."""
        return {name: (0, 0, 0) if name in self.free else getattr(self, name) for name in FIELDS}

    @property
    def patterns(self) -> dict[str, NDArray[np.bool_]]:
        """Which entries of each matrix are not zero. Free charges leave most when highest."""
        highest = {name: (prior.span[1], prior.span[1], 0) for name, prior in self.free.items()}
        signed = powers(self.fixed | highest, self.mechanism)
        return {name: (x >= 0) | (self.negative_powers != "zero") for name, x in signed.items()}


@dataclass(frozen=True)
class Prior:
    """The priors on ε (Eq. 10, or the fixed `epsilon`) and on the O(1) coefficients."""

    eps0: float = 0.01
    eps_max: float = 0.6
    epsilon: float | None = None
    coefficients: Literal["gaussian", "uniform", "lognormal"] = "gaussian"
    modulus_range: tuple[float, float] = (1 / 3, 3.0)
    log_sigma: float = 0.5


@dataclass(frozen=True)
class Scan:
    """Which charge assignments a scan covers, and how it is split."""

    n_max: int = 10
    n_min: int = 0
    file: Path | None = None
    """A CSV of assignments, in place of all those from n_min to n_max."""
    shards: int | None = None
    shard: int | None = None
    """The one shard to compute, counted from 0."""


@dataclass(frozen=True)
class Spec:
    """Everything about one run."""

    model: Model
    prior: Prior
    data: Data
    ordering: Literal["normal", "inverted", "both"] = "normal"
    sampler: Sampler = field(default_factory=Sampler)
    scan: Scan = Scan()
    seed: int = 0
    output: Path | None = None
    folder: Path = Path("outputs")
    """Where the result goes if there is no `output`."""
    force: bool = False
    config: Mapping[str, Any] = field(default_factory=dict)
    """The resolved config as nested plain values, under the keys that users type."""
    originals: Mapping[str, Any] = field(default_factory=dict)
    """The `model` and `data` of `config` as their own files have them, where known."""
    notes: tuple[str, ...] = ()
    """One line for each override that has no effect."""

    @property
    def orderings(self) -> tuple[Ordering, ...]:
        """The orderings whose evidences are added."""
        return ("normal", "inverted") if self.ordering == "both" else (self.ordering,)

    @property
    def sides(self) -> list[Likelihood]:
        """The data under the normal and the inverted ordering. One that is missing is the other."""
        given = self.data.likelihoods
        return [given.get(x, given[self.orderings[0]]) for x in ("normal", "inverted")]
