"""Independent runs: populations that follow a route, on as many threads as there are cores."""

import threading
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from u1pymc.smc.moves import advance
from u1pymc.smc.pilot import Stage
from u1pymc.smc.routes import Route
from u1pymc.smc.tempering import log_mean_exp, resample

PATIENCE = 4.0
"""Runs sweep this many times more than the pilot. Fewer save nothing, and fatten Z's tail."""
TOGETHER = 128
"""Small runs share each call, up to this many particles: 16 times more for a target in Python."""


class Population:
    """Particles, and the running estimate of log Z. The target changes before every sweep."""

    def __init__(self, route: Route, count: int, patience: float, rng: np.random.Generator) -> None:
        self.route, self.patience, self.rng = route, patience, rng
        self.particles, self.log_z = route.target.begin(count, rng)
        self.parents, self.moves = np.arange(count), 0


def follow(runs: Sequence[Population], stage: Stage) -> None:
    """Take runs of one size and route through a stage, and choose the parents of the next."""
    first, count = runs[0], len(runs[0].particles)
    path, particles = stage.path(first.patience), np.vstack([run.particles for run in runs])
    parents = np.concatenate([run.parents + k * count for k, run in enumerate(runs)])
    moved, _, gains, _ = advance(
        first.route.target, particles, parents, stage.fits, path, first.rng
    )
    for k, run in enumerate(runs):
        run.particles, gained = moved[k * count :][:count], gains[k * count :][:count]
        run.log_z += log_mean_exp(gained)
        run.moves += count * (len(path) - 1)
        run.parents = resample(gained, count, run.rng)


def run_all(runs: Sequence[Population], threads: int, done: Callable[[int], None]) -> None:
    """Take each population to the end of its route, saying how many have arrived."""
    stop, arrived = threading.Event(), 0

    def run(party: Sequence[Population]) -> int:
        for stage in party[0].route.stages:
            if not stop.is_set():
                follow(party, stage)
        return len(party)

    with ThreadPoolExecutor(threads) as pool:
        try:
            for count in (pool.map if threads > 1 else map)(run, _parties(runs)):
                done(arrived := arrived + count)
        finally:
            stop.set()


def _parties(runs: Sequence[Population]) -> Iterator[Sequence[Population]]:
    by_route = defaultdict(list)
    for run in runs:
        by_route[run.route].append(run)
    for route, alike in by_route.items():
        size = max(TOGETHER * (16 if route.target.check else 1) // len(alike[0].particles), 1)
        yield from (alike[start : start + size] for start in range(0, len(alike), size))
