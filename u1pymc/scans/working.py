"""The passes of a scan or of one shard: reuse what is known, and compute and keep the rest."""

import time
from collections.abc import Sequence
from datetime import timedelta

import numpy as np

from u1pymc.cores import usable_cores
from u1pymc.lanes.cache import is_cold
from u1pymc.progress import progress, say
from u1pymc.scans import journal
from u1pymc.scans.measuring import measure, measure_all
from u1pymc.scans.passes import COARSE, FINE, PASSES, PRECISE, Finding, refine
from u1pymc.scans.plan import Plan
from u1pymc.scans.writing import write


def compile_once(plan: Plan) -> None:
    """Compile the sampler if need be, before threads or processes each set out to."""
    if is_cold():
        say("Compiling for this processor. It takes some seconds, and happens once.")
    measure(plan, COARSE, 0)


def work(
    plan: Plan, shard: journal.Shard | None = None, sharing: int = 1, live: bool = True
) -> None:
    """Do one shard, or else finish the scan and write its file, on a share of the cores.

    A shard stops before the precise pass. Its own best is no better than the scan's, so its fine
    pass covers what the merge will ask for.
    """
    index, count = shard or journal.WHOLE
    known = journal.read(plan, (index, count))
    cores = plan.spec.sampler.cores or max(1, usable_cores() // sharing)
    # Shuffled, the shards are alike and the time left is a fair guess.
    order = np.random.default_rng(0).permutation(len(plan.charges))
    rows = np.sort(order[index::count]).tolist()
    name = plan.spec.model.label + (f" shard {index}" if shard else "")
    compile_once(plan)
    plan.check_code()
    with journal.appending(plan, (index, count)) as keep, progress(name, live) as report:

        def find(level: int, wanted: Sequence[int]) -> list[Finding]:
            missing = sorted((r for r in wanted if (level, r) not in known), key=order.__getitem__)
            start = time.monotonic()
            for done, (row, finding) in enumerate(measure_all(plan, level, missing, cores), 1):
                known[level, row] = finding
                keep(level, row, finding)
                left = len(missing) - done
                wait = timedelta(seconds=round((time.monotonic() - start) * left / done))
                report(
                    f"pass {level + 1} of {len(PASSES)} ({PASSES[level]}), "
                    f"{len(wanted) - left:,} of {len(wanted):,} done, {wait} left in this pass"
                )
            return [known[level, row] for row in wanted]

        findings, levels = refine(rows, find, FINE if shard else PRECISE)
    if not shard:
        plan.destination.save(lambda path: write(path, plan, findings, levels))
        journal.clear(plan)
