import csv
import json
import math
import shutil
import subprocess
import sys
from itertools import product
from pathlib import Path

import netCDF4
import numpy as np
import pytest

import u1pymc
from u1pymc.errors import InputError
from u1pymc.scans import ranking, total
from u1pymc.theory.priors import ChargePrior

FIXTURE = Path(__file__).with_name("scan_v1.nc")
UNIFORM = ["prior.charges=uniform", "prior.n_max=2"]


@pytest.fixture
def exact(landscape):
    landscape.errors = (0, 0, 0)
    return landscape


def scan(*overrides):
    return u1pymc.scan("HG", ["scan.n_max=3", "output=scan.nc", *overrides])


def test_the_sum_is_eq_19(exact):
    pairs = [(n1, n2, 0) for n1 in range(4) for n2 in range(n1 + 1)]
    prior = {q: 3.0 ** q[0] / 4 ** (q[0] + 2) for q in pairs}
    mass = {(e, d): prior[e] * prior[d] / (1 - 1 / 16) for e, d in product(pairs, pairs[1:])}
    terms = {q: m * math.exp(exact.truth(np.array(q))) for q, m in mass.items()}
    z = sum(terms.values())
    summed = total(scan(), "prior.lambda=3")
    assert summed.log_evidence == pytest.approx(math.log(z))
    assert summed.left_out == pytest.approx(1 - sum(mass.values()))
    assert summed.epsilon_mean == pytest.approx(
        sum(0.05 * q[0][0] * t / z for q, t in terms.items())
    )
    for row in summed.posterior.itertuples():
        assert row.probability == pytest.approx(terms[row.singlet_charges, row.doublet_charges] / z)
    assert summed.marginal("doublet").index[0] == (1, 0, 0)
    functions = {"singlet": ChargePrior(mean=3).probability}
    own = total("scan.nc", "prior.singlet.lambda=3")
    assert total("scan.nc", functions).log_evidence == own.log_evidence != summed.log_evidence


def test_stated_errors_match_the_scatter_of_the_sum(landscape):
    result, rng = scan("scan.n_max=2"), np.random.default_rng(0)
    noises = rng.normal(size=(40, 30)) * result.log_evidence_error.values
    sums = [total(result.assign(log_evidence=result.log_evidence + noise)) for noise in noises]
    log_z, error = np.transpose([(s.log_evidence, s.log_evidence_error) for s in sums])
    assert log_z.std() == pytest.approx(error.mean(), rel=0.35)
    best = [s.posterior.iloc[0] for s in sums]
    scatter = np.std([row.probability for row in best])
    assert scatter == pytest.approx(best[0].probability_error, rel=0.35)


@pytest.mark.parametrize(
    "model",
    [
        ["model.negative_powers=conjugate"],
        ["model.negative_powers=zero", "model.mechanism=seesaw", "model.charges.neutrino=free"],
    ],
)
def test_the_sum_counts_every_assignment_that_a_row_stands_for(exact, model):
    exact.truth = lambda charges: -5.0
    result = scan("scan.n_min=-1", "scan.n_max=2", *model)
    summed = total(result, [*UNIFORM, "prior.n_min=-1"])
    assert (summed.log_evidence, summed.left_out) == pytest.approx((-5, 0))
    assert len(summed.posterior) > result.sizes["assignment"]


def test_heavy_charges_that_cancel_are_summed_over(exact):
    result = scan("model.mechanism=seesaw", "model.charges.neutrino=free")
    assert total(result, [*UNIFORM, "prior.neutrino.n_max=9"]).left_out == 0
    assert total(result, [*UNIFORM, "prior.neutrino.n_min=-1"]).left_out == pytest.approx(0.4)


def test_a_listed_assignment_counts_in_any_spelling(exact):
    Path("list.csv").write_text("singlet,doublet\n1 3 2,0 1 0\n1.5 0 0,1 0 0\n")
    (row,) = total(scan("scan.file=list.csv"), UNIFORM).posterior.itertuples()
    assert (row.singlet_charges, row.doublet_charges) == ((2, 1, 0), (1, 0, 0))
    assert row.prior == pytest.approx(1 / 30)


def test_a_failed_assignment_is_flagged_and_left_out(exact, cli):
    exact.truth = lambda charges: -3.0 if charges[0].any() else math.nan
    result = scan("scan.n_max=2")
    assert total(result, UNIFORM).left_out == pytest.approx(1 / 6)
    assert list(ranking(result).converged) == [True] * 25 + [False] * 5
    assert "No evidence for 5" in cli("scan", "scan.nc").out


def test_tables_in_every_format(landscape, cli):
    scan("model.label=a_b&c")
    rows = json.loads(cli("scan", "scan.nc", "--format", "json").out)
    assert len(rows) == 90
    assert rows == sorted(rows, key=lambda row: -row["log_evidence"])
    assert (rows[0]["singlet_charges"], rows[0]["log_bayes_factor"]) == ([3, 2, 0], 0)
    assert sum(row["probability"] for row in rows) == pytest.approx(1)
    assert json.loads(cli("compare", "scan.nc", "--format", "json").out) == rows
    assert u1pymc.compare("scan.nc").equals(ranking("scan.nc"))
    assert r"a\_b\&c" in cli("scan", "scan.nc", "--format", "latex").out
    assert cli("scan", "scan.nc", "--format", "markdown", "--top", "3").out.count("\n|") == 5
    lines = cli("scan", "scan.nc", *UNIFORM, "--posterior", "--format", "csv").out.splitlines()
    assert [float(row["prior"]) for row in csv.DictReader(lines)] == pytest.approx([1 / 30] * 30)


def test_a_ranking_serves_as_a_list(landscape, cli):
    best = ranking(scan()).head(5)
    Path("best.csv").write_text(cli("scan", "scan.nc", "--format", "csv", "--top", "5").out)
    assert ranking(scan("scan.file=best.csv", "output=best.nc")).model.equals(best.model)


@pytest.mark.parametrize(
    ("prior", "words"),
    [
        ("prior.eps0=1", "new scan"),
        ("prior.lambda=-1", "prior.lambda=-1 must"),
        ({"singlet": lambda n1, n2: 100.0}, "Normalise"),
        ({"neutrino": lambda n1, n2: 0.0}, "does not vary"),
    ],
)
def test_a_bad_prior_is_refused(prior, words):
    with pytest.raises(InputError, match=words):
        total(FIXTURE, prior)


def test_a_version_1_scan_opens_without_the_sampler():
    code = f"""
import sys, u1pymc, u1pymc.cli
assert u1pymc.cli.main(["scan", {str(FIXTURE)!r}]) == 0
u1pymc.plots.scan_maps({str(FIXTURE)!r})
assert not {{"pymc", "numba"}} & set(sys.modules)
"""
    out = subprocess.run([sys.executable, "-c", code], capture_output=True, check=True).stdout
    assert b"Excluded" in out
    assert ranking(FIXTURE).model[1] == "(3,1,0) (1,0,0)"


def test_a_newer_format_is_refused_by_name(cli):
    shutil.copy(FIXTURE, "new.nc")
    with netCDF4.Dataset("new.nc", "a") as root:
        root.format_version = 2
    for arguments in (["new.nc"], ["model=HG", "output=new.nc"]):
        result = cli("scan", *arguments)
        assert result.status == 2
        assert "new.nc has format_version 2" in result.err
