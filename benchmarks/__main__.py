"""Run benchmarks: `python -m benchmarks [NAME...]`, by default those of speed."""

import argparse
import platform
from importlib import import_module
from importlib.metadata import version

from llvmlite.binding import get_host_cpu_name

from u1pymc.cores import usable_cores

NAMES = ("speed", "interfaces", "calibration", "hostile", "quarks", "textures", "sbc", "forecasts")

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(NAMES))
    names = parser.parse_args().names or NAMES[:2]
    if unknown := set(names) - set(NAMES):
        parser.error(f"unknown benchmark {min(unknown)}: choose from {', '.join(NAMES)}")
    print(f"{usable_cores()} cores ({get_host_cpu_name()}), Python {platform.python_version()},")
    print(", ".join(f"{name} {version(name)}" for name in ("pymc", "numba")), end="\n\n")
    for name in names:
        import_module(f"benchmarks.{name}").main()
