"""From one command line with sweeps to the overrides of each job."""

import math
from collections.abc import Sequence
from itertools import islice, product

from hydra.core.override_parser.types import Glob, Override, RangeSweep

from u1pymc.config import library
from u1pymc.config.overrides import is_hydra, key_of, parse
from u1pymc.errors import InputError

MAX_JOBS = 10_000


def _values(line: str, override: Override) -> list[str]:
    sweep = override.value()
    if isinstance(sweep, Glob):
        if key_of(line) not in library.FOLDERS:
            raise InputError(f"{line}: glob() works on model and data only. List the values.")
        return sweep.filter(sorted(library.available(key_of(line))))
    if not override.is_discrete_sweep():
        raise InputError(f"{line} has no list of values. Write a,b,c or range(start,stop,step).")
    if isinstance(sweep, RangeSweep):
        if sweep.step == 0:
            raise InputError(f"{line} has a step of zero. Raise it.")
        return [str(value) for value in islice(sweep.range(), MAX_JOBS + 1)]
    return list(override.sweep_string_iterator())


def _choices(line: str) -> list[str]:
    override = parse(line)
    if not override.is_sweep_override():
        return [line]
    values = dict.fromkeys(_values(line, override))
    if not values:
        raise InputError(f"{line} gives no value. Widen it.")
    return [f"{key_of(line)}={value}" for value in values]


def expand(overrides: Sequence[str]) -> list[list[str]]:
    """List each job's overrides, the last sweep varying fastest. Hydra's own are left out."""
    last = {key_of(line): line for line in overrides if not is_hydra(line)}
    choices = [_choices(line) for line in last.values()]
    if math.prod(map(len, choices)) > MAX_JOBS:
        raise InputError(
            f"The sweep is over the limit of {MAX_JOBS:,} jobs. Split it, or use scan for charges."
        )
    return [list(job) for job in product(*choices)]
