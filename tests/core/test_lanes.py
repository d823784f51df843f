"""The vectorised elementary functions and random numbers."""

import numba
import numpy as np
import pytest
from scipy import stats

from u1pymc.lanes import maths
from u1pymc.lanes.memory import Rows, traced
from u1pymc.lanes.numbers import LANES, Complex
from u1pymc.lanes.random import normals, uniforms


@traced
def _everything(rows: Rows) -> None:
    x, y = rows[1], rows[2]
    turn, noise = maths.phase(x), normals(rows)
    results = [maths.exp(x), maths.log(y), turn.real, turn.imag, maths.argument(Complex(x, y))]
    for row, value in enumerate([*results, noise.real, noise.imag, *uniforms(rows)], 3):
        rows[row] = value


@numba.njit
def _evaluate(x, y, state):
    work, out = np.zeros((12, LANES)), np.empty((len(x), 9, LANES))
    work[0] = state
    for k in range(len(x)):
        work[1], work[2] = x[k], y[k]
        _everything(work.ctypes.data)
        out[k] = work[3:]
    return out


def evaluate(x, y):
    state = np.random.default_rng(0).bit_generator.random_raw(LANES).view(float)
    out = _evaluate(np.reshape(x, (-1, LANES)), np.reshape(y, (-1, LANES)), state)
    return out.transpose(1, 0, 2).reshape(9, -1)


def test_functions_match_the_c_library():
    rng = np.random.default_rng(1)
    x, y = rng.uniform(-700, 700, 1600), np.exp(rng.uniform(-600, 600, 1600))
    exp, log, *_ = evaluate(x, y)
    assert exp == pytest.approx(np.exp(x), rel=1e-14, abs=0)
    assert log == pytest.approx(np.log(y), rel=1e-14, abs=0)
    x, y = rng.normal(0, 5, (2, 1600))
    _, _, cos, sin, argument, *_ = evaluate(x, y)
    assert cos + 1j * sin == pytest.approx(np.exp(1j * x), abs=1e-14)
    assert argument == pytest.approx(np.arctan2(y, x) % (2 * np.pi), abs=1e-14)


def test_a_nan_never_becomes_a_number():
    exp, log, *_ = evaluate(
        np.resize([np.nan, -1e30], LANES), np.resize([np.nan, np.inf, -1], LANES)
    )
    assert np.isnan(exp[0]) and exp[1] == 0 and np.isnan(log).all()


def test_random_numbers_are_independent_and_well_distributed():
    draws = evaluate(*np.ones((2, 400_000)))[5:]
    for numbers, law in zip(draws, ["norm", "norm", "uniform", "uniform"], strict=True):
        assert stats.kstest(numbers, law).pvalue > 1e-3
    neighbours = [*draws, draws[0] ** 2, np.roll(draws[0], 1), np.roll(draws[0], LANES)]
    assert np.abs(np.corrcoef(neighbours) - np.eye(7)).max() < 5 * np.sqrt(3 / 400_000)
