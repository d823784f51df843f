"""From masses and mixing matrices to observables, and back.

Masses and the columns of the mixing matrix come in the order light, middle, heavy: states 1, 2, 3
in the normal ordering and 3, 1, 2 in the inverted one. The parametrisation is the PDG's,
U = R23 U13(δ) R12 diag(1, e^(iα21/2), e^(iα31/2)).
"""

from u1pymc.lanes.maths import TINY, argument, exp, maximum, minimum, phase, sqrt, square, total
from u1pymc.lanes.numbers import Array, Real, array, where


def mass_ratio(top: int, bottom: int, masses: Array) -> Real:
    """Give one mass over another: at most 1e100, as for a massless state."""
    return masses[top] / maximum(masses[bottom], 1e-100 * masses[2], TINY)


def size(matrix: Array, masses: Array, unit: Real) -> Real:
    """Give the largest singular value of `unit` times a matrix, from masses in any unit."""
    return unit * masses[2] * sqrt(total(square(matrix)) / maximum(total(square(masses)), TINY))


def mixing_matrix(first: Array, second: Array) -> Array:
    """Give (U1† U2)* from two left factors."""
    return first.T @ second.conj()


def _lower_gap(masses: Array) -> Real:
    light, middle, heavy = square(masses * (1 / maximum(masses[2], TINY)))
    return (middle - light) / maximum(heavy - light, TINY)


def is_inverted(masses: Array) -> Real:
    """Give 1 if the two heavier states are the closer pair in m², and else 0."""
    return where(_lower_gap(masses) > 0.5, 1, 0)


def splitting(masses: Array, inverted: Real) -> Real:
    """Give r. Under the wrong ordering it exceeds 1/2, by an amount that guides the sampler."""
    lower = _lower_gap(masses)
    return where(inverted > 0, 1 - lower, lower)


def by_label(states: Array, inverted: Real | int) -> Array:
    """Put states, along the last axis, in the order 1, 2, 3."""
    return where(inverted > 0, states[..., [1, 2, 0]], states)


def squared_moduli(mixing: Array, inverted: Real) -> Array:
    """Give |U_ij|² by label."""
    return by_label(square(mixing), inverted)


def sin2_12(u: Array) -> Real:
    """Give sin²θ12 from the squared moduli."""
    return u[0, 1] / maximum(u[0, 0] + u[0, 1], TINY)


def sin2_23(u: Array) -> Real:
    """Give sin²θ23 from the squared moduli."""
    return u[1, 2] / maximum(u[1, 2] + u[2, 2], TINY)


def entry(index: tuple[int, ...], values: Array) -> Real:
    """Give one entry."""
    return values[index]


def dirac_phase(mixing: Array, inverted: Real | int, sin2_theta23: Real) -> Real:
    """Give δ."""
    u = by_label(mixing, inverted)
    quartet = u[0, 0] * u[1, 2] * (u[0, 2] * u[1, 0]).conjugate()
    return argument(-(quartet + square(u[0, 0]) * square(u[0, 2]) * sin2_theta23))


def modulus(row: int, column: int, matrix: Array) -> Real:
    """Give the modulus of one entry."""
    return sqrt(square(matrix[row, column]))


def ckm_phase(mixing: Array) -> Real:
    """Give δ of V = U1† U2, which is the conjugate of the mixing matrix."""
    return dirac_phase(mixing.conj(), 0, sin2_23(square(mixing)))


def jarlskog(mixing: Array) -> Real:
    """Give J = Im(V_us V_cb V_ub* V_cs*), where V is the conjugate of the mixing matrix."""
    return (mixing[0, 2] * mixing[1, 1] * (mixing[0, 1] * mixing[1, 2]).conjugate()).imag


def majorana_phase(state: int, mixing: Array, inverted: Real, delta: Real, massless: Real) -> Real:
    """Give α21 or α31, for the state 2 or 3. A `massless` state's phase makes α31 zero."""
    row = by_label(mixing[0], inverted)
    row = array([row[0], row[1], row[2] * phase(delta)])
    turn = row[state - 1] * where(massless > inverted, row[2], row[0]).conjugate()
    return argument(turn * turn)


def first_entry(matrix: Array, left: Array) -> Real:
    """Give |M_11| in the basis of another sector. It holds for equal masses too."""
    state = left[:, 0].conj()
    return sqrt(square(state @ matrix @ state))


def coherent_sum(masses: Array, mixing: Array) -> Real:
    """Give |Σ U_1i² m_i|."""
    return sqrt(square((mixing[0] * mixing[0]) @ masses))


def incoherent_sum(masses: Array, u: Array) -> Real:
    """Give √(Σ |U_1i|² m_i²) from the squared moduli."""
    return sqrt(u[0] @ square(masses))


def absolute_masses(
    masses: Array, massless: Real, inverted: Real, dm2_3l: Array, error: Array, pull: Real
) -> tuple[Array, Real]:
    """Give the masses by label in eV, and the factor that took them there.

    Each ordering has its |Δm²3l| and the error of its logarithm, from which it lies `pull` errors.
    """
    masses = array([where(massless > 0, 0, masses[0]), masses[1], masses[2]])
    shrink = 1 / maximum(masses[2], TINY)
    spread = maximum(1 - square(masses[0] * shrink), 1e-16)
    best, width = (where(inverted > 0, x[1], x[0]) for x in (dm2_3l, error))
    unit = shrink * sqrt(best * exp(width * pull) / spread)
    return by_label(masses, inverted) * unit, unit


def lightest(masses: Array) -> Real:
    """Give the least mass."""
    return minimum(*masses)


def product(first: Real, second: Real, third: Real) -> Real:
    """Multiply three numbers."""
    return first * second * third
