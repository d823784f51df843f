"""The commands with the real sampler, launchers and signals."""

import json
import math
import signal
import subprocess
import sys
from pathlib import Path

import arviz
import pytest

import u1pymc

QUICK = ("sampler.precision=0.5", "sampler.draws=50")


def test_a_real_result_is_summarised_and_opens_in_arviz(cli):
    done = cli("model=HG", "output=hg.nc", *QUICK)
    assert "Most probable doublet charges" in done.out
    result = arviz.from_netcdf("hg.nc")
    assert float(done.out.split("log Z = ")[1].split()[0]) == pytest.approx(
        result.attrs["log_evidence"], abs=0.005
    )
    assert set(result.posterior.data_vars) <= set(result.prior.data_vars)
    assert "singlet_charges[1]" in arviz.summary(result, kind="stats").index


@pytest.mark.parametrize(
    ("in_data", "options"),
    [
        ("sum_m={value:0.08,sigma:0.01}", {"value": 0.08, "sigma": 0.01}),
        ("sum_m={upper:0.0642,cl:0.95}", {"value": 0.0642, "upper": True, "cl": 0.95}),
        ("sum_m={range:[0,0.062]}", {"value": 0.062, "upper": True}),
    ],
)
def test_a_forecast_agrees_with_full_runs(in_data, options):
    today = [u1pymc.run(model) for model in ("Aprime", "Hprime")]
    later = [u1pymc.run(model, [f"data.measurements.{in_data}"]) for model in ("Aprime", "Hprime")]
    full = u1pymc.compare(later, reference="Hprime").loc["Aprime"]
    found = u1pymc.forecast(*today, "sum_m", **options)
    error = math.hypot(found.log_bayes_factor_error, full.log_bayes_factor_error)
    assert found.log_bayes_factor == pytest.approx(full.log_bayes_factor, abs=3.5 * error)


@pytest.mark.parametrize("launcher", ["joblib", "submitit_local"])
def test_a_launcher_gives_the_evidence_of_a_plain_run(cli, launcher):
    plain = u1pymc.run(overrides=[*QUICK, "seed=1", "output=plain.nc"])
    done = cli("-m", "seed=1,2", *QUICK, f"hydra/launcher={launcher}", "--format", "json")
    assert done.status == 0, done.err
    evidences = {row["seed"]: row["log_evidence"] for row in json.loads(done.out)}
    assert evidences[1] == plain.attrs["log_evidence"] != evidences[2]


def test_ctrl_c_stops_a_sweep_and_keeps_what_is_finished():
    command = [sys.executable, "-m", "u1pymc", "-m", "seed=range(100)"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        next(line for line in process.stderr if "log Z" in line)
        process.send_signal(signal.SIGINT)
        assert "Traceback" not in process.stderr.read()
    assert process.returncode == 130
    assert 1 <= len(u1pymc.compare("outputs")) == len(list(Path("outputs").iterdir())) < 100
