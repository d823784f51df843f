"""The type-I see-saw, forwards and backwards."""

import math
from typing import Any

import numpy as np

from u1pymc.lanes.maths import exp, log, sqrt, square, total
from u1pymc.lanes.numbers import Array, Real, array, cartesian
from u1pymc.lanes.tables import LOG_ROOT_TAU
from u1pymc.physics.diagonalise import cofactors, diagonalise, rescale, takagi
from u1pymc.physics.frames import log_vandermonde, sized

_BOOST = 0.5
"""The width of the normal reference for the imaginary part of O's angles."""


def light_matrix(dirac: Array, heavy: Array) -> Array:
    """Give Y_D M_R⁻¹ Y_Dᵀ, up to an overall factor."""
    return rescale(dirac @ rescale(cofactors(heavy))[0] @ dirac.T)[0]


def heavy_root(matrix: Array) -> tuple[Array, Real]:
    """Give a matrix G with Gᵀ G = M_R, and log |det M_R|."""
    masses, left = diagonalise(matrix)
    return (takagi(matrix, left) * array([sqrt(m) for m in masses])).T, log(masses.prod())


def orthogonal(latent: Array) -> tuple[Array, Real]:
    """Draw a complex orthogonal matrix, a boost times a rotation, with its log weight."""
    boost, w, v = latent[:3] * _BOOST, latent[3], latent[4:]
    rapidity = sqrt(total(square(boost)) + 1e-12)
    grow = exp(rapidity)
    sinhc, coshc = (
        (grow - 1 / grow) * (0.5 / rapidity),
        square((grow - 1) / rapidity) * (0.5 / grow),
    )
    one, skew, spin = np.eye(3), _skew(boost), _skew(v)
    boosting = (skew @ skew) * -coshc + one + skew * cartesian(0, sinhc)
    rotation = (spin @ spin + spin * w) * (2 / total(square(latent[3:]))) + one
    weight = (
        2 * log(sinhc) + 0.5 * total(square(latent[:3])) + 3 * (LOG_ROOT_TAU + math.log(_BOOST))
    )
    return boosting @ rotation, weight


def _skew(v: Array) -> Array:
    return array([[0, -v[2], v[1]], [v[2], 0, -v[0]], [-v[1], v[0], 0]])


def dirac_matrix(
    masses: Array,
    left: Array,
    turn: Array,
    root: Array,
    log_det: Real,
    scale: Array,
    log_volume: Real,
    *norm: Any,
) -> tuple[Array, Real]:
    """Build Y_D = U √D O G, whose see-saw is U D Uᵀ, as `frames` builds its matrices.

    This is Casas and Ibarra's form, with M_R drawn from its prior. Drawing Y_D instead would leave
    M_R far from its texture.
    """
    shape = (left * array([sqrt(m) for m in masses])) @ turn @ root * (1 / scale)
    y, weight = sized(shape, 18, *norm)
    jacobian = log_vandermonde(masses) + 3 * log_det - log(masses.prod()) - 2 * log_volume
    return y, weight + jacobian + math.log(math.pi**8 / 2)
