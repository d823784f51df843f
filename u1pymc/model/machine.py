"""All the steps as one compiled function, and a way to run some of them on arrays."""

from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any

import numba
import numpy as np
from numpy.typing import ArrayLike, NDArray

from u1pymc.lanes.cache import cached
from u1pymc.lanes.memory import traced
from u1pymc.lanes.program import Slot, rows_of, run_rows, workspace
from u1pymc.model.steps import s

_emit = traced(s.PROGRAM.emit)


def _evaluate(order: int, work: int, constants: int) -> None:
    _emit(order, work, constants)


@cache
def _function() -> Any:
    return cached(numba.cfunc, "void(int64, int64, int64)")(_evaluate)


def address() -> int:
    """Give the compiled function's address, compiling or loading it on first use."""
    return _function().address


def evaluate(
    order: NDArray[np.int64],
    constants: NDArray[np.float64],
    inputs: Mapping[Slot, ArrayLike],
    outputs: Sequence[Slot],
) -> list[NDArray[np.float64]]:
    """Run the listed steps on inputs whose leading axes, which broadcast, count particles."""
    arrays = {slot: np.asarray(value, dtype=float) for slot, value in inputs.items()}
    batch = np.broadcast_shapes(*(x.shape[: x.ndim - slot.rows.ndim] for slot, x in arrays.items()))
    columns = [
        np.broadcast_to(x, batch + slot.rows.shape).reshape(-1, slot.rows.size)
        for slot, x in arrays.items()
    ]
    lines = np.empty((len(columns[0]), len(rows_of(outputs))))
    run_rows(
        address(),
        order,
        constants,
        workspace(s.PROGRAM.rows),
        rows_of(arrays),
        np.ascontiguousarray(np.hstack(columns)),
        rows_of(outputs),
        lines,
    )
    parts = np.split(lines, np.cumsum([slot.rows.size for slot in outputs])[:-1], axis=1)
    return [x.reshape(batch + slot.rows.shape) for slot, x in zip(outputs, parts, strict=True)]
