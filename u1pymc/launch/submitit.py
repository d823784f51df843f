"""Running jobs with submitit: as Slurm arrays, or as processes that rehearse them."""

import io
import math
import os
import re
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, redirect_stderr, suppress
from pathlib import Path
from typing import Any

import submitit

from u1pymc.errors import InputError
from u1pymc.launch.launchers import Choice, Submitit
from u1pymc.progress import say

Tasks = Sequence[Callable[[], Any]]

USUAL_ARRAY_LIMIT = 1001
"""Slurm's default MaxArraySize."""


def run_locally(tasks: Tasks, choice: Choice, size: int) -> list[Any]:
    """Run `size` tasks at a time, since the local executor starts all that it is given."""
    executor = _executor(choice, "local")
    outcomes: list[Any] = []
    for start in range(0, len(tasks), size):
        with _quiet_children():
            jobs = executor.submit_array(list(tasks[start : start + size]))
        try:
            outcomes += map(_outcome, jobs)
        except KeyboardInterrupt:
            for job in jobs:
                job.cancel()
            raise
    return outcomes


@contextmanager
def _quiet_children() -> Iterator[None]:
    """Mute submitit's controllers, which answer Ctrl-C with a traceback. Jobs have their logs."""
    with open(os.dup(2), "wb") as usual, open(os.devnull, "wb") as null:
        try:
            os.dup2(null.fileno(), 2)
            yield
        finally:
            os.dup2(usual.fileno(), 2)


def run_on_slurm(tasks: Tasks, choice: Choice) -> list[Any]:
    """Submit the tasks in as few arrays as the cluster allows, and then wait for them all."""
    executor = _executor(choice, "slurm")
    count = math.ceil(len(tasks) / _array_limit())
    more = {k.replace("-", "_"): v for k, v in choice.settings["additional_parameters"].items()}
    cpus = more.get("cpus_per_task") or choice.settings["cpus_per_task"]
    executor.update_parameters(
        slurm_array_parallelism=max(1, choice.settings["array_parallelism"] // count),
        # Since Slurm 22.05, srun does not inherit this from sbatch.
        slurm_srun_args=[f"--cpus-per-task={cpus}"] if cpus else None,
    )
    jobs: list[submitit.Job] = []
    for number in range(1, count + 1):
        array = tasks[len(jobs) : len(tasks) * number // count]
        try:
            jobs += _submit_behind(jobs, executor, array)
        except InputError as refusal:
            if not jobs:
                raise
            return [*map(_outcome, jobs), *[refusal] * (len(tasks) - len(jobs))]
        say(f"Submitted {len(jobs):,} of {len(tasks):,} jobs to Slurm")
    return [_outcome(job) for job in jobs]


def _submit_behind(earlier: Sequence[submitit.Job], executor: Any, array: Tasks) -> list[Any]:
    """Submit an array. If it is refused, perhaps for a full queue, wait and try once more."""
    try:
        return _submit(executor, array)
    except InputError:
        if not earlier:
            raise
    say("Slurm takes no more jobs now, so the rest wait for those submitted.")
    for job in earlier:
        job.wait()
    return _submit(executor, array)


def _submit(executor: Any, array: Tasks) -> list[Any]:
    try:
        # submitit prints sbatch's complaint as well as raising it.
        with redirect_stderr(io.StringIO()):
            return executor.submit_array(list(array))
    except (OSError, RuntimeError) as error:
        raise _refusal("submitit_slurm", error) from None


def _refusal(name: str, error: Exception) -> InputError:
    place = "Run it where sbatch works, and check" if name == "submitit_slurm" else "Check"
    reason = " ".join(str(error).split()).rstrip(".")
    return InputError(
        f"hydra/launcher={name} could not submit: {reason}. {place} the hydra.launcher settings."
    )


def _array_limit() -> int:
    """Ask Slurm for the most jobs in one array."""
    limits = []
    with suppress(OSError, subprocess.SubprocessError):
        command = ["scontrol", "show", "config"]
        config = subprocess.run(command, capture_output=True, timeout=60).stdout
        limits = re.findall(rb"(?:MaxArraySize|max_array_tasks)\s*=\s*(\d+)", config)
    return max(1, min(map(int, limits), default=USUAL_ARRAY_LIMIT))


def _executor(choice: Choice, cluster: str) -> Any:
    shared = Submitit.keys()
    settings = {k if k in shared else f"{cluster}_{k}": v for k, v in choice.settings.items()}
    folder = settings.pop("submitit_folder").replace("${hydra.sweep.dir}", _folder(choice.parent))
    retries = settings.pop("slurm_max_num_timeout", 0)
    try:
        executor = submitit.AutoExecutor(folder, cluster, slurm_max_num_timeout=retries)
        executor.update_parameters(**settings)
    except (OSError, RuntimeError, ValueError) as error:
        raise _refusal(choice.name, error) from None
    return executor


def _folder(parent: Path) -> str:
    try:
        parent.mkdir(parents=True, exist_ok=True)
        prefix = time.strftime("launch-%Y%m%d-%H%M%S-")
        return tempfile.mkdtemp(prefix=prefix, dir=parent.resolve())
    except OSError as error:
        raise InputError(
            f"Cannot write in {parent}: {error.strerror}. Work in another folder, or set "
            "hydra.sweep.dir."
        ) from None


def _outcome(job: submitit.Job) -> Any:
    try:
        return job.results()[0]
    except (OSError, RuntimeError, subprocess.SubprocessError):
        return RuntimeError(f"The job did not finish ({job.state}). See {job.paths.stderr}.")
