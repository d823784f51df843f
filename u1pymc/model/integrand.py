"""A model as the sampler runs it: a compiled log weight of standard normal latent numbers."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.special import logit

from u1pymc.data.likelihood import Likelihood, Ordering
from u1pymc.lanes.calculation import Calculation
from u1pymc.lanes.kernels import addresses
from u1pymc.lanes.rules import rule
from u1pymc.model.coordinates import Coordinates, every_system, measured
from u1pymc.model.drawing import CORRELATED, Drawing
from u1pymc.model.forward import SOFTNESS, fix, forward, measure
from u1pymc.model.regions import WHOLE, Region
from u1pymc.physics.likelihood import log_sum, placed, resolved, wall
from u1pymc.smc.target import Target, plan_blocks
from u1pymc.theory.model import Model
from u1pymc.theory.priors import ChargePrior, Prior
from u1pymc.theory.types import Observable, Theory

WEIGHT, PRIOR_WEIGHT = "log_weight", "change_of_variables"
"""The logarithm of prior × likelihood, and of the prior alone, over the density of the draws."""
_TERMS = 8


@dataclass(frozen=True)
class Integrand:
    """One region of one ordering of a model, in given coordinates."""

    target: Target
    ordering: Ordering
    aligned: Coordinates
    likelihood: Likelihood
    calculation: Calculation
    latents: tuple[str, ...]

    def split(self, particles: NDArray) -> dict[str, NDArray]:
        """Name the columns of a population."""
        shapes = [self.calculation.inputs[name].real_shape for name in self.latents]
        parts = np.split(particles, np.cumsum([math.prod(x) for x in shapes])[:-1], axis=-1)
        named = zip(self.latents, parts, shapes, strict=True)
        return {name: x.reshape(x.shape[:-1] + shape) for name, x, shape in named}

    def read(self, particles: NDArray[np.float64], *names: str) -> list[NDArray[np.float64]]:
        """Compute any quantities of some particles."""
        return self.calculation.evaluate(self.split(particles), names)


def integrand(
    model: Model,
    prior: Prior,
    likelihood: Likelihood,
    ordering: Ordering,
    aligned: Coordinates,
    region: Region = WHOLE,
) -> Integrand:
    """Put a model together."""
    theory, made = model.theory, forward(model, [likelihood] * 2)
    fix(made, "inverted", ordering == "inverted")
    fix(made, "log_constant", likelihood.log_constant)
    drawing = Drawing(made, model, prior, likelihood, aligned, region)
    weights = [x for each in made.rules for x in each.outputs if x.endswith(".weight")]
    weights += drawing.priors
    terms = [measure(made, name, curve) for name, curve in likelihood.curves.items()]
    terms += [_place(made, *item) for item in region.places if item[0] not in aligned]
    terms += [
        _wall(made, about, region)
        for name, about in theory.observables.items()
        if (about.walled or region.span(about) != about.span) and name not in drawing.drawn
    ]
    _sum(made, PRIOR_WEIGHT, weights)
    _sum(made, WEIGHT, ["log_constant", *terms, *weights])
    # Latents that the weight ignores must still move, since the parameters are stored.
    program = made.program([WEIGHT, SOFTNESS, *model.parameters, *likelihood.nuisances])
    groups = tuple((tuple(x), k.endswith(CORRELATED)) for k, x in drawing.blocks.items() if x)
    is_soft = any(
        x.has_ordering and x.name in aligned and not model.has_zeros(x) for x in theory.sectors
    )
    target = Target(
        program.address,
        made.pack(program),
        program.rows,
        program.places[WEIGHT],
        *plan_blocks(program, groups),
        softness_row=program.places[SOFTNESS] if is_soft else None,
        factors=max(len(measured(theory, likelihood)), 1),
        sign_rows=tuple(program.places[name] for name in drawing.sides),
    )
    latents = tuple(name for names, _ in groups for name in names)
    return Integrand(target, ordering, aligned, likelihood, made, latents)


def _wall(made: Calculation, about: Observable, region: Region) -> str:
    name, is_bounded = about.name, about.high <= 1
    low, high = region.span(about)
    # A spike lies at zero, so a signed observable's regions are walled on one side of that.
    sign = -1 if high < 0 or about.low < low < 0 else 1
    span = np.sort(sign * np.array([low, high])).clip(0)
    with np.errstate(divide="ignore"):
        made.constants[f"{name}.edges"] = [*(logit if is_bounded else np.log)(span), sign]
    made.rules.append(rule(f"{name}.wall", wall, f"{name} {name}.edges", is_bounded))
    return f"{name}.wall"


def _place(made: Calculation, sector: str, row: int, state: int) -> str:
    name, inputs = f"{sector}.row{row}", f"{sector}.matrix {sector}.masses"
    made.rules.append(rule(name, placed, inputs, row, state))
    return name


def _sum(made: Calculation, name: str, terms: Sequence[str]) -> None:
    """Add terms a fixed number at a time, so that one kernel serves every model."""
    fix(made, "zero", 0)
    while len(terms) > _TERMS:
        made.rules.append(rule(part := f"{name}{len(terms)}", log_sum, " ".join(terms[:_TERMS])))
        terms = [*terms[_TERMS:], part]
    made.rules.append(rule(name, log_sum, " ".join([*terms, *["zero"] * _TERMS][:_TERMS])))


@cache
def compile_for(theory: Theory, coefficients: Any) -> None:
    """Compile all that any charges can call for, so that new ones compile nothing."""
    walled = (x for x in theory.observables.values() if not x.periodic)
    spans, prior = (
        {x.name: (max(x.low, 0) + 0.01, x.high) for x in walled},
        Prior(coefficients=coefficients),
    )
    neutral = Model("", "", theory, dict.fromkeys(theory.fields, (0.0, 0.0, 0.0)))
    for number, aligned in enumerate([*every_system(neutral), frozenset()]):
        charges = dict.fromkeys(theory.fields, ChargePrior() if number else (0.0, 0.0, 0.0))
        model, data = Model("", "", theory, charges), Likelihood({}, 0, 1, 1)
        way = integrand(model, prior, data, "normal", aligned, replace(WHOLE, spans=spans))
        priors = [x for each in way.calculation.rules for x in each.outputs if x.endswith(".prior")]
        way.calculation.rules.append(
            rule("rounding", resolved, f"{theory.couplings[0].name}.scales")
        )
        addresses(
            way.calculation.program([WEIGHT, "rounding", *theory.observables, *priors]).kernels
        )
