import logging
import os
import signal
import time
from pathlib import Path

import hydra
import pytest
from hydra.core.global_hydra import GlobalHydra

from u1pymc.config.compose import Composer, resolve
from u1pymc.config.sweeps import expand
from u1pymc.errors import InputError
from u1pymc.launch import jobs, launchers

JOBLIB = ["hydra/launcher=joblib", "hydra.launcher.n_jobs=2"]
LOCAL = ["hydra/launcher=submitit_local"]


def choose(overrides):
    return Composer().resolve(overrides, 0).launcher


def launch(function, tasks, overrides):
    return jobs.launch(function, tasks, choose(overrides))


def concurrency(overrides, count):
    return jobs.concurrency(choose(overrides), count)


def label(overrides):
    return resolve(overrides).model.label, os.getpid()


def die(overrides):
    if overrides == ["die"]:
        while not Path("lived").exists():
            time.sleep(0.05)
        time.sleep(1)
        os.kill(os.getpid(), signal.SIGKILL)
    Path("lived").touch()
    return overrides


class Stubborn(Exception):
    def __init__(self, first, second):
        super().__init__(first + second)


def fail(overrides):
    raise Stubborn("no", " luck")


def test_the_last_sweep_varies_fastest():
    assert expand(["model=AG,HG", "hydra/launcher=joblib", "seed=3", "prior.eps0=0.01,inf"]) == [
        [f"model={model}", "hydra/launcher=joblib", "seed=3", f"prior.eps0={eps0}"]
        for model in ("AG", "HG")
        for eps0 in ("0.01", "inf")
    ]


@pytest.mark.parametrize(
    ("line", "key", "values"),
    [
        ("seed=range(1,4)", "seed", [1, 2, 3]),
        ("model=glob(H*,exclude=HG)", "model.name", ["H", "Hprime"]),
        ("model=H',A'", "model.name", ["Hprime", "Aprime"]),
        ("model=H′,Aμτ", "model.name", ["Hprime", "Amutau"]),
        ("model.label=é x,b", "model.label", ["é x", "b"]),
        ("model.label=$H_{G}$", "model.label", ["$H_{G}$"]),
        ("prior.eps_max=1/2,1/4", "prior.eps_max", [0.5, 0.25]),
        ("prior.epsilon=null,0.2", "prior.epsilon", [None, 0.2]),
        ("data.bounds=[],[desi]", "data.bounds", [[], ["desi"]]),
        ("model.charges.singlet=[3,1,0],free", "model.charges.singlet", [[3, 1, 0], "free"]),
        ("data.measurements.m1={upper:1},{upper:2}", "data.measurements.m1.upper", [1, 2]),
    ],
)
def test_sweep_grammar(line, key, values):
    found = [resolve(job).config for job in expand([line])]
    for part in key.split("."):
        found = [tree[part] for tree in found]
    assert found == values


@pytest.mark.parametrize(
    ("sweep", "values"),
    [
        ("sort(range(0.55,0.3,-0.1))", "0.35 0.45 0.55"),
        ("sort(range(0.35,0.6,0.1),reverse=true)", "0.55 0.45 0.35"),
        ("sort(range(10,0,-4))", "2 6 10"),
        ("sort(sweep=range(1,10,4),reverse=true)", "9 5 1"),
        ("sort(shuffle(range(8)))", "0 1 2 3 4 5 6 7"),
        ("range(0.1,0.4,0.1)", "0.1 0.2 0.3"),
        ("range(0,0.9,0.3)", "0.0 0.3 0.6"),
        ("int(range(0.5,5,1.5))", "0 2 3"),
        ("float(range(start=1,stop=3))", "1.0 2.0"),
        ("choice(range(1,3),5)", "1 2 5"),
        ("range(1,3),5", "1 2 5"),
    ],
)
def test_a_range_holds_the_values_that_it_names(sweep, values):
    assert expand([f"key={sweep}"]) == [[f"key={value}"] for value in values.split()]


def test_a_shuffled_range_is_the_range_in_another_order():
    shuffled, plain = expand(["seed=shuffle(range(50))"]), expand(["seed=range(50)"])
    assert shuffled != plain and sorted(shuffled) == sorted(plain)


@pytest.mark.parametrize(
    ("overrides", "message"),
    [
        (["seed=range(1000000000000)"], "limit of 10,000"),
        (["seed=range(200)", "prior.n_max=range(200)"], "limit of 10,000"),
        (["seed=range(0,3,0)"], "step"),
        (["seed=range(0,nan)"], "finite"),
        (["seed=range(3,1)"], "no value"),
        (["prior.epsilon=range(0,1,1/3)"], "list the values"),
        (["seed=int(range(1,3),7)"], "list the values"),
        (["seed=interval(0,1)"], "no list"),
        (["model=glob(zz*)"], "no value"),
        (["seed=glob(*)"], "groups only"),
    ],
)
def test_bad_sweeps(overrides, message):
    with pytest.raises(InputError, match=message):
        expand(overrides)


@pytest.mark.parametrize("launcher", [[], JOBLIB, LOCAL], ids=["basic", "joblib", "submitit"])
def test_every_outcome_comes_back_in_order(launcher, write):
    write("models/Mine.yaml", "defaults: [H]\nlabel: mine")
    tasks = [["model=Hprim"], ["model=Mine"], ["seed=-1"]]
    first, (name, pid), last = launch(label, tasks, launcher)
    assert isinstance(first, InputError) and "Hprime" in str(first)
    assert isinstance(last, InputError) and "seed" in str(last)
    assert name == "mine"
    assert (pid == os.getpid()) == (not launcher)
    assert sorted(os.listdir()) == ["models", "outputs"][: 1 + (launcher == LOCAL)]


@pytest.mark.parametrize("launcher", [JOBLIB, LOCAL], ids=["joblib", "submitit"])
def test_a_killed_worker_loses_only_its_job(launcher):
    alive, dead = launch(die, [["live"], ["die"]], launcher)
    assert alive == ["live"]
    assert "did not finish" in str(dead)


def test_an_exception_that_cannot_be_pickled_is_reported():
    [error] = launch(fail, [[]], JOBLIB)
    assert "Stubborn: no luck" in str(error)
    assert "in fail" in error.__notes__[0]


def test_no_worker_is_kept_to_run_old_code_in_the_next_sweep():
    first, second = ({pid for _, pid in launch(label, [[], []], JOBLIB)} for _ in range(2))
    assert not first & second


def test_concurrency():
    assert concurrency([], 5) == concurrency(["hydra/launcher=submitit_slurm"], 5) == 1
    assert concurrency(["hydra/launcher=joblib", "hydra.launcher.n_jobs=3"], 5) == 3
    assert concurrency(["hydra/launcher=joblib", "hydra.launcher.n_jobs=3"], 2) == 2
    assert 1 <= concurrency(LOCAL, 1000) <= os.cpu_count()


@pytest.mark.parametrize(
    ("overrides", "message"),
    [
        (["hydra/launcher=joblb"], "Did you mean joblib"),
        (["hydra/launcher=joblib", "+hydra.launcher.njobs=2"], "Did you mean n_jobs"),
        (["hydra/launcher=joblib", "hydra.launcher.n_jobs=two"], "n_jobs=two"),
        (["hydra/launcher=joblib", "hydra.launcher.n_jobs=0"], "n_jobs=0"),
        (["hydra.launcher.n_jobs=2"], "hydra/launcher=NAME"),
        (
            ["hydra/launcher=joblib", "hydra.launcher._target_=print"],
            "_target_=print is not supported",
        ),
        (["hydra/launcher=submitit_slurm", "hydra.launcher.cpus_per_task=0"], "at least 1"),
        (["hydra/launcher=submitit_local", "hydra.launcher.nodes=2"], "only one node"),
        (["hydra.nonsense=1"], "hydra.nonsense"),
    ],
)
def test_bad_launcher_settings(overrides, message):
    with pytest.raises(InputError, match=message):
        launch(label, [[]], overrides)


def test_a_missing_launcher_names_its_extra(monkeypatch):
    monkeypatch.setattr(launchers, "find_spec", lambda name: None)
    with pytest.raises(InputError, match=r"u1pymc\[slurm\]"):
        launch(label, [[]], ["hydra/launcher=submitit_slurm"])


def test_slurm_without_sbatch(monkeypatch):
    monkeypatch.setenv("PATH", "")
    with pytest.raises(InputError, match="where sbatch works"):
        launch(label, [[]], ["hydra/launcher=submitit_slurm"])


def test_an_unwritable_outputs_folder():
    Path("outputs").touch()
    with pytest.raises(InputError, match="Cannot write in outputs"):
        launch(label, [[]], LOCAL)


def test_a_users_own_hydra_is_left_alone(write):
    folder = write("own/app.yaml", "size: 1").parent.resolve()
    handlers = list(logging.getLogger().handlers)
    with hydra.initialize_config_dir(str(folder), job_name="own", version_base="1.3"):
        assert launch(label, [["model=A"]], [])[0][0] == "A"
        config = hydra.compose("app", ["size=2"], return_hydra_config=True)
        assert (config.size, config.hydra.job.name) == (2, "own")
    assert not GlobalHydra.instance().is_initialized()
    assert logging.getLogger().handlers == handlers
