"""When two assignments are the same model.

Charges have the shape (assignment, field, generation), with the fields in the order of `FIELDS`.
"""

from functools import cache
from itertools import permutations, product

import numpy as np
from numpy.typing import NDArray

from u1pymc.physics.charges import MATRICES, effective, powers
from u1pymc.spec import FIELDS

Charges = NDArray[np.float64]
STEPS = 720_720
"""Powers that differ by less than one part in this many are equal."""
_ZERO = 10_007.0
_BATCH = 4096


def signed_powers(charges: Charges, mechanism: str) -> NDArray[np.float64]:
    """Give each assignment's powers of ε, with shape (assignment, matrix, row, column)."""
    matrices = powers(dict(zip(FIELDS, charges.swapaxes(0, 1), strict=True)), mechanism)
    return np.stack(list(matrices.values()), axis=1)


def has_negative(charges: Charges, mechanism: str) -> NDArray[np.bool_]:
    """Say which assignments have a negative power."""
    least = dict(zip(FIELDS, charges.min(axis=2).T, strict=True))
    return np.any([least[a] + least[b] < 0 for a, b in MATRICES[mechanism].values()], axis=0)


def fingerprints(charges: Charges, mechanism: str, rule: str | None) -> NDArray[np.int64]:
    """Give a number that two assignments share if they have the same textures.

    It is a hash of the powers of ε, whatever the order of the generations and the overall size of
    each matrix. So it sees through shifts, and under the rule `conjugate` through signs.
    """
    batches = np.split(charges, range(_BATCH, len(charges), _BATCH))
    weights = _weights(mechanism)
    return np.concatenate([(_sizes(b, mechanism, rule) @ weights).min(axis=1) for b in batches])


def _sizes(charges: Charges, mechanism: str, rule: str | None) -> NDArray[np.int64]:
    sizes = np.minimum(effective(signed_powers(charges, mechanism), rule), _ZERO)
    if mechanism == "seesaw":
        _cancel_heavy(sizes)
    least = sizes.min(axis=(2, 3), keepdims=True)
    steps = np.rint(STEPS * np.where(sizes < _ZERO, sizes - least, _ZERO))
    return steps.astype(np.int64).reshape(len(charges), 9 * len(MATRICES[mechanism]))


def _cancel_heavy(sizes: NDArray[np.float64]) -> None:
    """Take out of Y_D and M_R the factor of each heavy neutrino, which the see-saw cancels."""
    own = np.einsum("nii->ni", sizes[:, 2])[:, None, :] / 2
    whole = (sizes[:, 1:] < _ZERO).all(axis=(1, 2, 3))
    sizes[whole, 1] -= own[whole]
    sizes[whole, 2] -= own[whole] + own[whole].swapaxes(1, 2)


@cache
def _weights(mechanism: str) -> NDArray[np.int64]:
    """Give a random weight for each entry, in one column for each order of the generations."""
    sides = list(MATRICES[mechanism].values())
    fields = [field for field in FIELDS if any(field in pair for pair in sides)]
    weights = np.random.default_rng(0).integers(2**63, size=(len(sides), 3, 3))
    columns = []
    for orders in product(permutations(range(3)), repeat=len(fields)):
        order = dict(zip(fields, orders, strict=True))
        shuffled = [w[np.ix_(order[a], order[b])] for w, (a, b) in zip(weights, sides, strict=True)]
        columns.append(np.ravel(shuffled))
    return np.transpose(columns)
