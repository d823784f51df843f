"""The right factor V of Y = U D V†, drawn close to its conditional prior given U and D.

Column j of Y is U D w_j, where w_j is column j of V†, so the prior is a quadratic form in each
w_j. The most suppressed column is drawn first, as the direction of a complex normal vector whose
precision follows that form; the next one likewise in the plane left; the last is then fixed.
"""

from u1pymc.lanes.maths import log, maximum, minimum, square, total
from u1pymc.lanes.numbers import Array, Mask, Real, array, where
from u1pymc.physics.diagonalise import cross, unit
from u1pymc.physics.forms import factorised, hermitian_form, sheared

_SWAPS = ((0, 1), (1, 2), (0, 1))
STIFFNESS = 6.0
"""With the size integrated out the prior is (S + q)⁻⁹, which this stands for as e^(-6q/S)."""


def right_factor(
    latent: Array, left: Array, masses: Array, scale: Array, factor: Real | None = None
) -> tuple[Array, Real]:
    """Draw V† from five complex normal numbers, with its log weight for Haar measure.

    `factor` multiplies the masses, if the size is known. The prior's e^(-q/2) is then eased alike.
    """
    scale, swapped = sorted_columns(scale)
    cost = 1 / square(scale)
    extra = array([[maximum(c - row[2], 0) for c in row[:2]] for row in cost])
    norm = _least_norm(left, masses, cost) if factor is None else 18 / square(factor)
    extra = extra * (STIFFNESS / norm)
    product = left * masses
    tie = minimum(total(extra[:, 1]) / (total(extra[:, 0]) + 1e-300), 1)
    first, first_density = _direction(latent[:3], product, extra[:, 0], 1 - tie)
    # A basis of the plane left, which is (middle, heavy) when the first column is the light state.
    heavier = unit(array([-first[2], 0j, first[0]]).conj())
    plane = array([cross(heavier, first).conj(), heavier]).T
    within, second_density = _direction(latent[3:], product @ plane, extra[:, 1], 1)
    second = plane @ within
    adjoint = array([first, second, cross(first, second).conj()]).T
    return unsorted(adjoint, swapped), -log(first_density) - log(second_density)


def sorted_columns(matrix: Array) -> tuple[Array, list[Mask]]:
    """Put columns in the order of their sums, and say which swaps that took."""
    swapped = []
    for pair in _SWAPS:
        swapped.append(total(matrix[:, pair[0]]) > total(matrix[:, pair[1]]))
        matrix = _swap(matrix, pair, swapped[-1])
    return matrix, swapped


def unsorted(matrix: Array, swapped: list[Mask]) -> Array:
    """Undo the swaps of `sorted_columns`."""
    for pair, mask in reversed(list(zip(_SWAPS, swapped, strict=True))):
        matrix = _swap(matrix, pair, mask)
    return matrix


def _swap(matrix: Array, pair: tuple[int, int], mask: Mask) -> Array:
    result = matrix.copy()
    result[:, pair] = where(mask, matrix[:, pair[::-1]], matrix[:, pair])
    return result


def _least_norm(left: Array, masses: Array, cost: Array) -> Real:
    """Estimate S, the least squared norm of the coefficients over all V."""
    light, heavy = square(left[:, 0]), square(left[:, 2])
    middle = (
        total(light / cost[:, 1]) * cost[0, 1] * (cost[1, 1] / (heavy @ cost[:, 1])) * cost[2, 1]
    )
    return square(masses) @ array([1 / total(light / cost[:, 0]), middle, heavy @ cost[:, 2]])


def _direction(latent: Array, vectors: Array, cost: Array, gap: Real | float) -> tuple[Array, Real]:
    """Draw a unit vector w that keeps cost · |vectors w|² small, and give its density.

    `gap` shrinks the difference between the two lightest states.
    """
    pivots, shear = factorised(hermitian_form(vectors, cost), 1)
    # On the unit sphere only the differences of the pivots count.
    excess = pivots - minimum(*pivots)
    excess[1] = excess[1] * gap
    w = sheared(latent, excess + 1, shear)
    stretch = total(square(w)) / total(square(latent))
    return unit(w), ((excess + 1) * stretch).prod()
