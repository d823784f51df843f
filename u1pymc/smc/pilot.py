"""A pilot run, which finds the temperatures, proposals and number of sweeps that a target needs.

The runs that count then follow its stages without adapting, which makes each one's Z unbiased.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from u1pymc.smc.moves import advance, fit_proposals
from u1pymc.smc.target import Target
from u1pymc.smc.tempering import log_mean_exp, next_beta, next_softness, resample

ACCEPTANCE = 0.45
MEMORY = 0.5
"""A stage sweeps until nothing is more correlated than this with where it began."""
MOST_SWEEPS = 32
"""In a stage; fewer in one that hardly changes the weights."""
LONGEST_PERIOD = 4
MOST_STAGES = 600
HOPELESS = -1e5
"""The log Z below which no pilot goes on."""


@dataclass(frozen=True)
class Stage:
    """A stretch of the path, spread over its sweeps."""

    start: float
    end: float
    power: float
    sweeps: int
    fits: NDArray[np.float64]

    def path(self, patience: float) -> NDArray[np.float64]:
        """Give the start, and the place of each of `patience` times the pilot's sweeps."""
        progress = np.linspace(0, 1, 1 + math.ceil(self.sweeps * patience))
        return np.append(
            self.start + (self.end - self.start) * progress[:-1] ** self.power, self.end
        )


@dataclass(frozen=True)
class Pilot:
    """A pilot's stages, and where it ended."""

    stages: tuple[Stage, ...]
    arrived: bool
    log_z: float
    particles: NDArray[np.float64]
    sweeps: int


def explore(target: Target, count: int, rng: np.random.Generator, floor: float) -> Pilot:
    """Take `count` particles from the start to the posterior, adapting as they go."""
    scout = _Scout(target, count, rng)
    stages: list[Stage] = []
    while scout.place < target.goal and scout.log_z > floor and len(stages) < MOST_STAGES:
        start, power = scout.place, scout.climb()
        stages.append(Stage(start, scout.place, power, *scout.mix()))
    arrived = scout.place == target.goal and scout.log_z > floor
    sweeps = sum(stage.sweeps for stage in stages)
    return Pilot(tuple(stages), arrived, scout.log_z, scout.particles, sweeps)


class _Scout:
    """The pilot's population."""

    def __init__(self, target: Target, count: int, rng: np.random.Generator) -> None:
        self.target, self.rng, self.everyone = target, rng, np.arange(count)
        self.particles, self.log_z = target.begin(count, rng)
        self.fits = fit_proposals(target, self.particles)
        self.place = self.spread = 0.0
        self.weights = self._weigh(0.0)

    def _sweep(self, path: NDArray[np.float64]) -> tuple[NDArray[np.float64], ...]:
        return advance(self.target, self.particles, self.everyone, self.fits, path, self.rng)

    def _weigh(self, place: float) -> NDArray[np.float64]:
        return self._sweep(np.array([place]))[1]

    def climb(self) -> float:
        """Jump to the next place on the path and resample. Give the power of the stage."""
        turn = 1.0 if self.target.softness_row is None else self.target.harden_at
        leg_end = next(end for end in (turn, turn + 1, 2) if end > self.place)
        room, power = leg_end - self.place, 1.0
        if leg_end == turn + 1:
            rise = next_softness(
                lambda by: turn * (self._weigh(self.place + by) - self.weights), room
            )
            old, self.weights = self.weights, self._weigh(self.place + rise)
            gains = turn * (self.weights - old)
        else:
            rise, power = next_beta(self.weights, room)
            gains = rise * self.weights
        end = leg_end if rise == room else self.place + rise
        parents = resample(gains, len(gains), self.rng)
        self.particles, self.weights = self.particles[parents], self.weights[parents]
        self.place, self.log_z = end, self.log_z + log_mean_exp(gains)
        self.spread = float(np.maximum(gains - gains.max(), -30).std())
        return power

    def mix(self) -> tuple[int, NDArray[np.float64]]:
        """Sweep until the particles forget where they were. Give the sweeps and the proposals."""
        pace, self.fits = self.fits[:, :2], fit_proposals(self.target, self.particles)
        self.fits[:, :2] = pace
        origin, sweeps = _standardised(self.particles, self.weights), 0
        for more in _instalments(round(MOST_SWEEPS * min(max(2 * self.spread, 0.06), 1))):
            self.particles, self.weights, _, accepted = self._sweep(np.full(more + 1, self.place))
            tried = len(self.particles) * np.ceil(more / self.fits[:, 1])
            rates, longest = accepted.sum(axis=1) / tried, LONGEST_PERIOD * self.target.factors**2
            self.fits[:, :2] = _adapted(self.fits[:, :2], rates, longest)
            sweeps += more
            if _memory(self.target, origin, _standardised(self.particles, self.weights)) < MEMORY:
                break
        return sweeps, self.fits


def _adapted(
    pace: NDArray[np.float64], rates: NDArray[np.float64], longest: int
) -> NDArray[np.float64]:
    """Steer each step towards `ACCEPTANCE`, and move quick blocks less often than slow ones."""
    steps = np.minimum(pace[:, 0] * ((rates + 0.01) / (ACCEPTANCE + 0.01)) ** 0.9, 10)
    speeds = (rates + 0.01) * np.minimum(steps, 1.5) ** 2
    periods = np.minimum(np.round(np.sqrt(speeds / speeds.min())), longest)
    return np.column_stack([steps, periods])


def _instalments(most: int) -> Iterator[int]:
    done = 0
    while done < most:
        more = min(max(2, done // 2), most - done)
        done += more
        yield more


def _standardised(particles: NDArray, weights: NDArray) -> NDArray[np.float64]:
    """Give the latents, then the rank of the log weight, each with mean 0 and sum of squares 1."""
    ranks = np.sort(weights).searchsorted(weights)
    columns = np.column_stack([particles, ranks])
    columns -= columns.mean(axis=0)
    return columns / np.sqrt(np.einsum("ij,ij->j", columns, columns) + 1e-300)


def _memory(target: Target, before: NDArray, after: NDArray) -> float:
    correlations = np.einsum("ij,ij->j", before, after)
    starts = [*(block.start for block in target.columns), len(correlations) - 1]
    means = np.add.reduceat(correlations, starts) / np.diff([*starts, len(correlations)])
    return float(means.max())
