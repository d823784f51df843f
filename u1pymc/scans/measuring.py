"""One pass over one assignment, and many at once on threads."""

import math
import threading
from collections.abc import Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, ThreadPoolExecutor, wait
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

import numpy as np

from u1pymc.config.checks import check_heavy
from u1pymc.errors import InputError
from u1pymc.model.integrand import Integrand
from u1pymc.model.parts import branches
from u1pymc.scans.passes import COARSE, FINE, Finding, mixture
from u1pymc.scans.plan import Plan
from u1pymc.scans.space import fixed_model
from u1pymc.smc.estimates import Estimate
from u1pymc.smc.evidence import Report
from u1pymc.smc.settings import Sampler
from u1pymc.smc.solving import solve
from u1pymc.theory.symmetry import STEPS

FEWEST_RUNS, FEWEST_PARTICLES = 8, 64
MOST_SHORTFALL = 1.5


class Effort(NamedTuple):
    """How a pass departs from a single run."""

    scatter: float
    """The standard error to reach."""
    runs: float
    """As a share of a single run's, like the next two. With no budget there is one round."""
    particles: float
    budget: float
    floor: float
    """The least error to state, since a small scatter may be luck."""


EFFORT = {COARSE: Effort(0.5, 1 / 2, 1 / 16, 0, 0.15), FINE: Effort(0.15, 1, 1 / 8, 1 / 20, 0.05)}


def measure(
    plan: Plan, level: int, row: int, report: Report = lambda line: None, cores: int = 1
) -> Finding:
    """Integrate one assignment, with random numbers that belong to its charges and the pass."""
    charges = plan.charges[row]
    model = fixed_model(plan.spec.model, charges, plan.space.rule)
    spec = replace(plan.spec, model=model, sampler=_sampler(plan.spec.sampler, level, cores))
    key = (level, *(round(charge * STEPS) % 2**32 for charge in np.nan_to_num(charges).flat))
    try:
        check_heavy(model)
    except InputError as refusal:
        return Finding(math.nan, math.nan, unconverged=str(refusal).rstrip("."))
    solution = solve(branches(spec), spec.sampler, spec.seed, key, report)
    if solution.unreached and not solution.integrals:
        return Finding(math.nan, math.nan, unconverged=solution.unconverged)
    if not solution.integrals:
        return Finding(-math.inf, 0.0, excluded=next(iter(solution.exclusions.values())))
    total = solution.total
    error = _widened(total.error, EFFORT[level]) if level in EFFORT else total.error
    return Finding(
        total.log_z,
        error,
        *_epsilon(solution.pieces, model.theory.flavons[0].name),
        unconverged=solution.unconverged,
    )


def measure_all(
    plan: Plan, level: int, rows: Sequence[int], cores: int
) -> Iterator[tuple[int, Finding]]:
    """Give each row with its finding, as they finish."""
    stop = threading.Event()

    def check(line: str) -> None:
        if stop.is_set():
            raise InterruptedError

    def work(row: int) -> tuple[int, Finding]:
        return row, measure(plan, level, row, check, max(1, cores // len(rows)))

    waiting = iter(rows)
    with ThreadPoolExecutor(cores) as pool:
        try:
            running = {pool.submit(work, row) for row in islice(waiting, 2 * cores)}
            while running:
                done, running = wait(running, return_when=FIRST_COMPLETED)
                running |= {pool.submit(work, row) for row in islice(waiting, len(done))}
                yield from (future.result() for future in done)
        finally:
            stop.set()
            pool.shutdown(cancel_futures=True)


def _sampler(sampler: Sampler, level: int, cores: int) -> Sampler:
    effort = EFFORT.get(level, Effort(0, 1, 1, 1, 0))
    return replace(
        sampler,
        precision=max(effort.scatter, sampler.precision),
        runs=max(int(sampler.runs * effort.runs), FEWEST_RUNS),
        particles=max(int(sampler.particles * effort.particles), FEWEST_PARTICLES),
        budget=sampler.budget * effort.budget,
        cores=cores,
    )


def _widened(error: float, effort: Effort) -> float:
    """Add what the scatter of short runs misses: the rare large Z that none of them met.

    A run's log Z falls short by half its variance, which for 8 runs is 4 times the squared error.
    """
    return math.hypot(error, min(4 * error**2, MOST_SHORTFALL), effort.floor)


def _epsilon(parts: Sequence[tuple[Integrand, Estimate]], name: str) -> tuple[float, float]:
    """Give a ratio's posterior mean and standard deviation, with each run weighted by its Z."""
    draws = [way.read(x.particles, name)[0] for way, x in parts]
    means = np.concatenate([x.mean(axis=1) for x in draws])
    variances = np.concatenate([x.var(axis=1) for x in draws])
    log_z = np.concatenate([x.run_log_z for _, x in parts])
    return mixture(means, variances, np.exp(log_z - log_z.max()))
