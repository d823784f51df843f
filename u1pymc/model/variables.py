"""The paper's parameters as PyMC random variables."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import pymc as pm
import pytensor.tensor as pt
from pymc.distributions.transforms import Interval
from pytensor.tensor import TensorVariable

from u1pymc.model.references import epsilon_law, epsilon_quantile
from u1pymc.physics.priors import SYMMETRIC_SIGMA
from u1pymc.physics.textures import SYMMETRIC, UPPER
from u1pymc.results.outcome import MATRIX_DIMS
from u1pymc.spec import ChargePrior, Prior


@dataclass(frozen=True)
class Declared:
    """A named quantity, and how to get the free variables behind it from its slot's value."""

    quantity: TensorVariable
    invert: Callable[[TensorVariable], dict[TensorVariable, TensorVariable]]


def epsilon(prior: Prior) -> Declared:
    """Declare ε, with the prior of Eq. 10."""
    variable = pm.CustomDist(
        "epsilon",
        logp=partial(_epsilon_logp, prior),
        random=partial(_epsilon_random, prior),
        support_point=lambda rv, size: pt.full_like(rv, prior.eps_max / 2),
        default_transform=Interval(0, prior.eps_max),
    )
    return Declared(variable, lambda log: {variable: pt.exp(log)})


def pull(name: str) -> Declared:
    """Declare a nuisance parameter, in units of its error."""
    variable = pm.Normal(name)
    return Declared(variable, lambda value: {variable: value})


def _epsilon_logp(prior: Prior, value: TensorVariable) -> TensorVariable:
    inverse, log_norm, _ = epsilon_law(prior)
    inside = (value >= 0) & (value <= prior.eps_max)
    return pt.switch(inside, -pt.log1p(value * inverse) - log_norm, -np.inf)


def _epsilon_random(prior: Prior, rng: Any = None, size: Any = None) -> Any:
    return epsilon_quantile(prior, 1 - rng.random(size))


def charges(name: str, prior: ChargePrior) -> Declared:
    """Declare a field's free charges, as a choice among all their assignments."""
    low, high = prior.span
    first, second = np.tril_indices(high - low + 1)
    probability = prior.probability(first + low, second + low)
    index = pm.Categorical(f"{name}_assignment", probability / probability.sum())
    # Arithmetic in place of a look-up, which PyTensor would loop over particle by particle.
    row = ((pt.sqrt(8.0 * index + 1) - 1) / 2).astype("int64")
    chosen = pt.stack([row + low, index - row * (row + 1) // 2 + low, 0 * row])

    def invert(value: TensorVariable) -> dict[TensorVariable, TensorVariable]:
        n1, n2 = (value[k].astype("int64") - low for k in (0, 1))
        return {index: n1 * (n1 + 1) // 2 + n2}

    return Declared(pm.Deterministic(f"{name}_charges", chosen, dims="generation"), invert)


def coefficients(name: str, symmetric: bool, prior: Prior) -> Declared:
    """Declare the O(1) coefficients of a matrix."""
    if prior.coefficients == "gaussian" and not symmetric:
        matrix = pm.Normal(name, shape=(3, 3, 2), dims=MATRIX_DIMS)
        return Declared(matrix, lambda value: {matrix: value})
    dims = ("entry",) if symmetric else MATRIX_DIMS[:2]
    if prior.coefficients == "gaussian":
        entries = pm.Normal(f"{name}_entries", sigma=SYMMETRIC_SIGMA[:, None], dims=(*dims, "part"))
    else:
        if prior.coefficients == "uniform":
            modulus = pm.Uniform(f"{name}_modulus", *prior.modulus_range, dims=dims)
        else:
            modulus = pm.LogNormal(f"{name}_modulus", sigma=prior.log_sigma, dims=dims)
        angle = pm.Uniform(f"{name}_phase", -math.pi, math.pi, dims=dims)
        entries = pt.stack([modulus * pt.cos(angle), modulus * pt.sin(angle)], axis=-1)

    def invert(value: TensorVariable) -> dict[TensorVariable, TensorVariable]:
        value = (
            pt.stack([value[int(i), int(j)] for i, j in zip(*UPPER, strict=True)])
            if symmetric
            else value
        )
        if prior.coefficients == "gaussian":
            return {entries: value}
        re, im = value[..., 0], value[..., 1]
        size = pt.sqrt(re**2 + im**2)
        inside = pt.clip(size, *prior.modulus_range) if prior.coefficients == "uniform" else size
        return {modulus: inside, angle: pt.arctan2(im, re)}

    matrix = entries
    if symmetric:
        matrix = pt.stack([pt.stack([entries[k] for k in row]) for row in SYMMETRIC.tolist()])
    return Declared(pm.Deterministic(name, matrix, dims=MATRIX_DIMS), invert)
