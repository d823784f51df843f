"""The priors on charges, ε and coefficients, as functions of latent normal numbers."""

import math
from itertools import combinations, permutations

import numpy as np

from u1pymc.lanes.maths import (
    direction,
    exp,
    floor,
    log,
    maximum,
    minimum,
    sqrt,
    square,
    total,
)
from u1pymc.lanes.numbers import Array, Real, array
from u1pymc.lanes.tables import LOG_ROOT_TAU, Table, clamp, from_normal, gather, interpolate
from u1pymc.physics.likelihood import WALL
from u1pymc.physics.textures import SYMMETRIC, UPPER

SYMMETRIC_SIGMA = np.where(UPPER[0] == UPPER[1], 1, math.sqrt(0.5))
"""The width of each independent Gaussian entry of a symmetric matrix (Eq. 11)."""


def free_charges(
    latent: Array, second_map: Table, gap_map: Table, prior: Table
) -> tuple[Array, Real, Real]:
    """Draw (n1, n2), with its log prior and minus the log density of drawing it.

    `prior` holds the lowest charge, the number of values, then the log prior by n2 and n1 - n2.
    """
    second, second_weight = from_normal(latent[0], second_map)
    gap, gap_weight = from_normal(latent[1], gap_map)
    second, gap = (clamp(floor(x), prior[1] - 1) for x in (second, gap))
    (log_prior,) = gather(prior, 2 + second * prior[1] + gap, 1)
    n2 = prior[0] + second
    return array([n2 + gap, n2]), log_prior, second_weight + gap_weight


def charges_of(is_scalar: bool, pair: Array) -> Array:
    """Give (n1, n2, 0), or a scalar's one charge."""
    return pair[0] if is_scalar else array([*pair, 0])


def log_normal(x: Real) -> Real:
    """Give the log density of a standard normal number."""
    return -0.5 * x * x - LOG_ROOT_TAU


def log_epsilon_prior(epsilon: Real, law: Array) -> Real:
    """Give Eq. 10, where `law` is 1/ε0, the log normalisation and log ε_max."""
    return -log(1 + epsilon * law[0]) - law[1]


def plain_epsilon(latent: Real, quantiles: Table) -> tuple[Real, Real]:
    """Draw log ε from a table of its prior, with minus the log density of drawing that ε."""
    epsilon, weight = from_normal(latent, quantiles)
    return log(epsilon), weight


def guidance(power: Array, least: Real, hints: Array) -> Array:
    """Give what one sector adds to a least-squares fit of -log ε, by the naive rule of Eq. 14.

    `hints` has the logarithms of m3/m1, m3/m2, m2/m1 and 1/m3, each with the weight to give it.
    The result is the fit's precision, and its precision times its value.
    """
    # The leading terms of the 2×2 minors, and of the determinant.
    middle = minimum(
        *(
            power[i, k] + power[j, n]
            for i, j in combinations(range(3), 2)
            for k, n in permutations(range(3), 2)
        )
    )
    light = minimum(*(total(power[range(3), order]) for order in permutations(range(3)))) - middle
    slopes = array([light, middle, light - middle, least])
    return array([hints[:, 1] @ square(slopes), (hints[:, 1] * hints[:, 0]) @ slopes])


def guided_epsilon(latent: Real, law: Array, *guidances: Array) -> tuple[Real, Real]:
    """Draw log ε near the sectors' fit, as `plain_epsilon` draws it from the prior.

    The depth -log ε is logistic about that fit, and is cut at ε_max.
    """
    precision, moment = total(guidances) + np.array([0.25, 0.5])
    width = 0.7 / sqrt(precision)
    edge = -law[2]
    centre = maximum(moment / precision, edge - 2 * width)
    logistic = latent * (1.6 + 0.07 * latent * latent)  # near the logit of the normal's CDF
    cut = exp((edge - centre) / width)
    excess = (1 + cut) * exp(logistic)
    depth = centre + width * log(cut + excess)
    slope = width * excess / (cut + excess) * (1.6 + 0.21 * latent * latent)
    weight = log(slope) - depth + 0.5 * latent * latent + LOG_ROOT_TAU
    return -depth, weight


def gaussian_coefficients(latent: Array) -> Array:
    """Give the coefficients of a general matrix, or of a symmetric one from six numbers."""
    return latent if latent.ndim == 2 else (latent * SYMMETRIC_SIGMA)[SYMMETRIC]


def modulus_coefficients(latent: Array, moduli: Table) -> Array:
    """Do as `gaussian_coefficients`, then map each modulus by a table and keep each phase."""
    entries = array([direction(z) * interpolate(sqrt(square(z)), moduli)[0] for z in latent.flat])
    return entries.reshape(3, 3) if latent.ndim == 2 else entries[SYMMETRIC]


def log_prior(kind: str, symmetric: bool, y: Array, law: Array, softness: Real) -> Real:
    """Give the log density of a matrix of coefficients.

    `law` is the two ends of a uniform modulus, or starts with the width of a log-normal one.
    Softening a texture moves the coefficients, which hard ends would turn into a bias, so they
    soften too.
    """
    return total(_log_priors(kind, symmetric, y, law, softness))


def log_prior_of_kept(
    kind: str, symmetric: bool, y: Array, law: Array, softness: Real, kept: Array
) -> Real:
    """Give `log_prior` of the entries where `kept` is one."""
    terms = _log_priors(kind, symmetric, y, law, softness)
    return total(terms * (kept[UPPER] if symmetric else kept.ravel()))


def _log_priors(kind: str, symmetric: bool, y: Array, law: Array, softness: Real) -> Array:
    squares = square(y[UPPER] if symmetric else y.ravel())
    if kind == "gaussian":
        variances = SYMMETRIC_SIGMA**2 if symmetric else np.ones(9)
        return squares * (-0.5 / variances) - np.log(math.tau * variances)
    logs = array([0.5 * log(x) for x in squares])
    if kind == "lognormal":
        terms = -0.5 * square(logs * (1 / law[0])) - 2 * logs - (log(law[0]) + LOG_ROOT_TAU)
    else:
        low, high = log(law[0]), log(law[1])
        outside = array([maximum(q - high, low - q, 0) for q in logs])
        stiffness = 1 / (0.25 * softness * softness + 1 / WALL)
        terms = -0.5 * square(outside) * stiffness - logs - log(law[1] - law[0])
    return terms - math.log(math.tau)
