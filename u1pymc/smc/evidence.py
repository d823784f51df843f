"""Rounds of independent runs, each round larger than the last, until log Z is known well enough."""

import math
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from u1pymc.config.spec import Sampler
from u1pymc.cores import usable_cores
from u1pymc.lanes.numbers import LANES
from u1pymc.smc.pilot import Pilot, Stage, explore
from u1pymc.smc.population import Population, with_rest
from u1pymc.smc.target import Target
from u1pymc.smc.tempering import log_mean_exp

PATIENCE = 4.0
"""Runs sweep this many times more than the pilot. Fewer save nothing, and fatten Z's tail."""
MOST_PARTICLES = 2**19
"""In all the runs of a round together. Beyond it, effort goes into sweeps."""
Report = Callable[[str], None]


@dataclass(frozen=True)
class Estimate:
    """log Z from each run of the last round, and each run's equally weighted particles."""

    run_log_z: NDArray[np.float64]
    particles: NDArray[np.float64]
    moves: int = 0
    unconverged: str = ""

    @property
    def log_z(self) -> float:
        """The logarithm of the runs' mean Z."""
        return log_mean_exp(self.run_log_z)

    @property
    def error(self) -> float:
        """The standard error of `log_z`."""
        return pooled_error(self.run_log_z)


class Unreachable(Exception):
    """The pilot found no posterior to speak of."""

    def __init__(self, pilot: Pilot) -> None:
        super().__init__("no particle comes near the data: the likelihood is zero, or nearly so")
        self.pilot = pilot


def pooled_error(run_log_z: NDArray[np.float64]) -> float:
    """Give the standard error of the logarithm of the mean Z.

    That of the mean itself never exceeds one, however wildly runs differ, so the scatter of their
    logarithms sets a floor.
    """
    ratios = np.exp(run_log_z - log_mean_exp(run_log_z))
    logs = np.maximum(run_log_z, run_log_z.max() - 100)
    return float(max(ratios.std(ddof=1), logs.std(ddof=1)) / math.sqrt(len(ratios)))


def estimate(
    target: Target,
    sampler: Sampler,
    seed: np.random.SeedSequence,
    report: Report = lambda line: None,
    slack: Callable[[float], float] = lambda log_z: 1.0,
) -> Estimate:
    """Integrate a target. The error wanted is the sampler's precision times `slack(log Z)`."""
    count, patience, spent = whole_batches(sampler.particles), PATIENCE, 0
    last: Estimate | None = None
    while True:
        pilot_seed, *seeds = seed.spawn(1 + sampler.runs)
        stages, piloting = find_stages(target, count, np.random.default_rng(pilot_seed))
        cost = sampler.runs * count * sum(math.ceil(stage.sweeps * patience) for stage in stages)
        spent += piloting + cost
        so_far = f"log Z = {last.log_z:.2f} ± {last.error:.2f} so far; " if last else ""
        title = f"{so_far}{len(stages)} stages, {count} particles"
        runs = _round(target, stages, count, patience, seeds, sampler.cores, report, title)
        result = Estimate(
            np.array([run.log_z for run in runs]), np.array([run.particles for run in runs]), spent
        )
        wanted = sampler.precision * slack(result.log_z)
        doubt = _doubt(result, last, wanted)
        growth = min(max(1.4 * (result.error / wanted) ** 2, 2), 8 if result.error > 0.1 else 100)
        growth = min(growth, (sampler.budget - spent) / (cost + piloting))
        if not doubt or growth < 1.5:
            return replace(result, unconverged=doubt and f"the budget ended while {doubt}")
        most = max(count, MOST_PARTICLES // sampler.runs)
        wider = whole_batches(min(count * math.sqrt(growth), most))
        count, patience, last = wider, patience * growth * count / wider, result


def add(parts: Sequence[Estimate]) -> Estimate:
    """Add evidences, run by run. A part's doubts count unless it is negligible even so."""
    run_log_z = np.logaddexp.reduce([part.run_log_z for part in parts])
    total = log_mean_exp(run_log_z)
    doubts = [part.unconverged for part in parts if part.log_z + 5 * part.error > total - 10]
    moves = sum(part.moves for part in parts)
    return Estimate(run_log_z, np.empty(0), moves, next(filter(None, doubts), ""))


def find_stages(target: Target, count: int, rng: np.random.Generator) -> tuple[list[Stage], int]:
    """Run a pilot for populations of `count`, and give their stages and the moves that it spent."""
    pilot = explore(target, whole_batches(min(max(count, 256), 4096)), rng)
    if not pilot.arrived and count < 2048:
        return find_stages(target, 2048, rng)
    if not pilot.arrived:
        raise Unreachable(pilot)
    return with_rest(pilot.stages), pilot.moves


def whole_batches(count: float) -> int:
    """Round a number of particles up to fill the vector lanes."""
    return LANES * math.ceil(count / LANES)


def _doubt(result: Estimate, last: Estimate | None, wanted: float) -> str:
    """Say why a round is not to be trusted, if it is not."""
    if result.error > max(wanted, 0.25):
        return f"the runs disagreed, by up to {np.ptp(result.run_log_z):.3g} in log Z"
    if result.error > wanted:
        return f"the error was {result.error:.2g}, above the {wanted:.2g} asked for"
    if last and abs(result.log_z - last.log_z) > 3.5 * math.hypot(result.error, last.error):
        return f"log Z was still moving with more sweeps, from {last.log_z:.2f}"
    return ""


def _round(
    target: Target,
    stages: Sequence[Stage],
    count: int,
    patience: float,
    seeds: Sequence[np.random.SeedSequence],
    cores: int | None,
    report: Report,
    title: str,
) -> list[Population]:
    stop = threading.Event()

    def run(seed: np.random.SeedSequence) -> Population:
        population = Population(target, count, np.random.default_rng(seed))
        for stage in stages:
            if not stop.is_set():
                population.follow(stage, patience)
        return population

    threads = 1 if target.check else cores or usable_cores()
    runs: list[Population] = []
    with ThreadPoolExecutor(threads) as pool:
        try:
            for population in (pool.map if threads > 1 else map)(run, seeds):
                runs.append(population)
                report(f"{title}: run {len(runs)} of {len(seeds)}")
        finally:
            stop.set()
    return runs
