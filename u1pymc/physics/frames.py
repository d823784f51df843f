"""Mass matrices built from their masses and unitary factors, and the Jacobians of doing so.

Each function that builds a matrix returns its coefficients and a log weight: the Jacobian, over
the density of what it drew from its latent normals. Adding the coefficients' log prior gives the
prior density of the squared masses, with respect to Haar measure on the left factor. `norm` is the
last three arguments of `sized`. Where the size is measured, it is that size, a complex normal
number for the phase, and the unit of the `scale`.
"""

import math
from typing import Any

from u1pymc.lanes.maths import direction, exp, log, square, total
from u1pymc.lanes.numbers import Array, Complex, Real, array, where
from u1pymc.lanes.tables import LOG_ROOT_TAU
from u1pymc.physics.diagonalise import complete, cross, unit
from u1pymc.physics.right_factor import right_factor
from u1pymc.physics.textures import SYMMETRIC, UPPER


def graded_unitary(latent: Array, rows: Array) -> Array:
    """Make a unitary whose heavy column lies mostly in the large rows, from two normal vectors."""
    first, second = latent * rows
    return complete(unit(cross(first, second).conj()), unit(first))


def graded_density(unitary: Array, rows: Array) -> Real:
    """Give the density of `graded_unitary` over Haar measure."""
    weights = square(rows)
    product = total(square(unitary[:, 2]) / weights) * total(square(unitary[:, 0]) * weights)
    return square(1 / product)


def one_frame(latent: Array, rows: Array) -> tuple[Array, Real]:
    """Draw a left factor, with its log weight."""
    unitary = graded_unitary(latent, rows)
    return unitary, -log(graded_density(unitary, rows))


def two_frames(
    latent: Array, side: Real, mixing: Array, first_rows: Array, second_rows: Array
) -> tuple[Array, Array, Real]:
    """Draw two left factors with the given mixing, with their log weight.

    The sign of `side` says which one is natural, and so which sector pays for the mixing.
    """
    swap = side > 0
    natural = graded_unitary(latent, where(swap, second_rows, first_rows))
    derived = natural @ where(swap, mixing.T, mixing.conj())
    first, second = where(swap, derived, natural), where(swap, natural, derived)
    density = graded_density(first, first_rows) + graded_density(second, second_rows)
    return first, second, -log(0.5 * density)


def second_frame(first: Array, latent: Array, mixing: Array) -> Array:
    """Give the left factor that has the given mixing with `first`, with uniform row phases."""
    return (first * array([direction(z) for z in latent])) @ mixing.conj()


def log_vandermonde(masses: Array) -> Real:
    """Give the logarithm of the product of the differences of the squared masses."""
    a, b, c = square(masses)
    return log((b - a) * (c - a) * (c - b))


def sized(
    shape: Array, dimension: int, size: Real, turn: Complex, law: Array
) -> tuple[Array, Real]:
    """Give a matrix a log-normal norm, of log mean and spread `law`, and a uniform phase."""
    log_factor = law[0] + law[1] * size - 0.5 * log(total(square(shape)))
    weight = dimension * log_factor + log(law[1]) + 0.5 * size * size + LOG_ROOT_TAU
    return shape * (direction(turn) * exp(log_factor)), weight


def general_matrix(
    is_measured: bool,
    masses: Array,
    left: Array,
    latent: Array,
    scale: Array,
    log_volume: Real,
    *norm: Any,
) -> tuple[Array, Real]:
    """Build Y = U D V†, drawing V."""
    size, turn, scale_unit = norm
    factor = size / (scale_unit * masses[2]) if is_measured else None
    adjoint, weight = right_factor(latent, left, masses, scale, factor)
    shape = (left * masses) @ adjoint * (1 / scale)
    if factor is None:
        y, size_weight = sized(shape, 18, *norm)
    else:
        y, size_weight = shape * (direction(turn) * factor), 18 * log(factor) - log(size)
    jacobian = math.log(math.pi**9 / 2) + 2 * log_vandermonde(masses) - 2 * log_volume
    return y, weight + size_weight + jacobian


def symmetric_matrix(
    masses: Array, left: Array, scale: Array, log_volume: Real, *norm: Any
) -> tuple[Array, Real]:
    """Build Y = U D Uᵀ."""
    shape = ((left * masses) @ left.T)[UPPER] * (1 / scale[UPPER])
    y, weight = sized(shape[SYMMETRIC], 12, *norm)
    return y, weight + math.log(math.pi**6) + log_vandermonde(masses) - 2 * log_volume
