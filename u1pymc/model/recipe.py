"""The steps and parameters that make up one model, in given coordinates."""

import math
from collections.abc import Mapping
from itertools import zip_longest
from typing import Any

import numpy as np
from numpy.typing import NDArray

from u1pymc.config.curve import Curve
from u1pymc.config.spec import Likelihood, Model, Ordering, Prior
from u1pymc.lanes.program import Parameter, Step
from u1pymc.model import references, steps
from u1pymc.model import slots as s
from u1pymc.model.coordinates import Coordinates
from u1pymc.model.mechanisms import MECHANISMS, Mechanism
from u1pymc.physics.likelihood import pack_curve

Values = dict[Parameter, Any]


def texture_steps(mechanism: Mechanism) -> list[Step]:
    """From charges and ε to the size of each entry."""
    scales = [steps.SCALES[matrix] for matrix in mechanism.all_matrices.values()]
    eased = steps.EASED[next(iter(mechanism.matrices.values()))]
    return [steps.CHARGED_POWERS, mechanism.powers, eased, *scales]


def observing_steps(mechanism: Mechanism) -> list[Step]:
    """From the neutrinos' mass matrix and both sectors' factors to the observables."""
    own = [steps.TAKAGI, steps.EE_ENTRY] if mechanism.majorana else [steps.NO_EE_ENTRY]
    return [steps.MIXING, *own, *steps.OBSERVE]


def likelihood_steps(curves: Mapping[str, Curve]) -> list[Step]:
    """From the observables to the log likelihood."""
    terms = [steps.LOG_LIKELIHOOD[name, len(curve.pieces) == 2] for name, curve in curves.items()]
    return [*terms, steps.ORDERING_WALL]


def drawing_steps(model: Model, prior: Prior, coordinates: Coordinates) -> list[Step]:
    """From latent numbers to the charges, ε and coefficients, and the weight of drawing so."""
    mechanism = MECHANISMS[model.mechanism]
    chosen = texture_steps(mechanism)
    chosen += [(steps.FREE_CHARGES if f in model.free else steps.FIXED_CHARGES)[f] for f in s.FIELD]
    if prior.epsilon is not None:
        chosen.append(steps.FIXED_EPSILON)
    else:
        chosen.append(steps.GUIDED_EPSILON if coordinates.charged else steps.PLAIN_EPSILON)
    plain = steps.GAUSSIAN if prior.coefficients == "gaussian" else steps.MODULUS
    for matrix, aligned in zip_longest(mechanism.all_matrices.values(), coordinates):
        chosen.append(steps.LOG_PRIOR[prior.coefficients, matrix] if aligned else plain[matrix])
    if coordinates.charged:
        chosen += [steps.LEFT_LEANING[s.YUKAWA], steps.CHARGED_MASSES, steps.ALIGN[s.YUKAWA]]
        chosen.append(steps.TWO_FRAMES if coordinates.neutrino else steps.ONE_FRAME)
    else:
        chosen += [steps.MASS_MATRIX[s.YUKAWA], steps.DIAGONALISE[s.CHARGED]]
        chosen += [steps.SECOND_FRAME] if coordinates.neutrino else []
    if coordinates.neutrino:
        chosen += [*steps.ALIGNED_OSCILLATIONS, *mechanism.align]
    return chosen


def predicting_steps(model: Model, coordinates: Coordinates) -> list[Step]:
    """From where `drawing_steps` end to the observables, skipping what aligning made known."""
    mechanism = MECHANISMS[model.mechanism]
    if coordinates.neutrino:
        return [*steps.OBSERVE, steps.EE_SUM if mechanism.majorana else steps.NO_EE_ENTRY]
    return [mechanism.mass_matrix, steps.DIAGONALISE[s.NEUTRINO], *observing_steps(mechanism)]


def prior_values(model: Model, prior: Prior) -> Values:
    """Give the parameters that depend on the model and its prior."""
    values: Values = {
        s.HOLOMORPHIC: model.negative_powers == "zero",
        s.FIXED_LOG_EPSILON: math.log(prior.epsilon or 1),
        s.EPSILON_LAW: references.epsilon_law(prior),
        s.EPSILON_MAP: references.epsilon_map(prior),
        **{m.size_law: references.size_law(prior, m.symmetric) for m in s.MATRICES},
    }
    for name, field in s.FIELD.items():
        if name in model.free:
            tables = references.charge_tables(model.free[name])
            values |= zip((field.second_map, field.gap_map, field.prior), tables, strict=True)
        else:
            values[field.fixed] = getattr(model, name)
    if prior.coefficients != "gaussian":
        uniform = prior.coefficients == "uniform"
        values[s.MODULUS_LAW] = prior.modulus_range if uniform else prior.log_sigma
        values[s.MODULUS_MAP] = references.modulus_map(prior)
    return values


def data_values(likelihood: Likelihood, ordering: Ordering) -> Values:
    """Give the parameters of the likelihood under one ordering."""
    return {
        s.ASSUMED_ORDERING: ordering == "inverted",
        s.DM2_3L: likelihood.dm2_3l,
        s.LOG_CONSTANT: likelihood.log_constant,
        **{s.CURVE[name]: pack_curve(curve) for name, curve in likelihood.curves.items()},
    }


def reference_values(likelihood: Likelihood) -> Values:
    """Give the parameters that say where aligned coordinates draw the observables."""
    maps = s.RATIO_MAP | s.OSCILLATION_MAP | s.PHASE_MAP
    return {
        s.EPSILON_HINTS: _hints(likelihood.curves),
        **{
            m: references.observable_map(name, likelihood.curves.get(name))
            for name, m in maps.items()
        },
    }


def _hints(curves: Mapping[str, Curve]) -> NDArray[np.float64]:
    """Give the log mass ratios that guide ε, each with a weight that falls with its error."""
    logs = {}
    for name in s.RATIO_MAP.keys() & curves.keys():
        low, median, high = np.log(
            references.central(references.observable_map(name, curves[name]))
        )
        logs[name] = median, 1 / (1 + (high - low) ** 2 / 4)
    (muon, muon_weight), (tau, tau_weight) = (logs.get(name, (0, 0)) for name in s.RATIO_MAP)
    both = muon_weight * tau_weight
    return np.array([[tau, tau_weight], [tau - muon, both], [muon, muon_weight - both]])
