"""The graph that both coordinate systems share: mass matrices, observables, likelihood."""

import math
from collections.abc import Mapping

import numpy as np
import pymc as pm
import pytensor.tensor as pt
from pytensor.tensor import TensorVariable

from u1pymc.config.curve import Curve
from u1pymc.config.observables import MAJORANA_PHASES
from u1pymc.config.spec import Likelihood, Ordering, Spec
from u1pymc.lanes.program import Slot
from u1pymc.model import recipe, steps
from u1pymc.model import slots as s
from u1pymc.model.mechanisms import MECHANISMS
from u1pymc.model.ops import Compiled, Diagonalise


def predict(spec: Spec, parameters: Mapping[Slot, TensorVariable]) -> dict[str, TensorVariable]:
    """Declare the observables and `inverted`, given the charges, log ε and the coefficients."""
    mechanism = MECHANISMS[spec.model.mechanism]
    given = spec.data.likelihoods
    scales = [given.get(x, given[spec.orderings[0]]).dm2_3l for x in ("normal", "inverted")]
    holomorphic = spec.model.negative_powers == "zero"
    constants = s.PROGRAM.pack(
        {s.HOLOMORPHIC: holomorphic, s.ASSUMED_ORDERING: -1, s.DM2_3L: scales}
    )

    building = [
        *recipe.texture_steps(mechanism),
        steps.MASS_MATRIX[s.YUKAWA],
        mechanism.mass_matrix,
    ]
    targets = [s.CHARGED.matrix, s.NEUTRINO.matrix]
    matrices = Compiled("MassMatrices", building, list(parameters), targets, constants)
    charged, neutrino = matrices(*parameters.values())

    factors = [s.CHARGED.masses, s.CHARGED.left, s.NEUTRINO.masses, s.NEUTRINO.left]
    outputs = {**s.OBSERVED, "inverted": s.INVERTED}
    outputs = {k: v for k, v in outputs.items() if mechanism.majorana or k not in MAJORANA_PHASES}
    observing, sources = recipe.observing_steps(mechanism), [*factors, s.NEUTRINO.matrix]
    observe = Compiled("Observables", observing, sources, list(outputs.values()), constants)
    values = observe(*Diagonalise()(charged), *Diagonalise()(neutrino), neutrino)
    return {name: pm.Deterministic(name, x) for name, x in zip(outputs, values, strict=True)}


def observe(spec: Spec, predictions: Mapping[str, TensorVariable]) -> None:
    """Declare each plain Gaussian as an observed variable, and the rest as one potential."""
    likelihoods = {ordering: spec.data.likelihoods[ordering] for ordering in spec.orderings}
    plain = {
        name: curve
        for name, curve in likelihoods[spec.orderings[0]].curves.items()
        if all(_is_gaussian(other.curves.get(name), curve) for other in likelihoods.values())
    }
    for name, curve in plain.items():
        observed = np.float64(curve.best)
        pm.Normal(f"{name}_measured", predictions[name], np.float64(curve.plus), observed=observed)
    counted = -sum(math.log(curve.plus * math.sqrt(math.tau)) for curve in plain.values())
    normal, inverted = (
        _remainder(likelihoods[x], x, plain, predictions) - counted if x in likelihoods else -np.inf
        for x in ("normal", "inverted")
    )
    pm.Potential("ordering_and_other_data", pt.switch(predictions["inverted"], inverted, normal))


def _is_gaussian(curve: Curve | None, like: Curve) -> bool:
    gaussian = Curve.gaussian(like.best, like.plus, like.plus or 1) if like.plus else None
    return bool(
        curve
        and gaussian
        and not curve.periodic
        and (curve.start, curve.step) == (gaussian.start, gaussian.step)
        and np.array_equal(curve.pieces, gaussian.pieces)
    )


def _remainder(
    likelihood: Likelihood,
    ordering: Ordering,
    plain: Mapping[str, Curve],
    predictions: Mapping[str, TensorVariable],
) -> TensorVariable:
    curves = {name: curve for name, curve in likelihood.curves.items() if name not in plain}
    names = sorted({"r", *curves})
    chosen = [*recipe.likelihood_steps(curves), steps.TOTAL]
    constants = s.PROGRAM.pack(recipe.data_values(likelihood, ordering))
    op = Compiled(
        "LogLikelihood", chosen, [s.OBSERVED[x] for x in names], [s.LOG_WEIGHT], constants
    )
    return op(*(predictions[x] for x in names))[0]
