"""The sampler on PyMC models with known evidences, and PyMC's traps."""

import cloudpickle
import numpy as np
import pymc as pm
import pytensor.tensor as pt
import pytest
from pymc.distributions.transforms import ordered
from runs import outcome
from scipy import integrate, special, stats

from u1pymc import BatchedKernel, InputError, build_model, run, sample

SMALL = {"particles": 128, "draws": 100}


def assert_evidence(result, log_z, error=0.0):
    assert result.attrs["converged"] and result.attrs["log_evidence_error"] <= 0.05
    tolerance = 4 * np.hypot(result.attrs["log_evidence_error"], error)
    assert result.attrs["log_evidence"] == pytest.approx(log_z, abs=tolerance)


def test_an_analytic_evidence_in_31_dimensions():
    data, sigma = np.linspace(-1.5, 1.5, 31), np.geomspace(0.1, 1, 31)
    with pm.Model() as model:
        pm.Normal("y", pm.Normal("x", shape=31), sigma, observed=data)
    result = sample(model, particles=256)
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
    result = sample(model)
    assert result.attrs["log_evidence"] == -np.inf and "massless" in result.attrs["excluded"]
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


def test_a_prior_with_a_spike_and_a_slab():
    with pm.Model() as model:
        x = pm.NormalMixture("x", w=[0.9, 0.1], mu=[0, 0], sigma=[0.001, 1])
        pm.Normal("y", x, 0.2, observed=0.6)
    exact = stats.norm(0, np.hypot([0.001, 1], 0.2)).pdf(0.6) @ [0.9, 0.1]
    assert_evidence(sample(model), np.log(exact))


@pytest.mark.parametrize("rare", [0.005, 1e-7])
def test_a_rare_category(rare):
    with pm.Model() as model:
        c = pm.Categorical("c", [1 - 10 * rare] + [rare] * 10)
        pm.Normal("y", 8 * pt.eq(c, 10), 1, observed=8)
    assert_evidence(sample(model), np.log(stats.norm([0, 8]).pdf(8) @ [1 - rare, rare]))


def test_a_phase_has_one_turn():
    with pm.Model() as model:
        pm.VonMises("y", pm.VonMises("phi", 0, 0.5), 4, observed=3.0)
    exact, _ = integrate.quad(
        lambda phi: stats.vonmises(0.5).pdf(phi) * stats.vonmises(4, phi).pdf(3), -np.pi, np.pi
    )
    assert_evidence(sample(model, **SMALL), np.log(exact))


@pytest.mark.parametrize("size", [2, 5])
def test_a_transform_that_cuts_the_prior(size):
    with pm.Model() as model:
        pm.Normal("x", shape=size, transform=ordered)
    result = sample(model)
    assert_evidence(result, -special.gammaln(size + 1))
    assert (np.diff(result.posterior["x"]) > 0).all()


def test_a_simplex_and_a_multivariate_observation():
    with pm.Model(coords={"k": list("abc")}) as model:
        p = pm.Dirichlet("p", np.ones(3), dims="k")
        pm.Multinomial("y", 10, p, observed=[7, 2, 1], dims="k")
    result = sample(model, **SMALL)
    assert_evidence(result, -np.log(66))
    expected = stats.multinomial(10, result.posterior["p"].values[0, 0]).logpmf([7, 2, 1])
    assert result.log_likelihood["y"].values[0, 0] == pytest.approx(expected)


def test_no_free_variable_gives_the_likelihood():
    with pm.Model() as model:
        pm.Normal("y", 0, 2, observed=[1.0, 3.0])
    assert sample(model).attrs["log_evidence"] == pytest.approx(
        stats.norm(0, 2).logpdf([1, 3]).sum()
    )


def test_an_improper_prior_and_an_infinite_likelihood_are_refused():
    with pm.Model() as model, pytest.raises(InputError, match=r"slope .* proper prior"):
        pm.Normal("y", pm.Flat("slope"), 1, observed=1.0)
        sample(model)
    with pm.Model() as model, pytest.raises(InputError, match=r"\+inf .* boost"):
        pm.Potential("boost", pt.switch(pm.Normal("x") > 1, np.inf, 0))
        sample(model)


def test_a_variable_added_below_one_of_a_built_model():
    with build_model("Aprime", ["data=paper_neutrino"]) as model:
        pm.Normal("new", pm.Normal("true_sum", model["sum_m"], 0.012), 0.016, observed=0.1)
    plain = outcome(
        "model=Aprime data=paper_neutrino data.measurements.sum_m={value:0.1,sigma:0.02}"
    )
    assert_evidence(sample(model, **SMALL), plain.log_evidence, plain.log_evidence_error)


def test_a_built_model_survives_pickling():
    model = build_model("Aprime", ["data=nufit61"])
    first, second = (
        sample(x, **SMALL) for x in (model, cloudpickle.loads(cloudpickle.dumps(model)))
    )
    assert np.isfinite(first.posterior["r"]).all()
    assert all((second.posterior[name] == x).all() for name, x in first.posterior.items())


@pytest.mark.parametrize(
    ("name", "overrides"),
    [
        ("Hprime", []),
        (
            "AG",
            ["data=nufit61", "data.bounds=[desi]", "ordering=both", "prior.coefficients=lognormal"],
        ),
    ],
)
def test_pymc_takes_a_run_s_result(name, overrides):
    result = run(
        name, [*overrides, "sampler.particles=64", "sampler.draws=20", "sampler.precision=1"]
    )
    with build_model(name, overrides) as model:
        assert {rv.name for rv in model.free_RVs} <= set(result.posterior)
        quick = {"progressbar": False, "compile_kwargs": {"mode": "FAST_COMPILE"}}
        again = pm.compute_log_likelihood(result, extend_inferencedata=False, **quick)
        repeats = pm.sample_posterior_predictive(
            result, random_seed=0, **quick
        ).posterior_predictive
    assert set(again) == set(result.log_likelihood) == {rv.name for rv in model.observed_RVs}
    for key, logs in result.log_likelihood.items():
        assert again[key].values == pytest.approx(logs.values, abs=1e-3)
    # A repeat scatters by the posterior's width and the measurement's, which are alike.
    r = repeats["r_measured"].values
    assert r.mean() == pytest.approx(0.030, abs=0.0006)
    assert r.std() == pytest.approx(np.sqrt(2) * result.posterior["r"].values.std(), rel=0.25)


@pytest.mark.parametrize(
    "prior",
    [
        lambda: pm.HurdleGamma("x", psi=0.9, alpha=2, beta=1),
        lambda: pm.Censored("x", pm.Normal.dist(), lower=0, upper=None),
    ],
)
def test_a_prior_with_a_point_mass_is_refused(prior):
    with pm.Model(), pytest.raises(InputError, match="point mass"):
        pm.Normal("y", prior(), 0.01, observed=0.0)
        sample()


def test_a_prior_whose_density_is_not_normalised():
    with pm.Model():
        draw = lambda rng, size: rng.normal(size=size)  # noqa: E731
        pm.Normal("y", pm.CustomDist("x", logp=lambda x: -x * x / 2, random=draw), observed=1.0)
        assert_evidence(sample(**SMALL), stats.norm(0, np.sqrt(2)).logpdf(1))


def test_a_censored_observation():
    with pm.Model():
        pm.Censored("y", pm.Normal.dist(pm.Normal("x")), lower=None, upper=1, observed=1.0)
        result = sample(**SMALL)
    assert_evidence(result, stats.norm(0, np.sqrt(2)).logsf(1))
    expected = stats.norm(result.posterior["x"]).logsf(1)
    assert result.log_likelihood["y"].values == pytest.approx(expected)


def test_models_that_differ_only_in_a_custom_density_are_told_apart():
    def run_hash(sigma):
        with pm.Model():
            logp = lambda y, x: pm.logp(pm.Normal.dist(x, sigma), y)  # noqa: E731
            pm.CustomDist("y", pm.Normal("x"), logp=logp, observed=0.5)
            return sample(precision=1, **SMALL).attrs["run_hash"]

    assert run_hash(1) == run_hash(1) != run_hash(5)
