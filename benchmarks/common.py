"""What the benchmarks share: a pool of one-thread workers, timing, and Markdown tables."""

import multiprocessing
import os
import time
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ProcessPoolExecutor
from typing import Any

from u1pymc.cores import usable_cores

MODELS = ("A", "Amutau", "H", "Aprime", "Hprime")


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
