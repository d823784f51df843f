"""The data as observed variables of a PyMC model."""

import math
from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np
import pymc as pm
import pytensor.tensor as pt
from numpy.typing import NDArray
from pytensor.tensor import TensorVariable

from u1pymc.data.curve import Curve
from u1pymc.model import recipe
from u1pymc.model import slots as s
from u1pymc.model.ops import Compiled
from u1pymc.model.references import histogram
from u1pymc.physics.likelihood import pack_curve
from u1pymc.spec import Spec


class _Observed(list):
    """PyMC 5's posterior predictive would add, with `+=`, the observables to a model's list."""

    def __iadd__(self, more: Any) -> Any:  # type: ignore[misc]
        return [*self, *more]


def observe(spec: Spec, predictions: Mapping[str, TensorVariable]) -> None:
    """Declare each measurement, and as a potential the ordering with what is left of the constant.

    A measurement that is no plain Gaussian errs as its likelihood says: it lies as far from the
    prediction as its best value does from a draw of that likelihood.
    """
    pm.modelcontext(None).observed_RVs = _Observed()
    sides, inverted = spec.sides, predictions["inverted"]
    constants = np.array([side.log_constant for side in sides])
    for name in sides[0].curves:
        curves = [side.curves[name] for side in sides]
        best, sigma = np.float64(curves[0].best), np.float64(curves[0].plus)
        if all(_is_gaussian(curve, best, sigma) for curve in curves):
            pm.Normal(f"{name}_measured", predictions[name], sigma, observed=best)
        else:
            laws = {"logp": partial(_logp, name, curves), "random": partial(_random, name, curves)}
            pm.CustomDist(f"{name}_measured", predictions[name], inverted, observed=best, **laws)
        constants += [_log_area(name, curve) for curve in curves]
    constants[[x not in spec.orderings for x in ("normal", "inverted")]] = -np.inf
    pm.Potential("ordering_and_other_data", pt.switch(inverted, constants[1], constants[0]))


def log_likelihoods(spec: Spec, draws: Mapping[str, NDArray]) -> dict[str, NDArray]:
    """Give each observed variable's log density, in a tenth of the time that its graph takes."""
    logs = {}
    for name in spec.sides[0].curves:
        curves = (side.curves[name] for side in spec.sides)
        normal, inverted = (-x.chi2(draws[name]) / 2 - _log_area(name, x) for x in curves)
        logs[f"{name}_measured"] = np.where(draws["inverted"], inverted, normal)
    return logs


def _log_area(name: str, curve: Curve) -> float:
    if _is_gaussian(curve, curve.best, curve.plus):
        return math.log(curve.plus * math.sqrt(math.tau))
    return math.log(histogram(name, curve)[1].sum())


def _is_gaussian(curve: Curve, best: float, sigma: float) -> bool:
    return bool(
        sigma
        and not curve.periodic
        and (curve.start, curve.step) == (best, sigma)
        and np.array_equal(curve.pieces, Curve.gaussian(best, sigma, sigma).pieces)
    )


def _logp(
    name: str,
    curves: Sequence[Curve],
    value: TensorVariable,
    prediction: TensorVariable,
    inverted: TensorVariable,
) -> TensorVariable:
    terms = []
    for curve in curves:
        chosen, constants = (
            recipe.likelihood_steps({name: curve}),
            {s.CURVE[name]: pack_curve(curve)},
        )
        slots = [s.OBSERVED[name]], [s.LOG_LIKELIHOOD[name]]
        op = Compiled("LogLikelihood", chosen, *slots, s.PROGRAM.pack(constants))
        terms.append(
            op(prediction + (np.float64(curves[0].best) - value))[0] - _log_area(name, curve)
        )
    return pt.switch(inverted, terms[1], terms[0])


def _random(
    name: str, curves: Sequence[Curve], prediction: Any, inverted: Any, rng: Any, size: Any
) -> NDArray[np.float64]:
    levels = rng.random(np.shape(prediction) if size is None else size)
    normal, other = (
        np.interp(levels * masses.sum(), np.append(0, masses.cumsum()), edges)
        for edges, masses in (histogram(name, curve) for curve in curves)
    )
    values = prediction + curves[0].best - np.where(inverted, other, normal)
    return values % math.tau if curves[0].periodic else values
