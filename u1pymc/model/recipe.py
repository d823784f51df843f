"""The steps and parameters that make up one model, in given coordinates."""

import math
from collections.abc import Mapping
from itertools import zip_longest
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.special import logit

from u1pymc.data.curve import Curve
from u1pymc.data.likelihood import Likelihood, Ordering
from u1pymc.lanes.program import Parameter, Step
from u1pymc.model import references, steps
from u1pymc.model import slots as s
from u1pymc.model.coordinates import Coordinates
from u1pymc.model.mechanisms import MECHANISMS, Mechanism
from u1pymc.model.regions import WHOLE, Region
from u1pymc.physics.likelihood import pack_curve
from u1pymc.spec import Model, Prior
from u1pymc.theory.observables import OBSERVABLES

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
    return [steps.LOG_LIKELIHOOD[name, len(curve.pieces) == 2] for name, curve in curves.items()]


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


def wall_steps(region: Region, coordinates: Coordinates) -> list[Step]:
    """Keep within the region what is not drawn within it. The wall of r also keeps the ordering."""
    drawn = {*s.RATIO_MAP} if coordinates.charged else set()
    drawn |= {*s.OSCILLATION_MAP} if coordinates.neutrino else set()
    bounded = {"r"} | {x for x in region.spans if region.span(x) != WHOLE.span(x)}
    return [steps.WALL[name] for name in sorted(bounded - drawn)]


def prior_values(model: Model, prior: Prior, region: Region) -> Values:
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
            tables = references.charge_tables(model.free[name], region.charges.get(name))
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
        s.DM2_3L_SPREAD: likelihood.dm2_3l_error / likelihood.dm2_3l,
        s.LOG_CONSTANT: likelihood.log_constant,
        **{s.CURVE[name]: pack_curve(curve) for name, curve in likelihood.curves.items()},
    }


def reference_values(likelihood: Likelihood, region: Region) -> Values:
    """Give the parameters that say where the observables are drawn, or kept by walls."""
    slots = s.RATIO_MAP | s.OSCILLATION_MAP | s.PHASE_MAP
    curves = likelihood.curves
    maps = {x: references.observable_map(x, curves.get(x), region.span(x)) for x in slots}
    return {
        s.EPSILON_HINTS: _hints({x: maps[x] for x in s.RATIO_MAP if x in curves}),
        **{edges: _edges(name, region) for name, edges in s.EDGES.items()},
        **{slot: maps[name] for name, slot in slots.items()},
    }


def _edges(name: str, region: Region) -> NDArray[np.float64]:
    with np.errstate(divide="ignore"):
        return (logit if OBSERVABLES[name].high <= 1 else np.log)(region.span(name))


def _hints(maps: Mapping[str, NDArray[np.float64]]) -> NDArray[np.float64]:
    """Give the log mass ratios that guide ε, each with a weight that falls with its error."""
    logs = {}
    for name, table in maps.items():
        low, median, high = np.log(references.central(table))
        logs[name] = median, 1 / (1 + (high - low) ** 2 / 4)
    (muon, muon_weight), (tau, tau_weight) = (logs.get(name, (0, 0)) for name in s.RATIO_MAP)
    both = muon_weight * tau_weight
    return np.array([[tau, tau_weight], [tau - muon, both], [muon, muon_weight - both]])
