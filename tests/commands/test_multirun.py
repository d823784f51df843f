import json
from pathlib import Path

import pytest

import u1pymc
from u1pymc import sweeping

GRID = ("model=AG,HG", "prior.lambda=1,2,3", "prior.eps0=0.01,inf")


def test_a_sweep_writes_a_file_per_job_and_a_table_per_setting(cli, sampler):
    done = cli(GRID[0], "-m", *GRID[1:], "--reference", "ag")
    assert (done.status, len(list(Path("outputs").iterdir()))) == (0, 12)
    assert done.out.count("Bayes factors against A_G") == 6
    assert "prior.lambda=3 prior.eps0=inf" in done.out
    grid = u1pymc.sweep(GRID, reference="AG")
    assert len(sampler.calls) == 12
    assert dict(grid.sizes) == {"model": 2, "prior.lambda": 3, "prior.eps0": 2}
    assert grid.equals(u1pymc.compare("outputs", "AG").to_xarray().transpose(*grid.dims))


def test_a_key_without_effect_still_has_its_rows(cli, sampler):
    done = cli("model=Hprime", "prior.lambda=1,2,3", "--format", "json", "--multirun")
    rows = json.loads(done.out)
    assert [(row["prior.lambda"], row["log_bayes_factor"]) for row in rows] == [
        (mean, 0) for mean in (1, 2, 3)
    ]
    assert (len(sampler.calls), done.err.count("no effect")) == (1, 1)
    assert u1pymc.sweep(["model=H,HG", "prior.lambda=1,2"]).log_evidence.notnull().sum() == 4


@pytest.mark.parametrize(
    "data",
    [
        "data=paper,paper_neutrino",
        "data.bounds=[],[desi]",
        "data.measurements.r.sigma=0.001,0.002",
    ],
)
@pytest.mark.parametrize("models", ["H", "A,H"])
def test_a_sweep_over_data_gives_a_table_per_data_set(cli, sampler, data, models):
    assert cli("-m", f"model={models}", data).out.count("Bayes factors against") == 2
    grid = u1pymc.sweep([f"model={models}", data])
    assert list(grid.dims) == ["model", data.partition("=")[0]]
    assert grid.probability.sum().item() == pytest.approx(2)
    assert cli("compare", "outputs").status == (2 if models == "H" else 0)


def test_orderings_of_one_data_set_are_compared(cli, sampler):
    done = cli("-m", "data=nufit61", "ordering=normal,inverted")
    assert done.out.count("Bayes factors against") == 1


@pytest.mark.parametrize(
    ("arguments", "messages"),
    [
        (["model=A,Nope", "prior.eps0=1,-1"], ["Nope", "prior.eps0"]),
        (["model=A,H", "output=one.nc"], ["Give a folder"]),
        (["model=A,H", "--reference", "AG"], ["Choose from: A, H"]),
        (["model=A,H", "hydra/launcher=ray"], ["no such launcher"]),
    ],
)
def test_every_job_is_checked_before_any_runs(cli, sampler, arguments, messages):
    done = cli("-m", *arguments)
    assert (done.status, sampler.calls) == (2, [])
    assert all(message in done.err for message in messages)


def test_every_failure_is_reported_and_the_rest_are_compared(cli, sampler):
    sampler.before = lambda spec: 1 / (not spec.model.name.startswith("A"))
    done = cli("-m", "model=A,H,Aprime,Hprime", "--reference", "A")
    assert done.status == 1
    assert "model=A failed: ZeroDivisionError" in done.err
    assert "model=Aprime failed" in done.err
    assert "H′" in done.out
    with pytest.raises(RuntimeError, match="model=A failed"):
        u1pymc.sweep(["model=A,H"])


def test_an_interrupted_sweep_carries_on(cli, sampler):
    def interrupt(spec):
        if len(sampler.calls) == 2:
            raise KeyboardInterrupt

    sampler.before = interrupt
    assert cli("-m", "seed=1,2,3").status == 130
    sampler.before = lambda spec: None
    assert cli("-m", "seed=1,2,3").status == 0
    assert [spec.seed for spec in sampler.calls] == [1, 2, 3]


def test_jobs_that_run_at_once_share_the_cores(cli, sampler, monkeypatch):
    monkeypatch.setattr(sweeping, "usable_cores", lambda: 8)
    monkeypatch.setattr(sweeping, "concurrency", lambda launcher, jobs: 3)
    cli("-m", "seed=1,2,3")
    assert [spec.sampler.cores for spec in sampler.calls] == [2, 2, 2]


def test_a_sweep_declared_in_a_file(cli, sampler):
    files = {
        "prior/flat": "eps0: inf",
        "prior/usual": "eps0: 0.01",
        "experiment/x": "hydra:\n  mode: MULTIRUN\n  sweep: {dir: grid}\n"
        "  sweeper: {params: {model: 'A,H', prior: 'flat,usual'}}",
    }
    for name, text in files.items():
        Path(f"conf/{name}").parent.mkdir(parents=True, exist_ok=True)
        Path(f"conf/{name}.yaml").write_text(text)
    assert cli("+experiment=x", "--reference", "A").out.count("Bayes factors against A") == 2
    assert len(list(Path("grid").iterdir())) == 4
    assert dict(u1pymc.sweep(["+experiment=x"]).sizes) == {"model": 2, "prior": 2}
    assert "no effect" in cli("+experiment=x", "--run", "hydra.run.dir=one").out
    assert (len(sampler.calls), len(list(Path("one").iterdir()))) == (5, 1)


def test_experiments_that_choose_models_are_compared(cli, sampler):
    Path("conf/experiment").mkdir(parents=True)
    for name in "AH":
        Path(f"conf/experiment/{name}.yaml").write_text(f"defaults: [override /model: {name}]")
    assert cli("-m", "+experiment=A,H").out.count("Bayes factors against") == 1
