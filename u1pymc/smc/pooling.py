"""One evidence and one set of draws from the runs of one or more problems."""

from collections.abc import Sequence

import numpy as np
import pymc as pm
from numpy.typing import NDArray

from u1pymc.smc.batch import named_quantities
from u1pymc.smc.estimates import Estimate
from u1pymc.smc.problem import Problem
from u1pymc.smc.tempering import resample


def pooled_draws(
    model: pm.Model,
    solved: Sequence[tuple[Problem, Estimate]],
    names: Sequence[str],
    draws: int,
    rng: np.random.Generator,
) -> dict[str, NDArray]:
    """Draw named quantities, shaped (chain, draw, ...), from each run in proportion to its Z.

    Runs are taken in order, so a chain holds mostly the particles of one run.
    """
    counts = [estimate.particles.shape[1] for _, estimate in solved]
    shares = [
        np.repeat(estimate.run_log_z[:, None] - np.log(count), count, axis=1)
        for (_, estimate), count in zip(solved, counts, strict=True)
    ]
    logs = np.hstack(shares)
    chosen = resample(logs.ravel(), len(logs) * draws, rng).reshape(len(logs), draws)
    run, column = np.divmod(rng.permuted(chosen, axis=1), logs.shape[1])
    quantities = named_quantities(model)
    outputs = model.replace_rvs_by_values([quantities[name] for name in names])
    pooled: dict[str, NDArray] = {}
    for (problem, estimate), count in zip(solved, counts, strict=True):
        mine = (column >= 0) & (column < count)
        if mine.any():
            values = problem.read(estimate.particles[run[mine], column[mine]], outputs)
            for name, x in zip(names, values, strict=True):
                pooled.setdefault(name, np.empty(mine.shape + x.shape[1:], x.dtype))[mine] = x
        column = column - count
    return pooled
