"""The diagonalisation Op."""

import pickle

import mpmath
import numpy as np
import pytensor
import pytensor.tensor as pt
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from oracle import gaussian, to_complex, to_parts
from scipy.stats import unitary_group

from u1pymc.model.ops import Diagonalise
from u1pymc.smc.batch import batched

_MATRIX = pt.tensor(shape=(3, 3, 2))
_BATCHED = batched([_MATRIX], Diagonalise()(_MATRIX))
seeds = st.integers(0, 2**32).map(np.random.default_rng)
decades = st.lists(st.floats(0, 15), min_size=3, max_size=3).map(np.array)
examples = settings(deadline=None, derandomize=True, max_examples=150)


def diagonalise(matrix):
    values, left = _BATCHED(to_parts(matrix)[None])
    return values[0], to_complex(left[0])


def exact(matrix):
    with mpmath.workdps(120):
        values = mpmath.svd_c(mpmath.matrix(matrix.tolist()), compute_uv=False)
    return sorted(map(float, values))


def assert_factors(matrix, values, left):
    assert left.conj().T @ left == pytest.approx(np.eye(3), abs=1e-12)
    rebuilt = (left * values**2) @ left.conj().T
    assert rebuilt == pytest.approx(matrix @ matrix.conj().T, abs=1e-11 * values[2] ** 2 + 1e-200)


@examples
@given(seeds, decades, decades, st.floats(-60, 60))
def test_graded_matrices_match_mpmath(rng, rows, columns, size):
    matrix = gaussian(rng, 3, 3) * 10 ** (size - np.add.outer(rows, columns))
    values, left = diagonalise(matrix)
    assert values == pytest.approx(exact(matrix), rel=1e-9, abs=0)
    assert_factors(matrix, values, left)


@pytest.mark.parametrize("rows", [(30, 0, 0), (30, 30, 0), (0, 30, 15), (0, 0, 0)])
def test_hierarchies_of_1e30_on_either_side(rows):
    matrix = gaussian(np.random.default_rng(0), 3, 3) * 10.0 ** -np.array(rows)
    for each in (matrix, matrix.T):
        assert diagonalise(each)[0] == pytest.approx(exact(each), rel=1e-9, abs=0)


@examples
@given(seeds, *[st.sampled_from([0, 1e-16, 1e-12, 1e-8, 1e-4, 1])] * 2)
def test_close_singular_values_keep_their_accuracy(rng, lower, upper):
    wanted = [1, 1 + lower, 1 + lower + upper]
    u, v = unitary_group.rvs(3, 2, random_state=rng)
    values, left = diagonalise(u * wanted @ v)
    assert values == pytest.approx(wanted, rel=1e-12)
    assert_factors(u * wanted @ v, values, left)


@settings(examples, max_examples=600)
@given(st.lists(st.sampled_from([0, 0, 1, -1, 1j, 2]), min_size=9, max_size=9))
def test_singular_and_degenerate_matrices(entries):
    matrix = np.reshape(entries, (3, 3)).astype(complex)
    values, left = diagonalise(matrix)
    assert values == pytest.approx(np.linalg.svd(matrix)[1][::-1], abs=1e-12)
    assert_factors(matrix, values, left)


def test_the_op_pickles_and_runs_in_the_default_backend():
    stack = pt.tensor(shape=(None, None, 3, 3, 2))
    function = pytensor.function([stack], pickle.loads(pickle.dumps(Diagonalise()))(stack)[0])
    matrices = gaussian(np.random.default_rng(0), 5, 7, 3, 3)
    assert function(to_parts(matrices)) == pytest.approx(np.linalg.svd(matrices)[1][..., ::-1])
