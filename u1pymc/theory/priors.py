"""The priors of a model's parameters."""

import math
from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray


@dataclass(frozen=True)
class Prior:
    """The priors on ε (Eq. 10, or the fixed `epsilon`) and on the O(1) coefficients."""

    eps0: float = 0.01
    eps_max: float = 0.6
    epsilon: float | None = None
    coefficients: Literal["gaussian", "uniform", "lognormal"] = "gaussian"
    modulus_range: tuple[float, float] = (1 / 3, 3.0)
    log_sigma: float = 0.5
    flavons: tuple[tuple[str, str, float], ...] = ()
    """A flavon's name, one of the first three keys, and its own value of that."""

    def of(self, flavon: str) -> "Prior":
        """Give the prior of one flavon's ratio. Its own `eps0` or `eps_max` sets it free."""
        own: Any = {key: value for name, key, value in self.flavons if name == flavon}
        changes: Any = {"epsilon": None} | own if own else {}
        return replace(self, flavons=(), **changes)

    def key(self, flavon: str, key: str) -> str:
        """Give the config key that sets one of those for a flavon."""
        is_own = any(x[:2] == (flavon, key) for x in self.flavons)
        return f"prior.flavons.{flavon}.{key}" if is_own else f"prior.{key}"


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
    is_scalar: bool = False
    """Whether there is one charge, n1 = n2, which is then geometric or uniform by itself."""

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
        allowed &= (first == second) | (not self.is_scalar)
        if self.kind == "geometric":
            origin = 1 / (1 + self.mean) ** (1 if self.is_scalar else 2)
            mass = origin * (self.mean / (1 + self.mean)) ** np.abs(first)
        else:
            origin = 2 / ((high - low + 1) * (2 if self.is_scalar else high - low + 2))
            mass = np.full(first.shape, origin)
        if self.nonzero and low <= 0 <= high:
            allowed &= (first != 0) | (second != 0)
            mass = mass / (1 - origin)
        return np.where(allowed, mass, 0.0)
