"""A run for each combination of settings, and their comparison."""

import sys
from collections.abc import Sequence
from contextlib import redirect_stdout
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from u1pymc.config.compose import Composer
from u1pymc.config.overrides import as_lines, key_of
from u1pymc.config.sweeps import expand
from u1pymc.cores import usable_cores
from u1pymc.errors import InputError
from u1pymc.launch.jobs import concurrency, launch
from u1pymc.launch.launchers import Choice
from u1pymc.progress import note_edits, say
from u1pymc.results.comparison import Comparison, tabulate
from u1pymc.results.identity import flatten, run_key
from u1pymc.results.naming import fold, unknown
from u1pymc.results.reading import Header, read_header
from u1pymc.running import compute, is_done, output_path
from u1pymc.spec import Spec
from u1pymc.text import with_error

if TYPE_CHECKING:
    import xarray as xr


@dataclass(frozen=True)
class Job:
    """One combination of a sweep."""

    swept: Sequence[str]
    """The overrides that other jobs do not share."""
    spec: Spec
    path: Path
    launcher: Choice

    @property
    def name(self) -> str:
        """What to call the job."""
        return " ".join(self.swept) or f"model={self.spec.model.name}"


@dataclass(frozen=True)
class Finished:
    """A sweep's results, and a line for each job that has none."""

    runs: Sequence[Header]
    failures: Sequence[str]

    def comparison(self, reference: str | None) -> Comparison:
        """Compare the runs. A reference that has failed gives way to the best model."""
        try:
            return tabulate(self.runs, reference, by_data=True)
        except InputError:
            say(f"Note: {reference} is not among the results, so the best model is the reference.")
            return tabulate(self.runs, by_data=True)


def sweep(overrides: Sequence[str], reference: str | None = None) -> "xr.Dataset":
    """Run every combination in `overrides`, as `u1pymc -m` does, and compare the results.

    The dataset has the dimension `model` and one for each swept key; `path` gives each result's
    file. If jobs fail, the rest are run and kept before `RuntimeError` lists the failures.
    """
    note_edits()
    finished = run_sweep(as_lines(None, overrides), reference)
    if finished.failures:
        raise RuntimeError("\n".join(finished.failures))
    comparison = finished.comparison(reference)
    for note in comparison.notes:
        say(f"Note: {note}")
    return comparison.to_frame().to_xarray()


def run_sweep(overrides: Sequence[str], reference: str | None = None) -> Finished:
    """Check every job, and then run those that are not finished."""
    jobs = _plan(overrides)
    _check_reference(reference, jobs)
    by_file = {job.path: job for job in reversed(jobs)}
    pending = [job for job in jobs if by_file[job.path] is job and not is_done(job.spec)]
    for note in dict.fromkeys(note for job in jobs for note in job.spec.notes):
        say(f"Note: {note}")
    say(f"Jobs: {len(jobs)}, of which {len(pending)} to run and {len(jobs) - len(pending)} reused")
    results = _launch(pending, jobs[0].launcher)
    runs, failures = [], []
    for job in jobs:
        if isinstance(result := results.get(job.path, job.path), BaseException):
            kind = "" if isinstance(result, InputError) else f"{type(result).__name__}: "
            failures.append(f"{job.name} failed: {kind}{result}")
        elif (run := _placed(read_header(result), job)) not in runs:
            runs.append(run)
    return Finished(runs, failures)


def _plan(overrides: Sequence[str]) -> list[Job]:
    composer = Composer()
    combinations = expand(overrides, composer)
    shared = set(combinations[0]).intersection(*combinations)
    jobs: list[Job] = []
    faults: dict[str, str] = {}
    for number, combination in enumerate(combinations):
        swept = [line for line in combination if line not in shared]
        try:
            spec, launcher, _ = composer.resolve(combination, number)
            jobs.append(Job(swept, spec, output_path(spec), launcher))
        except InputError as error:
            faults.setdefault(str(error), f"[{' '.join(swept)}] {error}" if swept else str(error))
    if faults:
        raise InputError("\n".join([*faults.values(), "Nothing was run."]))
    keys: dict[Path, str] = {}
    for job in jobs:
        if job.launcher[:2] != jobs[0].launcher[:2]:
            raise InputError(
                f"hydra.launcher differs between {jobs[0].name} and {job.name}. "
                "Give all jobs the same, or sweep them apart."
            )
        if keys.setdefault(job.path, run_key(job.spec)) != run_key(job.spec):
            raise InputError(
                f"output={job.path} is one file for several jobs. Give a folder: output=NAME/."
            )
    return jobs


def _check_reference(reference: str | None, jobs: Sequence[Job]) -> None:
    models = [job.spec.model for job in jobs]
    names = {name for model in models for name in (model.name, model.label)}
    names |= {job.name for job in jobs}
    if reference is not None and fold(reference) not in map(fold, names):
        raise unknown("The reference", reference, (model.name for model in models))


def _launch(jobs: Sequence[Job], launcher: Choice) -> dict[Path, Path | BaseException]:
    named = [(job.spec, f"[{n}/{len(jobs)}] {job.name}") for n, job in enumerate(jobs, 1)]
    work = partial(_work, sharing=concurrency(launcher, len(jobs)), live=launcher.name == "basic")
    # submitit logs to standard output, which is for the table alone.
    with redirect_stdout(sys.stderr):
        results = launch(work, named, launcher)
    return {job.path: result for job, result in zip(jobs, results, strict=True)}


def _work(job: tuple[Spec, str], sharing: int, live: bool) -> Path:
    """Run one job, wherever the launcher has put it, on its share of the cores."""
    spec, name = job
    if sharing > 1 and spec.sampler.cores is None:
        cores = max(1, usable_cores() // sharing)
        spec = replace(spec, sampler=replace(spec.sampler, cores=cores))
    path = compute(spec, name, live)
    header = read_header(path)
    say(f"{name}: log Z = {with_error(header.log_evidence, header.error)}, in {path}")
    return path


def _placed(run: Header, job: Job) -> Header:
    """Give a run the settings of its job, even those without effect, on which a file is mute.

    A section's group, as in prior=NAME, stands for its keys. Other groups go by the keys they set.
    """
    config = flatten(job.spec.config) | {"data": job.spec.data.name}
    swept = {
        key: config.get(key, line.partition("=")[2])
        for line in job.swept
        if (key := key_of(line)) not in ("model", "model.name")
        if key.partition(".")[0] in job.spec.config
    }
    named = swept.keys() - {"data"}
    own = {key: x for key, x in run.settings.items() if key.partition(".")[0] not in named}
    return replace(run, settings={**swept, **own, **swept})
