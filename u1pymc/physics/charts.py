"""From observables to masses and mixing matrices, each with the log Jacobian of going that way."""

import math
from collections.abc import Sequence

from u1pymc.lanes.maths import ascending, exp, log, maximum, minimum, phase, sqrt
from u1pymc.lanes.numbers import Array, Real, array, where
from u1pymc.lanes.tables import IMPOSSIBLE, LOG_ROOT_TAU


def masses_over_lightest(a: Real, b: Real) -> tuple[Array, Real]:
    """Give the masses (1, a, b), for a density in a² and b²."""
    return array([1, a, b]), where(b > a, log(4 * a * b), IMPOSSIBLE)


def masses_by_steps(a: Real, b: Real) -> tuple[Array, Real]:
    """Give the masses (ab, b, 1), for a density in the squares of the first two."""
    return array([a * b, b, 1]), log(4 * a * b * b * b)


def spectrum(latent: Real, r: Real, rows: Array, inverted: Real) -> tuple[Array, Real]:
    """Give the masses in units of √|Δm²3l|.

    The lightest is drawn here, the smaller as the two smallest of the `rows` differ more.
    """
    low, middle, _ = ascending(rows)
    log_x = math.log(0.03) + 2 * log(low / middle) + latent * (1.9 + 0.08 * latent * latent)
    weight = log_x + log(1.9 + 0.24 * latent * latent) + 0.5 * latent * latent + LOG_ROOT_TAU
    x = exp(log_x)
    return array([sqrt(x), sqrt(x + where(inverted > 0, 1 - r, r)), sqrt(x + 1)]), weight


def standard_mixing(inverted: Real, *values: Real) -> tuple[Array, Real]:
    """Build the mixing matrix from sin²θ12, sin²θ23, sin²θ13, δ, α21 and α31, for Haar measure."""
    u, log_haar = _rotations(values[:3], values[3])
    u[:, 1:] = u[:, 1:] * array([phase(0.5 * alpha) for alpha in values[4:]])
    return where(inverted > 0, u[:, [2, 0, 1]], u), log_haar - 2 * math.log(math.tau)


def unphased_mixing(inverted: Real, *values: Real) -> tuple[Array, Real]:
    """Do as `standard_mixing`, where the Majorana phases are left to the masses."""
    u, log_haar = _rotations(values[:3], values[3])
    return where(inverted > 0, u[:, [2, 0, 1]], u), log_haar


def quark_mixing(us: Real, cb: Real, ub: Real, delta: Real) -> tuple[Array, Real]:
    """Build V* from three moduli of V and its phase, for Haar measure."""
    stretch = 1 / (1 - ub * ub)
    sines = us * us * stretch, cb * cb * stretch, ub * ub
    v, log_haar = _rotations([minimum(s, 1) for s in sines], -delta)
    weight = log_haar + log(8 * us * cb * ub * stretch * stretch)
    return v, where(maximum(*sines) < 1, weight, IMPOSSIBLE)


def _rotations(sines: Sequence[Real], delta: Real) -> tuple[Array, Real]:
    """Give R23 U13(δ) R12 from the three sin², and the log of Haar measure's density in these."""
    s12, s23, s13 = (sqrt(s) for s in sines)
    c12, c23, c13 = (sqrt(1 - s) for s in sines)
    reactor = phase(delta) * s13
    u = array(
        [
            [c12 * c13, s12 * c13, reactor.conjugate()],
            [reactor * (-c12 * s23) + -s12 * c23, reactor * (-s12 * s23) + c12 * c23, s23 * c13],
            [reactor * (-c12 * c23) + s12 * s23, reactor * (-s12 * c23) + -c12 * s23, c23 * c13],
        ]
    )
    return u, log(2 * (1 - sines[2])) - math.log(math.tau)
