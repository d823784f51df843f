"""Independent runs: populations that follow a route, on as many threads as there are cores."""

import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from u1pymc.smc.moves import advance
from u1pymc.smc.pilot import Stage
from u1pymc.smc.routes import Route
from u1pymc.smc.tempering import log_mean_exp, resample

PATIENCE = 4.0
"""Runs sweep this many times more than the pilot. Fewer save nothing, and fatten Z's tail."""


class Population:
    """Particles, and the running estimate of log Z. The target changes before every sweep."""

    def __init__(self, route: Route, count: int, patience: float, rng: np.random.Generator) -> None:
        self.route, self.patience, self.rng = route, patience, rng
        self.particles, self.log_z = route.target.begin(count, rng)
        self.parents, self.moves = np.arange(count), 0

    def follow(self, stage: Stage) -> None:
        """Go through one stage, and choose the parents of the next."""
        path = stage.path(self.patience)
        self.particles, _, gains, _ = advance(
            self.route.target, self.particles, self.parents, stage.fits, path, self.rng
        )
        self.log_z += log_mean_exp(gains)
        self.moves += len(gains) * (len(path) - 1)
        self.parents = resample(gains, len(gains), self.rng)


def run_all(runs: Sequence[Population], threads: int, done: Callable[[int], None]) -> None:
    """Take each population to the end of its route, saying how many have arrived."""
    stop = threading.Event()

    def run(population: Population) -> None:
        for stage in population.route.stages:
            if not stop.is_set():
                population.follow(stage)

    with ThreadPoolExecutor(threads) as pool:
        try:
            for count, _ in enumerate((pool.map if threads > 1 else map)(run, runs), 1):
                done(count)
        finally:
            stop.set()
