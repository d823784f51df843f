"""What a user of Hydra expects."""

import json
import math
import pickle
import re
from pathlib import Path

import hydra
import pytest
import yaml
from hydra.core.hydra_config import HydraConfig

import u1pymc
from u1pymc.config import compose
from u1pymc.config.compose import Composer, resolve
from u1pymc.config.sweeps import expand, is_sweep
from u1pymc.errors import InputError
from u1pymc.results.changes import changes
from u1pymc.results.identity import flatten, settings

pytestmark = pytest.mark.filterwarnings("error")
SWEEP = "hydra: {mode: MULTIRUN, sweeper: {params: {model: 'A,H', +seed: 'range(2)'}}}"


@pytest.fixture(autouse=True)
def groups(empty_folder, write):
    write("conf/prior/flat.yaml", "eps0: inf\neps_max: 0.5")
    write("conf/prior/narrow.yaml", "eps0: 0.001\nlambda: 1")


def run(line):
    return resolve(line.split())


def values(line, *keys):
    config = flatten(run(line).config)
    return [config[key] for key in keys]


def jobs(line):
    composer = Composer()
    return [composer.resolve(job, n) for n, job in enumerate(expand(line.split(), composer))]


@pytest.mark.parametrize(
    ("text", "label"),
    [
        ("${model.name}-${data.name}", "Hprime-paper"),
        ("${prior.lambda}/${sampler.runs}", f"2/{compose.Sampler.runs}"),
        ("${data.measurements.r.sigma}", "0.0011"),
        ("${oc.env:WHO}${oc.env:NOBODY,2}", "me2"),
        ("${hydra:runtime.choices.data}_${hydra.job.name}", "paper_u1pymc"),
        ("${.mechanism}", "weinberg"),
    ],
)
def test_interpolation(text, label, write, monkeypatch):
    monkeypatch.setenv("WHO", "me")
    write("conf/experiment/x.yaml", f"model:\n  label: '{text}'")
    assert run(f"model.label={text}").model.label == run("+experiment=x").model.label == label


def test_interpolation_sees_overrides_and_reaches_data(write):
    write("models/M.yaml", "defaults: [H]\ncharges:\n  doublet: ${.singlet}")
    assert run("model=M model.charges.singlet=[2,1,0]").model.charges["doublet"] == (2, 1, 0)
    spec = run("data.measurements.r.sigma=${prior.eps0} prior.eps0=0.002")
    assert spec.data.digest == run("data.measurements.r.sigma=0.002").data.digest


def test_interpolation_beside_a_measurement_made_of_dotted_keys():
    spec = run("data.measurements.m1.upper=${prior.eps0}")
    assert spec.data.digest == run("data.measurements.m1={upper:0.01}").data.digest


def test_a_files_name_stays_text(write):
    write("models/${x}.yaml", "defaults: [H]")
    assert run("model=models/${x}.yaml").model.name == "${x}"


@pytest.mark.parametrize("text", [r"${\cal H}$", "${H}_G$", "${model.label}", "${oc.env:NOBODY}"])
def test_a_bad_interpolation_names_the_key_and_the_remedy(text, write):
    write("models/M.yaml", f"defaults: [H]\nlabel: '{text}'")
    for line, start in ((f"model.label={text}", ""), ("model=M", "models/M.yaml: ")):
        with pytest.raises(InputError, match=rf"^{start}model\.label: .*write \\\$\{{.*$"):
            resolve([line])


def test_cfg_resolves_on_request(cli):
    line = "--cfg", "job", "model.label=${data.name}", "data.measurements.r.sigma=${prior.eps0}"
    for flags, expected in (
        ([], ["${data.name}", "${prior.eps0}"]),
        (["--resolve"], ["paper", 0.01]),
    ):
        config = yaml.safe_load(cli(*line, *flags).out)
        assert [config["model"]["label"], config["data"]["measurements"]["r"]["sigma"]] == expected


@pytest.mark.parametrize("data", ["paper", "nufit61"])
def test_a_printed_config_can_be_the_primary(cli, write, data):
    write("conf/saved.yaml", cli("--cfg", "job", "model=HG", f"data={data}", "seed=3").out)
    saved, typed = run("--config-name=saved"), run(f"model=HG data={data} seed=3")
    assert (saved.model, saved.seed, saved.data.digest) == (typed.model, 3, typed.data.digest)


@pytest.mark.parametrize("choice", ["prior=flat", "+prior=flat", "prior=[narrow,flat]"])
def test_a_group_wins_over_the_model_and_loses_to_a_key(choice, write):
    write("models/M.yaml", "defaults: [H]\nprior: {eps0: 1, log_sigma: 2}")
    keys = "prior.eps0", "prior.log_sigma", "prior.eps_max"
    assert values(f"prior.eps_max=0.4 {choice} model=M", *keys) == [math.inf, 2, 0.4]


@pytest.mark.parametrize("choice", ["defaults: [H, /prior: flat]", "defaults: [H]\nprior: flat"])
def test_a_model_may_choose_a_group(choice, write):
    write("models/M.yaml", choice)
    assert [run(f"model=M {x}").prior.eps_max for x in ("", "prior=narrow")] == [0.5, 0.6]


@pytest.mark.parametrize(
    "text",
    [
        "# @package _global_\ndefaults: [override /model: AG, override /prior: flat]",
        "defaults: [/model: AG, /prior: flat, _self_]",
        "defaults: [base]",
        "model: AG\nprior: flat",
    ],
)
@pytest.mark.parametrize("name", ["x", "paper/x"])
def test_an_experiment(text, name, write):
    file = write(f"conf/experiment/{name}.yaml", text + "\nseed: 4")
    write(file.with_name("base.yaml"), "defaults: [override /model: AG, override /prior: flat]")
    keys = "model.name", "prior.eps_max", "seed"
    assert values(f"+experiment={name}", *keys) == ["AG", 0.5, 4]
    assert values(f"model=H prior=narrow seed=1 experiment={name}", *keys) == ["H", 0.6, 1]
    assert values(f"+experiment={name} ~prior", *keys) == ["AG", 0.6, 4]


def test_packages(write):
    write("conf/effort/quick.yaml", "# Fast.\n# @package sampler\nruns: 9")
    write("conf/prior/doublet/wide.yaml", "lambda: 5")
    write("conf/limits/desi.yaml", "# @package data\nbounds: [desi]")
    keys = "sampler.runs", "prior.doublet.lambda", "data.bounds"
    assert values("effort=quick +prior/doublet=wide limits=desi", *keys) == [9, 5, "[desi]"]
    assert values("+prior/doublet@prior.singlet=wide", "prior.singlet.lambda") == [5]


@pytest.mark.parametrize("parent", ["", "config, "])
def test_a_primary_config_in_another_folder(parent, write, cli):
    write("my/model/M.yaml", "defaults: [H]")
    write("my/prior/flat.yaml", "eps_max: 0.3")
    write(
        "my/main.yaml", f"defaults: [{parent}model: M, prior: flat, _self_]\nprior: {{lambda: 3}}"
    )
    flags = "--config-dir=my --config-name=main"
    keys = "model.name", "prior.eps_max", "prior.lambda"
    assert values(flags, *keys) == ["M", 0.3, 3]
    assert values(f"{flags} model=A prior=narrow", *keys) == ["A", 0.6, 3]
    assert cli("show", "-cd", "my", "-cn", "main.yaml").out == cli("show", *flags.split()).out != ""


def test_self_has_its_place_in_a_primary_config(write):
    write("models/M.yaml", "defaults: [H]\nseed: 1")
    write("conf/experiment/x.yaml", "defaults: [override /model: A, override /prior: flat]")
    for order, seed in (("_self_, model: M", 1), ("model: M, _self_", 2)):
        write("conf/config.yaml", f"defaults: [{order}, experiment: null]\nseed: 2")
        assert (run("").seed, run("--config-name=config").seed) == (0, seed)
        found = values("--config-name=config experiment=x", "model.name", "prior.eps_max")
        assert found == ["A", 0.5]


def test_a_group_may_follow_the_model(write):
    write("conf/prior/HG.yaml", "eps0: 3")
    write("conf/main.yaml", "defaults:\n  - model: HG\n  - optional prior: ${model}")
    assert [run(f"--config-name=main {x}").prior.eps0 for x in ("", "model=A")] == [3, 0.01]


def test_a_circle_through_other_groups(write):
    write("conf/one/x.yaml", "defaults: [/two/x]")
    write("conf/two/x.yaml", "defaults: [/one/x]")
    with pytest.raises(InputError, match="circle"):
        run("one=x")


def test_folders():
    assert run("hydra.run.dir=runs/${model.name}").folder == Path("runs/Hprime")
    line = "seed=4,5 hydra.sweep.dir=${now:%f} hydra.sweep.subdir="
    first, second = (job.spec.folder for job in jobs(line + "${hydra:job.num}"))
    assert (first.parent, first.name, second.name) == (second.parent, "0", "1")
    assert jobs(line + "${hydra.job.override_dirname}")[1].spec.folder.name == "seed=5"


@pytest.mark.parametrize(
    "line",
    ["hydra.run.dir=a output=b/", "hydra.sweep.dir=a", "hydra.sweeper.params.seed='1,2'"],
)
def test_what_a_single_run_does_not_use_is_noted(line):
    [note] = run(line).notes
    assert line.startswith(note.split()[0])


def test_a_sweep_in_a_file(write):
    write("conf/experiment/x.yaml", SWEEP)
    write("conf/experiment/y.yaml", SWEEP.replace("A,H", "AG"))
    assert is_sweep(["+experiment=x", "ordering=normal,both"], Composer())
    assert not is_sweep(["+experiment=x", "hydra.mode=RUN"], Composer())
    for line, found in {
        "+experiment=x": "A0 A1 H0 H1",
        "+experiment=x seed=7": "A7 H7",
        "+experiment=x,y seed=7": "A7 H7 AG7",
    }.items():
        assert [f"{x.spec.model.name}{x.spec.seed}" for x in jobs(line)] == found.split()


def test_a_sweeps_subdir_does_not_stop_a_single_run(write):
    write("conf/experiment/x.yaml", "hydra: {mode: MULTIRUN, sweep: {subdir: '${hydra.job.num}'}}")
    assert run("+experiment=x hydra.mode=RUN").folder == Path("outputs")


def test_a_folder_may_start_with_a_tilde():
    assert run("hydra.run.dir=~/x").folder == Path.home() / "x"
    assert run("hydra.run.dir=~draft/x").folder == Path("~draft/x")


@pytest.mark.parametrize(
    "line",
    [
        "data.measurements=null data.measurements={m1:{upper:1}}",
        "prior=flat prior={log_sigma:2}",
        "prior={lambda:1} prior={eps0:2}",
        "seed=1 seed=2",
    ],
)
def test_a_repeated_key_acts_in_a_sweep_as_in_a_single_run(line):
    assert [job.spec.config for job in jobs(line)] == [run(line).config]


@pytest.mark.parametrize("key", ["prior", "data.measurements"])
def test_a_number_for_a_key_is_refused(key):
    with pytest.raises(InputError, match=rf"^{key}\.1: no such"):
        run(key + "={1:2}")


def test_a_sweep_composes_once_for_each_choice_of_groups(monkeypatch):
    calls, usual = [], hydra.compose
    monkeypatch.setattr(hydra, "compose", lambda *a, **k: calls.append(a) or usual(*a, **k))
    found = jobs("prior=glob(*) seed=range(5)")
    assert (len(found), len(calls)) == (10, 2)
    assert pickle.loads(pickle.dumps(found[-1].spec)).prior.eps0 == 0.001


@pytest.mark.parametrize(
    "start",
    [
        "defaults: [submitit_slurm]",
        "_target_: hydra_plugins.hydra_submitit_launcher.submitit_launcher.SlurmLauncher",
    ],
)
def test_a_launcher_in_a_file(start, write):
    more = "\npartition: short\nnodes: 2\nadditional_parameters: {exclusive: true}"
    write("conf/hydra/launcher/cluster.yaml", start + more)
    own = "hydra: {launcher: {nodes: 3}, job: {name: fit, chdir: false}, output_subdir: null}"
    write("conf/experiment/x.yaml", f"defaults: [override /hydra/launcher: cluster]\n{own}")
    name, given, _ = jobs("+experiment=x hydra.launcher.qos=low hydra/sweeper=basic")[0].launcher
    found = [given[key] for key in ("partition", "nodes", "qos", "name", "additional_parameters")]
    assert (name, found) == ("submitit_slurm", ["short", 3, "low", "fit", {"exclusive": True}])


@pytest.mark.parametrize(
    "line",
    [
        *("--config-path x", "-cp x", "--info", "--hydra-help", "--shell-completion", "--resolve"),
        *("--experimental-rerun x", "--cfg hydra", "--cfg all", "--package prior"),
        *("--config-dir nowhere", "--config-name nothing", "+experiment=nothing"),
        *("hydra.verbose=true", "hydra.job.chdir=true", "hydra.output_subdir=.hydra"),
        *("hydra.searchpath=[x]", "+hydra.job.env_set.A=1", "hydra.sweeper.max_batch_size=2"),
        *("hydra/job_logging=disabled", "hydra/sweeper=optuna", "hydra.mode=x", "hydra=3"),
    ],
)
def test_the_rest_is_refused_by_name(cli, line):
    done = cli(*line.split(), *["--cfg", "job"] * (line != "--resolve"))
    assert (done.status, done.err.count("\n")) == (2, 1)
    assert re.split("[ =]", line)[0].lstrip("+").removesuffix(".A") in done.err


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("hydra: {verbose: true}", "hydra.verbose"),
        ("hydra: {searchpath: [x]}", "hydra.searchpath"),
        ("hydra: {sweeper: {params: {seed: [1, 2]}}}", "hydra.sweeper.params"),
        ("defaults: [override /hydra/job_logging: none]", "hydra/job_logging"),
        ("defaults: [override /prior: flta]", "Did you mean flat?"),
        ("database: 1", "database: no such key"),
        ("prior: {lamda: 1}", "Did you mean lambda?"),
    ],
)
def test_and_so_in_a_file(text, words, write):
    write("conf/experiment/x.yaml", text)
    with pytest.raises(InputError, match=rf"^conf/experiment/x\.yaml: .*{re.escape(words)}"):
        run("+experiment=x")


def test_a_file_given_by_its_path_is_the_baseline_of_changes(write):
    write("far/M.yaml", "defaults: [H]\nlabel: M on ${data.name}")
    write("models/H.yaml", "defaults: [H]\ncharges: {singlet: [6, 3, 0]}")
    for line, keys in {
        "model=far/M.yaml data=nufit61": [],
        "model=far/M.yaml model.charges.doublet=[1,0,0]": ["model.charges.doublet"],
        "model=H data.measurements.r.sigma=1": ["model.charges.singlet", "data.measurements.r"],
    }.items():
        spec = run(line)
        attrs = {"model": spec.model.name, "label": spec.model.label, "data": spec.data.name}
        stored = {"config": spec.config, "settings": settings(spec)}
        stored["data_description"] = dict(spec.data.description)
        attrs |= {key: json.dumps(value) for key, value in stored.items()}
        assert list(changes(attrs, spec.originals)) == keys


def test_a_callers_hydra_config_is_kept(write, monkeypatch):
    monkeypatch.setattr(HydraConfig.instance(), "cfg", None)
    folder = write("own/app.yaml", "name: ${hydra:job.name}").parent.resolve()
    with hydra.initialize_config_dir(str(folder), job_name="own", version_base="1.2"):
        HydraConfig.instance().set_config(config := hydra.compose("app", [], True))
        assert run("model.label=${hydra:job.name}").model.label == "u1pymc"
        assert (config.name, str(hydra.version.getbase())) == ("own", "1.2")


def test_only_config_imports_hydra_and_only_its_public_names():
    for path in Path(u1pymc.__file__).parent.rglob("*.py"):
        text = path.read_text(encoding="utf-8")
        assert not re.search(r"hydra\._internal|_instances|tb_frame", text), path
        if path.parent.name != "config":
            assert not re.search(r"(from|import) (hydra|omegaconf)\b", text), path
