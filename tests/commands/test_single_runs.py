import subprocess
import sys
from pathlib import Path

import pytest
import yaml

import u1pymc
from u1pymc.results import identity

DATA = "dm2_3l: 2.5e-3\nreference: {reference}\nmeasurements:\n  r: {{value: {r}, sigma: 0.001}}\n"


def write(name, text):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(text, encoding="utf-8")


def test_a_run_prints_its_summary_and_writes_one_file(cli, sampler):
    done = cli("model=Hprime", "prior.lambda=3")
    (path,) = Path("outputs").iterdir()
    assert done.status == 0
    assert "log Z = -6.00 ± 0.03" in done.out
    assert "prior.lambda has no effect" in done.out
    assert done.out.count("1403.4528") == 1
    assert path.name.startswith("Hprime-")
    assert str(path) in done.out
    assert done.err == "Compiling, once\n"


@pytest.mark.parametrize("same", ["model=hprime", "sampler.cores=1", "prior.log_sigma=1"])
def test_the_same_run_is_reused(cli, sampler, same):
    first = u1pymc.run("Hprime")
    assert "Reusing" in cli(same).err
    assert u1pymc.run(overrides=[same]).attrs == first.attrs
    assert len(sampler.calls) == 1


@pytest.mark.parametrize(
    "change",
    [
        "force=true",
        "seed=1",
        "prior.eps0=inf",
        "ordering=inverted",
        "sampler.precision=0.1",
        "model.charges.singlet=[8,4,0]",
        "model.label=Mine",
        "data.measurements.r.sigma=0.002",
    ],
)
def test_a_changed_run_is_not(cli, sampler, change):
    assert (cli().status, cli(change).status, len(sampler.calls)) == (0, 0, 2)


def test_edited_data_and_code_outdate_a_result(cli, sampler, monkeypatch):
    for r, reference in ((0.03, "Us"), (0.031, "Us"), (0.031, "Them")):
        write("conf/data/mine.yaml", DATA.format(r=r, reference=reference))
        assert reference in cli("data=mine").out
    monkeypatch.setattr(identity, "code_digest", lambda: "edited")
    cli("data=mine")
    assert len(sampler.calls) == 4


def test_output_never_silently_replaces_anything_else(cli, sampler):
    assert cli("output=my runs/h.nc").status == cli("output=my runs/h.nc").status == 0
    refused = cli("output=my runs/h.nc", "seed=1")
    assert (refused.status, len(sampler.calls)) == (2, 1)
    assert "holds a different result (seed=0)" in refused.err
    write("thesis.nc", "Precious.")
    assert cli("output=thesis.nc").status == 2
    assert Path("thesis.nc").read_text() == "Precious."
    assert cli("output=my runs/h.nc", "seed=1", "force=true").status == 0
    assert u1pymc.load("my runs/h.nc").attrs["seed"] == 1


def test_an_output_taken_meanwhile_loses_neither_result(cli, sampler):
    sampler.before = lambda spec: spec.seed or u1pymc.run(overrides=["seed=1", "output=h.nc"])
    assert "saved as Hprime-" in cli("output=h.nc").err
    assert sorted(u1pymc.load(path).attrs["seed"] for path in Path().glob("*.nc")) == [0, 1]


def test_a_damaged_result_is_run_again(cli, sampler):
    path = Path(u1pymc.run().attrs["path"])
    path.write_bytes(path.read_bytes()[:5000])
    assert (cli().status, len(sampler.calls)) == (0, 2)


def test_an_unwritable_output_is_found_before_sampling(cli, sampler):
    write("file", "")
    assert "Cannot write file/h.nc" in cli("output=file/h.nc").err
    assert not sampler.calls


def test_a_label_cannot_steer_the_path(cli, sampler, folder):
    write("models/Mine.yaml", "label: ../../x\ncharges: {singlet: [6,2,0], doublet: [1,1,0]}")
    cli("model=Mine", "output=new/")
    assert [path.parent for path in folder.rglob("*.nc")] == [folder / "new"]


def test_an_edited_model_says_what_it_has_become(cli, sampler):
    out = cli("model=H", "model.mechanism=dirac", "model.charges.singlet=free").out
    assert "Mechanism dirac; charges: singlet free, doublet (2, 1, 0), neutrino (0, 0, 0)" in out
    assert (
        "Mechanism weinberg; charges: singlet (3, 2, 0), doublet (0, 0, 0)\n" in cli("model=A").out
    )
    assert "differ in model.mechanism: weinberg for A, dirac for H" in cli("compare", "outputs").err


def test_cfg_prints_the_config_and_runs_nothing(cli, sampler):
    config = yaml.safe_load(cli("model=HG", "--cfg", "job", "prior.lambda=3").out)
    assert (config["model"]["charges"]["singlet"], config["prior"]["lambda"]) == ("free", 3)
    assert not sampler.calls


def test_ctrl_c_leaves_nothing(cli, sampler):
    def interrupt(spec):
        raise KeyboardInterrupt

    sampler.before = interrupt
    assert cli().status == 130
    assert not list(Path("outputs").iterdir())


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["prior.lamda=3"], "lambda"),
        (["comapre", "outputs"], "'comapre' is not KEY=VALUE"),
        (["model=A,H"], "Add -m"),
        (["-m", "--cfg", "job", "seed=1,2"], "prints one job"),
        (["--foo"], "unrecognized"),
        (["compare"], "PATH"),
        (["compare", "."], "holds no run"),
        (["compare", "a.nc", "--format", "xml"], "invalid choice"),
        (["forecast", "a.nc", "b.nc", "sum_m"], "such as sum_m=0.10"),
        (["show", "model=Nope"], "Nope"),
    ],
)
def test_a_mistake_is_one_short_message(cli, arguments, message):
    done = cli(*arguments)
    assert (done.status, done.out, done.err.count("\n")) == (2, "", 1)
    assert message in done.err


def test_quick_commands_import_nothing_heavy(sampler):
    paths = [u1pymc.run(model).attrs["path"] for model in ("A", "H")]
    commands = [["--help"], ["show"], ["model=H"], ["-m", "model=A,H"], ["compare", "outputs"]]
    commands += [["forecast", *paths, "r=0.25", "--sigma", "1"]]
    script = f"""
import sys, u1pymc.cli
assert not any(u1pymc.cli.main(command) for command in {commands})
heavy = {{"pymc", "numba", "arviz", "xarray", "pandas", "scipy"}} & set(sys.modules)
assert not heavy, heavy
u1pymc.compare([u1pymc.load(path) for path in {paths}])
assert "pymc" not in sys.modules
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
