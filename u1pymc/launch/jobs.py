"""Running jobs through a launcher: in turn, with joblib, or with submitit."""

import os
import pickle
import signal
import threading
import time
import traceback
from collections.abc import Callable, Iterator, Sequence
from contextlib import chdir, contextmanager
from dataclasses import dataclass
from multiprocessing import resource_tracker
from pathlib import Path
from typing import Any

from u1pymc import environment
from u1pymc.cores import usable_cores
from u1pymc.errors import InputError
from u1pymc.launch.launchers import Choice


def _attempt(function: Callable[[Any], Any], job: Any) -> Any:
    try:
        return function(job)
    except InputError as error:
        return error
    except Exception as error:
        lack = environment.shortage(error)
        return InputError(lack) if lack else error


@dataclass(frozen=True)
class Task:
    """A job for another process. Calling it gives the job's return value or exception."""

    function: Callable[[Any], Any]
    job: Any
    home: Path

    def __call__(self) -> Any:
        """Run the job."""
        environment.prepare()
        with chdir(self.home):
            outcome = _attempt(self.function, self.job)
        return _portable(outcome) if isinstance(outcome, Exception) else outcome

    def checkpoint(self) -> Any:
        """Let submitit queue the job again after a timeout or preemption."""
        from submitit.helpers import DelayedSubmission

        return DelayedSubmission(self)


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


def _unfinished(error: Exception) -> Exception:
    reason = environment.shortage(error) or " ".join(str(error).strip().splitlines()[:1])
    return RuntimeError(f"The job did not finish. {type(error).__name__}: {reason}")


@contextmanager
def _deaf_children() -> Iterator[None]:
    """Keep a terminal's Ctrl-C from the processes that start here, and leave it to their parent."""
    if os.name != "posix":
        yield
        return
    # Starting the tracker lifts the block, so it must come first.
    resource_tracker.ensure_running()
    usual = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, usual)


def _end_with(owner: int) -> None:
    """End this worker once its parent is gone, which a killed parent cannot see to."""

    def watch() -> None:
        while os.getppid() == owner:
            time.sleep(0.5)
        os._exit(1)

    if os.name == "posix":
        threading.Thread(target=watch, daemon=True).start()


def _numbered(number: int, task: Task) -> tuple[int, Any]:
    return number, task()


def _with_joblib(tasks: Sequence[Task], settings: dict[str, Any]) -> list[Any]:
    from joblib import Parallel, delayed
    from joblib.externals.loky import get_reusable_executor

    own = {"backend": "loky", "return_as": "generator_unordered"}
    outcomes = {}
    try:
        with Parallel(**settings | own, initializer=_end_with, initargs=(os.getpid(),)) as parallel:
            with _deaf_children():
                finishing = parallel(delayed(_numbered)(*item) for item in enumerate(tasks))
            for number, outcome in finishing:
                outcomes[number] = outcome
    except Exception as error:
        return [outcomes.get(number, _unfinished(error)) for number in range(len(tasks))]
    # Workers that were kept for the next sweep would run the source as it is now.
    get_reusable_executor(reuse=True).shutdown()
    return [outcomes[number] for number in range(len(tasks))]


def concurrency(choice: Choice, jobs: int) -> int:
    """Count how many of `jobs` jobs share a machine's cores at once. It is 1 on Slurm."""
    choice.require()
    slots = 1
    if choice.name == "joblib":
        from joblib import effective_n_jobs

        slots = effective_n_jobs(choice.settings["n_jobs"])
    elif choice.name == "submitit_local":
        slots = usable_cores() // (choice.settings["cpus_per_task"] or 1)
    return max(1, min(slots, jobs))


def launch(function: Callable[[Any], Any], jobs: Sequence[Any], choice: Choice) -> list[Any]:
    """Call `function` on each job, through a launcher.

    Gives each job's return value or exception, in order. Only submitit leaves a folder, of logs.
    """
    choice.require()
    if choice.name == "basic" or not jobs:
        return [_attempt(function, job) for job in jobs]
    tasks = [Task(function, job, Path.cwd()) for job in jobs]
    if choice.name == "joblib":
        return _with_joblib(tasks, choice.settings)

    from u1pymc.launch.submitit import run_locally, run_on_slurm

    if choice.name == "submitit_local":
        return run_locally(tasks, choice, concurrency(choice, len(tasks)))
    return run_on_slurm(tasks, choice)
