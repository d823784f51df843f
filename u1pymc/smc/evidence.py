"""Rounds of independent runs, each round larger than the last, until log Z is known well enough."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import numpy as np

from u1pymc.config.spec import Sampler
from u1pymc.cores import usable_cores
from u1pymc.smc.estimates import Estimate, add
from u1pymc.smc.population import PATIENCE, Population, run_all
from u1pymc.smc.routes import EASE_AT, Unreachable, find_routes, whole_batches
from u1pymc.smc.target import Target
from u1pymc.smc.tempering import resample

MOST_PARTICLES = 2**18
"""In all the runs of a stratum together. Beyond it, effort goes into sweeps."""
Report = Callable[[str], None]


@dataclass
class _Stratum:
    """One stratum, the effort that it gets, and its latest round."""

    target: Target
    log_share: float
    count: int
    patience: float = PATIENCE
    options: Sequence[float] = EASE_AT
    runs: list[Population] = field(default_factory=list)
    cost: int = 0

    def prepare(self, runs: int, seed: np.random.SeedSequence) -> None:
        """Set up a round that shares nothing with earlier ones, so that no luck carries over."""
        pilot, *rngs = map(np.random.default_rng, seed.spawn(1 + runs))
        routes, self.cost = find_routes(self.target, self.count, pilot, self.options)
        self.runs = [
            Population(routes[k % len(routes)], self.count, self.patience, rng)
            for k, rng in enumerate(rngs)
        ]

    @property
    def tried(self) -> set[float]:
        """The routes of the latest round, by where they ease."""
        return {run.route.target.ease_at for run in self.runs}

    def estimate(self, ease_at: float | None = None) -> Estimate:
        """Pool the latest round, or its runs along one route."""
        runs = [run for run in self.runs if ease_at in (None, run.route.target.ease_at)]
        moves = self.cost + sum(run.moves for run in runs)
        return Estimate(np.array([run.log_z for run in runs]) + self.log_share, moves=moves)

    def grow(self, growth: float) -> None:
        """Raise the effort, and give up any route that has fallen behind."""
        wider = min(
            self.count * math.sqrt(growth), max(self.count, MOST_PARTICLES / len(self.runs))
        )
        self.patience *= growth * self.count / whole_batches(wider)
        self.count = whole_batches(wider)
        if len(self.tried) > 1:
            low, high = sorted(self.tried, key=lambda at: self.estimate(at).log_z)
            if self.estimate(low).log_z < self.estimate(high).log_z - 2 * self.estimate(high).error:
                self.options = (high,)


def estimate(
    target: Target,
    sampler: Sampler,
    seed: np.random.SeedSequence,
    report: Report = lambda line: None,
    slack: Callable[[float], float] = lambda log_z: 1.0,
) -> Estimate:
    """Integrate a target. The error wanted is the sampler's precision times `slack(log Z)`."""
    parts = target.strata()
    count = whole_batches(sampler.particles / len(parts))
    strata = [_Stratum(part, -math.log(len(parts)), count) for part in parts]
    due = strata = _reachable(target, strata, sampler.runs, seed)
    threads = 1 if target.check else sampler.cores or usable_cores()
    spent, last, rugged = 0, None, any(len(stratum.tried) > 1 for stratum in strata)
    while True:
        runs = [run for stratum in due for run in stratum.runs]
        run_all(runs, threads, _counter(report, last, len(runs)))
        spent += sum(stratum.estimate().moves for stratum in due)
        finished = [stratum.runs for stratum in strata]
        result = add([stratum.estimate() for stratum in strata])
        wanted = sampler.precision * slack(result.log_z)
        doubt = _doubt(result, last, wanted)
        due = _noisiest(strata, result)
        growth = min(max(1.4 * (result.error / wanted) ** 2, 2), 6 if result.error > 0.1 else 100)
        growth = min(growth, (sampler.budget - spent) / sum(x.estimate().moves for x in due))
        if not doubt or growth < 1.5 or not _again(due, growth, sampler.runs, seed):
            break
        last = result
    doubt = doubt and f"the budget ended while {doubt}"
    if rugged and result.log_z < target.deepest:
        deep = "with so much fine-tuning a mode may be missing, so log Z is a lower bound"
        doubt = f"{doubt}; {deep}" if doubt else deep
    particles = _merged(target, finished, sampler.particles, np.random.default_rng(seed))
    return Estimate(result.run_log_z, particles, spent, doubt)


def _again(due: Sequence[_Stratum], growth: float, runs: int, seed: np.random.SeedSequence) -> bool:
    """Set up a larger round, and say whether its pilots arrived."""
    try:
        for stratum in due:
            stratum.grow(growth)
            stratum.prepare(runs, seed)
    except Unreachable:
        return False
    return True


def _reachable(
    target: Target, strata: Sequence[_Stratum], runs: int, seed: np.random.SeedSequence
) -> list[_Stratum]:
    for stratum in strata:
        try:
            stratum.prepare(runs, seed)
        except Unreachable as stop:
            if stratum is strata[-1] and not any(x.runs for x in strata):
                rng = np.random.default_rng(seed)
                raise Unreachable(target.restore(stratum.target, stop.particles, rng)) from None
    return [stratum for stratum in strata if stratum.runs]


def _counter(report: Report, last: Estimate | None, total: int) -> Callable[[int], None]:
    so_far = f"log Z = {last.log_z:.2f} ± {last.error:.2f} so far; " if last else ""
    return lambda done: report(f"{so_far}run {done} of {total}")


def _doubt(result: Estimate, last: Estimate | None, wanted: float) -> str:
    """Say why a round is not to be trusted, if it is not."""
    if result.error > max(wanted, 0.25):
        return f"the runs disagreed, by up to {np.ptp(result.run_log_z):.3g} in log Z"
    if result.error > wanted:
        return f"the error was {result.error:.2g}, above the {wanted:.2g} asked for"
    if last and result.differs(last):
        return f"log Z was still moving with more sweeps, from {last.log_z:.2f}"
    return ""


def _noisiest(strata: Sequence[_Stratum], total: Estimate) -> list[_Stratum]:
    parts = [stratum.estimate() for stratum in strata]
    noise = [math.exp(part.log_z - total.log_z) * part.error for part in parts]
    return [stratum for stratum, x in zip(strata, noise, strict=True) if x >= 0.1 * max(noise)]


def _merged(
    target: Target, strata: Sequence[list[Population]], count: int, rng: np.random.Generator
) -> np.ndarray:
    """Give each run's particles, drawn from its strata in proportion to their evidences."""
    count = max(count, *(len(runs[0].particles) for runs in strata))
    merged = []
    for runs in zip(*strata, strict=True):
        logs = [np.full(len(x.particles), x.log_z - math.log(len(x.particles))) for x in runs]
        particles = np.vstack([target.restore(x.route.target, x.particles, rng) for x in runs])
        merged.append(particles[resample(np.concatenate(logs), count, rng)])
    return np.array(merged)
