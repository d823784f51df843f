"""The sampler as a kernel for `pymc.sample_smc`."""

from typing import Any, ClassVar

import numpy as np
import pymc as pm
from pymc.smc.kernels import SMC_KERNEL

from u1pymc.errors import InputError
from u1pymc.smc.batch import batched, to_value
from u1pymc.smc.population import PATIENCE, Population, follow
from u1pymc.smc.problem import Problem, find_fast_form, refuse_unreached
from u1pymc.smc.routes import whole_batches
from u1pymc.smc.settings import Sampler
from u1pymc.smc.survey import survey
from u1pymc.smc.tempering import resample


class BatchedKernel(SMC_KERNEL):
    """Moves the whole population per call: `pm.sample_smc(kernel=BatchedKernel, ...)`.

    Each chain is one independent run, whose log Z is the last of its `log_marginal_likelihood`.
    `patience` multiplies the sweeps that the pilot found necessary. `u1pymc.sample` runs the same
    stages, and also pools the runs, checks them by rival ways and goes on until a precision is met.
    """

    stats_dtypes_shapes: ClassVar[dict[str, Any]] = {
        "log_marginal_likelihood": (float, []),
        "beta": (float, []),
    }

    def __init__(
        self,
        draws: int = 2000,
        start: Any = None,
        model: pm.Model | None = None,
        random_seed: Any = None,
        patience: float = PATIENCE,
        compile_kwargs: Any = None,
    ) -> None:
        # The base class would compile the model for one particle at a time.
        model, rng = pm.modelcontext(model), np.random.default_rng(random_seed)
        self.draws, self.patience, self.variables = draws, patience, model.value_vars
        self.problem = Problem(model, find_fast_form(model), rng)
        self.to_values = batched(model.free_RVs, [to_value(model, x, x) for x in model.free_RVs])
        branches, seed = self.problem.branches(), np.random.SeedSequence(rng.integers(2**63))
        if all(branch.excluded for branch in branches):
            raise InputError(f"The model is excluded: {branches[0].excluded}.")
        parts = [part for branch in branches for part in branch.parts]
        contests = survey(parts, Sampler(particles=2 * draws), seed).contests
        for contest in contests:
            contest.settle_by_pilots()
        attempts = [contest.attempts[0] for contest in contests]
        self.parts = [(x.way, s.log_share, s.routes) for x in attempts for s in x.strata]
        if not self.parts:
            refuse_unreached()

    def initialize(self, start: Any, rng: np.random.Generator) -> None:
        """Begin a chain."""
        if start is not None:
            raise ValueError("start= would corrupt the evidence: particles begin from the prior.")
        count = whole_batches(self.draws)
        self.runs = [
            Population(routes[int(rng.integers(len(routes)))], count, self.patience, rng)
            for *_, routes in self.parts
        ]
        self.queue = [(run, stage) for run in self.runs for stage in run.route.stages]
        self.rng, self.beta, self.iteration = rng, 0.0, 0

    def update_beta_and_weights(self) -> None:
        """Take the next stage. `beta` is the share of them done, as PyMC stops when it is one."""
        self.iteration += 1
        self.beta = self.iteration / len(self.queue)

    def resample(self) -> None:
        """Do nothing: a population resamples as it ends a stage."""

    def mutate(self) -> None:
        """Sweep, and after the last stage give PyMC the draws."""
        run, stage = self.queue[self.iteration - 1]
        follow([run], stage)
        if self.beta < 1:
            return
        parts = [
            self.problem.draws(way, run.route.target.unsplit(run.particles, self.rng))
            for (way, *_), run in zip(self.parts, self.runs, strict=True)
        ]
        free = self.problem.additions.model.free_RVs
        values = self.to_values(*(np.concatenate([x[rv.name] for x in parts]) for rv in free))
        chosen = resample(self._log_z().repeat(len(run.particles)), self.draws, self.rng)
        self.tempered_posterior = np.hstack([x[chosen].reshape(self.draws, -1) for x in values])
        self.var_info = {
            v.name: (x.shape[1:], x[0].size) for v, x in zip(self.variables, values, strict=True)
        }

    def _log_z(self) -> np.ndarray:
        return np.array([share for _, share, _ in self.parts]) + [run.log_z for run in self.runs]

    def sample_stats(self) -> dict[str, float]:
        """Give the progress, and log Z once it is final."""
        log_z = np.logaddexp.reduce(self._log_z()) if self.beta == 1 else np.nan
        return {"log_marginal_likelihood": log_z, "beta": self.beta}

    def sample_settings(self) -> dict[str, float]:
        """Give the settings that PyMC stores."""
        return {"_n_draws": self.draws, "_n_tune": self.iteration, "patience": self.patience}
