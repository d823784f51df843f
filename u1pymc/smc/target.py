"""What the sampler integrates: a log weight over independent standard normal numbers."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import product

import numpy as np
from numpy.typing import NDArray

from u1pymc.lanes.program import Program, Step, listing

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
    """Gives that of the kernels' addresses."""
    constants: NDArray[np.float64]
    rows: int
    weight_row: int
    order: NDArray[np.int64]
    blocks: tuple[Block, ...]
    softness_row: int | None = None
    """A row that softens the target: as it falls from 1 to 0, the log weight becomes the true one.

    A rising β makes a narrow funnel swallow the population all at once, or never. Softness lets a
    program keep its funnels wide for a while, and then narrow them little by little.
    """
    harden_at: float = 1.0
    """The β at which the softness falls."""
    handicap: float = 1.0
    """A factor on its cost, where it competes with other targets for the same integral."""
    factors: int = 1
    """How many nearly independent problems it is the product of. Their variances and costs add."""
    sign_rows: tuple[int, ...] = ()
    """Latents, each in a block of its own, whose signs choose between two references."""
    signs: tuple[int, ...] = ()
    """If given, those latents are held at these values and are no part of the population."""
    sign_columns: tuple[int, ...] = ()
    """The columns that they would then have, in rising order."""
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
        """The length of the path: one for the rise of β, and one for the fall of the softness."""
        return 1.0 if self.softness_row is None else 2.0

    def at(self, path: NDArray[np.float64]) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
        """Give β and the softness at places along the path."""
        if self.softness_row is None:
            return path, np.zeros_like(path)
        softness = np.clip(1 + self.harden_at - path, 0, 1)
        return np.where(softness > 0, np.minimum(path, self.harden_at), path - 1), softness

    def strata(self) -> list["Target"]:
        """Split by the signs, so that no side can die out. Their mean is the whole."""
        blocks = tuple(block for block in self.blocks if block.latents[0] not in self.sign_rows)
        columns = tuple(map(self.latents.tolist().index, self.sign_rows))
        every = product((-1, 1), repeat=len(columns))
        return [replace(self, blocks=blocks, signs=x, sign_columns=columns) for x in every]

    def unsplit(self, particles: NDArray, rng: np.random.Generator) -> NDArray[np.float64]:
        """Turn the particles of a stratum into particles of the whole."""
        for sign, column in zip(self.signs, self.sign_columns, strict=True):
            values = sign * np.abs(rng.standard_normal(len(particles)))
            particles = np.insert(particles, column, values, axis=1)
        return particles

    def begin(self, count: int, rng: np.random.Generator) -> tuple[NDArray[np.float64], float]:
        """Give particles at the start of the path, and log Z there."""
        particles = rng.standard_normal((count, len(self.latents)))
        if self.start is None:
            return particles, 0.0
        whole, log_z = self.start(self.unsplit(particles, rng), rng)
        return np.delete(whole, list(self.sign_columns), axis=1), log_z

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


@lru_cache(maxsize=256)
def plan_blocks(
    program: Program, groups: tuple[tuple[tuple[str, ...], bool], ...]
) -> tuple[NDArray[np.int64], tuple[Block, ...]]:
    """List all the steps, and make a block of each group of latents, correlated or not."""
    reruns = [program.downstream(names) for names, _ in groups]
    read = (({x for step in steps for x in step.rule.inputs}, _writes(steps)) for steps in reruns)
    carried = {name for inputs, written in read for name in inputs - written}
    blocks = (
        Block(
            program.rows_of(names), listing(steps), program.rows_of(_writes(steps) & carried), flag
        )
        for (names, flag), steps in zip(groups, reruns, strict=True)
    )
    return listing(program.steps), tuple(blocks)


def _writes(steps: Sequence[Step]) -> set[str]:
    return {name for step in steps for name in step.rule.outputs}
