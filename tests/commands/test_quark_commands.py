"""Every command on quark models."""

import json
from pathlib import Path

import numpy as np
import pytest

import u1pymc

QUARKS = ["model=QG", "model.charges.quark=[3,2,0]", "model.charges.down=[1,0,0]"]
QUICK = ["sampler.particles=64", "sampler.precision=0.1", "data.sizes=true"]
HIGGS = "model.charges.higgs_down"


def test_sweep_compare_forecast_and_plot(cli):
    ups = "model.charges.up=[4,1,0],[4,2,0]"
    swept = cli("-m", *QUARKS, *QUICK, ups, f"{HIGGS}=free", "data.measurements.delta_ckm=null")
    assert swept.status == 0
    assert "ordering" not in swept.out
    files = sorted(map(str, Path("outputs").glob("*.nc")))
    assert len(json.loads(cli("compare", *files, "--format", "json").out)) == 2

    found = u1pymc.forecast(*files, "delta_ckm", 1.139, 0.023)
    configs = [json.loads(u1pymc.load(x).attrs["config"])["model"]["charges"]["up"] for x in files]
    full = [
        u1pymc.run(
            overrides=[*QUARKS, *QUICK, f"model.charges.up={x}", f"{HIGGS}=free", "output=full/"]
        ).attrs
        for x in configs
    ]
    error = np.linalg.norm([found.log_bayes_factor_error, *(x["log_evidence_error"] for x in full)])
    wanted = full[0]["log_evidence"] - full[1]["log_evidence"]
    assert found.log_bayes_factor == pytest.approx(wanted, abs=4 * error)

    drawn = {Path(line).stem for line in cli("plot", "outputs").out.split()}
    assert drawn >= {"bayes_factors", "charges-QG", "posteriors", "contours", "prior_predictive"}


def test_a_scan_tells_higgs_charges_apart_only_where_sizes_count(cli):
    lines = [*QUARKS, "model.charges.up=[4,1,0]", *QUICK, f"{HIGGS}=free"]
    lines += ["scan.n_min=2", "scan.n_max=3"]
    assert u1pymc.scan(overrides=[*lines, "data.sizes=false"]).sizes["assignment"] == 1
    scan = u1pymc.scan(overrides=[*lines, "output=scan.nc"])
    assert scan.higgs_down_charges.values.tolist() == [2, 3]
    assert abs(scan.log_evidence[0] - 18.38) < 4 * np.hypot(scan.log_evidence_error[0], 0.02)
    assert u1pymc.scans.total(scan).posterior.prior.sum() == pytest.approx(4 / 27 + 8 / 81)
    assert "Posterior, higgs_down: 3 0.6" in cli("scan", "scan.nc").out
    assert cli("plot", "scan.nc").status == 0
    Path("list.csv").write_text("Higgs down,note\n3,a\n")
    listed = u1pymc.scan(overrides=[*lines, "scan.file=list.csv"])
    assert listed.log_evidence.item() == scan.log_evidence[1]
