"""From masses and mixing matrices to observables, and back.

Masses and the columns of the mixing matrix come in the order light, middle, heavy: states 1, 2, 3
in the normal ordering and 3, 1, 2 in the inverted one. The parametrisation is the PDG's,
U = R23 U13(δ) R12 diag(1, e^(iα21/2), e^(iα31/2)).
"""

from u1pymc.lanes.maths import TINY, argument, exp, maximum, phase, sqrt, square, total
from u1pymc.lanes.numbers import Array, Complex, Real, array, where


def mass_ratios(masses: Array) -> tuple[Real, Real]:
    """Give the two heavier masses over the lightest: at most 1e100, as for a massless state."""
    lightest = maximum(masses[0], 1e-100 * masses[2], TINY)
    return masses[1] / lightest, masses[2] / lightest


def mixing_matrix(charged: Array, neutrino: Array) -> Array:
    """Give U_PMNS = (U_e† U_ν)*."""
    return charged.T @ neutrino.conj()


def splitting(masses: Array, assumed: Real) -> tuple[Real, Real]:
    """Give r, and 1 for the inverted ordering or 0 for the normal one.

    `assumed` is that same flag, or -1 to let the closer pair decide. Under a wrong assumption
    r > 1/2, by an amount that tells the sampler how far off the spectrum is.
    """
    light, middle, heavy = square(masses * (1 / maximum(masses[2], TINY)))
    lower = (middle - light) / maximum(heavy - light, TINY)
    inverted = where(assumed < 0, where(lower > 0.5, 1, 0), assumed)
    return where(inverted > 0, 1 - lower, lower), inverted


def _by_label(states: Array, inverted: Real) -> Array:
    return where(inverted > 0, states[..., [1, 2, 0]], states)


def angles(mixing: Array, inverted: Real) -> tuple[Real, Real, Real]:
    """Give sin²θ12, sin²θ23 and sin²θ13."""
    u = _by_label(square(mixing), inverted)
    sin2_12 = u[0, 1] / maximum(u[0, 0] + u[0, 1], TINY)
    return sin2_12, u[1, 2] / maximum(u[1, 2] + u[2, 2], TINY), u[0, 2]


def phases(mixing: Array, inverted: Real, sin2_23: Real) -> tuple[Real, Real, Real]:
    """Give δ, α21 and α31."""
    u = _by_label(mixing, inverted)
    quartet = u[0, 0] * u[1, 2] * (u[0, 2] * u[1, 0]).conjugate()
    dirac = -(quartet + square(u[0, 0]) * square(u[0, 2]) * sin2_23)
    delta = argument(dirac)
    second, third = u[0, 1] * u[0, 0].conjugate(), u[0, 2] * u[0, 0].conjugate() * phase(delta)
    return delta, argument(second * second), argument(third * third)


def ee_entry(matrix: Array, charged: Array) -> Real:
    """Give |M_ee| in the charged-lepton basis. Unlike `ee_sum` it holds for equal masses too."""
    electron = charged[:, 0].conj()
    return sqrt(square(electron @ matrix @ electron))


def ee_sum(masses: Array, mixing: Array) -> Real:
    """Give |Σ U_ei² m_i|."""
    return sqrt(square(total(mixing[0] * mixing[0] * masses)))


def absolute_masses(
    masses: Array, mixing: Array, ee: Real, inverted: Real, dm2_3l: Array, error: Array, pull: Real
) -> tuple[Real, ...]:
    """Give m1, m2, m3, the lightest, m_ee, m_β and Σ in eV.

    Each ordering has its |Δm²3l| and the error of its logarithm, from which it lies `pull` errors.
    """
    shrink = 1 / maximum(masses[2], TINY)
    spread = maximum(1 - square(masses[0] * shrink), 1e-16)
    best, width = (where(inverted > 0, x[1], x[0]) for x in (dm2_3l, error))
    heaviest = sqrt(best * exp(width * pull) / spread)
    m = masses * shrink * heaviest
    m_beta = sqrt(square(mixing[0]) @ square(m))
    return *_by_label(m, inverted), m[0], ee * shrink * heaviest, m_beta, total(m)


def spectrum(x: Real, r: Real, inverted: Real) -> Array:
    """Give the masses in units of √|Δm²3l|, where x is the square of the lightest."""
    return array([sqrt(x), sqrt(x + where(inverted > 0, 1 - r, r)), sqrt(x + 1)])


def standard_mixing(sines: Array, turns: Array, inverted: Real) -> Array:
    """Build the mixing matrix from sin²θ12, sin²θ23, sin²θ13 and from δ, α21, α31."""
    s12, s23, s13 = (sqrt(s) for s in sines)
    c12, c23, c13 = (sqrt(1 - s) for s in sines)
    reactor = phase(turns[0]) * s13
    u = array(
        [
            [Complex(c12 * c13, 0), Complex(s12 * c13, 0), reactor.conjugate()],
            [reactor * (-c12 * s23) + -s12 * c23, reactor * (-s12 * s23) + c12 * c23, s23 * c13],
            [reactor * (-c12 * c23) + s12 * s23, reactor * (-s12 * c23) + -c12 * s23, c23 * c13],
        ]
    )
    u[:, 1:] = u[:, 1:] * array([phase(0.5 * alpha) for alpha in turns[1:]])
    return where(inverted > 0, u[:, [2, 0, 1]], u)
