"""One independent run: a population that follows a pilot's stages."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from u1pymc.smc.moves import advance
from u1pymc.smc.pilot import Stage
from u1pymc.smc.target import Target
from u1pymc.smc.tempering import log_mean_exp, resample


def with_rest(stages: Sequence[Stage]) -> list[Stage]:
    """Add a few sweeps at β = 1, which part the copies that the last resampling made."""
    return [*stages, replace(stages[-1], start=1.0, sweeps=(stages[-1].sweeps + 3) // 4)]


class Population:
    """Particles, and the running estimate of log Z. β rises before every sweep."""

    def __init__(self, target: Target, count: int, rng: np.random.Generator) -> None:
        self.target, self.rng = target, rng
        self.particles = rng.standard_normal((count, len(target.latents)))
        self.parents = np.arange(count)
        self.log_z = 0.0

    def follow(self, stage: Stage, patience: float) -> None:
        """Go through one stage, and choose the parents of the next."""
        self.particles, _, gains, _ = advance(
            self.target, self.particles, self.parents, stage.fits, stage.betas(patience), self.rng
        )
        self.log_z += log_mean_exp(gains)
        self.parents = resample(gains, len(gains), self.rng)
