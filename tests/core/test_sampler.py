"""The sampler on PyMC models with known evidences, and PyMC's traps."""

import numpy as np
import pymc as pm
import pytensor.tensor as pt
import pytest
from runs import outcome
from scipy import stats
from scipy.special import logsumexp

from u1pymc import InputError, build_model, sample
from u1pymc.smc.kernel import BatchedKernel

SMALL = {"particles": 128, "draws": 100}


def assert_evidence(result, log_z, error=0.0):
    assert result.attrs["converged"] and result.attrs["log_evidence_error"] <= 0.05
    tolerance = 4 * np.hypot(result.attrs["log_evidence_error"], error)
    assert result.attrs["log_evidence"] == pytest.approx(log_z, abs=tolerance)


def test_an_analytic_evidence_in_31_dimensions():
    data, sigma = np.linspace(-1.5, 1.5, 31), np.geomspace(0.02, 1, 31)
    with pm.Model() as model:
        pm.Normal("y", pm.Normal("x", shape=31), sigma, observed=data)
    result = sample(model)
    assert_evidence(result, stats.norm(0, np.hypot(1, sigma)).logpdf(data).sum())
    mean, spread = data / (1 + sigma**2), sigma / np.hypot(1, sigma)
    assert np.abs((result.posterior["x"].values.mean(axis=(0, 1)) - mean) / spread).max() < 0.1


def test_bounded_discrete_and_dependent_variables():
    with pm.Model() as model:
        count = pm.Binomial("count", 10, pm.Beta("p", 2, 3, initval=0.9))
        pm.Normal("y", count, 1, observed=7.0)
    counts = np.arange(11)
    exact = stats.betabinom(10, 2, 3).pmf(counts) @ stats.norm(counts).pdf(7)
    assert_evidence(sample(model, **SMALL), np.log(exact))


def test_a_likelihood_that_spans_many_decades():
    with pm.Model() as model:
        pm.Normal("y", pm.Normal("x"), 1e-9, observed=0.5)
    assert_evidence(sample(model, **SMALL), stats.norm.logpdf(0.5))


def test_nan_counts_as_zero_and_nothing_at_all_is_an_error():
    with pm.Model() as model:
        pm.Potential("half", 0 * pt.sqrt(pm.Normal("x")))
    assert_evidence(sample(model, **SMALL), np.log(0.5))
    with model:
        pm.Potential("none", pt.constant(-np.inf))
    with pytest.raises(InputError, match="zero, NaN"):
        sample(model, **SMALL)


def test_an_error_inside_the_graph_reaches_the_caller():
    with pm.Model() as model:
        pm.Potential("outside", pt.arange(3.0)[pm.Poisson("k", 5)])
    with pytest.raises(IndexError):
        sample(model, **SMALL)


def test_shared_data_and_a_discrete_index():
    with pm.Model(coords={"k": range(2)}) as model:
        shift = pt.as_tensor([0.0, 3.0])[pm.Categorical("which", [0.5, 0.5])]
        mean = pm.Normal("x", dims="k") + shift
        pm.Normal("y", mean, 1, observed=pm.Data("data", [1.0, 2.0]), dims="k")
    exact = stats.norm([[0], [3]], np.sqrt(2)).pdf([1, 2]).prod(axis=1).mean()
    assert_evidence(sample(model, **SMALL), np.log(exact))


def test_an_excluded_texture_has_no_evidence_here_either():
    with pm.Model():
        model = build_model(
            "Aprime", ["model.negative_powers=zero", "model.charges.doublet=[1,-2,-2]"]
        )
    with pytest.raises(InputError, match="excluded"):
        sample(model)
    with pytest.raises(InputError, match="excluded"):
        BatchedKernel(model=model)


def test_a_term_added_to_a_built_model():
    """A Gaussian nuisance shift only widens the measurement, which a config can say too."""
    with build_model("Aprime") as model:
        pm.Normal("new", model["sum_m"] + pm.Normal("shift", 0, 0.012), 0.016, observed=0.1)
    plain = outcome("model=Aprime data.measurements.sum_m={value:0.1,sigma:0.02}")
    result = sample(model, **SMALL)
    assert_evidence(result, plain.log_evidence, plain.log_evidence_error)
    assert result.posterior["y_e"].dims == ("chain", "draw", "row", "column", "part")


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
