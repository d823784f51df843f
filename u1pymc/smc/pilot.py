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
from u1pymc.smc.tempering import log_mean_exp, next_stage, resample

ACCEPTANCE = 0.3
MEMORY = 0.5
"""A stage sweeps until nothing is more correlated than this with where it began."""
MOST_SWEEPS = 32
LONGEST_PERIOD = 4
MOST_STAGES = 600
HOPELESS = -1e5
"""The log Z below which the pilot stops."""


@dataclass(frozen=True)
class Stage:
    """One rise in β, spread over its sweeps."""

    start: float
    end: float
    power: float
    sweeps: int
    fits: NDArray[np.float64]
    memory: float
    """The largest correlation that the pilot's sweeps left."""

    def betas(self, patience: float) -> NDArray[np.float64]:
        """Give β at the start and for each sweep, with `patience` times the pilot's sweeps."""
        progress = np.linspace(0, 1, 1 + math.ceil(self.sweeps * patience))
        return self.start + (self.end - self.start) * progress**self.power


@dataclass(frozen=True)
class Pilot:
    """A pilot's stages, and where it ended."""

    stages: tuple[Stage, ...]
    log_z: float
    particles: NDArray[np.float64]
    moves: int

    @property
    def arrived(self) -> bool:
        """Whether it reached the posterior."""
        return bool(self.stages) and self.stages[-1].end == 1 and self.log_z > HOPELESS


def explore(target: Target, count: int, rng: np.random.Generator) -> Pilot:
    """Temper `count` particles from the standard normal to the posterior, adapting as they go."""
    everyone = np.arange(count)
    particles = rng.standard_normal((count, len(target.latents)))
    fits = fit_proposals(target, particles)
    weights = advance(target, particles, everyone, fits, np.zeros(1), rng)[1]
    pace = np.ones((len(target.blocks), 2))
    stages: list[Stage] = []
    beta = log_z = 0.0
    while beta < 1 and log_z > HOPELESS and len(stages) < MOST_STAGES:
        start, (beta, power) = beta, next_stage(weights, beta)
        log_z += log_mean_exp((beta - start) * weights)
        parents = resample((beta - start) * weights, count, rng)
        particles, weights = particles[parents], weights[parents]
        fits = fit_proposals(target, particles)
        origin, sweeps = _standardised(particles, weights), 0
        for more in _instalments():
            fits[:, :2] = pace
            particles, weights, _, accepted = advance(
                target, particles, everyone, fits, np.full(more + 1, beta), rng
            )
            pace = _adapted(pace, accepted.sum(axis=1) / (count * np.ceil(more / pace[:, 1])))
            sweeps += more
            memory = _memory(target, origin, _standardised(particles, weights))
            if memory < MEMORY:
                break
        fits[:, :2] = pace
        stages.append(Stage(start, beta, power, sweeps, fits, memory))
    return Pilot(tuple(stages), log_z, particles, count * sum(stage.sweeps for stage in stages))


def _adapted(pace: NDArray[np.float64], rates: NDArray[np.float64]) -> NDArray[np.float64]:
    """Steer each step towards `ACCEPTANCE`, and move quick blocks less often than slow ones."""
    steps = np.minimum(pace[:, 0] * ((rates + 0.01) / (ACCEPTANCE + 0.01)) ** 0.9, 3.4)
    speeds = (rates + 0.01) * np.minimum(steps, 1.5) ** 2
    periods = np.minimum(np.round(np.sqrt(speeds / speeds.min())), LONGEST_PERIOD)
    return np.column_stack([steps, periods])


def _instalments() -> Iterator[int]:
    done = 0
    while done < MOST_SWEEPS:
        more = min(max(2, done // 2), MOST_SWEEPS - done)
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
    return float(max(correlations[-1], *(correlations[block].mean() for block in target.columns)))
