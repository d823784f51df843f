"""Forecasts from draws made by hand. Their configs cannot be rebuilt, so nothing is sampled."""

import json
import math
from dataclasses import replace

import numpy as np
import pytest
from scipy import stats
from synthetic import make_outcome, make_spec, save

import u1pymc
from u1pymc import InputError
from u1pymc.config.compose import resolve
from u1pymc.data import densities
from u1pymc.forecasts.measurement import Measurement
from u1pymc.forecasts.predictive import Estimate, Predictive, likelihood
from u1pymc.forecasts.stored import Stored
from u1pymc.results import writing
from u1pymc.results.reading import read_header
from u1pymc.theory.catalogue import OBSERVABLES

NEAR, FAR = stats.expon(0.058, 0.003), stats.expon(0.058, 0.03)
SOFT = stats.exponnorm(150, 0.058, 0.0002)
SKEWED, ROUND = stats.lognorm(1, scale=0.01), stats.uniform(0, math.tau)
SPECTRUM = {"m1": 0.0, "m2": 0.0087, "m3": 0.05, "r": 0.03}


def resampled(distribution, seed):
    """Draws with duplicates, as SMC leaves them."""
    rng = np.random.default_rng(seed)
    return np.array([rng.choice(distribution.rvs(500, random_state=rng), 500) for _ in range(16)])


def predictive(draws, name="sum_m", **options):
    return Predictive(draws, OBSERVABLES[name], Estimate(0.0, 0.0), **options)


def result(folder, name, log_z, mechanism=None, **draws):
    draws = {key: np.full((16, 500), value) for key, value in (SPECTRUM | draws).items()}
    spec = make_spec(name)
    spec.config["model"]["mechanism"] = mechanism
    return save(folder, spec, make_outcome(log_z, draws=draws))


@pytest.fixture
def pair(tmp_path):
    laws = ("Far", -15, FAR), ("Near", -13, NEAR)
    return [result(tmp_path, name, log_z, sum_m=resampled(law, 1)) for name, log_z, law in laws]


def smeared(value, sigma, scale=0.03):
    return stats.exponnorm(scale / sigma, 0.058, sigma).pdf(value)


@pytest.mark.parametrize(
    ("law", "arguments", "truth"),
    [
        (FAR, ("sum_m", 0.08), FAR.pdf(0.08)),
        (SKEWED, ("m1", 0.008), SKEWED.pdf(0.008)),
        (stats.norm(0.1, 0.01), ("m1", 0.1), stats.norm(0, 0.01).pdf(0)),
        (ROUND, ("delta_cp", 0), 1 / math.tau),
        (ROUND, ("delta_cp", 6.2, 0.5), 1 / math.tau),
        (ROUND, ("delta_cp", -90, 2, False, None, "deg"), 1 / math.tau),
        (FAR, ("sum_m", 0.1, 0.02), smeared(0.1, 0.02)),
        (FAR, ("sum_m", 0.09, 1e-7), FAR.pdf(0.09)),
        (FAR, ("sum_m", 0.062, None, True), FAR.cdf(0.062)),
    ],
)
def test_estimates_and_their_errors_are_right(law, arguments, truth):
    measurement = Measurement(*arguments)
    samples = [predictive(resampled(law, seed), arguments[0]) for seed in range(40)]
    found = filter(None, (sample.estimate(measurement) for sample in samples))
    pulls = np.array([(log - math.log(truth)) / error for log, error in found])
    assert len(pulls) >= 28
    assert abs(pulls.mean()) < 0.6
    assert 0.55 < pulls.std() < 1.4


@pytest.mark.parametrize(
    ("law", "arguments"),
    [
        (NEAR, (0.0579,)),
        (NEAR, (0.075,)),
        (NEAR, (0.2,)),
        (FAR, (0.0582,)),
        (SOFT, (0.0581, 1e-5)),
        (FAR, (0.0585, None, True)),
        # Many draws carry this Gaussian's weight evenly, yet its tail beyond them could hold more.
        (stats.uniform(0.06, 0.001), (0.12, 0.01)),
    ],
)
def test_tails_and_edges_give_no_estimate(law, arguments):
    measurement = Measurement("sum_m", *arguments)
    assert not any(predictive(resampled(law, seed)).estimate(measurement) for seed in range(10))


def test_the_peak_of_a_rare_ordering_is_not_smoothed_away():
    for seed in range(10):
        inverted = np.random.default_rng(seed).random((16, 500)) < 0.01
        draws = np.where(inverted, resampled(stats.expon(0.1, 0.002), seed), resampled(FAR, seed))
        assert not predictive(draws, inverted=inverted).estimate(Measurement("sum_m", 0.1005))


def test_weight_in_one_chain_gives_no_estimate():
    draws, measurement = resampled(NEAR, 0), Measurement("sum_m", 0.1, 0.01)
    draws[0] += 0.04
    shuffled = np.random.default_rng(0).permutation(draws.ravel()).reshape(draws.shape)
    assert predictive(shuffled).estimate(measurement)
    assert not predictive(draws).estimate(measurement)


def test_an_added_likelihood_is_divided_out():
    # An exponential times a Gaussian is a shifted Gaussian, of known area.
    draws = resampled(stats.norm(0.3 - 0.01**2 / 0.03, 0.01), 0)
    evidence, added = Estimate(math.log(smeared(0.3, 0.01)), 0), densities.gaussian(0.3, 0.01, 0.01)
    sample = Predictive(draws, OBSERVABLES["sum_m"], evidence, added=added)
    for sigma, truth in ((None, FAR.pdf(0.305)), (0.004, smeared(0.305, 0.004))):
        log, error = sample.estimate(Measurement("sum_m", 0.305, sigma))
        assert log == pytest.approx(math.log(truth), abs=3 * error)
    assert not sample.estimate(Measurement("sum_m", 0.305, 0.012))


@pytest.mark.parametrize("value", [0.05, 0.075, 0.09, 0.2])
def test_bounds_hold_where_draws_are_few(value):
    density = likelihood(Measurement("sum_m", value, 0.004))
    lower, upper = predictive(resampled(NEAR, 0)).bounds(density, 2, 0)
    assert lower < math.log(smeared(value, 0.004, 0.003)) < upper < math.inf


def test_a_forecast_updates_the_bayes_factor(pair):
    found = u1pymc.forecast(pair[0], u1pymc.load(pair[1]), "sum_m", 0.062, 0.002)
    truth = -2 + math.log(smeared(0.062, 0.002) / smeared(0.062, 0.002, 0.003))
    assert (found.current, found.sampled, found.note) == (-2, (), "")
    assert found.log_bayes_factor == pytest.approx(truth, abs=3 * found.log_bayes_factor_error)
    errors = found.log_update_error, found.current_error
    assert found.log_bayes_factor_error == pytest.approx(math.hypot(*errors))


def test_a_limit_with_a_level_is_a_half_gaussian(pair):
    limit = u1pymc.forecast(*pair, "sum_m", 0.1, upper=True, cl=0.95)
    gaussian = u1pymc.forecast(*pair, "sum_m", 0, sigma=0.1 / 1.959964)
    assert limit.log_bayes_factor == pytest.approx(gaussian.log_bayes_factor, abs=1e-5)


def test_with_no_run_possible_a_curve_passes_from_numbers_to_bounds_to_silence(pair):
    curve = u1pymc.forecast_curve(*pair, "sum_m", [0.01, 0.062, 0.12, 1.0], sigma=0.002)
    assert list(curve.log_bayes_factor.isna()) == [True, False, True, True]
    assert -2 < curve.lower[0.12] < -2 + FAR.logpdf(0.12) - NEAR.logpdf(0.12)
    assert (curve.upper[0.12], curve.lower[1.0]) == (math.inf, -math.inf)
    assert "Neither model reaches" in curve.note[0.01]
    assert (
        "Near (model.charges.singlet=[5,3,0]): its stored config no longer loads"
        in curve.note[0.12]
    )


def test_a_measured_m_ee_rules_out_dirac_neutrinos(tmp_path, pair):
    dirac, other = (result(tmp_path, name, -14, "dirac", m_ee=0.0) for name in ("D", "E"))
    assert u1pymc.forecast(dirac, pair[0], "m_ee", 0.25).log_bayes_factor == -math.inf
    assert u1pymc.forecast(dirac, pair[0], "m_ee", 0).log_bayes_factor == math.inf
    assert "cannot tell them apart" in u1pymc.forecast(dirac, other, "m_ee", 0).note


@pytest.mark.parametrize(
    ("arguments", "shown"),
    [
        (["--sigma", "1/50", "sum_m=1/10"], "0.1 ± 0.02 eV"),
        (["sum_m=100meV", "--sigma", "20meV"], "100 ± 20 meV"),
        (["sum_m=1e2 meV", "--sigma", "2e-2eV"], "100 ± 20 meV"),
        (["sum_m=100", "--sigma", "20", "--unit", "meV"], "100 ± 20 meV"),
        (["sum_m=0.1eV", "--sigma", "0.02"], "0.1 ± 0.02 eV"),
    ],
)
def test_the_command_reads_and_prints_units(pair, cli, arguments, shown):
    found = json.loads(cli("forecast", *map(str, pair), *arguments, "--format", "json").out)
    expected = u1pymc.forecast(*pair, "sum_m", 0.1, sigma=0.02).log_bayes_factor
    assert found["log_bayes_factor"] == pytest.approx(expected, abs=1e-9)
    assert (found["measurement"], found["unit"]) == (f"sum_m = {shown}", shown.split()[-1])


def test_degrees_are_radians(pair):
    degrees = u1pymc.forecast(*pair, "delta_cp", 18, 9, unit="deg")
    radians = u1pymc.forecast(*pair, "delta_cp", math.pi / 10, math.pi / 20)
    assert degrees.log_bayes_factor == pytest.approx(radians.log_bayes_factor)
    assert "18 ± 9 deg" in str(degrees)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("summ=0.1", "Did you mean sum_m"),
        ("sum_m=-0.1", "physical range"),
        ("sum_m=inf", "physical range"),
        ("sum_m=0.1 --sigma 0", "sigma is 0"),
        ("sum_m=0.1 --upper --cl 95", "cl is 95"),
        ("sum_m=0.1 --upper --sigma 0.01", "has no sigma"),
        ("delta_cp=212", "unit deg"),
        ("delta_cp=4.7 --sigma 10", "deg or rad"),
        ("m_ee=15 --sigma 3", "If meV is meant"),
        ("m_ee=15eV --sigma 3eV", "If meV is meant"),
        ("m_ee=0.5 --sigma 0.2", "If meV is meant"),
        ("m_ee=0.015 --sigma 3", "If meV is meant"),
        ("m_ee<2 --cl 0.9", "If meV is meant"),
        ("sum_m=60", "If meV is meant"),
        ("m_beta<40", "If meV is meant"),
        ("m_ee=15meV --sigma 0.003", "Only one"),
        ("m_ee=15MeV", "eV or meV"),
        ("r=0.03eV", "no unit"),
        ("sum_m=0.02 --sigma 0.002", "Neither model reaches"),
        ("sum_m=0.1meV", "above 58"),
        ("sum_m<0.05", "Neither model reaches"),
    ],
)
def test_a_bad_measurement_is_refused(pair, cli, line, message):
    done = cli("forecast", *map(str, pair), *line.split())
    assert (done.status, done.out, done.err.count("\n")) == (2, "", 1)
    assert message in done.err


@pytest.mark.parametrize("line", ["m_beta<0.8 --cl 0.9", "m_ee=0.5eV --sigma 0.2"])
def test_a_large_mass_that_is_meant_gets_its_number(pair, cli, line):
    assert "after:  log B = " in cli("forecast", *map(str, pair), *line.split()).out


def test_different_data_are_refused(tmp_path, pair):
    with pytest.raises(InputError, match="different data"):
        u1pymc.forecast(pair[0], save(tmp_path, make_spec(r=0.04)), "sum_m", 0.1)


def unsaved(seed=0, **draws):
    outcome = replace(make_outcome(), posterior=draws, dims={})
    return writing.result(make_spec(seed=seed), outcome)


def test_results_with_no_file_are_named():
    pair = [unsaved(seed, x=resampled(FAR, seed)) for seed in (0, 1)]
    found = u1pymc.forecast(*pair, "x", 0.08, 0.02)
    assert found.model != found.reference and found.model.startswith("H (run ")
    excluded = writing.result(make_spec("X"), make_outcome(-math.inf, 0, excluded="Why."))
    with pytest.raises(InputError, match=r"^X is excluded already"):
        u1pymc.forecast(excluded, pair[0], "x", 0.08)


def test_a_mass_needs_no_oscillations_beside_it():
    pair = [unsaved(seed, m1=resampled(FAR, 0)) for seed in (0, 1)]
    assert u1pymc.forecast(*pair, "m1", 0.08, 0.02).log_bayes_factor == 0


def test_a_signed_variable_takes_no_upper_limit():
    pair = [unsaved(seed, x=resampled(stats.norm(), seed)) for seed in (0, 1)]
    for value, message in ((1, "can be negative"), (-1, "is above 0")):
        with pytest.raises(InputError, match=message):
            u1pymc.forecast(*pair, "x", value, upper=True)


@pytest.mark.parametrize(("mechanism", "certain"), [("dirac", True), ("weinberg", False)])
def test_with_free_charges_only_the_mechanism_rules_out_a_value(tmp_path, mechanism, certain):
    zeros = make_outcome(draws={"m_ee": np.zeros((16, 500))})
    path = save(tmp_path, resolve(["model=HG", f"model.mechanism={mechanism}"]), zeros)
    assert Stored(path, read_header(path), "m_ee").vanishes == certain
