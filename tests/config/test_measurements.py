import json
import math
from statistics import NormalDist

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from u1pymc.config.compose import resolve
from u1pymc.data import densities
from u1pymc.errors import InputError

FUZZ = settings(max_examples=25, deadline=None, derandomize=True, database=None)
WIDTHS = st.floats(0.02, 2)
PEAKS = st.tuples(st.floats(-3, 6), WIDTHS, WIDTHS)
LINE = np.linspace(-30, 30, 300_001) + 1e-4
TURN = np.linspace(0, math.tau, 100_001)


def log_l(density, x):
    return density.log_peak - (density.tension + density.curve.chi2(x)) / 2


def check_density(density, periodic):
    curve = density.curve
    x = TURN if periodic else np.clip(LINE, curve.low + 1e-9, curve.high - 1e-9)
    assert np.trapezoid(np.exp(log_l(density, x)), x) == pytest.approx(1, abs=2e-3)
    assert curve.chi2(curve.best) == pytest.approx(0, abs=1e-9)
    assert curve.chi2(x).min() > -1e-9


def data(line):
    return resolve(line.split()).data


def likelihood(name, text, x):
    found = data(f"data.measurements=null data.measurements.{name}={text}").likelihoods["normal"]
    return found.log_constant - found.curves[name].chi2(x) / 2


@FUZZ
@given(PEAKS, st.booleans())
def test_gaussians_are_normalised(peak, periodic):
    check_density(densities.gaussian(*peak, periodic), periodic)


@FUZZ
@given(st.lists(st.tuples(PEAKS, st.floats(0, 9)), min_size=2, max_size=3), st.booleans())
def test_minima_are_the_lowest_parabola_normalised(peaks, periodic):
    density = densities.minima([(*peak, chi2) for peak, chi2 in peaks], periodic)
    check_density(density, periodic)
    x = TURN if periodic else LINE
    exact = np.min([densities.gaussian(*p, periodic).curve.chi2(x) + c for p, c in peaks], axis=0)
    exact = np.exp((exact.min() - exact) / 2)
    assert np.abs(np.exp(-density.curve.chi2(x) / 2) - exact).sum() < 2e-3 * exact.sum()


@FUZZ
@given(st.floats(-3, 6), st.floats(0.2, 6), st.booleans())
def test_ranges_are_normalised(low, width, periodic):
    check_density(densities.interval(low, low + width, periodic), periodic)


@FUZZ
@given(st.floats(0.5, 3), st.floats(0.5, 0.999))
def test_limits_hold_their_probability(upper, level):
    density = densities.limit(upper, level)
    check_density(density, False)
    x = np.linspace(0, upper, 2001)
    assert np.trapezoid(np.exp(log_l(density, x)), x) == pytest.approx(level, abs=1e-5)


@FUZZ
@given(
    st.lists(st.tuples(st.floats(0.7, 1), st.floats(0, 40)), min_size=3, max_size=12), st.booleans()
)
def test_any_table_is_normalised_and_never_ends_flat(rows, periodic):
    gaps, y = np.array(rows).T
    x = np.cumsum(gaps) * (math.tau / gaps.sum() if periodic else 1)
    density = densities.table(x, y, periodic)
    check_density(density, periodic)
    if not periodic:
        for side in (x[0] - np.arange(5), x[-1] + np.arange(5)):
            assert (np.diff(density.curve.chi2(side)) > 0).all()


@FUZZ
@given(PEAKS, PEAKS, st.floats(0.1, 5), st.sampled_from(["limit", "range", "none", "phase"]))
def test_products_multiply(first, second, upper, third):
    parts = [densities.gaussian(*peak, third == "phase") for peak in (first, second)]
    parts += {"limit": [densities.limit(upper, 0.9)], "range": [densities.interval(0, upper)]}.get(
        third, []
    )
    x = (TURN if third == "phase" else LINE)[1:] + 1e-7
    exact, found = sum(log_l(part, x) for part in parts), log_l(densities.product(parts), x)
    scaled = np.exp(exact - exact.max())
    assert np.abs(np.exp(found - exact.max()) - scaled).sum() < 3e-3 * scaled.sum()


def test_the_papers_constant():
    sigmas = np.array([0.0011, 0.0125, 0.031, 0.00235, 8.28, 139.08])
    for found in data("ordering=both").likelihoods.values():
        assert found.log_constant == pytest.approx(-np.log(sigmas * math.sqrt(math.tau)).sum())
        assert found.dm2_3l == 2.473e-3
        assert all(len(curve.pieces) == 2 for curve in found.curves.values())


@pytest.mark.parametrize(("name", "best", "sigma"), [("r", 0.03, 0.001), ("delta_cp", 0.2, 0.3)])
@pytest.mark.parametrize("rows", [9, 40, 3000])
def test_a_table_of_a_gaussian_is_that_gaussian(name, best, sigma, rows, write):
    pulls = np.sinh(np.linspace(-2.4, 2.6, rows))
    lines = [f"{best + sigma * pull},{pull**2 + 7}" for pull in pulls[::-1]]
    write("table.csv", "\ufeffvalue,Δχ²\r\n" + "\r\n".join(lines))
    x = best + sigma * np.linspace(-8, 8, 101)
    exact = likelihood(name, f"{{value:{best},sigma:{sigma}}}", x)
    assert likelihood(name, "{file:table.csv}", x) == pytest.approx(exact, abs=2e-3)


def test_a_step_in_a_table_makes_no_false_minimum():
    density = densities.table(np.arange(7.0), np.array([1e30, 500, 0, 0, 0, 500, 500]))
    assert density.curve.chi2([2.1, 3, 3.9]) == pytest.approx(0, abs=1e-6)
    assert density.log_peak == pytest.approx(-math.log(2), abs=0.06)


def test_a_table_that_ends_low_has_a_hard_edge():
    curve = densities.table(np.arange(4.0), np.array([0, 1, 4, 9.0])).curve
    assert (curve.low, curve.high, curve.best, curve.minus) == (0, 3, 0, 0)
    assert curve.plus == pytest.approx(1, abs=1e-3)
    assert curve.chi2(3.001) > 1e15


def test_two_bounds_on_the_sum_stay_one_knot():
    mine = "data.measurements.sum_m={upper:0.08,cl:0.95,reference:Me}"
    found = data(f"data.measurements=null {mine} data.bounds=planck")
    sides = [NormalDist(0, upper / 1.959964) for upper in (0.12, 0.08)]
    curve, constant = (
        found.likelihoods["normal"].curves["sum_m"],
        found.likelihoods["normal"].log_constant,
    )
    assert math.exp(constant - curve.chi2(0.07) / 2) == pytest.approx(
        math.prod(2 * side.pdf(0.07) for side in sides), rel=1e-5
    )
    assert len(curve.pieces) == 2
    assert sum(text == "Me" or "Planck" in text for text in found.references) == 2


def test_a_wide_range_and_a_narrow_value():
    both = likelihood("m1", "[{upper:1000},{value:0.01,plus:1e-4,minus:2e-4}]", 0.0101)
    alone = likelihood("m1", "{value:0.01,plus:1e-4,minus:2e-4}", 0.0101)
    assert both == pytest.approx(alone - math.log(1000), abs=1e-3)


def test_orderings_share_the_best_fits_constant(write):
    side = "{offset: %s, measurements: {r: {value: 0.03, sigma: %s}}}"
    write("conf/data/mine.yaml", f"normal: {side % (3, 0.001)}\ninverted: {side % (0, 0.002)}")
    constant = -math.log(0.002 * math.sqrt(math.tau))
    for ordering in ("normal", "inverted", "both"):
        found = data(f"data=mine ordering={ordering}").likelihoods
        assert found["inverted"].log_constant == pytest.approx(constant)
        assert found["normal"].log_constant == pytest.approx(constant - 1.5)


def test_no_measurements(write):
    write("conf/data/none.yaml", "measurements: {}")
    for line in ("data=none", "data.measurements=null", "data.measurements={}"):
        found = data(line).likelihoods["normal"]
        assert (found.curves, found.log_constant) == ({}, 0)


@pytest.mark.parametrize(
    ("edit", "words"),
    [
        ("r.sigma=0.002", "0.0303 ± 0.002"),
        ("r.plus=0.002", "0.0303 +0.002 -0.0011"),
        ("r={upper:0.1}", "from 0 to 0.1"),
        ("sum_m={value:0.1,sigma:0.02}", "0.1 ± 0.02 eV"),
        ("m_ee={upper:36,cl:90%,unit:meV}", "< 0.036 eV at 90%"),
        ("delta_cp={value:-90,sigma:20,unit:deg}", "270 ± 20 deg"),
        ("r=null", None),
    ],
)
@pytest.mark.parametrize("plus", ["", "+"])
def test_edits_from_the_command_line(edit, words, plus):
    name = edit.split("=")[0].split(".")[0]
    assert data(f"{plus}data.measurements.{edit}").description.get(name) == words


def test_an_edit_reaches_both_orderings_unless_it_names_one():
    edit = "data=nufit61 data.%smeasurements.r.sigma=0.002"
    assert [side.curves["r"].plus for side in data(edit % "").likelihoods.values()] == [0.002] * 2
    normal, inverted = (s.curves["r"].plus for s in data(edit % "inverted.").likelihoods.values())
    assert (normal, inverted) == (pytest.approx(0.00046, rel=0.01), 0.002)
    whole = data("data=nufit61 data.measurements.delta_cp={value:3,sigma:0.5}")
    assert whole.likelihoods["inverted"].curves["delta_cp"].best == 3


@pytest.mark.parametrize(
    ("edit", "words"),
    [
        ("sin2_theta12.sigma=0.0016", "0.3088 ± 0.0016"),
        ("sin2_theta12.value=0.3", "0.3 +0.0067 -0.0066"),
        ("sin2_theta12.table=null", "0.3088 +0.0067 -0.0066"),
        ("delta_cp.sigma=10", "normal: 212 ± 10 deg; inverted: 274 ± 10 deg"),
        ("sin2_theta23={value:0.55,sigma:0.006}", "0.55 ± 0.006"),
        ("sin2_theta23.value=0.55 data.measurements.sin2_theta23.sigma=0.006", "0.55 ± 0.006"),
    ],
)
def test_an_edit_of_a_presets_table_starts_from_the_published_numbers(edit, words):
    name = edit.split("=")[0].split(".")[0]
    assert data(f"data=nufit61 data.measurements.{edit}").description[name] == words
    cited = data(f"data=nufit61 data.measurements.{name}.reference=Me")
    assert cited.digest == data("data=nufit61").digest


@pytest.mark.parametrize(
    ("line", "value", "error"),
    [
        ("data=paper", 2.473e-3, 0),
        ("data=nufit60", 2.513e-3, 2e-5),
        ("data=nufit61", 2.511e-3, 2.05e-5),
        ("data=nufit61 data.dm2_3l=2.5e-3", 2.5e-3, 0),
        ("data=nufit61 data.dm2_3l.sigma=4.7e-6", 2.511e-3, 4.7e-6),
        ("data=nufit61 data.dm2_3l.value=2.5e-3", 2.5e-3, 2.05e-5),
        ("data.dm2_3l.sigma=7e-5", 2.473e-3, 7e-5),
        ("data.dm2_3l={value:-2.4e-3,plus:1e-5,minus:3e-5}", 2.4e-3, 2e-5),
    ],
)
def test_the_mass_scale_and_its_error(line, value, error, write):
    spec = resolve(line.split())
    found = spec.data.likelihoods["normal"]
    assert (found.dm2_3l, found.dm2_3l_error) == pytest.approx((value, error))
    assert ("±" in spec.data.description["dm2_3l"]) == bool(error)
    write("again.yaml", json.dumps(spec.config["data"]))
    assert data("data=again.yaml").digest == spec.data.digest


@pytest.mark.parametrize(
    ("line", "released"),
    [
        ("data=paper", "2411ae2e830af00c"),
        ("data=paper_neutrino", "b63dee5768f6e9f3"),
        ("data=pdg_leptons", "f7647fbf071ffe21"),
        ("data.bounds=[planck,kamland_zen]", "b7aa8ea2813cfa2e"),
        ("data.measurements.sum_m={value:-0.036,sigma:0.043}", "a83564f214a84092"),
        (
            "data.measurements.delta_cp={table:[[-180,4],[-90,0],[0,4],[90,9],[180,4]],unit:deg}",
            "c0fe22c67523fa36",
        ),
    ],
)
def test_unchanged_data_keep_the_digest_of_stored_results(line, released):
    assert data(line).digest == released


def test_the_digest_follows_the_numbers_alone(write):
    write(
        "conf/data/copy.yaml", "defaults: [paper]\nreference: Me\nmeasurements: {m1: {file: a.txt}}"
    )
    for name in ("conf/data/a.txt", "b.txt"):
        write(name, "0 0\n0.1 1\n0.2 4")
    first = data("data=copy")
    for same in ("{file:b.txt} ordering=both", "{table:[[0.2,5],[0,1],[0.1,2]]}"):
        assert data(f"data.measurements.m1={same}").digest == first.digest
    write("conf/data/a.txt", "0 0\n0.1 1\n0.2 4.0001")
    assert data("data=copy").digest != first.digest
    assert data("data=copy").description["m1"] != first.description["m1"]
    typed = data("data.measurements.sum_m={upper:0.12,cl:0.95}")
    assert typed.digest == data("data.bounds=planck").digest
    lines = ["", "data.dm2_3l=2.5e-3", "data.inverted.offset=1", "data.bounds=kamland_zen_strong"]
    lines += [
        "data.bounds=kamland_zen",
        "data.bounds=katrin",
        "data.measurements.r.value=0.03030001",
    ]
    assert len({data(line).digest for line in lines}) == len(lines)


def test_dirac_neutrinos_have_no_majorana_phase():
    assert "m_ee" in data("model.mechanism=dirac data.bounds=kamland_zen").description
    with pytest.raises(InputError, match="alpha21, which a model of Dirac"):
        data("model.mechanism=dirac data.measurements.alpha21={value:1,sigma:1}")


@pytest.mark.parametrize(
    ("edit", "words"),
    [
        ("theta12={value:0.3,sigma:0.1}", "Did you mean sin2_theta12?"),
        ("rr=null", "no such observable"),
        ("r.sigam=1", "Did you mean sigma?"),
        ("r=0.03", "must be a mapping"),
        ("r.sigma=0", "data.measurements.r.sigma=0 must be above zero"),
        ("r.value=nan", "must be a number"),
        ("r={value:0.03,sigma:1,plus:1}", "either sigma"),
        ("r={value:0.03,sigma:1,upper:1}", "exactly one"),
        ("r={value:0.03,sigma:1,unit:deg}", "cannot be in deg"),
        ("r={range:[0.2,0.1]}", "must rise"),
        ("r=[{range:[0,0.1]},{range:[0.2,0.3]}]", "exclude each other"),
        ("sin2_theta12.value=33.4", "its sin² is 0.303"),
        ("sin2_theta23={range:[41,50]}", "degrees"),
        ("sin2_theta23={table:[[40,4],[45,0],[50,4]]}", "degrees"),
        ("sin2_theta23.sigma=0.1 data=nufit61", "whole measurement"),
        ("mmu_over_me.value=0.0048", "range of 1"),
        ("delta_cp={value:212,sigma:30}", "unit: deg"),
        ("delta_cp={value:0,sigma:30}", "unit: deg"),
        ("delta_cp={table:[[-90,20],[0,0],[90,20]]}", "unit: deg"),
        ("delta_cp={table:[[1,1],[2,0],[3,1]]}", "whole period"),
        ("delta_cp={table:[[-90,20],[0,0],[90,20],[360,9]],unit:deg}", "0 at 0 but 9 at 360"),
        ("delta_cp={value:400,sigma:30,unit:deg}", "Take whole turns off"),
        ("r={value:0.03,sigma:0.01,truncated:true}", "is not a mass"),
        ("m1={value:-1,sigma:0.1,squared:true}", "five errors below zero"),
        ("m1={value:0,sigma:0.1,squared:true,truncated:false}", "always cut"),
        ("m1={upper:0.1,squared:true}", "exactly one"),
        ("m1={value:1,sigma:0.5,table:[[0,1],[1,0],[2,1]]}", "which its table does not give"),
        ("m1=null data.dm2_3l={value:2.5e-3,sigma:0.02}", "dm2_3l.sigma: 0.02 is over a quarter"),
        ("m1=null data.dm2_3l={value:2.5,sigma:0.02}", "dm2_3l.value=2.5 must be in eV²"),
        ("m1=null data.dm2_3l={value:2.5e-3,plus:2e-5}", "both plus and minus"),
        ("m1=null data=pdg_leptons data.dm2_3l.sigma=2e-5", "dm2_3l.value is missing"),
        ("delta_cp={upper:1}", "Give a range"),
        ("delta_cp.value=3.5 data=nufit61", "looks like radians"),
        ("sum_m={upper:0.1,cl:95}", "such as 0.95"),
        ("sum_m.cl=0.9", "upper: missing"),
        ("m1={table:[[0,0],[1,1]]}", "three rows"),
        ("m1={table:[[0,0],[1,1],[1,2]]}", "two values"),
        ("m1={file:missing.txt}", "missing.txt: no such file"),
        ("m1={file:bad.txt}", "bad.txt, line 3"),
        ("m1={file:first.txt}", "first.txt, line 2"),
        ("m1={file:swapped.txt}", "Δχ² first"),
        ("m1=null data=empty", "empty.yaml is empty"),
        ("m1=null data=radians", "looks like radians"),
        ("m1={file:commas.txt}", "decimal points"),
        ("m1=null data.dm2_3l=2.5", "eV²"),
        ("m1=null data.bounds=dessi", "Did you mean desi?"),
        ("m1=null data.normal.measurements.m2={upper:1}", "one ordering only"),
    ],
)
def test_bad_measurements(edit, words, write):
    write("bad.txt", "0 0\n1 1\n2 nan\n3 9")
    write("first.txt", "m1,chi2\n#N/A,0\n1,1\n2,4\n3,9")
    write("swapped.txt", "chi2,m1\n0,0\n1,1\n4,2")
    write("conf/data/empty.yaml", "")
    write("conf/data/radians.yaml", "defaults: [nufit61]\nmeasurements: {delta_cp: {sigma: 0.3}}")
    write("commas.txt", "0,5;0,2\n1;0\n2;1\n3;4")
    with pytest.raises(InputError) as caught:
        data(f"data.measurements.{edit}")
    assert words in str(caught.value)
