"""Abelian symmetries, and the products of flavons that make an entry invariant."""

import math
import re
from functools import lru_cache
from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from u1pymc.theory.types import Flavon

Products = tuple[tuple[float, ...], ...]
"""The power of each flavon in each product that can be the largest. Negative is the conjugate's."""

DEGREES = (250, 250, 100, 40, 24, 20)
"""The most flavons in one product, for one to six kinds. An entry that needs more is zero."""
STEPS = 720_720
"""Charges that differ by less than one part in this many are equal."""
_GREEK = "alpha|beta|gamma|delta|epsilon|zeta|eta|theta|kappa|lambda|xi|rho|sigma|phi|chi|psi|omega"


def flavon(name: str) -> Flavon:
    """Give a flavon its symbols: in LaTeX, `phi2_bar` is φ with a bar and an index."""
    latex = r"\mathrm{" + name.replace("_", r"\_") + "}"
    if match := re.fullmatch(rf"({_GREEK})_?([0-9]*|[a-z])(_?bar)?", name):
        latex = rf"\bar{{\{match[1]}}}" if match[3] else rf"\{match[1]}"
        latex += f"_{{{match[2]}}}" * bool(match[2])
    return Flavon(name, "ε" if name == "epsilon" else name, latex)


class Symmetry(NamedTuple):
    """A product of U(1) and Z_N factors, with the charges of the flavons that break it."""

    orders: tuple[int, ...] = (0,)
    """N for each Z_N, and zero for each U(1)."""
    flavons: tuple[tuple[float, ...], ...] = ((-1.0,),)

    @property
    def is_usual(self) -> bool:
        """Whether it is one U(1) with one flavon of charge -1, whose power may be a fraction."""
        return self == Symmetry()

    @property
    def words(self) -> str:
        """Its name."""
        return " × ".join(f"Z{order}" if order else "U(1)" for order in self.orders)

    def products(self, charge: tuple[float, ...], conjugates: bool) -> Products:
        """Give the products that cancel a charge, the lowest degree first. A zero has none."""
        if math.isnan(sum(charge)):
            return ()
        if self.is_usual:
            return (charge,) if conjugates or charge[0] >= 0 else ()
        return _products(self, charge, conjugates)

    def is_beyond(self, charge: tuple[float, ...]) -> bool:
        """Say whether a charge is too large for the search for its products to be trusted."""
        reach = DEGREES[len(self.flavons) - 1] / 2 * np.abs(self.flavons).max(axis=0)
        return any(
            0 < x < abs(n) for n, x, z in zip(charge, reach, self.orders, strict=True) if not z
        )


@lru_cache(maxsize=4096)
def _products(symmetry: Symmetry, charge: tuple[float, ...], conjugates: bool) -> Products:
    count, found = len(symmetry.flavons), []
    wanted = _hashes(symmetry.orders, -_in_steps(charge)[None])[0]
    for signs in product((1, -1)[: 1 + conjugates], repeat=count):
        order, hashes = _sorted_products(symmetry, signs)
        own = order[hashes.searchsorted(wanted) : hashes.searchsorted(wanted, "right")]
        found += [powers * signs for powers in _corners(_all_products(count)[own])]
    kept: list[NDArray] = []
    for powers in sorted(found, key=lambda x: abs(x).sum()):
        if not any((abs(other) <= abs(powers)).all() for other in kept):
            kept.append(powers)
    return tuple(tuple(map(float, powers)) for powers in kept)


def _corners(products: NDArray[np.int64]) -> list[NDArray[np.int64]]:
    """Drop each product k beside which another, a, has a ≤ 2k.

    Then 2k - a is invariant too, and whatever the ratios, one of the two is as large as k.
    """
    rest, kept = products, []
    while len(rest):
        kept.append(rest[0])
        rest = rest[(2 * rest < rest[0]).any(axis=1)]
    return [k for k in kept if (products <= 2 * k).all(axis=1).sum() == 1]


@lru_cache(maxsize=2)
def _all_products(count: int) -> NDArray[np.int64]:
    """List the powers of so many flavons up to the greatest degree, the lowest degree first."""
    powers = np.zeros((1, 0), np.int64)
    for _ in range(count):
        room = DEGREES[count - 1] + 1 - powers.sum(axis=1)
        last = np.arange(room.sum()) - np.repeat(room.cumsum() - room, room)
        powers = np.column_stack([powers.repeat(room, axis=0), last])
    return powers[powers.sum(axis=1).argsort(kind="stable")]


@lru_cache(maxsize=64)
def _sorted_products(symmetry: Symmetry, signs: tuple[int, ...]) -> tuple[NDArray, NDArray]:
    """Give the order of `_all_products` by the hash of their charge, and those hashes."""
    charges = (_all_products(len(signs)) * signs) @ _in_steps(symmetry.flavons)
    hashes = _hashes(symmetry.orders, charges)
    order = hashes.argsort(kind="stable")
    return order.astype(np.int32), hashes[order]


def _in_steps(charges: tuple) -> NDArray[np.int64]:
    return np.rint(STEPS * np.array(charges)).astype(np.int64)


def _hashes(orders: tuple[int, ...], charges: NDArray[np.int64]) -> NDArray[np.int64]:
    periods = np.array([STEPS * order or 2**62 for order in orders])
    return (charges % periods) @ (
        np.random.default_rng(0).integers(2**62, size=len(orders)) * 2 + 1
    )
