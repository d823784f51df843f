"""What a user waits for, through the command line and from Python. Run it on an idle machine."""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.common import MODELS, print_table

_NOTEBOOK = (
    "import u1pymc\nfor seed in range({}): u1pymc.run('Hprime', [f'seed={{seed}}', 'force=true'])"
)


def measure(folder: str, *arguments: str, repeats: int = 1) -> tuple[float, float, float]:
    """Give the least wall seconds, CPU seconds and peak megabytes of a Python command."""
    environment = {k: v for k, v in os.environ.items() if k != "PYTHONDONTWRITEBYTECODE"}
    environment["NUMBA_CACHE_DIR"] = str(Path(folder, "cache"))
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    results = []
    for _ in range(repeats):
        start = time.perf_counter()
        child = subprocess.Popen([sys.executable, *arguments], cwd=folder, env=environment, **quiet)
        _, status, usage = os.wait4(child.pid, 0)
        if status and "misspelt=1" not in arguments:
            raise RuntimeError(f"{arguments} failed")
        cpu = usage.ru_utime + usage.ru_stime
        results.append((time.perf_counter() - start, cpu, usage.ru_maxrss / 1024))
    return min(results)


def main() -> None:
    """Print the time and memory of each command."""
    with tempfile.TemporaryDirectory() as folder:

        def command(line: str) -> tuple[float, float, float]:
            return measure(folder, "-m", "u1pymc", *line.split())

        times = {"import pymc, arviz": measure(folder, "-c", "import pymc, arviz", repeats=3)}
        times["first run, compiling"] = command("model=Hprime output=many/0.nc")
        for copy in range(1, 200):
            shutil.copy(Path(folder, "many/0.nc"), Path(folder, f"many/{copy}.nc"))
        lines = [f"model={name} force=true" for name in (*MODELS, "AG", "HG")]
        lines += ["--help", "show model=Hprime", "misspelt=1", "model=Hprime", "compare many"]
        lines += ["-m model=AG,HG prior.lambda=1,2,3 prior.eps0=0.01,inf force=true"]
        lines += ["force=true sampler.particles=5120"]
        lines += [f"force=true sampler.particles=16384 sampler.cores={n}" for n in (1, 2)]
        times |= {line: command(line) for line in lines}
        once, often = (measure(folder, "-c", _NOTEBOOK.format(n)) for n in (1, 11))
        times["each further `u1pymc.run`"] = (
            *((b - a) / 10 for a, b in zip(once[:2], often[:2], strict=True)),
            often[2],
        )
    imports = times["import pymc, arviz"][0]
    rows = [
        [name, f"{wall:.2f}", f"{cpu:.2f}", f"{wall / imports:.2f}", f"{memory:.0f}"]
        for name, (wall, cpu, memory) in times.items()
    ]
    print_table(["command", "wall s", "CPU s", "over the import", "MB"], rows)
