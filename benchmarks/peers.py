"""Public samplers on our compiled likelihood, in direct coordinates. Each gives log Z ± error."""

import logging
import warnings
from collections.abc import Callable

import numpy as np
import pymc as pm
import pytensor.tensor as pt
from numpy.typing import NDArray
from pytensor.compile.ops import wrap_py
from scipy.special import ndtri

from u1pymc.lanes.calculation import run_rows
from u1pymc.lanes.program import workspace
from u1pymc.model.coordinates import DIRECT
from u1pymc.model.integrand import integrand
from u1pymc.spec import Spec

Likelihood = Callable[[NDArray], NDArray]


def likelihood(spec: Spec) -> tuple[Likelihood, int]:
    """Give the log likelihood of each row of standard normal numbers, and the length of a row."""
    target = integrand(
        spec.model, spec.prior, spec.data.likelihoods["normal"], "normal", DIRECT
    ).target
    fixed = target.address(), target.order, target.constants, workspace(target.rows), target.latents
    output = np.array([target.weight_row])

    def log_like(rows: NDArray) -> NDArray:
        values = np.empty((len(rows), 1))
        run_rows(*fixed, rows, output, values)
        return values[:, 0]

    return log_like, len(target.latents)


def dynesty(log_like: Likelihood, size: int, seed: int) -> tuple[float, float]:
    """Run dynesty's static sampler with 500 live points and its defaults."""
    import dynesty

    sampler = dynesty.NestedSampler(
        lambda z: log_like(z[None])[0], ndtri, size, nlive=500, rstate=np.random.default_rng(seed)
    )
    sampler.run_nested(print_progress=False)
    return sampler.results.logz[-1], sampler.results.logzerr[-1]


def ultranest(log_like: Likelihood, size: int, seed: int) -> tuple[float, float]:
    """Run UltraNest's vectorised slice sampler with 400 live points and two steps a dimension."""
    import ultranest
    from ultranest import mlfriends, popstepsampler

    np.random.seed(seed)
    logging.getLogger("ultranest").addHandler(logging.NullHandler())
    names = [f"z{k}" for k in range(size)]
    sampler = ultranest.ReactiveNestedSampler(names, log_like, ndtri, vectorized=True)
    sampler.stepsampler = popstepsampler.PopulationSimpleSliceSampler(
        popsize=128,
        nsteps=2 * size,
        generate_direction=popstepsampler.generate_mixture_random_direction,
    )
    result = sampler.run(
        min_num_live_points=400,
        max_num_improvement_loops=0,
        region_class=mlfriends.SimpleRegion,
        show_status=False,
        viz_callback=False,
    )
    return result["logz"], result["logzerr"]


def stock_smc(log_like: Likelihood, size: int, seed: int) -> tuple[float, float]:
    """Run one chain of `pm.sample_smc` with its defaults. It quotes no error."""
    logging.getLogger("pymc").setLevel(logging.ERROR)
    op = wrap_py([pt.dvector], [pt.dscalar])(lambda z: np.asarray(log_like(z[None].copy())[0]))
    with pm.Model(), warnings.catch_warnings(action="ignore"):
        pm.Potential("likelihood", op(pm.Normal("z", shape=size)))
        trace = pm.sample_smc(
            chains=1,
            cores=1,
            random_seed=seed,
            progressbar=False,
            return_inferencedata=False,
            compute_convergence_checks=False,
        )
    return float(np.ravel(trace.report.log_marginal_likelihood)[-1]), 0.0


PEERS = {"dynesty": dynesty, "UltraNest": ultranest, "stock SMC": stock_smc}
