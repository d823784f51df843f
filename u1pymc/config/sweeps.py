"""From one command line with sweeps to the overrides of each job."""

import math
from collections.abc import Iterator, Sequence
from itertools import product
from typing import Any

from hydra.core.override_parser.types import ChoiceSweep, Glob, Override

from u1pymc.config.overrides import is_hydra, key_of, parse
from u1pymc.config.ranges import check_count
from u1pymc.errors import InputError
from u1pymc.inputs import library


def _flat(value: Any) -> Iterator[Any]:
    """Give the values of a choice, with those of any range in it."""
    if isinstance(value, ChoiceSweep):
        for item in value.list:
            yield from _flat(item)
    else:
        yield value


def _values(line: str, override: Override) -> list[str]:
    sweep = override.value()
    if isinstance(sweep, Glob):
        if key_of(line) not in library.FOLDERS:
            raise InputError(f"{line}: glob() works on model and data only. List the values.")
        return sweep.filter(sorted(library.available(key_of(line))))
    if not override.is_discrete_sweep():
        raise InputError(f"{line} has no list of values. Write a,b,c or range(start,stop,step).")
    assert isinstance(sweep, ChoiceSweep)
    sweep.list = list(_flat(sweep))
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
    check_count(math.prod(map(len, choices)))
    return [list(job) for job in product(*choices)]
