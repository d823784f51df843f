"""Matrices with texture zeros, built as `frames` builds full ones.

`kept` is one where an entry exists and zero elsewhere. The coefficients of the zeros, which nothing
feels, are those of `drawn`, a draw from the prior. Only the others' prior counts in the weight.
"""

import math
from typing import Any

import numpy as np

from u1pymc.lanes.maths import direction, log, maximum, sqrt, square, total
from u1pymc.lanes.numbers import Array, Real, array
from u1pymc.physics.diagonalise import cross
from u1pymc.physics.frames import sized
from u1pymc.physics.likelihood import WALL
from u1pymc.physics.textures import UPPER


def _filled(scale: Array, kept: Array) -> Array:
    return scale + (1 - kept)


def diagonal_matrix(
    masses: Array, left: Array, drawn: Array, kept: Array, scale: Array, *norm: Any
) -> tuple[Array, Real]:
    """Build a matrix with one entry in each row and column. `left` permutes its masses."""
    scale = _filled(scale, kept)
    phases = array([direction(z) for z in drawn.flat]).reshape(3, 3)
    moduli = array([sqrt(square(z)) for z in left @ masses])
    y, weight = sized(phases * (moduli[:, None] * kept / scale), 6, *norm)
    return y + drawn * (1 - kept), weight + math.log(2 * math.pi**3) - 2 * log(scale.prod())


def symmetric_with_zeros(
    zeros: tuple[tuple[int, int], ...],
    left: Array,
    spare: Array,
    drawn: Array,
    scale: Array,
    *norm: Any,
) -> tuple[Array, Array, Real]:
    """Build Y = U D Uᵀ with one or two zeros, and give its masses too.

    Each zero is a linear condition on the complex masses. Two fix their ratios. With one, `spare`
    is a second condition, drawn at random. Masses that do not rise meet a wall.
    """
    kept = np.ones((3, 3))
    for i, j in zeros:
        kept[i, j] = kept[j, i] = 0
    first, second = [*(left[i] * left[j] for i, j in zeros), spare][:2]
    values, scale = cross(first, second), _filled(scale, kept)
    shape = (left * values) @ left.T * (kept / scale)
    y, weight = sized(shape, 12 - 2 * len(zeros), *norm)
    a, b, c = squares = square(values)
    weight = weight + log(abs((b - a) * (c - a) * (c - b))) - 2 * log(scale[UPPER].prod())
    if len(zeros) == 1:
        weight = weight + log(math.pi * square(total(squares)) / total(square(first)))
    disorder = square(maximum(log(a / b), 0)) + square(maximum(log(b / c), 0))
    factor = total(square(y)) / total(square(shape))
    masses = array([sqrt(x * factor) for x in squares])
    return y + drawn * (1 - kept), masses, weight + 4 * math.log(math.pi) - 0.5 * WALL * disorder
