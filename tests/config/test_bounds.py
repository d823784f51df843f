import math

import numpy as np
import pytest
from scipy import integrate, stats

from u1pymc.config.compose import resolve
from u1pymc.errors import InputError

MASSES = np.linspace(1e-9, 0.6, 60_001)


def data(line):
    return resolve(f"data.measurements=null {line}".split()).data


def density(line, x):
    found = data(line).likelihoods["normal"]
    [curve] = found.curves.values()
    return np.exp(found.log_constant - curve.chi2(x) / 2)


def limit(x, weights):
    return np.interp(0.95 * weights.sum(), weights.cumsum(), x)


def sums(lightest):
    """Σ under normal and inverted ordering, with the splittings of NuFIT 6.0."""
    gaps = (0, 7.49e-5, 2.513e-3), (0, 2.484e-3 - 7.49e-5, 2.484e-3)
    return [sum(np.sqrt(lightest**2 + gap) for gap in three) for three in gaps]


def test_desi_is_a_gaussian_cut_at_zero():
    exact = stats.truncnorm(0.036 / 0.043, math.inf, -0.036, 0.043).pdf(MASSES)
    assert density("data.bounds=desi", MASSES) == pytest.approx(exact, rel=1e-6)
    assert density("data.bounds=desi", -1e-6) == 0


def test_desi_gives_the_limits_and_the_bayes_factor_that_it_published():
    """With a flat prior on the lightest mass.

    The Gaussian only approximates DESI's likelihood, and gives 12.5, and a half-Gaussian 22.
    """
    assert limit(MASSES, density("data.bounds=desi", MASSES)) == pytest.approx(0.0642, rel=0.01)
    normal, inverted = (density("data.bounds=desi", total) for total in sums(MASSES))
    assert math.log(normal.sum() / inverted.sum()) == pytest.approx(math.log(10), abs=0.3)
    assert limit(MASSES, normal) == pytest.approx(0.023, abs=0.003)
    assert limit(sums(MASSES)[0], normal) == pytest.approx(0.101, rel=0.05)


@pytest.mark.parametrize(
    ("line", "value", "minus", "plus", "power"),
    [
        ("data.bounds=katrin", -0.14, 0.15, 0.13, 2),
        ("{value:0.26,sigma:0.34,squared:true}", 0.26, 0.34, 0.34, 2),
        ("{value:0,sigma:1000,squared:true,unit:meV}", 0, 1e-3, 1e-3, 2),
        ("{value:0.01,plus:1e-5,minus:2e-5,squared:true}", 0.01, 2e-5, 1e-5, 2),
        ("{value:20,plus:30,minus:10,truncated:true,unit:meV}", 0.02, 0.01, 0.03, 1),
        ("{value:-0.49,sigma:0.1,truncated:true}", -0.49, 0.1, 0.1, 1),
    ],
)
def test_a_gaussian_in_a_mass_or_its_square(line, value, minus, plus, power):
    def shape(m):
        return np.exp(-(((m**power - value) / np.where(m**power < value, minus, plus)) ** 2) / 2)

    low, high = np.maximum([value - 7 * minus, value + 9 * plus], 0) ** (1 / power)
    x = np.linspace(low, high, 200)[1:]
    exact = shape(x) / integrate.quad(shape, low, high, epsabs=0)[0]
    line = line if "=" in line else f"data.measurements.m_beta={line}"
    assert density(line, x) == pytest.approx(exact, rel=2e-3)


@pytest.mark.parametrize("name", ["planck", "desi", "katrin", "kamland_zen", "kamland_zen_strong"])
def test_a_bound_is_a_limit(name):
    found = data(f"data.bounds={name}")
    [(observable, curve)] = found.likelihoods["normal"].curves.items()
    assert (curve.low, curve.best, curve.minus) == (0, 0, 0)
    assert curve.chi2(curve.plus) == pytest.approx(1, abs=1e-4)
    assert found.description[observable].startswith("< ")


def test_a_tighter_limit_in_another_unit_is_no_copy():
    found = data("data.measurements.sum_m={upper:0.12,cl:0.95,unit:meV} data.bounds=planck")
    assert found.description["sum_m"] == "< 0.00012 eV at 95% and < 0.12 eV at 95%"


@pytest.mark.parametrize("mine", ["{value:0.1,sigma:0.02}", "{upper:0.2,cl:0.9}", "{upper:0.3}"])
def test_a_bound_multiplies_another_measurement(mine):
    line, x = f"data.measurements.sum_m={mine}", np.linspace(0.01, 0.2, 50)
    exact = density(line, x) * density("data.bounds=desi", x)
    assert density(f"{line} data.bounds=desi", x) == pytest.approx(exact, rel=1e-4)


@pytest.mark.parametrize(
    "copy", ["{upper:0.0642,cl:0.95}", "{value:-0.036,sigma:0.043,truncated:true}"]
)
def test_a_typed_copy_of_a_bound_counts_once(copy):
    both = data(f"data.measurements.sum_m={copy} data.bounds=desi")
    assert both.digest == data("data.bounds=desi").digest


@pytest.mark.parametrize(
    ("parent", "line", "twice"),
    [
        ("bounds: []", "data.bounds=[desi,katrin,planck]", "the CMB"),
        ("bounds: [Planck, DESI]", "", "the CMB"),
        ("measurements: {sum_m: {upper: 120, cl: 95%, unit: meV}}", "data.bounds=desi", "the CMB"),
        ("bounds: []", "data.bounds=[kamland_zen,kamland_zen_strong]", "KamLAND-Zen"),
    ],
)
def test_no_data_are_counted_twice(parent, line, twice, write):
    write("conf/data/base.yaml", parent)
    write("conf/data/mine.yaml", "defaults: [paper, base]")
    with pytest.raises(InputError, match=f"counts {twice} twice"):
        resolve(["data=mine", *line.split()])


def test_a_list_of_bounds_replaces_the_parents(write):
    write("conf/data/base.yaml", "bounds: [planck]")
    write("conf/data/mine.yaml", "defaults: [base]\nbounds: [desi]")
    assert data("data=mine").description["sum_m"] == data("data.bounds=desi").description["sum_m"]
