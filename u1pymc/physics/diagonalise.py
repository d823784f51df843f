"""Singular values and left singular vectors of a 3×3 mass matrix, in closed form.

Y Y† gives the heavy state, the cofactors give the light one and the determinant the smallest
mass, so each keeps its relative accuracy when rows and columns are graded by powers of ε.
Everywhere, states are ordered light, middle, heavy.
"""

from u1pymc.lanes.maths import TINY, ascending, direction, maximum, minimum, sqrt, square, total
from u1pymc.lanes.numbers import Array, Complex, Mask, Real, array, cartesian, where

_CYCLE = ((1, 2), (2, 0), (0, 1))


def cross(a: Array, b: Array) -> Array:
    """Give a × b, with no conjugation."""
    return array([a[j] * b[k] - a[k] * b[j] for j, k in _CYCLE])


def cofactors(matrix: Array) -> Array:
    """Give the cofactor matrix, det(Y) Y⁻ᵀ."""
    return array([cross(matrix[j], matrix[k]) for j, k in _CYCLE])


def unit(vector: Array) -> Array:
    """Scale a vector to length one."""
    return vector * (1 / sqrt(total(square(vector))))


def complete(light: Array, heavy: Array) -> Array:
    """Give the unitary of determinant one with these first and last columns."""
    return array([light, cross(heavy, light).conj(), heavy]).T


def rescale(matrix: Array) -> tuple[Array, Real]:
    """Split a matrix into one with entries up to one, whose squares are safe, and its size."""
    size = maximum(*(abs(part) for z in matrix.flat for part in (z.real, z.imag)), TINY)
    return matrix * (1 / size), size


def diagonalise(matrix: Array) -> tuple[Array, Array]:
    """Give the singular values of Y = U D V† and U, up to the phases of its columns."""
    y, size = rescale(matrix)
    minors, minor_size = rescale(cofactors(y))
    dual = minors.conj()  # has the same U, with singular values in the reverse order
    first, is_heavy = _isolated_state(y)
    second, second_value = _largest_beside(first, where(is_heavy, dual, y))
    first_value = sqrt(total(square(first.conj() @ where(is_heavy, y, dual))))
    heavy = where(is_heavy, first_value, second_value)
    product = where(is_heavy, second_value, first_value)
    middle = product * minor_size / maximum(heavy, TINY)
    determinant, determinant_size = rescale(array([y[0] @ minors[0]]))
    light = sqrt(square(determinant[0])) * determinant_size / maximum(product, TINY)
    values = array(ascending([minimum(light, middle), middle, heavy])) * size
    return values, complete(where(is_heavy, second, first), where(is_heavy, first, second))


def takagi(matrix: Array, left: Array) -> Array:
    """Rephase the left singular vectors of a symmetric matrix so that Y = U D Uᵀ."""
    y, _ = rescale(matrix)
    minors, _ = rescale(cofactors(y))
    determinant, _ = rescale(array([y[0] @ minors[0]]))
    heavy = direction(left[:, 2].conj() @ y @ left[:, 2].conj())
    upper_two = direction(left[:, 0] @ minors @ left[:, 0])
    light = direction(determinant[0]) * upper_two.conjugate()
    return left * array([_root(z) for z in (light, upper_two * heavy.conjugate(), heavy)])


def _root(z: Complex) -> Complex:
    return direction(
        where(z.real > 0, cartesian(1 + z.real, z.imag), cartesian(z.imag, 1 - z.real))
    )


def _isolated_state(y: Array) -> tuple[Array, Mask]:
    """Find the eigenvector of Y Y† farthest from the other two, and whether it is the heavy one."""
    diagonal = array([total(square(row)) for row in y])
    diagonal = diagonal - total(diagonal) * (1 / 3)
    off = array([y[j] @ y[k].conj() for j, k in _CYCLE])
    spread = (total(square(diagonal)) + 2 * total(square(off))) * (1 / 6)
    scale = 1 / sqrt(maximum(spread, 1e-60))
    diagonal, off = diagonal * scale, off * scale
    # The eigenvalues now solve x³ - 3x = det, and the isolated one has √3 ≤ |x| ≤ 2.
    det = diagonal[0] * diagonal[1] * diagonal[2] - diagonal @ square(off)
    det = det + 2 * (off[0] * off[1] * off[2]).real
    is_heavy, det = det >= 0, abs(det)
    root = 1.73214 + det * (0.16543 + det * (-0.02042 + det * 0.00234))
    for _ in range(2):
        root = root - (root * (root * root - 3) - det) / (3 * root * root - 3)
    diagonal = diagonal - where(is_heavy, root, -root)
    # Every column of the adjugate is along the eigenvector: take the longest.
    sizes = [diagonal[j] * diagonal[k] - square(off[i]) for i, (j, k) in enumerate(_CYCLE)]
    a, b, c = (
        (off[j] * off[k]).conjugate() - off[i] * diagonal[i] for i, (j, k) in enumerate(_CYCLE)
    )
    columns = (
        array([cartesian(sizes[0], 0), c.conjugate(), b]),
        array([c, cartesian(sizes[1], 0), a.conjugate()]),
        array([b.conjugate(), a, cartesian(sizes[2], 0)]),
    )
    column = where(sizes[0] > sizes[1], columns[0], columns[1])
    return unit(where(maximum(sizes[0], sizes[1]) > sizes[2], column, columns[2])), is_heavy


def _largest_beside(known: Array, matrix: Array) -> tuple[Array, Real]:
    """Find the top left singular vector orthogonal to a known one, and its singular value."""
    zero, (x, y, z) = 0j, known.conj()
    u = unit(where(square(x) > square(y), array([-z, zero, x]), array([zero, z, -y])))
    v = cross(known, u).conj()
    a, b = u.conj() @ matrix, v.conj() @ matrix
    p, q, mixed = total(square(a)), total(square(b)), a @ b.conj()
    half = 0.5 * (p - q)
    gap = sqrt(half * half + square(mixed))
    larger = cartesian(abs(half) + gap + 1e-100, 0)
    weights = where(half > 0, array([larger, mixed.conjugate()]), array([mixed, larger]))
    return unit(u * weights[0] + v * weights[1]), sqrt(0.5 * (p + q) + gap)
