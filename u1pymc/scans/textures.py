"""When two assignments are the same model.

Charges have the shape (assignment, field, generation), with the fields in their theory's order.
"""

from collections.abc import Collection
from functools import cache
from itertools import permutations, product

import numpy as np
from numpy.typing import NDArray

from u1pymc.theory.model import effective, signed_powers
from u1pymc.theory.symmetry import STEPS
from u1pymc.theory.types import Theory

Charges = NDArray[np.float64]
_ZERO = 10_007.0
_BATCH = 2**20
"""How many hashes to hold at once. An assignment has one for each order of the generations."""


def all_powers(charges: Charges, theory: Theory) -> NDArray[np.float64]:
    """Give each assignment's powers of ε, with shape (assignment, matrix, row, column)."""
    named = dict(zip(theory.fields, charges.swapaxes(0, 1), strict=True))
    return np.stack([signed_powers(coupling, named) for coupling in theory.couplings], axis=1)


def has_negative(charges: Charges, theory: Theory) -> NDArray[np.bool_]:
    """Say which assignments have a negative power."""
    return all_powers(charges.min(axis=2, keepdims=True), theory).min(axis=(1, 2, 3)) < 0


def fingerprints(
    charges: Charges, theory: Theory, rule: str | None, sized: Collection[str] = ()
) -> NDArray[np.int64]:
    """Give a number that two assignments share if they have the same textures.

    It is a hash of the powers of ε, whatever the order of the generations and the overall size of
    each matrix that is not `sized`. So it sees through shifts, and under `conjugate` through signs.
    """
    weights = _weights(theory)
    batches = np.array_split(charges, 1 + len(charges) * weights.shape[1] // _BATCH)
    return np.concatenate([(_sizes(b, theory, rule, sized) @ weights).min(axis=1) for b in batches])


def charge_hashes(charges: Charges) -> NDArray[np.int64]:
    """Give a number that two assignments share if they have the same charges."""
    steps = np.rint(STEPS * np.nan_to_num(charges)).astype(np.int64)
    return (steps * np.random.default_rng(0).integers(2**63, size=steps.shape[1:])).sum(axis=(1, 2))


def _sizes(
    charges: Charges, theory: Theory, rule: str | None, sized: Collection[str]
) -> NDArray[np.int64]:
    """Give the powers in steps, less each matrix's least and the factors of states that cancel."""
    sizes = np.minimum(effective(all_powers(charges, theory), rule), _ZERO)
    for sector in (sector for sector in theory.sectors if sector.cancelling):
        own = [theory.couplings.index(coupling) for coupling in sector.couplings]
        whole = (sizes[:, own] < _ZERO).all(axis=(1, 2, 3))
        cancels = [[field == sector.cancelling] for field in theory.fields.values()]
        sizes[whole] -= all_powers(np.abs(charges[whole]) * cancels, theory)
    least = sizes.min(axis=(2, 3), keepdims=True)
    least[:, [coupling.name in sized for coupling in theory.couplings]] = 0
    steps = np.rint(STEPS * np.where(sizes < _ZERO, sizes - least, _ZERO))
    return steps.astype(np.int64).reshape(len(charges), 9 * len(theory.couplings))


@cache
def _weights(theory: Theory) -> NDArray[np.int64]:
    """Give a random weight for each entry, in one column for each order of the generations."""
    sides, fields = [(x.rows.name, x.columns.name) for x in theory.couplings], theory.fermions
    weights = np.random.default_rng(0).integers(2**63, size=(len(sides), 3, 3))
    columns = []
    for orders in product(permutations(range(3)), repeat=len(fields)):
        order = dict(zip(fields, orders, strict=True))
        shuffled = [w[np.ix_(order[a], order[b])] for w, (a, b) in zip(weights, sides, strict=True)]
        columns.append(np.ravel(shuffled))
    return np.transpose(columns)
