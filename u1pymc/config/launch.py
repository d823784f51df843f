"""Running jobs through Hydra's launchers."""

import os
import pickle
import shutil
import tempfile
import threading
import time
import traceback
from collections.abc import Callable, Sequence
from contextlib import chdir, suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from u1pymc.config.launchers import Choice, choose, instantiate
from u1pymc.cores import usable_cores
from u1pymc.errors import InputError

Job = Callable[[list[str]], Any]


@dataclass(frozen=True)
class _Task:
    """What Hydra calls. It sees only a job's number, so it never composes the job's overrides."""

    function: Job
    jobs: list[list[str]]
    home: Path
    folder: Path | None
    """Where a worker also leaves its outcome, so that it survives the death of another."""
    owner: int | None
    """The process that a worker must not outlive."""

    def __call__(self, config: Any) -> Any:
        if self.owner not in (None, os.getpid()):
            _end_with(self.owner)
        try:
            with chdir(self.home):
                outcome = self.function(self.jobs[config.job])
        except Exception as error:
            outcome = _portable(error) if self.folder else error
        if self.folder:
            with suppress(OSError):
                (self.folder / f"{config.job}.pickle").write_bytes(pickle.dumps(outcome))
        return outcome


@cache
def _end_with(owner: int) -> None:
    """End this worker once its parent is gone, which a killed parent cannot see to."""

    def watch() -> None:
        while os.getppid() == owner:
            time.sleep(0.5)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()


def _portable(error: Exception) -> Exception:
    """Make an exception fit to leave its process, with a fault's traceback as a note."""
    trace = "".join(traceback.format_exception(error))
    try:
        error = pickle.loads(pickle.dumps(error))
    except Exception:
        error = RuntimeError(f"{type(error).__name__}: {error}")
    if not isinstance(error, InputError):
        error.add_note(trace)
    return error


def _submitted(error: BaseException) -> list[Any]:
    """Find the jobs that the submitit launcher abandons at its first failure."""
    frames = [frame for frame, _ in traceback.walk_tb(error.__traceback__)]
    owners = [f for f in frames if f.f_globals["__name__"].endswith(".submitit_launcher")]
    return owners[0].f_locals.get("jobs", []) if owners else []


def _salvage(folder: Path, number: int, error: Exception) -> Any:
    try:
        return pickle.loads((folder / f"{number}.pickle").read_bytes())
    except (OSError, EOFError, pickle.UnpicklingError):
        reason = " ".join(str(error).strip().splitlines()[:1])
        return RuntimeError(f"The job did not finish. {type(error).__name__}: {reason}")


def _run(launcher: Any, choice: Choice, numbers: range, folder: Path) -> list[Any]:
    try:
        done = launcher.launch([[f"+job={number}"] for number in numbers], numbers[0])
        return [job.return_value for job in done]
    except KeyboardInterrupt as stop:
        for job in _submitted(stop) if choice.name == "submitit_local" else []:
            job.cancel()
        raise
    except Exception as error:
        if choice.name == "submitit_slurm" and not _submitted(error):
            raise InputError(
                f"hydra/launcher=submitit_slurm could not submit: {error} "
                "Run it where sbatch works, and check the hydra.launcher settings."
            ) from None
        for job in _submitted(error):
            job.wait()
        return [_salvage(folder, number, error) for number in numbers]


def _new_folder(parent: Path) -> Path:
    try:
        parent.mkdir(parents=True, exist_ok=True)
        prefix = time.strftime("launch-%Y%m%d-%H%M%S-")
        return Path(tempfile.mkdtemp(prefix=prefix, dir=parent)).resolve()
    except OSError as error:
        raise InputError(
            f"Cannot write in {parent}: {error.strerror}. Work in another folder, or set "
            "hydra.sweep.dir."
        ) from None


def launcher_name(overrides: Sequence[str]) -> str:
    """Name the launcher that `overrides` picks: basic, joblib, submitit_local or submitit_slurm."""
    return choose(overrides).name


def concurrency(overrides: Sequence[str], jobs: int) -> int:
    """Count how many of `jobs` jobs share a machine's cores at once. It is 1 on Slurm."""
    choice = choose(overrides)
    cores = usable_cores()
    slots = 1
    if choice.name == "joblib":
        from joblib import effective_n_jobs

        slots = effective_n_jobs(choice.settings["n_jobs"])
    elif choice.name == "submitit_local":
        slots = (cores) // (choice.settings["cpus_per_task"] or 1)
    return max(1, min(slots, jobs))


def launch(function: Job, jobs: Sequence[Sequence[str]], overrides: Sequence[str]) -> list[Any]:
    """Call `function` on each job's overrides, through the launcher that `overrides` picks.

    Gives each job's return value or exception, in order. Only submitit leaves a folder, of logs.
    """
    choice = choose(overrides)
    if not jobs:
        return []
    # submitit's local executor starts all that it is given at once.
    size = concurrency(overrides, len(jobs)) if choice.name == "submitit_local" else len(jobs)
    folder = _new_folder(choice.parent)
    shared = None if choice.name == "basic" else folder
    owner = os.getpid() if choice.name == "joblib" and os.name == "posix" else None
    task = _Task(function, [list(job) for job in jobs], Path.cwd(), shared, owner)
    numbers = range(len(jobs))
    try:
        with instantiate(choice, task, folder) as launcher:
            batches = [numbers[start : start + size] for start in numbers[::size]]
            return [item for batch in batches for item in _run(launcher, choice, batch, folder)]
    finally:
        if not choice.name.startswith("submitit"):
            shutil.rmtree(folder, ignore_errors=True)
