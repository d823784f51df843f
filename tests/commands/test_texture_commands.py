"""Summaries, plots and scans of models with other flavons."""

from pathlib import Path

import numpy as np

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
