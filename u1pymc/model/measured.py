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
from u1pymc.data.likelihood import ORDERINGS
from u1pymc.lanes.calculation import Calculation
from u1pymc.lanes.rules import Kind
from u1pymc.model.forward import measure
from u1pymc.model.ops import Compiled
from u1pymc.model.references import histogram
from u1pymc.spec import Spec
from u1pymc.theory.catalogue import OBSERVABLES

REST = "ordering_and_other_data"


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
        if all(x.is_gaussian() and (x.best, x.plus) == (best, sigma) for x in curves):
            pm.Normal(f"{name}_measured", predictions[name], sigma, observed=best)
        else:
            laws = {"logp": partial(_logp, name, curves), "random": partial(_random, name, curves)}
            pm.CustomDist(f"{name}_measured", predictions[name], inverted, observed=best, **laws)
        constants += [log_area(name, curve) for curve in curves]
    constants[[x not in spec.orderings for x in ORDERINGS]] = -np.inf
    pm.Potential(REST, pt.switch(inverted, constants[1], constants[0]))


def log_area(name: str, curve: Curve) -> float:
    """Give the logarithm of the integral of exp(-Δχ²/2)."""
    if curve.is_gaussian():
        return math.log(curve.plus * math.sqrt(math.tau))
    return math.log(histogram(OBSERVABLES[name], curve)[1].sum())


def _logp(name: str, curves: Sequence[Curve], value: Any, prediction: Any, inverted: Any) -> Any:
    logs, shifted = [], prediction + (np.float64(curves[0].best) - value)
    for curve in curves:
        term = measure(calculation := Calculation(), name, curve)
        op = Compiled("LogLikelihood", calculation, {name: Kind()}, [term])
        logs.append(op(shifted)[0] - log_area(name, curve))
    return pt.switch(inverted, logs[1], logs[0])


def _random(
    name: str, curves: Sequence[Curve], prediction: Any, inverted: Any, rng: Any, size: Any
) -> NDArray[np.float64]:
    levels = rng.random(np.shape(prediction) if size is None else size)
    normal, other = (
        np.interp(levels * masses.sum(), np.append(0, masses.cumsum()), edges)
        for edges, masses in (histogram(OBSERVABLES[name], curve) for curve in curves)
    )
    values = prediction + curves[0].best - np.where(inverted, other, normal)
    return values % math.tau if curves[0].periodic else values
