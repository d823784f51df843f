"""Submission to Slurm, whose commands are played by scripts."""

import os
import re
import sys
from pathlib import Path

import pytest

from u1pymc.config.compose import Composer
from u1pymc.errors import InputError
from u1pymc.launch import jobs

SLURM = "hydra/launcher=submitit_slurm"

SBATCH = """
number = len(glob.glob("array-*"))
script = open(sys.argv[1]).read()
if os.path.exists(f"refuse-{number}") or os.path.exists(f"full-{number}") and not glob.glob("done"):
    sys.exit("sbatch: error: QOSMaxSubmitJobPerUserLimit")
open(f"array-{number}", "w").write(script + "# after the others" * os.path.exists("done"))
print("Submitted batch job", 100 + number)
"""
# The jobs run, all in one process, when they are first asked after.
SACCT = """
for path in glob.glob("outputs/*/.submitit/*/*_submitted.pkl"):
    result = pickle.load(open(path, "rb")).result()
    pickle.dump(("success", result), open(path.replace("_submitted", "_0_result"), "wb"))
open("done", "w")
"""


@pytest.fixture(autouse=True)
def command(write, monkeypatch):
    def define(name, code):
        write(f"bin/{name}", f"#!{sys.executable}\nimport glob, os, pickle, sys\n{code}").chmod(
            0o755
        )

    monkeypatch.setenv("PATH", os.path.abspath("bin"))
    for name, code in {"sbatch": SBATCH, "sacct": SACCT, "srun": ""}.items():
        define(name, code)
    return define


def launch(function, tasks, overrides):
    return jobs.launch(function, tasks, Composer().resolve(overrides, 0).launcher)


def scripts():
    return [path.read_text() for path in sorted(Path().glob("array-*"))]


def arrays():
    return re.findall(r"--array=(\S+)", "".join(scripts()))


def test_a_large_sweep_is_split_and_submitted_at_once():
    assert launch(abs, range(0, -1100, -1), [SLURM]) == list(range(1100))
    assert arrays() == ["0-549%128"] * 2
    assert "after the others" not in "".join(scripts())


@pytest.mark.parametrize(
    "config",
    ["MaxArraySize            = 4", "MaxArraySize = 9\nSchedulerParameters = max_array_tasks=4"],
)
def test_the_cluster_sets_the_size_of_an_array(command, config):
    command("scontrol", f"print({config!r})")
    assert launch(abs, range(11), [SLURM, "hydra.launcher.array_parallelism=7"]) == list(range(11))
    assert arrays() == ["0-2%2", "0-3%2", "0-3%2"]


def test_the_settings_reach_sbatch_and_srun():
    settings = ["partition=short", "cpus_per_task=8", "timeout_min=30", "mem_gb=4"]
    settings += ["setup=['module load python']", "additional_parameters={mail-type:END}"]
    settings += ["additional_parameters.nice=5"]
    launch(abs, [1], [SLURM, *(f"hydra.launcher.{line}" for line in settings)])
    (script,) = scripts()
    flags = "partition=short", "cpus-per-task=8", "time=30", "mem=4GB", "mail-type=END", "nice=5"
    assert {"module load python", *(f"#SBATCH --{x}" for x in flags)} < set(script.splitlines())
    assert re.search(r"^srun .* --cpus-per-task=8 ", script, re.MULTILINE)


def test_a_full_queue_is_waited_for(command, write):
    command("scontrol", "print('MaxArraySize = 2')")
    write("full-1", "")
    assert launch(abs, range(4), [SLURM]) == list(range(4))
    assert "after the others" in scripts()[1]


def test_a_later_refusal_loses_no_submitted_job(command, write):
    command("scontrol", "print('MaxArraySize = 2')")
    write("refuse-1", "")
    first, second, *rest = launch(abs, range(4), [SLURM])
    assert (first, second, ["QOSMax" in str(error) for error in rest]) == (0, 1, [True, True])


def test_a_refusal_is_one_line(write, capfd):
    write("refuse-0", "")
    with pytest.raises(InputError, match=r"could not submit: sbatch: error: QOSMax.*settings.$"):
        launch(abs, range(4), [SLURM])
    assert not capfd.readouterr().err
