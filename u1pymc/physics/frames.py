"""Mass matrices built from their masses and unitary factors, and the Jacobians of doing so.

Each function that builds a matrix returns its coefficients and a log weight: the Jacobian, over
the density of what it drew from its latent normals. Adding the coefficients' log prior gives the
prior density of the squared masses, with respect to Haar measure on the left factor.
"""

import math
from typing import Any

from u1pymc.lanes.maths import direction, exp, log, sqrt, square, total
from u1pymc.lanes.numbers import Array, Complex, Real, array, where
from u1pymc.lanes.tables import LOG_ROOT_TAU
from u1pymc.physics.diagonalise import complete, cross, unit
from u1pymc.physics.right_factor import right_factor
from u1pymc.physics.textures import SYMMETRIC, UPPER

LEANING = 0.9
"""Frames lean on this power of the texture's scales: under one, to cover the tails."""
_SPHERE = math.log(2 * math.pi**9 / math.factorial(8))
"""The log area of the unit sphere of 3×3 complex matrices."""


def leaning_unitary(latent: Array, leaning: Array) -> Array:
    """Make a unitary whose heavy column leans towards the large scales, from two normal vectors."""
    first, second = latent * leaning
    return complete(unit(cross(first, second).conj()), unit(first))


def leaning_density(unitary: Array, leaning: Array) -> Real:
    """Give the density of `leaning_unitary` over Haar measure."""
    weights = square(leaning)
    product = total(square(unitary[:, 2]) / weights) * total(square(unitary[:, 0]) * weights)
    return square(1 / product)


def one_frame(latent: Array, leaning: Array) -> tuple[Array, Real]:
    """Draw a left factor, with its log weight."""
    unitary = leaning_unitary(latent, leaning)
    return unitary, -log(leaning_density(unitary, leaning))


def two_frames(
    latent: Array, side: Real, mixing: Array, first_leaning: Array, second_leaning: Array
) -> tuple[Array, Array, Real]:
    """Draw two left factors with the given mixing, with their log weight.

    The sign of `side` says which one is natural, and so which sector pays for the mixing.
    """
    swap = side > 0
    natural = leaning_unitary(latent, where(swap, second_leaning, first_leaning))
    derived = natural @ where(swap, mixing.T, mixing.conj())
    first, second = where(swap, derived, natural), where(swap, natural, derived)
    density = leaning_density(first, first_leaning) + leaning_density(second, second_leaning)
    return first, second, -log(0.5 * density)


def second_frame(first: Array, latent: Array, mixing: Array) -> Array:
    """Give the left factor that has the given mixing with `first`, with uniform row phases."""
    return (first * array([direction(z) for z in latent])) @ mixing.conj()


def _log_vandermonde(masses: Array) -> Real:
    a, b, c = square(masses)
    return log((b - a) * (c - a) * (c - b))


def _sized(
    shape: Array, dimension: int, size: Real, turn: Complex, law: Array
) -> tuple[Array, Real]:
    """Give a matrix a log-normal norm, of log mean and spread `law`, and a uniform phase."""
    log_factor = law[0] + law[1] * size - 0.5 * log(total(square(shape)))
    weight = dimension * log_factor + log(law[1]) + 0.5 * size * size + LOG_ROOT_TAU
    return shape * (direction(turn) * exp(log_factor)), weight


def general_matrix(
    masses: Array,
    left: Array,
    latent: Array,
    scale: Array,
    log_volume: Real,
    size: Real,
    turn: Complex,
    law: Array,
) -> tuple[Array, Real]:
    """Build Y = U D V†, drawing V."""
    adjoint, weight = right_factor(latent, left, masses, scale)
    y, size_weight = _sized((left * masses) @ adjoint * (1 / scale), 18, size, turn, law)
    jacobian = math.log(math.pi**9 / 2) + 2 * _log_vandermonde(masses) - 2 * log_volume
    return y, weight + size_weight + jacobian


def _symmetric(
    matrix: Array, masses: Array, scale: Array, log_volume: Real, *norm: Any
) -> tuple[Array, Real]:
    y, weight = _sized((matrix[UPPER] * (1 / scale[UPPER]))[SYMMETRIC], 12, *norm)
    return y, weight + math.log(math.pi**6) + _log_vandermonde(masses) - 2 * log_volume


def symmetric_matrix(masses: Array, left: Array, *texture: Any) -> tuple[Array, Real]:
    """Build Y = U D Uᵀ. `texture` is the last five arguments of `general_matrix`."""
    return _symmetric((left * masses) @ left.T, masses, *texture)


def seesaw_matrices(
    masses: Array, left: Array, latent: Array, leaning: Array, *textures: Any
) -> tuple[Array, Array, Real]:
    """Build Y_D = U √D G and M_R = Gᵀ G, whose see-saw is U D Uᵀ, drawing G.

    `textures` is the last five arguments of `general_matrix` for Y_D, then for M_R. Drawing Y_D
    from its prior would leave M_R far from natural whenever the light masses are hierarchical.
    """
    dirac_scale, dirac_log_volume, *dirac_norm = textures[:5]
    root = latent * leaning
    shape = (left * array([sqrt(m) for m in masses])) @ root * (1 / dirac_scale)
    y_dirac, dirac_weight = _sized(shape, 18, *dirac_norm)
    y_majorana, majorana_weight = _symmetric(root.T @ root, masses, *textures[5:])
    log_masses, log_leaning = log(masses.prod()), log(leaning.prod())
    log_det = log(square(latent[0] @ cross(latent[1], latent[2]))) + 2 * log_leaning
    # The map from G's direction to y_D's, then |det Y_D / det m|⁸.
    linear = 3 * log_masses + 6 * log_leaning - 2 * dirac_log_volume
    weight = _SPHERE + linear + 9 * log(total(square(latent))) + 4 * (log_det - log_masses)
    return y_dirac, y_majorana, weight + dirac_weight + majorana_weight
