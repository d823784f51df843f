"""What the sampler integrates: a log weight over independent standard normal numbers."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from u1pymc.lanes.flow import downstream, reads, writes
from u1pymc.lanes.program import Slot, Step, listing, rows_of

STATE, MARGIN, UNREAD, SAVED = range(4)
"""The scratch rows that follow a target's own."""


@dataclass(frozen=True)
class Block:
    """Latent numbers that move together."""

    latents: NDArray[np.int64]
    """Their rows in the workspace."""
    order: NDArray[np.int64]
    """The steps to run after they move."""
    kept: NDArray[np.int64]
    """The rows that those steps overwrite and other moves read, to restore after a rejection."""
    correlated: bool
    """Whether proposals follow the population's covariance, or its variances alone."""


@dataclass(frozen=True, eq=False)
class Target:
    """A program that computes the log weight of each particle in a workspace."""

    address: Callable[[], int]
    constants: NDArray[np.float64]
    rows: int
    weight_row: int
    order: NDArray[np.int64]
    blocks: tuple[Block, ...]
    ease_row: int | None = None
    """A row that softens the target: as it falls from 1 to 0, the log weight becomes the true one.

    A rising β makes a narrow funnel swallow the population all at once, or never. Easing lets a
    program keep its funnels wide for a while, and then narrow them little by little.
    """
    ease_at: float = 1.0
    """The β at which the ease falls."""
    handicap: float = 1.0
    """A factor on its cost, where it competes with other targets for the same integral."""
    sign_row: int | None = None
    """A latent, in a block of its own, whose sign chooses between two references."""
    sign: int = 0
    """Where not zero, that latent is held at this value and is no part of the population."""
    sign_column: int = 0
    """The column that it would then have."""
    prior_row: int | None = None
    """A term of the log density that is not tempered: that of `start` over the standard normal."""
    start: Callable[[NDArray, np.random.Generator], tuple[NDArray, float]] | None = None
    """Draws the last latents, given normal draws of all, and gives their prior's log mass."""
    check: Callable[[], None] | None = None
    """Set for a program that calls back into Python, and so wants a whole population per call.

    It raises whatever the last call could not. The program's third argument then points to the
    number of batches and the rows in each, and not to `constants`.
    """

    @property
    def goal(self) -> float:
        """The length of the path: one for the rise of β, and one for the fall of the ease."""
        return 1.0 if self.ease_row is None else 2.0

    def at(self, path: NDArray[np.float64]) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
        """Give β and the ease at places along the path."""
        if self.ease_row is None:
            return path, np.zeros_like(path)
        ease = np.clip(1 + self.ease_at - path, 0, 1)
        return np.where(ease > 0, np.minimum(path, self.ease_at), path - 1), ease

    def strata(self) -> list["Target"]:
        """Split by the sign, so that neither side can die out. Their mean is the whole."""
        if self.sign_row is None:
            return [self]
        blocks = tuple(block for block in self.blocks if self.sign_row not in block.latents)
        column = self.latents.tolist().index(self.sign_row)
        return [replace(self, blocks=blocks, sign=sign, sign_column=column) for sign in (-1, 1)]

    def unsplit(self, particles: NDArray, rng: np.random.Generator) -> NDArray[np.float64]:
        """Turn the particles of a stratum into particles of the whole."""
        if not self.sign:
            return particles
        column = self.sign * np.abs(rng.standard_normal(len(particles)))
        return np.insert(particles, self.sign_column, column, axis=1)

    def begin(self, count: int, rng: np.random.Generator) -> tuple[NDArray[np.float64], float]:
        """Give particles at the start of the path, and log Z there."""
        particles = rng.standard_normal((count, len(self.latents)))
        if self.start is None:
            return particles, 0.0
        whole, log_z = self.start(self.unsplit(particles, rng), rng)
        return np.delete(whole, self.sign_column, axis=1) if self.sign else whole, log_z

    @cached_property
    def latents(self) -> NDArray[np.int64]:
        """The row of each column of a population."""
        return np.concatenate([block.latents for block in self.blocks])

    @cached_property
    def columns(self) -> list[slice]:
        """The columns of each block."""
        ends = np.cumsum([len(block.latents) for block in self.blocks])
        return [slice(end - len(b.latents), end) for b, end in zip(self.blocks, ends, strict=True)]

    @cached_property
    def plans(self) -> NDArray[np.int64]:
        """One line for each block, as `moves` reads it."""
        plans, prior_row = [], self.rows + UNREAD if self.prior_row is None else self.prior_row
        for block in self.blocks:
            saved = [self.weight_row, prior_row, *block.latents, *block.kept]
            plans.append([len(block.latents), len(saved), block.correlated, *saved, *block.order])
        width = max(map(len, plans))
        return np.array([plan + [0] * (width - len(plan)) for plan in plans], dtype=np.int64)


def plan_blocks(
    steps: Sequence[Step], groups: Sequence[tuple[Sequence[Slot], bool]]
) -> tuple[Block, ...]:
    """Make a block of each group of latent slots, less those that the steps never read."""
    used = reads(steps)
    groups = [([slot for slot in slots if slot in used], flag) for slots, flag in groups]
    moves = [(slots, downstream(steps, slots), flag) for slots, flag in groups if slots]
    carried = set().union(*(reads(rerun) for _, rerun, _ in moves))
    return tuple(
        Block(rows_of(slots), listing(rerun), np.sort(rows_of(writes(rerun) & carried)), flag)
        for slots, rerun, flag in moves
    )
