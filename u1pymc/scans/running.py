"""A scan from its overrides to its file: reuse, resume, shard and merge."""

import math
from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

from u1pymc.config.compose import Composer
from u1pymc.config.overrides import as_lines
from u1pymc.cores import usable_cores
from u1pymc.errors import InputError
from u1pymc.launch.jobs import concurrency, launch
from u1pymc.launch.launchers import Choice
from u1pymc.progress import note_edits, say
from u1pymc.results.atomic import check_writable
from u1pymc.scans import journal
from u1pymc.scans.passes import COARSE
from u1pymc.scans.plan import MOST, USUAL_SHARD, Plan, check_size, pose
from u1pymc.scans.reading import read_scan
from u1pymc.scans.writing import write
from u1pymc.spec import Spec
from u1pymc.text import to_json

if TYPE_CHECKING:
    import xarray as xr


def scan(model: str | None = None, overrides: Sequence[str] = ()) -> "xr.Dataset | None":
    """Compute the evidence of every charge assignment, or reuse it, and load the scan's file.

    `overrides` are written as on the command line. With `scan.shard` there is no file yet, and
    the result is None.
    """
    note_edits()
    spec, launcher, _ = Composer().resolve(as_lines(model, overrides), launches=True)
    return run_scan(spec, launcher)


def run_scan(spec: Spec, launcher: Choice) -> "xr.Dataset | None":
    """Do what `scan` does, for a config that is already resolved."""
    name = launcher.name
    if name != "basic" and spec.scan.shard is not None:
        raise InputError(f"hydra/launcher={name} runs every shard. Remove it, or scan.shard.")
    slots = MOST // USUAL_SHARD if name == "submitit_slurm" else concurrency(launcher, MOST)
    plan = pose(spec, spec.scan.shards or slots)
    for note in spec.notes:
        say(f"Note: {note}")
    if plan.destination.is_met():
        say("Reusing a finished scan; force=true runs it again.")
    elif spec.scan.shard is not None:
        check_writable(plan.path)
        _shard(plan, (spec.scan.shard, spec.scan.shards or 1))
        say(
            f"Shard {spec.scan.shard} is in {journal.folder(plan)}. When all are there, the "
            "same command without scan.shard merges them."
        )
        return None
    else:
        _compute(plan, launcher, slots)
    return read_scan(plan.path).assign_attrs(config=to_json(spec.config))


def _compute(plan: Plan, launcher: Choice, slots: int) -> None:
    check_writable(plan.path)
    size, known = len(plan.charges), journal.read(plan)
    begun = sum(level == COARSE for level, _ in known)
    if launcher.name == "basic":
        check_size(size - begun, 1)
    fields = " and ".join(plan.space.fields)
    found = f"; carrying on from {begun:,} in {journal.folder(plan)}" if begun else ""
    say(f"Scanning {size:,} distinct assignments of {fields} charges{found}")
    if launcher.name == "basic":
        _finish(plan, known)
        return
    if launcher.name == "submitit_slurm":
        slots = math.ceil(size / USUAL_SHARD)
    else:
        from u1pymc.scans.working import compile_once

        compile_once(plan)
    count = min(plan.spec.scan.shards or slots, size)
    _launch(plan, [(index, count) for index in range(count)], launcher)
    if launcher.name == "joblib":
        _finish(plan, journal.read(plan))
    else:
        _launch(plan, [None], launcher)


def _launch(plan: Plan, shards: Sequence[journal.Shard | None], launcher: Choice) -> None:
    """Run some shards through the launcher, or the merge, which is the shard None."""
    job = partial(_job, plan.spec, plan.key, concurrency(launcher, len(shards)))
    results = launch(job, shards, launcher)
    failures = [
        f"{f'Shard {shard[0]}' if shard else 'The merge'} failed: {result}"
        for shard, result in zip(shards, results, strict=True)
        if isinstance(result, BaseException)
    ]
    if failures:
        remedy = "Finished work is kept, and the same command carries on from it."
        raise InputError("\n".join([*failures, remedy]))


def _job(spec: Spec, key: str, sharing: int, shard: journal.Shard | None) -> None:
    plan = pose(spec, MOST)
    if plan.key != key:
        raise InputError("the code, or a file that it reads, has changed since the scan began.")
    if shard:
        _shard(plan, shard, sharing, live=False)
    else:
        _finish(plan, journal.read(plan))


def _cores(plan: Plan, sharing: int = 1) -> int:
    return plan.spec.sampler.cores or max(1, usable_cores() // sharing)


def _shard(plan: Plan, shard: journal.Shard, sharing: int = 1, live: bool = True) -> None:
    from u1pymc.scans.working import work

    work(plan, journal.read(plan, shard), _cores(plan, sharing), shard, live)


def _finish(plan: Plan, known: journal.Known) -> None:
    from u1pymc.scans.working import work

    findings, levels = work(plan, known, _cores(plan))
    plan.destination.save(lambda path: write(path, plan, findings, levels))
    journal.clear(plan)
