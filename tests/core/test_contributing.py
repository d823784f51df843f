"""The edits that docs/contributing.md shows, made to a copy of the package."""

import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import oracle
import pytest
from scipy import stats

import u1pymc
from u1pymc.inputs.library import SHIPPED
from u1pymc.sources import ROOT

SCRIPT = """
import json, sys
from u1pymc.cli import main
for command in json.loads(sys.argv[1]):
    assert main(command) == 0, command
"""
DATA = {"m_mean": (0.02, 0.004), "s12": (0.3, 0.06), "m2_over_m3": (0.1, 0.02)}


def edit():
    page = (SHIPPED / "docs/contributing.md").read_text("utf-8")
    blocks = re.findall(r"^```py\n(.*?)^```", page, re.DOTALL | re.MULTILINE)
    shutil.copytree(ROOT, "u1pymc", ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("conf", "models"):
        shutil.copytree(SHIPPED / name, name)
    for name, formula in zip(("observables", "seesaw", "observables"), blocks[::2], strict=True):
        with open(f"u1pymc/physics/{name}.py", "a", encoding="utf-8") as file:
            file.write(f"\n\n{formula}")
    places = [
        ("leptons", r'^(?=    mass\("sum_m")'),
        ("leptons", r"^(?=\)\n\nangle = )"),
        ("catalogue", "^MIXINGS.*"),
    ]
    for (name, place), block in zip(places, blocks[1::2], strict=True):
        path = Path(f"u1pymc/theory/{name}.py")
        before, after = re.split(place, path.read_text("utf-8"), flags=re.MULTILINE)
        path.write_text(before + block + after, "utf-8")


def likelihoods(count=300_000, epsilon=0.4):
    rng = np.random.default_rng(0)

    def matrix(rows, columns):
        return oracle.gaussian(rng, count, 3, 3) * epsilon ** np.add.outer(rows, columns)

    dirac, small = matrix((1, 0, 0), (1, 0, 0)), oracle.symmetric(rng, count)
    light = dirac @ (small * epsilon ** np.add.outer((1, 0, 0), (1, 0, 0))) @ dirac.mT
    m3, m2, m1 = np.linalg.svd(light, compute_uv=False).T
    (up, masses, _), (down, *_) = (
        np.linalg.svd(matrix((2, 1, 0), x)) for x in ((2, 1, 0), (1, 0, 0))
    )
    values = {
        "m_mean": np.sqrt(m2 * m3 * 2.511e-3 / (m3**2 - m1**2)),
        "s12": abs(up.conj().mT @ down)[:, 2, 1],
        "m2_over_m3": masses[:, 1] / masses[:, 0],
    }
    mean, angle, ratio = (stats.norm(*DATA[name]).pdf(x) for name, x in values.items())
    return mean * (m2**2 - m1**2 < m3**2 - m2**2), angle * ratio


def test_an_observable_a_mechanism_and_a_sector():
    edit()
    quarks = "charges:\n  mirror: [2, 1, 0]\n  mirror_up: [2, 1, 0]\n  mirror_down: [1, 0, 0]\n"
    leptons = (
        "  singlet: [3, 2, 0]\n  doublet: [1, 0, 0]\n  neutrino: [1, 0, 0]\nmechanism: inverse"
    )
    Path("models/Quarks.yaml").write_text(quarks)
    Path("models/All.yaml").write_text(quarks + leptons)
    measurements = {name: {"value": x, "sigma": sigma} for name, (x, sigma) in DATA.items()}
    Path("conf/data/new.yaml").write_text(json.dumps({"measurements": measurements}))
    both = ["model=All", "data=new", "prior.epsilon=0.4", "sampler.particles=128"]
    alone = [*both, "model=Quarks", "data.measurements.m_mean=null"]
    commands = [
        ["show", *both],
        [*both, "output=all.nc"],
        [*alone, "output=quarks.nc"],
        ["scan", *alone, "model.charges.mirror_down=free", "scan.n_max=1", "output=scan.nc"],
        ["plot", "quarks.nc", "scan.nc", "--out", "figures"],
    ]
    done = subprocess.run([sys.executable, "-c", SCRIPT, json.dumps(commands)], capture_output=True)
    assert done.returncode == 0, done.stderr.decode()
    assert all(word.encode() in done.stdout for word in ("inverse see-saw", "Z_u", "m_mean [eV]"))
    lepton, quark = likelihoods()
    for name, weights in (("all.nc", (lepton, quark)), ("quarks.nc", (quark,))):
        attrs = u1pymc.load(name).attrs
        errors = [attrs["log_evidence_error"], *(stats.sem(x) / x.mean() for x in weights)]
        exact = sum(np.log(x.mean()) for x in weights)
        assert attrs["converged"]
        assert attrs["log_evidence"] == pytest.approx(exact, abs=4 * np.linalg.norm(errors))
    scan = u1pymc.load("scan.nc")
    (row,) = np.flatnonzero((scan.mirror_down_charges == [1, 0, 0]).all("generation"))
    tolerance = 4 * np.hypot(scan.log_evidence_error[row].item(), errors[1])
    assert scan.log_evidence[row].item() == pytest.approx(exact, abs=tolerance)
