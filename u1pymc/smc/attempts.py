"""One way of integrating one part: its strata, the effort that each gets, and their latest runs."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Generic

import numpy as np
from numpy.typing import NDArray

from u1pymc.smc.estimates import Estimate, add
from u1pymc.smc.parts import W
from u1pymc.smc.population import PATIENCE, Population
from u1pymc.smc.routes import HARDEN_AT, Route, find_routes, whole_batches
from u1pymc.smc.target import Target
from u1pymc.smc.tempering import resample

MOST_PARTICLES = 2**18
"""In all the runs of a stratum together. Beyond it, effort goes into sweeps."""


@dataclass(eq=False)
class Stratum:
    """One stratum, the effort that it gets, and its latest round."""

    target: Target
    log_share: float
    floor: float
    """The log Z at which its pilots give up."""
    patience: float = PATIENCE
    options: Sequence[float] = HARDEN_AT
    routes: Sequence[Route] = ()
    runs: list[Population] = field(default_factory=list)
    spent: int = 0
    """The moves of all its pilots, and of all rounds but the latest."""

    def scout(self, count: float, seed: np.random.SeedSequence) -> bool:
        """Find new routes, and say whether there are any."""
        rng = np.random.default_rng(*seed.spawn(1))
        self.routes, moves = find_routes(self.target, count, rng, self.options, self.floor)
        self.spent += moves
        return bool(self.routes)

    def populate(self, runs: int, count: float, seed: np.random.SeedSequence) -> None:
        """Set up a round that shares nothing with earlier ones, so that no luck carries over."""
        self.spent += sum(run.moves for run in self.runs)
        self.runs = [
            Population(self.routes[k % len(self.routes)], whole_batches(count), self.patience, rng)
            for k, rng in enumerate(map(np.random.default_rng, seed.spawn(runs)))
        ]

    def estimate(self, harden_at: float | None = None) -> Estimate:
        """Pool the latest round, or its runs along one route."""
        runs = [run for run in self.runs if harden_at in (None, run.route.target.harden_at)]
        log_z = np.array([run.log_z for run in runs]) + self.log_share
        floor = 1 / sum(len(run.particles) for run in runs)
        return Estimate(log_z, moves=sum(run.moves for run in runs), floor=floor)

    def grow(self, growth: float, seed: np.random.SeedSequence) -> None:
        """Set up a larger round, without any route that has fallen behind."""
        count, routes = len(self.runs[0].particles), self.routes
        wider = min(count * math.sqrt(growth), max(count, MOST_PARTICLES / len(self.runs)))
        self.patience *= growth * count / whole_batches(wider)
        if len(routes) > 1:
            tried = [route.target.harden_at for route in routes]
            low, high = sorted(tried, key=lambda at: self.estimate(at).log_z)
            if self.estimate(low).log_z < self.estimate(high).log_z - 2 * self.estimate(high).error:
                self.options = (high,)
        if not self.scout(wider, seed):
            self.routes = routes
        self.populate(len(self.runs), wider, seed)


class Attempt(Generic[W]):
    """A way, with those of its strata that pilots have reached."""

    def __init__(self, way: W, count: float, floor: float, seed: np.random.SeedSequence) -> None:
        targets = way.target.strata()
        self.way, self._all = way, [Stratum(x, -math.log(len(targets)), floor) for x in targets]
        self.strata = [stratum for stratum in self._all if stratum.scout(count, seed)]

    @property
    def spent(self) -> int:
        """All the moves so far."""
        return sum(x.spent + sum(run.moves for run in x.runs) for x in self._all)

    @property
    def scouted(self) -> float:
        """The log Z that the pilots found, good to a few units at best."""
        found = [x.log_share + max(route.log_z for route in x.routes) for x in self.strata]
        return float(np.logaddexp.reduce(found, initial=-np.inf))

    def estimate(self) -> Estimate:
        """Add the latest round of each stratum."""
        return add([stratum.estimate() for stratum in self.strata])

    def glimpse(self, rng: np.random.Generator) -> NDArray[np.float64]:
        """Give a rough posterior, from the pilots' particles."""
        routes = [route for stratum in self.strata for route in stratum.routes]
        return _merged([(x.target, x.log_z, x.particles) for x in routes], 1000, rng)

    def particles(self, least: int, rng: np.random.Generator) -> NDArray[np.float64]:
        """Give each run's particles, drawn from its strata in proportion to their evidences."""
        count = max(least, *(len(x.runs[0].particles) for x in self.strata))
        return np.array(
            [
                _merged([(x.route.target, x.log_z, x.particles) for x in runs], count, rng)
                for runs in zip(*(stratum.runs for stratum in self.strata), strict=True)
            ]
        )


def _merged(
    populations: Sequence[tuple[Target, float, NDArray]], count: int, rng: np.random.Generator
) -> NDArray[np.float64]:
    logs = [np.full(len(x), log_z - math.log(len(x))) for _, log_z, x in populations]
    particles = np.vstack([target.unsplit(x, rng) for target, _, x in populations])
    return particles[resample(np.concatenate(logs), count, rng)]
