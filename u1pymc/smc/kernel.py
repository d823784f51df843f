"""The sampler as a kernel for `pymc.sample_smc`."""

from typing import Any, ClassVar

import numpy as np
import pymc as pm
from pymc.smc.kernels import SMC_KERNEL

from u1pymc.smc.evidence import PATIENCE, find_stages, whole_batches
from u1pymc.smc.population import Population
from u1pymc.smc.problem import problems
from u1pymc.smc.tempering import log_mean_exp, resample


class BatchedKernel(SMC_KERNEL):
    """Moves the whole population per call: `pm.sample_smc(kernel=BatchedKernel, ...)`.

    Each chain is one independent run, whose log Z is the last of its `log_marginal_likelihood`.
    `patience` multiplies the sweeps that the pilot found necessary. `u1pymc.sample` runs the same
    stages, and also pools the runs and goes on until a precision is met.
    """

    stats_dtypes_shapes: ClassVar = {"log_marginal_likelihood": (float, []), "beta": (float, [])}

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
        self.problems = problems(model, rng)
        self.plans = [find_stages(problem.target, draws, rng)[0] for problem in self.problems]

    def initialize(self, start: Any, rng: np.random.Generator) -> None:
        """Begin a chain."""
        if start is not None:
            raise ValueError("start= would corrupt the evidence: particles begin from the prior.")
        count = whole_batches(self.draws)
        self.populations = [Population(problem.target, count, rng) for problem in self.problems]
        self.queue = [(k, stage) for k, plan in enumerate(self.plans) for stage in plan]
        self.rng, self.beta, self.iteration = rng, 0.0, 0

    def update_beta_and_weights(self) -> None:
        """Take the next stage. `beta` is the share of them done, as PyMC stops when it is one."""
        self.iteration += 1
        self.beta = self.iteration / len(self.queue)

    def resample(self) -> None:
        """Do nothing: a population resamples as it ends a stage."""

    def mutate(self) -> None:
        """Sweep, and after the last stage give PyMC the draws."""
        which, self.stage = self.queue[self.iteration - 1]
        self.populations[which].follow(self.stage, self.patience)
        if self.beta < 1:
            return
        pairs = list(zip(self.problems, self.populations, strict=True))
        parts = [problem.read(run.particles, self.variables) for problem, run in pairs]
        values = [np.concatenate(columns) for columns in zip(*parts, strict=True)]
        logs = np.concatenate([np.full(len(run.particles), run.log_z) for _, run in pairs])
        chosen = resample(logs, self.draws, self.rng)
        self.tempered_posterior = np.hstack([x[chosen].reshape(self.draws, -1) for x in values])
        self.var_info = {
            v.name: (x.shape[1:], x[0].size) for v, x in zip(self.variables, values, strict=True)
        }

    def sample_stats(self) -> dict[str, float]:
        """Give β, and log Z once it is final."""
        logs = np.array([run.log_z for run in self.populations])
        log_z = log_mean_exp(logs) + np.log(len(logs)) if self.beta == 1 else np.nan
        return {"log_marginal_likelihood": log_z, "beta": self.stage.end}

    def sample_settings(self) -> dict[str, float]:
        """Give the settings that PyMC stores."""
        return {"_n_draws": self.draws, "_n_tune": self.iteration, "patience": self.patience}
