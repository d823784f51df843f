"""A PyMC model as targets for the sampler.

A model's builder may offer shortcuts: compiled targets that integrate the model as it then stood.
Whatever has been added since, or the whole model if there is no shortcut, is read off its graph.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pymc as pm
import pytensor.tensor as pt
from numpy.typing import NDArray
from pytensor.graph import graph_replace
from pytensor.tensor import TensorVariable

from u1pymc.smc.batch import batched, draw_prior
from u1pymc.smc.callback import extend
from u1pymc.smc.target import Target

_TAIL = 0.35
"""A variable is its prior's centre plus its width times sinh(0.35 z) / 0.35."""


@dataclass(frozen=True)
class Shortcut:
    """A compiled target, and the value of each free variable at one of its latent points."""

    target: Target
    values: Callable[[TensorVariable], dict[TensorVariable, TensorVariable]]


@dataclass(frozen=True)
class Problem:
    """A target, and the model's value variables as functions of its latent point."""

    target: Target
    latent: TensorVariable
    values: dict[TensorVariable, TensorVariable]

    def read(
        self, particles: NDArray[np.float64], outputs: Sequence[TensorVariable]
    ) -> list[NDArray]:
        """Evaluate functions of the value variables at each particle."""
        copies = [x.copy() for x in outputs]
        replaced: Any = graph_replace(copies, self.values.items(), strict=False)
        return batched([self.latent], replaced)(particles)


def offer(model: pm.Model, shortcuts: Sequence[Shortcut]) -> None:
    """Declare that the evidences of these shortcuts add up to that of the model as it stands."""
    model.smc_shortcuts = tuple(shortcuts), (*model.basic_RVs, *model.potentials)


def problems(model: pm.Model, rng: np.random.Generator) -> list[Problem]:
    """Give the problems whose evidences add up to the model's."""
    shortcuts, covered = getattr(model, "smc_shortcuts", ((None,), ()))
    extra = [x for x in (*model.basic_RVs, *model.potentials) if x not in covered]
    free = [rv for rv in model.free_RVs if rv in extra]
    spans = _spans(model, free, rng) if free else []
    return [_problem(model, shortcut, extra, free, spans) for shortcut in shortcuts]


def _to_value(model: pm.Model, rv: TensorVariable, x: TensorVariable) -> TensorVariable:
    transform = model.rvs_to_transforms[rv]
    return x if transform is None else transform.forward(x, *rv.owner.inputs)


def _spans(
    model: pm.Model, free: Sequence[TensorVariable], rng: np.random.Generator
) -> list[tuple[NDArray, NDArray]]:
    """Give the centre and width of each variable's prior, on its unconstrained scale."""
    spans = []
    for draws in draw_prior(model, [_to_value(model, rv, rv) for rv in free], 1000, rng):
        low, centre, high = np.percentile(draws, [16, 50, 84], axis=0, method="nearest")
        spans.append((centre, 0.45 * (high - low) + (0.5 if draws.dtype.kind == "i" else 0)))
    return spans


def _problem(
    model: pm.Model,
    shortcut: Shortcut | None,
    extra: Sequence[TensorVariable],
    free: Sequence[TensorVariable],
    spans: Sequence[tuple[NDArray, NDArray]],
) -> Problem:
    latent, values, log_jacobian = pt.dvector("latent"), {}, pt.constant(0.0, dtype="float64")
    start = len(shortcut.target.latents) if shortcut else 0
    if shortcut:
        for rv, x in shortcut.values(latent[:start]).items():
            values[model.rvs_to_values[rv]] = _to_value(model, rv, x)
    # Scalars come first, to share one block and so move along their correlations.
    ordered = sorted(zip(free, spans, strict=True), key=lambda item: item[1][0].size > 1)
    for rv, (centre, width) in ordered:
        z, start = latent[start : start + centre.size].reshape(centre.shape), start + centre.size
        x = centre + width * pt.sinh(_TAIL * z) / _TAIL
        values[model.rvs_to_values[rv]] = x if rv.dtype.startswith("float") else pt.round(x)
        log_jacobian += pt.sum(pt.log(np.sqrt(2 * np.pi) * width * pt.cosh(_TAIL * z)) + z * z / 2)
    values = {k: k.type.filter_variable(v.astype(k.dtype)) for k, v in values.items()}
    if shortcut and not extra:
        return Problem(shortcut.target, latent, values)
    for rv, (centre, _) in zip(free, spans, strict=True):
        if not rv.dtype.startswith("float"):
            # Outside its support a discrete variable could fail as an index: put a valid one there.
            value = model.rvs_to_values[rv]
            possible = graph_replace(model.logp([rv]), values, strict=False) > -np.inf
            log_jacobian += pt.switch(possible, 0, -np.inf)
            valid = pt.switch(possible, values[value], centre).astype(value.dtype)
            values[value] = value.type.filter_variable(valid)
    logp = graph_replace(model.logp(list(extra)), values, strict=False) + log_jacobian
    sizes = [centre.size for _, (centre, _) in ordered]
    blocks = [size for size in (sizes.count(1), *(n for n in sizes if n > 1)) if size]
    weight = batched([latent], [logp])
    return Problem(extend(shortcut.target if shortcut else None, blocks, weight), latent, values)
