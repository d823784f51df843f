"""A scan from its overrides to its file: reuse, resume, shard and merge."""

import math
from collections.abc import Sequence
from functools import partial

import xarray as xr

from u1pymc.config.compose import Composer
from u1pymc.config.overrides import as_lines
from u1pymc.environment import require_libraries
from u1pymc.errors import InputError
from u1pymc.launch.jobs import concurrency, launch
from u1pymc.launch.launchers import Choice
from u1pymc.progress import note_edits, say
from u1pymc.results.atomic import check_writable
from u1pymc.scans import journal
from u1pymc.scans.passes import COARSE
from u1pymc.scans.plan import MOST, USUAL_SHARD, Plan, check_size, pose
from u1pymc.scans.reading import read_scan
from u1pymc.spec import Spec
from u1pymc.text import to_json


def scan(model: str | None = None, overrides: Sequence[str] = ()) -> xr.Dataset | None:
    """Compute the evidence of every charge assignment, or reuse it, and load the scan's file.

    `overrides` are written as on the command line. With `scan.shard` there is no file yet, and
    the result is None.
    """
    note_edits()
    spec, launcher, _ = Composer().resolve(as_lines(model, overrides), launches=True)
    return run_scan(spec, launcher)


def run_scan(spec: Spec, launcher: Choice) -> xr.Dataset | None:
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
        require_libraries()
        from u1pymc.scans.working import work

        check_writable(plan.path)
        work(plan, (spec.scan.shard, spec.scan.shards or 1))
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
    size, begun = len(plan.charges), sum(level == COARSE for level, _ in journal.read(plan))
    if launcher.name == "basic":
        check_size(size - begun, 1)
    fields = " and ".join(plan.space.fields)
    found = f"; carrying on from {begun:,} in {journal.folder(plan)}" if begun else ""
    say(f"Scanning {size:,} distinct assignments of {fields} charges{found}")

    require_libraries()
    from u1pymc.scans.working import compile_once, work

    if launcher.name == "basic":
        work(plan)
        return
    if launcher.name == "submitit_slurm":
        slots = math.ceil(size / USUAL_SHARD)
    else:
        compile_once(plan)
    count = min(plan.spec.scan.shards or slots, size)
    _launch(plan, [(index, count) for index in range(count)], launcher)
    if launcher.name == "joblib":
        work(plan)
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
    require_libraries()
    from u1pymc.scans.working import work

    plan = pose(spec, MOST)
    if plan.key != key:
        raise InputError("the code, or a file that it reads, has changed since the scan began.")
    work(plan, shard, sharing, live=False)
