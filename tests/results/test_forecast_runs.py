"""Forecasts that sample, against runs with the measurement in their data."""

import json
import math
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import u1pymc
from u1pymc import inference
from u1pymc.config.compose import resolve, restore
from u1pymc.results.identity import run_key
from u1pymc.text import to_json

TABLE = "0.35 25\n0.42 4\n0.47 0\n0.51 2\n0.56 0.5\n0.6 6\n0.66 30\n"
TAIL = ("sum_m", 0.2, 0.02)


def run_pair(*overrides):
    """Runs at seed 99 are only checks, whose own errors count, so they may be small."""
    overrides += ("sampler.particles=128",) * ("seed=99" in overrides)
    return [u1pymc.run(model, overrides) for model in ("Hprime", "Aprime")]


def assert_agrees(found, later):
    log_b = later[0].attrs["log_evidence"] - later[1].attrs["log_evidence"]
    errors = [result.attrs["log_evidence_error"] for result in later]
    error = math.hypot(found.log_bayes_factor_error, *errors)
    assert found.log_bayes_factor == pytest.approx(log_b, abs=3.5 * error)
    assert found.log_bayes_factor_error < 0.15


@pytest.fixture
def outcomes(monkeypatch):
    """List the outcomes of runs, each after the functions in `changes` have altered it."""

    class Outcomes(list):
        changes = ()

    def integrate(*arguments, real=inference.integrate, **options):
        spec, outcome = real(*arguments, **options)
        for change in seen.changes:
            outcome = change(outcome)
        seen.append(outcome)
        return spec, outcome

    seen = Outcomes()
    monkeypatch.setattr(inference, "integrate", integrate)
    return seen


def test_a_gaussian_beyond_the_draws_is_right_at_any_seed():
    later = run_pair("data=nufit61", "seed=99", "data.measurements.m_ee={value:0.03,sigma:0.005}")
    anarchy = u1pymc.run("Aprime", ["data=nufit61"])
    for seed in (3, 5):
        hierarchy = u1pymc.run("Hprime", ["data=nufit61", f"seed={seed}"])
        found = u1pymc.forecast(hierarchy, anarchy, "m_ee", 30, 5, unit="meV")
        assert "H′" in found.sampled
        assert_agrees(found, later)


@pytest.mark.long
@pytest.mark.parametrize(
    ("setting", "arguments", "in_data"),
    [
        ([], ("sum_m", 0.3, 0.02), "{value:0.3,sigma:0.02}"),
        ([], ("m_ee", 0.02), "{value:0.02,sigma:1e-4}"),
        ([], ("m_ee", 3e-4, None, True, 0.9), "{upper:3e-4,cl:0.9}"),
        ([], ("sum_m", 0.0586, None, True), "{upper:0.0586}"),
        ([], ("r", 0.035, 0.0005), "[{value:0.0303,sigma:0.0011},{value:0.035,sigma:0.0005}]"),
        (["ordering=both"], ("sum_m", 0.1, 0.001), "{value:0.1,sigma:0.001}"),
        (["model.mechanism=dirac"], ("m_lightest", 0.03), "{value:0.03,sigma:1e-4}"),
        (
            ["data.measurements.delta_cp={value:200,sigma:30,unit:deg}"],
            ("delta_cp", -20, 10, False, None, "deg"),
            "[{value:200,sigma:30,unit:deg},{value:340,sigma:10,unit:deg}]",
        ),
    ],
)
def test_each_kind_agrees_with_full_runs(setting, arguments, in_data):
    found = u1pymc.forecast(*run_pair(*setting), *arguments)
    assert found.sampled
    added = f"data.measurements.{arguments[0]}={in_data}"
    assert_agrees(
        found, run_pair(*(x for x in setting if "measurements" not in x), added, "seed=99")
    )


def test_each_ordering_keeps_its_own_measurement():
    data = {"normal": "{value:0.47,sigma:0.02}", "inverted": "{value:0.55,sigma:0.02}"}

    def runs(form, *more):
        own = [f"data.{x}.measurements.sin2_theta23={form.format(y)}" for x, y in data.items()]
        return run_pair("ordering=both", *own, *more)

    found = u1pymc.forecast(*runs("{}"), "sin2_theta23", 0.62, 0.01)
    assert_agrees(found, runs("[{},{{value:0.62,sigma:0.01}}]", "seed=99"))


def test_a_mass_ratio_that_the_sampler_widened_is_not_read_from_the_draws():
    aligned = u1pymc.run("Aprime", ["data=pdg_leptons"])
    direct = u1pymc.run("Aprime", ["data=pdg_leptons", "sampler.coordinates=direct"])
    for sigma in (None, 1.0):
        found = u1pymc.forecast(direct, aligned, "mtau_over_me", 3477.5, sigma)
        assert abs(found.log_bayes_factor) < 3.5 * found.log_bayes_factor_error


def test_an_ordering_is_ruled_out_below_its_floor():
    pair = [u1pymc.run("Aprime", [f"ordering={x}"]) for x in ("inverted", "normal")]
    assert u1pymc.forecast(*pair, "sum_m", 0.07, upper=True).log_bayes_factor == -math.inf
    # Between 0.085 and 0.099 eV only the measurement of r stands in the way.
    assert -15 < u1pymc.forecast(*pair, "sum_m", 0.09, upper=True).upper < -5
    # That measurement gives way to a sharper one, so the bound must allow for it.
    assert u1pymc.forecast(*pair, "sum_m", 0.09, 1e-5).upper > -15


@pytest.mark.long
def test_an_ordering_that_cannot_reach_the_value_leaves_the_other():
    found = u1pymc.forecast(*run_pair("ordering=both"), "sum_m", 0.08)
    assert_agrees(found, run_pair("data.measurements.sum_m={value:0.08,sigma:1e-4}", "seed=99"))


@pytest.mark.long
def test_a_curve_shares_its_runs(outcomes):
    pair, values = run_pair(), np.linspace(0.07, 0.15, 41)
    outcomes.clear()
    curve = u1pymc.forecast_curve(*pair, "sum_m", values, sigma=0.003)
    assert len(outcomes) <= 10
    assert curve.log_bayes_factor.notna().all()
    for k in (10, 40):
        added = f"data.measurements.sum_m={{value:{values[k]},sigma:0.003}}"
        assert_agrees(curve.iloc[k], run_pair(added, "seed=99"))


def test_the_stored_config_serves_from_any_folder(folder, monkeypatch, cli):
    model = folder / "models/Mine.yaml"
    model.parent.mkdir()
    model.write_text("charges: {singlet: [8, 3, 0], doublet: [1, 0, 0]}\n")
    Path("octants.txt").write_text(TABLE)
    data = ["data.measurements.sin2_theta23={file:octants.txt}"]
    paths = [str(folder / u1pymc.run(name, data).attrs["path"]) for name in ("Mine", "Aprime")]
    expected = u1pymc.forecast(*map(u1pymc.load, paths), *TAIL)

    model.write_text("charges: {singlet: [1, 0, 0], doublet: [0, 0, 0]}\n")
    monkeypatch.chdir(model.parent)
    files, command = set(folder.rglob("*")), ["forecast", *paths, "sum_m=0.2", "--sigma", "0.02"]
    found = json.loads(cli(*command, "--format", "json").out)
    assert found["log_bayes_factor"] == expected.log_bayes_factor
    assert found["sampled"] == ["Mine", "A′"]
    assert "Sampled Mine and A′ with the measurement added" in str(expected)
    assert set(folder.rglob("*")) == files

    (folder / "octants.txt").write_text(TABLE.replace("0.56 0.5", "0.56 1.5"))
    done = cli(*command)
    assert "now gives other data" in done.out and "after:  log B =" not in done.out
    (folder / "octants.txt").unlink()
    assert "octants.txt" in cli(*command).out


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (
            lambda x: replace(x, unconverged="the runs disagreed"),
            "not converge: the runs disagreed",
        ),
        (lambda x: replace(x, excluded="no point", log_evidence=-math.inf), "excluded: no point"),
        (lambda x: replace(x, log_evidence=x.log_evidence + 20), "contradicts its stored draws"),
    ],
)
def test_a_run_that_fails_gives_no_number(outcomes, change, message):
    pair = run_pair()
    outcomes.changes = [change]
    found = u1pymc.forecast(*pair, *TAIL)
    assert math.isnan(found.log_bayes_factor)
    assert message in found.note


def test_unconverged_draws_are_not_used():
    pair = run_pair()
    assert not u1pymc.forecast(*pair, "sum_m", 0.07, 0.02).sampled
    pair[0].attrs["unconverged"] = "the runs disagreed"
    found = u1pymc.forecast(*pair, "sum_m", 0.07, 0.02)
    assert found.sampled == ("H′",)
    assert "H′ did not converge" in found.note


@pytest.mark.parametrize(
    "overrides",
    [
        ["model=HG", "prior.eps0=inf", "prior.singlet.lambda=3", "data=nufit61", "ordering=both"],
        ["model.mechanism=seesaw", "model.charges.neutrino=[1,0,-1]", "model.negative_powers=zero"],
        ["data=nufit60", "data.bounds=[desi,katrin]", "prior.coefficients=uniform"],
        ["data.measurements.m_ee=[{upper:30,unit:meV},{table:[[0,0],[0.05,1],[0.1,4]]}]"],
    ],
)
def test_a_stored_config_gives_the_same_run(overrides):
    spec = resolve(overrides)
    again = restore(json.loads(to_json(spec.config)))
    assert (run_key(again), again.config) == (run_key(spec), spec.config)
