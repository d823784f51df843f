"""The sampler's effort and repeatability, and its kernel for PyMC."""

import numpy as np
import pymc as pm
import pytest
from runs import outcome
from scipy.special import logsumexp

from u1pymc import BatchedKernel, build_model


@pytest.mark.parametrize(("coordinates", "cores"), [("direct", 1), ("aligned", 2)])
def test_the_kernel_runs_inside_sample_smc(coordinates, cores):
    trace = pm.sample_smc(
        250,
        kernel=BatchedKernel,
        model=build_model("Hprime", coordinates=coordinates),
        chains=4,
        cores=cores,
        mp_ctx="spawn",
        random_seed=0,
        progressbar=False,
        return_inferencedata=False,
        compute_convergence_checks=False,
    )
    log_z = [chain[-1] for chain in trace.report.log_marginal_likelihood]
    # One such chain scatters by 0.06.
    assert logsumexp(log_z) - np.log(4) == pytest.approx(-13.02, abs=0.13)
    assert trace["epsilon"].mean() == pytest.approx(0.430, abs=0.008)


def test_the_result_does_not_depend_on_the_cores():
    one, three = (outcome(f"model=HG sampler.cores={n} sampler.particles=64") for n in (1, 3))
    assert one.log_evidence == three.log_evidence
    assert all((one.posterior[name] == x).all() for name, x in three.posterior.items())
    assert one.log_evidence != outcome("model=HG seed=1 sampler.particles=64").log_evidence


def test_sampling_goes_on_until_the_precision_is_met():
    found = outcome("model=Aprime sampler.precision=0.003")
    assert found.log_evidence_error <= 0.003 and not found.unconverged
    assert found.moves > 2 * outcome("model=Aprime").moves


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("model=Aprime sampler.precision=0.001", "above the 0.001 asked for"),
        (
            "model=A prior.epsilon=0.6 sampler.coordinates=direct sampler.particles=32",
            "the runs disagreed",
        ),
    ],
)
def test_a_spent_budget_is_reported(line, words):
    assert words in outcome(f"{line} sampler.budget=1e5").unconverged
