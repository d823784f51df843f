"""Scans with the real sampler."""

import math
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pytest

import u1pymc
from u1pymc.scans import ranking, total

QUICK = ["model=AG", "scan.n_max=4", "sampler.precision=0.4", "sampler.particles=64"]


@pytest.fixture(scope="module")
def whole(tmp_path_factory):
    return u1pymc.scan(overrides=[*QUICK, f"output={tmp_path_factory.mktemp('whole')}/scan.nc"])


def test_listed_models_meet_their_reference_values():
    Path("list.csv").write_text("singlet,doublet\n8 3 0,2 1 0\n3 1 0,0 0 0\n3 -1 -2,0 0 0\n")
    result = u1pymc.scan("HG", ["scan.file=list.csv", "model.negative_powers=zero"])
    hprime, aprime, massless = ranking(result).itertuples()
    for row, log_z, epsilon in ((hprime, -13.02, 0.430), (aprime, -15.87, 0.085)):
        assert row.log_evidence_error <= 0.05
        assert abs(row.log_evidence - log_z) < 3.5 * math.hypot(row.log_evidence_error, 0.02)
        assert row.epsilon_mean == pytest.approx(epsilon, abs=0.005)
    assert hprime.epsilon_sd == pytest.approx(0.036, abs=0.003)
    assert (massless.log_evidence, massless.jeffreys) == (-math.inf, "excluded")
    assert "electron massless" in massless.warning


def test_the_sum_meets_the_free_charge_reference():
    prior = ["prior.charges=uniform", "prior.n_max=7"]
    summed = total(u1pymc.scan("AG", ["scan.n_max=7", "sampler.particles=256"]), prior)
    assert abs(summed.log_evidence + 18.28) < 3.5 * math.hypot(summed.log_evidence_error, 0.02)
    assert (summed.left_out, summed.epsilon_mean) == pytest.approx((0, 0.206), abs=0.01)


def test_both_orderings_add():
    Path("list.csv").write_text("singlet\n3 1 0\n")
    result = u1pymc.scan("AG", ["scan.file=list.csv", "ordering=both"])
    error = math.hypot(result.log_evidence_error.item(), 0.01)
    assert abs(result.log_evidence.item() - np.logaddexp(-15.87, -19.10)) < 3.5 * error


@pytest.mark.parametrize("launcher", ["joblib", "submitit_local"])
def test_a_launcher_gives_the_same_result(whole, launcher):
    pytest.importorskip(launcher.partition("_")[0])
    result = u1pymc.scan(overrides=[*QUICK, f"hydra/launcher={launcher}", "scan.shards=2"])
    assert result.equals(whole)


@pytest.mark.parametrize("launcher", ["basic", "joblib"])
def test_a_killed_scan_leaves_no_worker_and_resumes_to_the_same_result(whole, cli, launcher):
    arguments = ["scan", *QUICK, "output=scan.nc", "sampler.cores=1"]
    command = [sys.executable, "-m", "u1pymc", *arguments, f"hydra/launcher={launcher}"]
    with subprocess.Popen(command, stderr=subprocess.PIPE) as process:
        while process.poll() is None and not any(
            path.read_bytes().count(b"\n") > 3 for path in Path().glob("*.parts/*")
        ):
            time.sleep(0.005)
        process.kill()
        # The pipe stays open for as long as any worker lives.
        process.communicate(timeout=60)
    assert "carrying on" in cli(*arguments).err
    assert u1pymc.load("scan.nc").equals(whole)
