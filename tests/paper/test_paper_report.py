import json
import math
import re

import numpy as np
import pytest

import u1pymc
from u1pymc import plots
from u1pymc.cli import main
from u1pymc.paper import measures
from u1pymc.paper.claims import check, judge, published
from u1pymc.paper.measures import Number
from u1pymc.paper.study import Study

CHEAP = ["sampler.precision=0.5", "sampler.particles=64", "sampler.runs=8", "sampler.draws=200"]
CHEAP += ["sampler.budget=2e6"]


@pytest.mark.long
def test_the_command_writes_its_report_and_reuses_its_runs(tmp_path, capsys):
    out = tmp_path / "my report, v1"
    assert main(["paper", *CHEAP, "--out", str(out)]) == 0
    assert "H′ against A′, flat ε" in capsys.readouterr().out
    page = (out / "report.html").read_text(encoding="utf-8")
    rows = json.loads((out / "comparison.json").read_text())
    assert len(rows) == sum(map(len, published().values()))
    assert page.count('<td class="verdict">') > len(rows)
    figures = [path.stem for path in (out / "figures").glob("*.pdf")]
    assert all((out / "figures" / f"{name}.png").exists() for name in figures)
    assert re.findall(r'src="(.{10})', page) == ["data:image"] * len(figures)
    assert str(tmp_path) not in page

    study = Study(out / "runs", CHEAP)
    assert [claim.ours for claim in check(study)] == [row["ours"] for row in rows]
    assert study.computed == 0
    flat = measures.log_b(study, "Hprime flat", "Aprime flat")
    assert flat.value == pytest.approx(4.38, abs=4 * flat.error)


def test_other_settings_are_refused(tmp_path, capsys):
    assert main(["paper", "prior.lambda=3", "--out", str(tmp_path)]) == 2
    assert "prior.lambda=3" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("stated", "ours", "difference", "verdict"),
    [
        ({"value": 1.7, "error": 0.4}, Number(1.2, 0.3), "-1.0σ", "agrees"),
        ({"value": 1.3, "error": 0.2}, Number(0.7), "-3.0σ", "differs"),
        ({"range": [1, 2.5], "error": 0.2}, Number(2.0, 0.1), "within", "agrees"),
        ({"range": [-math.inf, 0]}, Number(0.3, 0.1), "", "differs"),
        ({"range": [0.8, 1]}, Number(0.5), "", "differs"),
        ({"range": [0, 1]}, Number(math.nan), "", "cannot tell"),
        ({"text": "H′"}, "H", "", "differs"),
    ],
)
def test_differences_are_in_sigma(stated, ours, difference, verdict):
    claim = judge("section", {"where": "", "statement": "", **stated}, ours)
    assert (claim.difference, claim.verdict) == (difference, verdict)


def passing_by_count(epsilon, size, rng):
    """Count draws of H that pass the 3σ cuts, with LAPACK and none of the product."""
    y = rng.uniform(0.5, 2, (2, size, 3, 3)) * np.exp(2j * np.pi * rng.random((2, size, 3, 3)))
    left, right = epsilon ** np.array([2, 1, 0])[:, None], epsilon ** np.array([5, 3, 0])
    neutrino = (np.triu(y[1]) + np.triu(y[1], 1).mT) * left * left.T
    m2, u_nu = np.linalg.eigh(neutrino @ neutrino.conj().mT)
    r = (m2[:, 1] - m2[:, 0]) / (m2[:, 2] - m2[:, 0])
    kept = abs(r - 0.0303) < 3 * 0.0011
    u_e = np.linalg.svd((y[0] * left * right)[kept])[0][..., ::-1]
    u2 = abs(u_e.conj().mT @ u_nu[kept]) ** 2
    s13 = u2[:, 0, 2]
    angles = np.stack([u2[:, 0, 1] / (1 - s13), u2[:, 1, 2] / (1 - s13), s13], axis=1)
    inside = abs(angles - [0.302, 0.413, 0.0227]) < 3 * np.array([0.0125, 0.031, 0.00235])
    return inside.all(axis=1).sum()


def test_the_earlier_method_is_a_plain_count_of_prior_draws(tmp_path):
    rng, size, batches = np.random.default_rng(0), 100_000, 8
    count = sum(passing_by_count(0.4, size, rng) for _ in range(batches))
    run = Study(tmp_path, ["sampler.precision=0.05", "sampler.particles=512"])["H cuts eps0.4"]
    fraction = plots.fixed_epsilon(u1pymc.load(run.path)).axes[0].lines[0].get_ydata()[0]
    error = math.hypot(run.error, count**-0.5)
    assert math.log(fraction * size * batches / count) == pytest.approx(0, abs=3 * error)
