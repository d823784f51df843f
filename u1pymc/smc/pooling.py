"""One set of draws from the runs of several parts."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from u1pymc.smc.estimates import Estimate
from u1pymc.smc.parts import W
from u1pymc.smc.tempering import resample


def pooled_values(
    pieces: Sequence[tuple[W, Estimate]],
    values: Callable[[W, NDArray[np.float64]], Mapping[Any, NDArray]],
    count: int,
    rng: np.random.Generator,
) -> dict[Any, NDArray]:
    """Give the `values` of `count` particles a run, from each run and part in proportion to its Z.

    Runs are taken in order, so that each stretch of `count` holds mostly the particles of one.
    """
    sizes = [estimate.particles.shape[1] for _, estimate in pieces]
    shares = np.column_stack([estimate.run_log_z for _, estimate in pieces]) - np.log(sizes)
    logs = shares.repeat(sizes, axis=1)
    chosen = resample(logs.ravel(), len(logs) * count, rng).reshape(len(logs), count)
    run, column = np.divmod(rng.permuted(chosen, axis=1).ravel(), logs.shape[1])
    places, parts = [], []
    for (way, estimate), size in zip(pieces, sizes, strict=True):
        if len(mine := np.flatnonzero((column >= 0) & (column < size))):
            places.append(mine)
            parts.append(values(way, estimate.particles[run[mine], column[mine]]))
        column = column - size
    order = np.argsort(np.concatenate(places))
    return {key: np.concatenate([part[key] for part in parts])[order] for key in parts[0]}
