"""Hermitian forms, and complex normal vectors that have one as their precision."""

from u1pymc.lanes.maths import maximum, sqrt
from u1pymc.lanes.numbers import Array, Complex, Real, array

Triangle = dict[tuple[int, int], Complex]
"""The entries of a matrix on and below its diagonal."""


def hermitian_form(vectors: Array, cost: Array) -> Triangle:
    """Give the matrix of cost · |vectors w|²."""
    weighted = vectors.conj().T * cost
    return {(i, j): weighted[i] @ vectors[:, j] for i in range(len(weighted)) for j in range(i + 1)}


def factorised(form: Triangle, ridge: float = 0.0) -> tuple[Array, Triangle]:
    """Complete the squares, the last variable first. `ridge` is added to each pivot."""
    form, shear = dict(form), {}
    pivots: list[Real] = []
    for i in reversed(range(max(form)[0] + 1)):
        pivots.insert(0, maximum(form[i, i].real, 0) + ridge)
        for j in range(i):
            shear[i, j] = form[i, j] * (1 / pivots[0])
            for k in range(j + 1):
                form[j, k] = form[j, k] - shear[i, j].conjugate() * form[i, k]
    return array(pivots), shear


def sheared(latent: Array, pivots: Array, shear: Triangle) -> Array:
    """Turn standard normal numbers into a vector whose precision has these factors."""
    w: list[Complex] = []
    for i, (z, pivot) in enumerate(zip(latent, pivots, strict=True)):
        w.append(z * (1 / sqrt(pivot)) + -sum(shear[i, j] * w[j] for j in range(i)))
    return array(w)
