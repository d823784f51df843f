import json
import math

import numpy as np
import pytest
from scipy import stats
from synthetic import make_outcome, make_spec, save

import u1pymc
from u1pymc import InputError
from u1pymc.cli import main
from u1pymc.config.observables import OBSERVABLES
from u1pymc.results.predictive import Predictive

NEAR, FAR = stats.expon(0.058, 0.003), stats.expon(0.058, 0.03)
SOFT = stats.exponnorm(150, 0.058, 0.0002)


def resampled(distribution, seed):
    """Draws with duplicates, as SMC leaves them."""
    rng = np.random.default_rng(seed)
    return np.array([rng.choice(distribution.rvs(500, random_state=rng), 500) for _ in range(16)])


@pytest.fixture
def pair(tmp_path):
    return [
        save(tmp_path, make_spec(name), make_outcome(log_z, draws={"sum_m": resampled(law, 1)}))
        for name, log_z, law in (("Far", -15, FAR), ("Near", -13, NEAR))
    ]


def smeared(value, sigma):
    return stats.exponnorm(0.03 / sigma, 0.058, sigma).pdf(value)


@pytest.mark.parametrize(
    ("name", "law", "estimate", "truth"),
    [
        ("m1", stats.expon(0, 0.01), lambda p: p.exact(0), 100),
        ("sum_m", FAR, lambda p: p.exact(0.0585), FAR.pdf(0.0585)),
        ("sum_m", SOFT, lambda p: p.exact(0.0585), SOFT.pdf(0.0585)),
        ("sum_m", FAR, lambda p: p.exact(0.16), FAR.pdf(0.16)),
        ("m1", stats.lognorm(1), lambda p: p.exact(6), stats.lognorm(1).pdf(6)),
        ("m1", stats.norm(9), lambda p: p.exact(9), stats.norm.pdf(0)),
        ("delta_cp", stats.uniform(0, math.tau), lambda p: p.exact(0), 1 / math.tau),
        ("delta_cp", stats.uniform(0, math.tau), lambda p: p.gaussian(6.2, 0.5), 1 / math.tau),
        ("sum_m", FAR, lambda p: p.gaussian(0.1, 0.02), smeared(0.1, 0.02)),
        ("sum_m", FAR, lambda p: p.gaussian(0.1, 1e-7), FAR.pdf(0.1)),
        ("sum_m", FAR, lambda p: p.below(0.06), FAR.cdf(0.06)),
    ],
)
def test_estimates_and_their_errors_are_right(name, law, estimate, truth):
    found = [estimate(Predictive(resampled(law, seed), OBSERVABLES[name])) for seed in range(30)]
    pulls = np.array([(e.log - math.log(truth)) / e.error for e in found if e.known])
    assert len(pulls) >= 27
    assert abs(pulls.mean()) < 0.7
    assert 0.55 < pulls.std() < 1.4


@pytest.mark.parametrize("value", [0.05, 0.0579, 0.09, 0.2])
def test_where_draws_are_few_there_is_only_a_bound(value):
    predictive = Predictive(resampled(NEAR, 0), OBSERVABLES["sum_m"])
    estimate = predictive.exact(value)
    assert not estimate.known
    assert NEAR.logpdf(value) < estimate.bound < math.inf


def test_chains_that_disagree_widen_the_error():
    draws = resampled(FAR, 0)
    shifted = draws + 0.008 * (np.arange(16) % 2)[:, None]
    errors = [Predictive(d, OBSERVABLES["sum_m"]).below(0.08).error for d in (draws, shifted)]
    assert errors[1] > 2 * errors[0]


def test_a_forecast_updates_the_bayes_factor(pair):
    found = u1pymc.forecast(pair[0], u1pymc.load(pair[1]), "sum_m", 0.062)
    truth = -2 + FAR.logpdf(0.062) - NEAR.logpdf(0.062)
    assert found.current == -2
    assert found.log_bayes_factor == pytest.approx(truth, abs=3 * found.log_bayes_factor_error)


def test_a_limit_with_a_level_is_a_half_gaussian(pair):
    limit = u1pymc.forecast(*pair, "sum_m", 0.1, upper=True, cl=0.95)
    gaussian = u1pymc.forecast(*pair, "sum_m", 0, sigma=0.1 / 1.959964)
    assert limit.log_bayes_factor == pytest.approx(gaussian.log_bayes_factor, abs=1e-5)


def test_a_curve_passes_from_numbers_to_bounds_to_silence(pair):
    curve = u1pymc.forecast_curve(*pair, "sum_m", [0.062, 0.12, 2.0], sigma=0.002)
    assert list(curve.log_bayes_factor.isna()) == [False, True, True]
    assert -2 < curve.lower[0.12] < -2 + FAR.logpdf(0.12) - NEAR.logpdf(0.12)
    assert (curve.upper[0.12], curve.lower[2.0]) == (math.inf, -math.inf)


def test_a_measured_m_ee_rules_out_dirac_neutrinos(tmp_path, pair):
    dirac = save(tmp_path, make_spec("D"), make_outcome(draws={"m_ee": np.zeros((4, 50))}))
    assert u1pymc.forecast(dirac, pair[0], "m_ee", 0.25).log_bayes_factor == -math.inf
    assert "cannot tell them apart" in u1pymc.forecast(dirac, dirac, "m_ee", 0).note


def test_the_command(pair, capsys):
    command = ["forecast", *map(str, pair)]
    assert main([*command, "sum_m=0.12"]) == 0
    assert "log B > " in capsys.readouterr().out
    assert main([*command, "--sigma", "1/50", "sum_m=1/10", "--format", "json"]) == 0
    expected = u1pymc.forecast(*pair, "sum_m", 0.1, sigma=0.02).log_bayes_factor
    assert json.loads(capsys.readouterr().out)["log_bayes_factor"] == expected


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("summ", 0.1), "Did you mean sum_m"),
        (("sum_m", -0.1), "physical range"),
        (("sum_m", math.nan), "physical range"),
        (("sum_m", 0.1, 0), "sigma is 0"),
        (("delta_cp", 212), "radians"),
        (("sum_m", 0.1, None, True, 95), "cl is 95"),
        (("sum_m", 0.1, 0.01, True), "has no sigma"),
    ],
)
def test_a_bad_measurement_is_refused(pair, arguments, message):
    with pytest.raises(InputError, match=message):
        u1pymc.forecast(*pair, *arguments)


def test_different_data_are_refused(tmp_path, pair):
    with pytest.raises(InputError, match="different data"):
        u1pymc.forecast(pair[0], save(tmp_path, make_spec(r=0.04)), "sum_m", 0.1)
