"""A built model stays right and compiled whatever PyMC does to it, and gives a full result."""

import copy

import cloudpickle
import numpy as np
import oracle
import pymc as pm
import pytest
from runs import NO_DATA, outcome
from scipy import stats

import u1pymc
from u1pymc import InputError, build_model, plots, sample
from u1pymc.model import measured, parameters
from u1pymc.smc.problem import Problem, find_fast_form

SMALL = {"particles": 128, "draws": 100}


def is_compiled(model):
    return Problem(model, find_fast_form(model), np.random.default_rng(0)).is_compiled


def assert_evidence(model, log_z, error):
    assert is_compiled(model)
    attrs = (result := sample(model, seed=1, **SMALL)).attrs
    tolerance = 4 * np.hypot(attrs["log_evidence_error"], error)
    assert attrs["converged"] and attrs["log_evidence"] == pytest.approx(log_z, abs=tolerance)
    return result


def assert_like(model, line, shift=0.0):
    plain = outcome(line)
    return assert_evidence(model, plain.log_evidence + shift, plain.log_evidence_error)


def test_a_run_is_build_model_then_sample():
    overrides = ["seed=3", "sampler.particles=64", "prior.eps0=inf"]
    run, sampled = u1pymc.run("Aprime", overrides), sample(build_model("Aprime", overrides))
    own = {"path": "", "created_at": ""}
    assert run.attrs | own == sampled.attrs | own
    for group in ("posterior", "prior", "log_likelihood", "observed_data", "sample_stats"):
        assert run[group].equals(sampled[group])


@pytest.mark.parametrize(
    "clone", [pm.Model.copy, copy.deepcopy, lambda x: cloudpickle.loads(cloudpickle.dumps(x))]
)
def test_a_copy_gives_the_same_draws(clone):
    model = build_model("AG", ["data=nufit61", "sampler.precision=0.5"])
    first, second = (sample(x, particles=32, draws=20) for x in (model, clone(model)))
    assert first.attrs["converged"] and second.attrs["run_hash"] == first.attrs["run_hash"]
    assert all((second.posterior[name] == x).all() for name, x in first.posterior.items())


@pytest.mark.parametrize("built", [[], ["prior.epsilon=0.2"]])
def test_do_fixes_epsilon(built):
    model = pm.do(build_model("Aprime", built), {"epsilon": 0.1})
    result = assert_like(model, "model=Aprime prior.epsilon=0.1")
    assert '"prior.epsilon": 0.1' in result.attrs["changes"]
    assert (result.posterior["epsilon"] == 0.1).all()
    with model:
        pm.set_data({"epsilon": 0.07})
    assert_like(model, "model=Aprime prior.epsilon=0.07")


def test_do_fixes_free_charges():
    assert_like(pm.do(build_model("AG"), {"singlet_charges": [3, 1, 0]}), "model=Aprime")


def test_observing_epsilon_keeps_its_prior_as_a_factor():
    model = pm.observe(build_model("Aprime"), {"epsilon": 0.1})
    result = assert_like(model, "model=Aprime prior.epsilon=0.1", -np.log(0.11 * np.log(61)))
    with pytest.raises(InputError, match="different data"):
        u1pymc.compare([result, u1pymc.run("A")])


def test_observing_another_value_moves_a_measurement():
    model = pm.observe(build_model("Aprime"), {"sin2_theta23_measured": 0.2, "r_measured": 0.06})
    line = "data.measurements.sin2_theta23.value=0.2 data.measurements.r.value=0.06"
    assert_like(model, f"model=Aprime {line}")


def test_a_measurement_that_is_cut_out_is_gone():
    model = pm.do(build_model("Aprime"), {"sin2_theta13_measured": 0.0227})
    assert_like(model, "model=Aprime data.measurements.sin2_theta13=null")


def test_an_added_gaussian_is_the_same_data_as_in_a_config():
    with build_model("Aprime") as model:
        pm.Normal("cosmology", model["sum_m"], 0.02)
    line = "data.measurements.sum_m={value:0.1,sigma:0.02}"
    result = assert_like(pm.observe(model, {"cosmology": 0.1}), f"model=Aprime {line}")
    assert set(u1pymc.compare([result, u1pymc.run("A", [line])]).index) == {"A", "Aprime"}


def test_do_holds_coefficients():
    """With Y_e held diagonal, the mixing is that of Y_ν alone."""
    rng, charges = np.random.default_rng(0), (2, 1, 0)
    light = oracle.symmetric(rng, 200_000) * oracle.texture(np.full(1, 0.4), charges, charges)
    found = oracle.observables(np.diag([1e-3, 0.1, 1.0]) + 0 * light, light)
    weights = stats.norm(0.05, 0.01).pdf(found["sin2_theta13"]) * ~found["inverted"]
    data = [*NO_DATA.split(), "data.measurements.sin2_theta13={value:0.05,sigma:0.01}"]
    model = pm.do(
        build_model("H", [*data, "prior.epsilon=0.4"]), {"y_e": oracle.to_parts(np.eye(3))}
    )
    result = assert_evidence(model, np.log(weights.mean()), stats.sem(weights) / weights.mean())
    assert "[y_e]" in result.attrs["changes"]


def test_another_prior_is_sampled_from_the_graph():
    data = [*NO_DATA.split(), "data.measurements.mtau_over_me={value:100,sigma:30}"]
    with build_model("Aprime", data) as model:
        flat = pm.Uniform("flat", 0, 1)
    model = pm.do(model, {"epsilon": 0.6 * flat})
    plain = outcome(f"model=Aprime prior.eps0=inf {' '.join(data)}")
    attrs = sample(model, precision=0.1, particles=64, draws=20).attrs
    tolerance = 4 * np.hypot(attrs["log_evidence_error"], plain.log_evidence_error)
    assert not is_compiled(model)
    assert attrs["log_evidence"] == pytest.approx(plain.log_evidence, abs=tolerance)


@pytest.mark.parametrize(
    ("module", "name", "wrong", "term"),
    [
        (parameters, "SYMMETRIC_SIGMA", np.ones(6), "y_nu_entries"),
        (parameters, "UPPER", np.tril_indices(3), "y_nu_entries"),
        (measured, "log_area", lambda name, curve: 0.0, "ordering_and_other_data"),
    ],
)
def test_a_graph_that_is_not_what_was_sampled_is_caught(monkeypatch, module, name, wrong, term):
    monkeypatch.setattr(module, name, wrong)
    with pytest.warns(UserWarning, match=f"{term} another density"):
        assert not sample(build_model("Aprime"), **SMALL).attrs["converged"]


def test_the_check_goes_through_the_diagonalising_op(monkeypatch):
    def transposed(self, node, inputs, storage):
        type(self).__base__.perform(self, node, [inputs[0].swapaxes(-2, -3)], storage)

    monkeypatch.setattr("u1pymc.model.ops.Diagonalise.perform", transposed)
    assert "another density" in u1pymc.run("Aprime").attrs["unconverged"]


def test_a_result_saves_loads_compares_forecasts_and_plots():
    results = []
    for name in ("Aprime", "A"):
        with build_model(name) as model:
            pm.Deterministic("share", model["m_ee"] / model["sum_m"])
        results.append(sample(model))
    u1pymc.save(results[0], "mine.nc")
    with pytest.raises(InputError, match="force=True"):
        u1pymc.save(results[1], "mine.nc")
    results[1].to_netcdf("arviz.nc", engine="netcdf4")
    first, second = map(u1pymc.load, ("mine.nc", "arviz.nc"))
    assert first.posterior["share"].equals(results[0].posterior["share"])
    log_b = u1pymc.compare([first, second], "A").log_bayes_factor["Aprime"]
    # Both are anarchic, so no neutrino measurement tells them apart.
    for name, value, sigma in (("share", 0.1, 0.05), ("sum_m", 0.4, 0.01)):
        found = u1pymc.forecast(*results, name, value, sigma=sigma)
        assert found.log_bayes_factor == pytest.approx(log_b, abs=4 * found.log_update_error)
    assert found.sampled
    assert plots.posteriors(results, ["share"]).axes[0].get_xlabel() == "share"
    assert {"bayes_factors", "prior_predictive"} < set(dict(plots.suitable(results)))


def test_plain_models_on_the_same_data_compare():
    def result(name, width, data):
        with pm.Model(name):
            pm.Normal("y", pm.Normal("x", 0, width), 1, observed=data)
            return sample(**SMALL)

    narrow, wide = result("narrow", 1, [0.5]), result("wide", 10, [0.5])
    u1pymc.save(narrow, "narrow.nc")
    table = u1pymc.compare(["narrow.nc", wide], "wide").loc["narrow"]
    exact = stats.norm(0, np.hypot(1, [1, 10])).logpdf(0.5) @ [1, -1]
    assert table.log_bayes_factor == pytest.approx(exact, abs=4 * table.log_bayes_factor_error)
    assert list(dict(plots.suitable([narrow, wide]))) == ["bayes_factors"]
    with pytest.raises(InputError, match="different data"):
        u1pymc.compare([narrow, result("wide", 10, [0.6])])


def test_changes_that_a_built_model_cannot_bear_are_refused():
    with pytest.raises(InputError, match="Aligned coordinates hold only"):
        sample(pm.do(build_model("Aprime", coordinates="aligned"), {"epsilon": 0.1}))
    with pytest.raises(InputError, match="negative power"):
        sample(pm.do(build_model("AG"), {"singlet_charges": [3, 1, -1]}))


def test_a_measurement_moved_to_its_edge_is_not_counted_twice():
    line = "data.measurements.m_ee={value:%s,sigma:0.01}"
    model = pm.observe(build_model("Aprime", [line % 0.02]), {"m_ee_measured": 0.0})
    result = assert_like(model, f"model=Aprime {line % 0}")
    assert " and " not in result.attrs["data_description"]
    assert result.observed_data["m_ee"] == 0
