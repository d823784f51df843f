"""The products of flavons in each entry of one coupling."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from u1pymc.physics.ranks import Pattern
from u1pymc.theory.symmetry import Products


class Texture(NamedTuple):
    """Each entry's products, for each sum of the free charges from the `lowest` up."""

    entries: Sequence[Sequence[Products]]
    lowest: int
    degrees: NDArray[np.float64]
    """The least degree, by row, column and sum. That of a zero is infinite."""

    @classmethod
    def of(cls, entries: Sequence[Sequence[Products]], lowest: int = 0) -> "Texture":
        """Collect nine entries."""
        degrees = [[sum(map(abs, x[0])) if x else np.inf for x in entry] for entry in entries]
        return cls(entries, lowest, np.reshape(degrees, (3, 3, -1)))

    @property
    def is_fixed(self) -> bool:
        """Whether no free charge acts on it."""
        return len(self.entries[0]) == 1

    @property
    def pattern(self) -> Pattern:
        """Which entries can be other than zero."""
        return np.isfinite(self.degrees.min(axis=2))

    @property
    def has_zeros(self) -> bool:
        """Whether any entry can be zero."""
        return bool(np.isinf(self.degrees).any())

    @property
    def is_flat(self) -> bool:
        """Whether all entries that can be other than zero are always of one size."""
        return (
            len({np.abs(x).tobytes() for entry in self.entries if any(entry) for x in entry}) == 1
        )

    @property
    def is_factorised(self) -> bool:
        """Whether each entry is one fixed product: a row's times a column's."""
        if not self.is_fixed or any(len(products) != 1 for (products,) in self.entries):
            return False
        x = np.abs(self.entries).reshape(3, 3, -1)
        return bool(np.allclose(x + x[0, 0], x[:1] + x[:, :1]))

    @property
    def excess(self) -> float:
        """The most by which an entry's degree exceeds what its row's and column's least suggest."""
        x = self.degrees.min(axis=2)
        rows, columns = np.nonzero(self.pattern)
        gaps = x[rows, columns] - x.min(axis=1)[rows] - x.min(axis=0)[columns] + x.min()
        return float(gaps.max(initial=0))

    @property
    def lone_rows(self) -> list[int]:
        """The rows that share no column with another, and so are states that never mix."""
        pattern = self.pattern
        return [
            k for k, row in enumerate(pattern) if row.any() and pattern[:, row].sum() == row.sum()
        ]

    @property
    def is_diagonal(self) -> bool:
        """Whether it has one entry in each row and column, whatever their order."""
        return self.is_fixed and len(self.lone_rows) == self.pattern.sum() == 3

    @property
    def zeros(self) -> tuple[tuple[int, int], ...]:
        """The row and column of each entry, on or above the diagonal, that is always zero."""
        return tuple((i, j) for i, j in np.argwhere(np.triu(~self.pattern)).tolist())

    def table(self, flavons: int, absent: float) -> NDArray[np.float64]:
        """Give the powers by row, column, sum, product and flavon. Gaps are `absent`."""
        most = max(len(products) for entry in self.entries for products in entry)
        gap = [(absent,) + (0,) * (flavons - 1)]
        padded = [
            [[*x, *gap * most, *gap][: max(most, 1)] for x in entry] for entry in self.entries
        ]
        return np.abs(padded).reshape(3, 3, len(padded[0]), -1, flavons)
