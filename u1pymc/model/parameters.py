"""A model's parameters as PyMC random variables, and the way back to those variables."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any, ClassVar

import numpy as np
import pymc as pm
import pytensor.tensor as pt
from numpy.typing import NDArray
from pymc.distributions.transforms import Interval
from pytensor.tensor import TensorVariable

from u1pymc.lanes.rules import Kind
from u1pymc.model.ops import MATRIX
from u1pymc.model.references import epsilon_law, epsilon_quantile
from u1pymc.physics.priors import SYMMETRIC_SIGMA
from u1pymc.physics.textures import SYMMETRIC, UPPER
from u1pymc.spec import Spec
from u1pymc.theory.priors import ChargePrior, Prior

COORDS = {
    **{name: [1, 2, 3] for name in ("row", "column", "generation")},
    "entry": [11, 12, 13, 22, 23, 33],
    "part": ["re", "im"],
}


@dataclass(frozen=True)
class Parameter:
    """A nuisance parameter in units of its error. Subclasses are the other kinds."""

    name: str
    fixed: Any
    """Its value, or None if it is free."""
    kind: ClassVar = Kind()
    dims: ClassVar[tuple[str, ...]] = ()

    def declare(self) -> TensorVariable:
        """Add it, free, to the current model."""
        return pm.Normal(self.name)

    def variables(self, value: NDArray) -> dict[str, NDArray]:
        """Give the free variables behind draws of it."""
        return {self.name: value}

    def log_jacobian(self, value: NDArray) -> Any:
        """Give their log density less its own."""
        return 0.0


@dataclass(frozen=True)
class Ratio(Parameter):
    """A flavon's ratio, with the prior of Eq. 10."""

    prior: Prior

    def declare(self) -> TensorVariable:
        """Add it, free, to the current model."""
        return pm.CustomDist(
            self.name,
            logp=self._logp,
            random=self._random,
            support_point=partial(_halfway, self.prior.eps_max),
            default_transform=Interval(0, self.prior.eps_max),
        )

    def _logp(self, value: TensorVariable) -> TensorVariable:
        inverse, log_norm, _ = epsilon_law(self.prior)
        inside = (value >= 0) & (value <= self.prior.eps_max)
        return pt.switch(inside, -pt.log1p(value * inverse) - log_norm, -np.inf)

    def _random(self, rng: Any = None, size: Any = None) -> Any:
        return epsilon_quantile(self.prior, 1 - rng.random(size))


def _halfway(top: float, rv: TensorVariable, size: Any) -> TensorVariable:
    return pt.full_like(rv, top / 2)


@dataclass(frozen=True)
class Charges(Parameter):
    """A field's charges, as a choice among all their assignments."""

    prior: Any
    kind = Kind((3,))
    dims: ClassVar[tuple[str, ...]] = ("generation",)

    @property
    def _index(self) -> str:
        return self.name.replace("_charges", "_assignment")

    def declare(self) -> TensorVariable:
        """Add them, free, to the current model."""
        low, high = self.prior.span
        first, second = np.tril_indices(high - low + 1)
        probability = self.prior.probability(first + low, second + low)
        index = pm.Categorical(self._index, probability / probability.sum())
        # Arithmetic in place of a look-up, which PyTensor would loop over particle by particle.
        row = ((pt.sqrt(8.0 * index + 1) - 1) / 2).astype("int64")
        chosen = pt.stack([row + low, index - row * (row + 1) // 2 + low, 0 * row])
        return pm.Deterministic(self.name, chosen, dims=self.dims)

    def variables(self, value: NDArray) -> dict[str, NDArray]:
        """Give the number of each draw's assignment."""
        n1, n2, _ = value.astype("int64").T - self.prior.span[0]
        return {self._index: n1 * (n1 + 1) // 2 + n2}


@dataclass(frozen=True)
class Charge(Charges):
    """A scalar's one charge."""

    kind = Kind()
    dims = ()

    def declare(self) -> TensorVariable:
        """Add it, free, to the current model."""
        values = np.arange(self.prior.span[0], self.prior.span[1] + 1)
        probability = self.prior.probability(values, values)
        index = pm.Categorical(self._index, probability / probability.sum())
        return pm.Deterministic(self.name, index + values[0])

    def variables(self, value: NDArray) -> dict[str, NDArray]:
        """Give the number of each draw's charge."""
        return {self._index: value.astype("int64") - self.prior.span[0]}


@dataclass(frozen=True)
class Coefficients(Parameter):
    """The O(1) coefficients of a coupling."""

    prior: Prior
    symmetric: bool
    kind = MATRIX
    dims = ("row", "column", "part")

    def declare(self) -> TensorVariable:
        """Add them, free, to the current model."""
        name, prior, dims = self.name, self.prior, ("entry",) if self.symmetric else self.dims[:2]
        if prior.coefficients == "gaussian" and not self.symmetric:
            return pm.Normal(name, shape=(3, 3, 2), dims=self.dims)
        if prior.coefficients == "gaussian":
            y = pm.Normal(f"{name}_entries", sigma=SYMMETRIC_SIGMA[:, None], dims=(*dims, "part"))
        else:
            if prior.coefficients == "uniform":
                modulus = pm.Uniform(f"{name}_modulus", *prior.modulus_range, dims=dims)
            else:
                modulus = pm.LogNormal(f"{name}_modulus", sigma=prior.log_sigma, dims=dims)
            angle = pm.Uniform(f"{name}_phase", -math.pi, math.pi, dims=dims)
            y = pt.stack([modulus * pt.cos(angle), modulus * pt.sin(angle)], axis=-1)
        if self.symmetric:
            y = (np.eye(6)[SYMMETRIC, :, None] * y).sum(axis=2)
        return pm.Deterministic(name, y, dims=self.dims)

    def variables(self, value: NDArray) -> dict[str, NDArray]:
        """Give the independent entries, or their moduli and phases."""
        entries = value[:, *UPPER] if self.symmetric else value
        if self.prior.coefficients == "gaussian":
            return {self.name + "_entries" * self.symmetric: entries}
        z = entries[..., 0] + 1j * entries[..., 1]
        limits = self.prior.modulus_range if self.prior.coefficients == "uniform" else (0, None)
        return {f"{self.name}_modulus": abs(z).clip(*limits), f"{self.name}_phase": np.angle(z)}

    def log_jacobian(self, value: NDArray) -> Any:
        """Give that of polar coordinates, where they are used."""
        moduli = self.variables(value).get(f"{self.name}_modulus")
        return 0.0 if moduli is None else np.log(moduli).reshape(len(value), -1).sum(axis=1)


def parameters(spec: Spec) -> Iterator[Parameter]:
    """Give every parameter, fixed or free."""
    model, prior = spec.model, spec.prior
    for name, *_ in model.theory.flavons:
        yield Ratio(name, prior.of(name).epsilon, prior.of(name))
    for name in model.read_fields:
        field, given = model.theory.fields[name], model.charges[name]
        fixed = None if isinstance(given, ChargePrior) else field.shown(given)
        yield (Charge if field.is_scalar else Charges)(field.charges, fixed, given)
    for y in model.theory.couplings:
        yield Coefficients(y.name, model.held.get(y.name), prior, y.symmetric)
    for name in spec.sides[0].nuisances:
        is_free = any(spec.data.likelihoods[x].nuisances[name] for x in spec.orderings)
        yield Parameter(name, model.held.get(name, None if is_free else 0.0))
