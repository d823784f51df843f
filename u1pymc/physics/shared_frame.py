"""The left factors of two general matrices with a given mixing, drawn close to their prior.

The prior holds the smallest row of U near the light state and the largest row near the heavy one.
With the mixing given, a row cannot please both sectors. It follows the first, or the second, or
lies where their tightest demands meet, as in |V_ub/V_cb| = θ12 of the up quarks. Each row is drawn
from a mixture of these three, as the direction of a complex normal vector.
"""

from collections.abc import Sequence

from u1pymc.lanes.maths import (
    ascending,
    direction,
    exp,
    log,
    maximum,
    minimum,
    sqrt,
    square,
    total,
)
from u1pymc.lanes.numbers import Array, Real, array, where
from u1pymc.physics.diagonalise import cross, unit
from u1pymc.physics.forms import factorised, hermitian_form, sheared
from u1pymc.physics.right_factor import sorted_columns, unsorted

STIFFEST = 1e11
"""The greatest precision, beyond which rounding would part a draw from its density."""
_THIRD = 0.4307272992954576
"""The normal quantile of 2/3."""


def demands(masses: Array, scale: Array, *size: Real) -> Array:
    """Give the precision of each entry of the smallest row of U, and then of the largest.

    They keep the coefficients, and their minors, below the least norm that these masses allow.
    `size` is the largest singular value and the unit of the `scale`, if the first is measured.
    """
    rows, columns = (array(ascending(maximum(*x) for x in lines)) for lines in (scale, scale.T))
    _, middle, heavy = logs = array([log(x) for x in masses / (rows * columns)])
    least = maximum(heavy, (middle + heavy) * 0.5, total(logs) * (1 / 3))
    if size:
        least = maximum(least - 1, log(2 * masses[2] * size[1] / size[0]))
    entry, minor = exp(heavy - least), exp(middle + heavy - 2 * least)
    ratios = array([rows[1] / rows[0], rows[2] / rows[0], rows[2] / rows[0], rows[2] / rows[1]])
    wanted = square(ratios * array([minor, entry, minor, entry])) * 2
    a, b, c, d = (minimum(maximum(x, 1), STIFFEST) for x in wanted)
    return array([[1, a, b], [c, d, 1]])


def shared_frame(
    latent: Array, sides: Array, mixing: Array, first: Array, second: Array, rows: Array
) -> tuple[Array, Array, Real]:
    """Draw both left factors from five complex normal numbers, with their log weight.

    `first` and `second` are the sectors' `demands`, and `rows` the sizes of the first's rows.
    """
    bases = array([[1, 0, 0], [0, 1, 0], [0, 0, 1]]) + 0j, mixing.conj().T
    small, density = _row(latent[:3], sides[0], bases, (first[0], second[0]))
    heavier = unit(array([-small[2], 0j, small[0]]).conj())
    plane = array([heavier, cross(heavier, small).conj()]).T
    within, more = _row(latent[3:], sides[1], [plane, bases[1] @ plane], (first[1], second[1]))
    small, large = small * direction(latent[0]), plane @ within * direction(latent[3])
    columns = array([small, cross(large, small).conj(), large]).T
    left = unsorted(columns, sorted_columns(rows[None])[1]).T
    return left, left @ mixing.conj(), -log(density) - log(more)


def _row(
    latent: Array, side: Real, bases: Sequence[Array], costs: Sequence[Array]
) -> tuple[Array, Real]:
    """Draw a unit vector w that keeps cost · |basis w|² small in either sector or both.

    The first number's phase is left for the whole vector, so that the other phases mean something.
    """
    one, other = map(hermitian_form, bases, costs)
    both = {place: 0.5 * (one[place] + other[place]) for place in one}
    normals = array([sqrt(square(latent[0])) + 0j, *latent[1:]])
    factors = [factorised(form) for form in (one, both, other)]
    a, b, c = (sheared(normals, *each) for each in factors)
    w = unit(where(side < -_THIRD, a, where(side < _THIRD, b, c)))
    p, q = (cost @ square(basis @ w) for basis, cost in zip(bases, costs, strict=True))
    forms = zip(factors, (p, 0.5 * (p + q), q), strict=True)
    return w, total((x * (1 / form)).prod() for (x, _), form in forms) * (1 / 3)
