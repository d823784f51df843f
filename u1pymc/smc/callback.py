"""A target whose log weight is, in whole or in part, a Python function of the population."""

import ctypes
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from u1pymc.lanes.cache import compiled
from u1pymc.lanes.memory import call
from u1pymc.lanes.numbers import LANES
from u1pymc.lanes.tables import IMPOSSIBLE
from u1pymc.smc.target import Block, Target

_END = np.array([-1])
_LARGEST_BLOCK = 32

Density = Callable[[NDArray], tuple[NDArray, NDArray]]
"""Gives, for each particle, the terms of the log density that are tempered and that are not."""


def extend(base: Target | None, sizes: Sequence[int], density: Density) -> Target:
    """Add blocks of new latents to a compiled target, and `density` to its own."""
    own_row = base.rows if base else 0
    # Every listing starts with the one kernel, which runs the rest of it.
    blocks = [
        replace(block, order=np.append(0, block.order), kept=np.append(block.kept, base.weight_row))
        for block in (base.blocks if base else ())
        if base
    ]
    rows = own_row + 2
    for size in sizes:
        for latents in np.array_split(rows + np.arange(size), -(-size // _LARGEST_BLOCK)):
            blocks.append(Block(latents, np.append(0, _END), _END[:0], correlated=True))
        rows += size
    program = _Program(base, np.concatenate([block.latents for block in blocks]), own_row, density)
    return replace(
        base or Target(program.address, np.empty(0), 0, 0, _END, ()),
        order=np.append(0, base.order if base else _END),
        address=program.address,
        check=program.check,
        rows=rows,
        weight_row=own_row,
        prior_row=own_row + 1,
        blocks=tuple(blocks),
    )


@compiled
def _run_batches(program: int, order: int, work: NDArray, constants: NDArray) -> None:
    for batch in work:
        call(program, order, batch.ctypes.data, constants.ctypes.data)


def _view(address: int, *shape: int) -> NDArray[np.float64]:
    return np.ctypeslib.as_array(ctypes.cast(address, ctypes.POINTER(ctypes.c_double)), shape)


class _Program:
    """Behaves, to compiled callers, as one kernel over many batches."""

    def __init__(self, base: Target | None, latents: NDArray, row: int, density: Density) -> None:
        self.base, self.latents, self.row, self.density = base, latents, row, density
        self.failure: BaseException | None = None

    def __reduce__(self) -> Any:
        return _Program, (self.base, self.latents, self.row, self.density)

    @cached_property
    def _thunk(self) -> Any:
        kind: Any = ctypes.CFUNCTYPE(*[ctypes.c_int64] * 4)
        return kind(self._evaluate)

    def address(self) -> int:
        return ctypes.addressof(self._thunk)

    def check(self) -> None:
        failure, self.failure = self.failure, None
        if failure:
            raise failure

    def _evaluate(self, order: int, address: int, sizes: int) -> int:
        # Nothing can be raised through compiled frames, Ctrl-C included: `check` does it later.
        try:
            if not self.failure:
                self._fill(order, _view(address, *_view(sizes, 2).astype(int), LANES))
        except BaseException as failure:
            self.failure = failure
        return _END.ctypes.data

    def _fill(self, order: int, work: NDArray[np.float64]) -> None:
        particles = work[:, self.latents].transpose(0, 2, 1).reshape(-1, len(self.latents))
        weights, priors = (x.reshape(-1, LANES) for x in self.density(particles))
        if self.base:
            _run_batches(self.base.address(), order, work, self.base.constants)
            weights = weights + work[:, self.base.weight_row]
        for row, logs in enumerate((weights, priors), self.row):
            work[:, row] = np.where(logs > IMPOSSIBLE, logs, IMPOSSIBLE)
