"""A quark evidence in plain NumPy, with the right-handed factors integrated in closed form.

It holds for Gaussian coefficients, no negative power and all eight observables measured. It shares
no formula and no sampler with the package.
"""

import math
from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.special import logsumexp

Data = Mapping[str, tuple[float, float]]
"""Each observable's value and Gaussian error."""


def _second_difference(*points: NDArray) -> NDArray:
    """Give that of s⁻⁶ as a sum of positive terms."""
    sums = [1.0] + [0.0] * 5
    for point in points:
        for degree in range(1, 6):
            sums[degree] = sums[degree] + sums[degree - 1] / point
    return sums[5] / math.prod(points)


def _mixed(is_sized: bool, s: NDArray, g: NDArray, h: NDArray) -> NDArray:
    """Give the logarithm of [F(s) - F(s+g) - F(s+h) + F(s+g+h)] / gh."""
    if is_sized:
        return -s / 2 + np.log(np.expm1(-g / 2) * np.expm1(-h / 2) / (g * h))
    differences = (_second_difference(s / s, 1 + x / s, 1 + (g + h) / s) for x in (g, h))
    return np.log(sum(differences)) - 8 * np.log(s)


def log_density(
    left: NDArray, masses: NDArray, rows: NDArray, columns: NDArray, is_sized: bool
) -> NDArray:
    """Give the prior density of the squared masses of Y = rows · y · columns, over Haar measure.

    It is a Harish-Chandra-Itzykson-Zuber integral. Equal columns are parted by one part in 10⁴.
    """
    a = np.linalg.svd(left * masses[:, None] / rows[..., None], compute_uv=False).T[::-1] ** 2
    b = np.sort(columns**-2.0).T[::-1] * np.array([[1.0001], [1], [0.9999]])
    (p, q), (x, y), s = np.diff(a, axis=0), -np.diff(b, axis=0), (a * b).sum(axis=0)
    near, far = _mixed(is_sized, s, p * x, q * y), _mixed(is_sized, s + p * x + q * y, q * x, p * y)
    integral = near + np.log(-np.expm1(far - near) / ((p + q) * (x + y)))
    light, middle, heavy = masses.T**2
    spread = (middle - light) * (heavy - light) * (heavy - middle)
    volume = 3 * np.log(rows * columns).sum(axis=1)
    return math.log(1 / 128 if is_sized else 60) + 2 * np.log(spread) - 2 * volume + integral


def _rotation(i: int, j: int, sine: NDArray) -> NDArray:
    matrix = np.tile(np.eye(3, dtype=complex), (len(sine), 1, 1))
    matrix[:, i, i] = matrix[:, j, j] = np.sqrt(1 - abs(sine) ** 2)
    matrix[:, i, j], matrix[:, j, i] = sine, -sine.conj()
    return matrix


def _angle(rng: np.random.Generator, other: NDArray, natural: NDArray) -> tuple[NDArray, NDArray]:
    """Draw a complex sine near zero or near `other`, at one of several scales, with its weight."""
    centres = np.array([0 * other, other]).repeat(3, axis=0)
    scales = np.tile([natural / 2, np.sqrt(natural * abs(other)) / 2, abs(other) / 3], (2, 1))
    pick, everyone = rng.integers(6, size=len(other)), np.arange(len(other))
    step = np.sqrt(1 / rng.random(len(other)) - 1) * np.exp(1j * math.tau * rng.random(len(other)))
    sine = centres[pick, everyone] + scales[pick, everyone] * step
    density = (scales / (scales**2 + abs(sine - centres) ** 2)) ** 2
    inside = abs(sine) < 1
    return sine * inside, np.where(inside, -np.log(density.mean(axis=0)), -np.inf)


def log_weights(
    rng: np.random.Generator, epsilon: NDArray, charges: Sequence[Sequence[float]], data: Data
) -> NDArray:
    """Give an unbiased log Z for each ε, from the charges of Q, u and d, each Q falling."""
    count = len(epsilon)
    x = {name: rng.normal(*given, count) for name, given in data.items()}
    rows, *columns = (epsilon[:, None] ** np.array(q, float) for q in charges)
    us, cb, ub = x["v_us"], x["v_cb"], x["v_ub"]
    cosine = np.sqrt(1 - ub**2)
    ckm = _rotation(1, 2, cb / cosine + 0j) @ _rotation(0, 2, ub * np.exp(-1j * x["delta_ckm"]))
    ckm = np.exp(1j * math.tau * rng.random((count, 3, 1))) * (
        ckm @ _rotation(0, 1, us / cosine + 0j)
    )
    first, logs = _angle(rng, -ckm[:, 0, 1] * ckm[:, 1, 1].conj(), rows[:, 0] / rows[:, 1])
    heavy = (_rotation(0, 1, first) @ ckm)[:, :, 2]
    (second, more), (third, most) = (
        _angle(rng, -heavy[:, k] / heavy[:, 2], rows[:, k] / rows[:, 2]) for k in (0, 1)
    )
    up = _rotation(1, 2, third) @ _rotation(0, 2, second) @ _rotation(0, 1, first)
    logs += (
        more + most + np.log(2 * (1 - abs(second) ** 2) * 16 * us * cb * ub / math.tau / cosine**2)
    )
    names = ("mu_over_mc", "mc_over_mt", "y_t"), ("md_over_ms", "ms_over_mb", "y_b")
    for left, right, (a, b, size) in zip((up, up @ ckm), columns, names, strict=True):
        top = x.get(size, 1.0)
        masses = np.transpose([x[a] * x[b] * top, x[b] * top, np.ones(count) * top])
        logs += log_density(left, masses, rows, right, size in x)
        logs += np.log(4 * x[a] * x[b] ** 3 * (2 * top**5 if size in x else 1))
    return logs


def log_evidences(
    charges: Sequence[Sequence[float]], data: Data, epsilon: float | None = None, count: int = 2**18
) -> NDArray:
    """Give log Z from each of 16 batches, at a fixed ε or under its default prior."""
    rng = np.random.default_rng(0)
    if epsilon:
        logs = log_weights(rng, np.full(count, epsilon), charges, data)
    else:
        edges = np.linspace(math.log(0.005), math.log(0.6), 65)
        width, shares = edges[1] - edges[0], np.full(64, 1 / 64)
        for size in (count // 8, count):
            cells = rng.choice(64, size, p=shares)
            ratios = np.exp(edges[cells] + width * rng.random(size))
            prior = np.log(ratios / (0.01 + ratios) / math.log(61) * width / shares[cells])
            logs = log_weights(rng, ratios, charges, data) + prior
            found = np.bincount(cells, np.exp(logs - logs.max()), 64)
            found = np.convolve(np.sqrt(found), [1, 2, 1], "same")
            shares = 0.95 * found / found.sum() + 0.05 / 64
    return logsumexp(logs.reshape(16, -1), axis=1) - math.log(count / 16)
