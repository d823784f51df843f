"""Summaries, plots and scans of models with other flavons."""

from pathlib import Path

import numpy as np
import pytest

import u1pymc
from u1pymc import plots

QUICK = ["sampler.particles=64", "sampler.precision=0.2", "model.negative_powers=zero"]


def test_ratios_go_by_their_flavons_names(cli):
    done = cli("model=Aprime", "model.flavons={phi:-1,eta:-2}", "output=a.nc", *QUICK)
    assert {"phi", "eta"} < {line.split(" = ")[0] for line in done.out.splitlines()}
    assert "epsilon" not in u1pymc.load("a.nc").posterior
    labels = [x.get_text() for x in plots.epsilon("a.nc").axes[0].get_yticklabels()]
    assert [label.rpartition(": ")[2] for label in labels] == [r"$\phi$", r"$\eta$"]
    assert "epsilon" in {Path(line).stem for line in cli("plot", "a.nc").out.split()}


def test_a_scan_under_a_cyclic_group_with_two_heavy_neutrinos(cli):
    lines = ["model=AG", "model.symmetry=[Z4]", "model.mechanism=dirac", *QUICK]
    lines += ["model.charges.neutrino=[0,0]", "data.measurements={}"]
    lines += ["data.measurements.mtau_over_me={value:30,sigma:3}", "prior.charges=uniform"]
    lines += ["prior.n_min=3", "prior.n_max=4"]
    scan = u1pymc.scan(overrides=[*lines, "scan.n_min=3", "scan.n_max=4", "output=scan.nc"])
    summed, run = u1pymc.scans.total(scan), u1pymc.run(overrides=lines).attrs
    error = np.hypot(summed.log_evidence_error, run["log_evidence_error"])
    assert abs(summed.log_evidence - run["log_evidence"]) < 4 * error
    assert summed.left_out == 0
    assert "(4,3,0)" in (text := cli("scan", "scan.nc").out)
    assert "nan" not in text
    assert cli("plot", "scan.nc").status == 0


@pytest.mark.parametrize(
    "line",
    ["model.charges.higgs_down=2", "model.symmetry=[Z4]", "prior.flavons.epsilon.epsilon=0.2"],
)
def test_runs_that_differ_in_a_key_which_one_leaves_unset_are_told_apart(line):
    plain, other = (u1pymc.run("Aprime", [*QUICK, *more]) for more in ([], [line]))
    table = u1pymc.compare([plain, other])
    assert table.name.nunique() == 2
    gap = abs(plain.attrs["log_evidence"] - other.attrs["log_evidence"])
    assert table.log_bayes_factor.tolist() == pytest.approx([0, -gap])


def test_a_massless_neutrino_with_free_charges_cannot_give_a_mass():
    lines = [*QUICK, "model.mechanism=dirac", "data.measurements={}"]
    two, three = (
        u1pymc.run("AG", [*lines, f"model.charges.neutrino={x}"]) for x in ([0, 0], [0, 0, 0])
    )
    assert u1pymc.forecast(two, three, "m_lightest", 0.01).log_bayes_factor == -np.inf
