"""The passes of a scan or of one shard: reuse what is known, and compute and keep the rest."""

import time
from collections.abc import Callable, Iterator, Sequence
from datetime import timedelta

import numpy as np
from numpy.typing import NDArray

from u1pymc.lanes.cache import is_cold
from u1pymc.progress import progress, say
from u1pymc.scans import journal
from u1pymc.scans.measuring import measure, measure_all
from u1pymc.scans.passes import COARSE, FINE, PASSES, PRECISE, Finding, refine
from u1pymc.scans.plan import Plan


def compile_once(plan: Plan) -> None:
    """Compile the sampler if need be, before threads or processes each set out to."""
    if is_cold():
        say("Compiling for this processor. It takes some seconds, and happens once.")
    measure(plan, COARSE, 0)


def work(
    plan: Plan,
    known: journal.Known,
    cores: int,
    shard: journal.Shard | None = None,
    live: bool = True,
) -> tuple[list[Finding], NDArray[np.int8]]:
    """Give each assignment's finding and pass.

    A shard stops before the precise pass. Its own best is no better than the scan's, so its fine
    pass covers what the merge will ask for.
    """
    index, count = shard or journal.WHOLE
    # Shuffled, the shards are alike and the time left is a fair guess.
    order = np.random.default_rng(0).permutation(len(plan.charges))
    rows = np.sort(order[index::count]).tolist()
    name = plan.spec.model.label + (f" shard {index}" if shard else "")
    compile_once(plan)
    plan.check_code()
    with journal.appending(plan, (index, count)) as keep, progress(name, live) as report:

        def find(level: int, wanted: Sequence[int]) -> list[Finding]:
            missing = sorted((r for r in wanted if (level, r) not in known), key=order.__getitem__)
            results = measure_all(plan, level, missing, cores)
            for row, finding in _timed(results, level, len(missing), len(wanted), report):
                known[level, row] = finding
                keep(level, row, finding)
            return [known[level, row] for row in wanted]

        return refine(rows, find, FINE if shard else PRECISE)


def _timed(
    results: Iterator, level: int, missing: int, wanted: int, report: Callable[[str], None]
) -> Iterator:
    start = time.monotonic()
    for done, result in enumerate(results, 1):
        yield result
        left = timedelta(seconds=round((time.monotonic() - start) * (missing - done) / done))
        report(
            f"pass {level + 1} of {len(PASSES)} ({PASSES[level]}), "
            f"{wanted - missing + done:,} of {wanted:,} done, {left} left in this pass"
        )
