"""What the benchmarks share: a pool of one-thread workers, timing, and Markdown tables."""

import multiprocessing
import os
import time
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ProcessPoolExecutor
from typing import Any

from u1pymc.cores import usable_cores
from u1pymc.inference import integrate
from u1pymc.model.builder import direct_model
from u1pymc.model.parts import branches
from u1pymc.results.outcome import Outcome
from u1pymc.smc.solving import Solution, solve
from u1pymc.spec import Spec

MODELS = ("A", "Amutau", "H", "Aprime", "Hprime")


def outcome(spec: Spec) -> Outcome:
    """Build a spec's model and sample it."""
    return integrate(direct_model(spec))[1]


def solution(spec: Spec) -> Solution:
    """Integrate a spec with no PyMC model, and make no draws."""
    return solve(branches(spec), spec.sampler, spec.seed)


def in_parallel(function: Callable[..., Any], tasks: Iterable[Sequence[Any]]) -> list[Any]:
    """Call a function on each tuple of arguments, in processes whose BLAS has one thread."""
    os.environ.update(OPENBLAS_NUM_THREADS="1", OMP_NUM_THREADS="1")
    with ProcessPoolExecutor(usable_cores(), multiprocessing.get_context("spawn")) as pool:
        return list(pool.map(function, *zip(*tasks, strict=True)))


def cpu_timed(function: Callable[[], Any]) -> tuple[Any, float]:
    """Give a function's result and the CPU seconds that it took."""
    start = time.process_time()
    return function(), time.process_time() - start


def print_table(header: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    """Print a Markdown table."""
    for row in (header, ["---"] * len(header), *rows):
        print("| " + " | ".join(map(str, row)) + " |")
    print(flush=True)
