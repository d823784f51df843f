"""From one command line with sweeps to the overrides of each job."""

import math
from collections.abc import Iterator, Sequence
from itertools import product
from pathlib import Path
from typing import Any

from hydra.core.override_parser.types import ChoiceSweep, Glob

from u1pymc.config.compose import Composer, section
from u1pymc.config.overrides import groups, is_hydra, key_of, parse, request
from u1pymc.config.ranges import check_count
from u1pymc.errors import InputError
from u1pymc.inputs import library
from u1pymc.inputs.layers import blame
from u1pymc.launch.options import Options, read_options


def _flat(value: Any) -> Iterator[Any]:
    """Give the values of a choice, with those of any range in it."""
    if isinstance(value, ChoiceSweep):
        for item in value.list:
            yield from _flat(item)
    else:
        yield value


def _choices(line: str, folder: Path | None) -> list[str]:
    if is_hydra(line) or not (override := parse(line)).is_sweep_override():
        return [line]
    if isinstance(sweep := override.value(), Glob):
        if not (names := library.available(key_of(line), folder)):
            raise InputError(f"{line}: glob() works on groups only, as model. List the values.")
        values = sweep.filter(sorted(names))
    elif isinstance(sweep, ChoiceSweep):
        sweep.list = list(_flat(sweep))
        values = list(override.sweep_string_iterator())
    else:
        raise InputError(f"{line} has no list of values. Write a,b,c or range(start,stop,step).")
    if not values:
        raise InputError(f"{line} gives no value. Widen it.")
    return [f"{line.partition('=')[0]}={value}" for value in dict.fromkeys(values)]


def _folder(lines: Sequence[str]) -> Path | None:
    return request([line for line in lines if line.startswith("-")]).folder


def _declared(lines: Sequence[str], composer: Composer) -> Options:
    """Read what the first job's files and overrides say of a sweep."""
    folder = _folder(lines)
    known = *library.FOLDERS, *groups(folder)
    first = [_choices(x, folder)[0] for x in lines if is_hydra(x) or key_of(x) in known]
    layers = composer.layers(request(first))[1]
    if not isinstance(given := section(layers, "hydra") or {}, dict):
        return read_options(given)
    try:
        return read_options({key: given.get(key) for key in ("mode", "sweeper")})
    except InputError as error:
        raise blame(layers, str(error)) from None


def is_sweep(overrides: Sequence[str], composer: Composer) -> bool:
    """Tell whether a file or an override sets `hydra.mode=MULTIRUN`."""
    return _declared(overrides, composer).mode == "MULTIRUN"


def _in_force(overrides: Sequence[str]) -> list[str]:
    """Drop each override that a later one replaces. A mapping may add to what is there."""
    last = {key_of(line): n for n, line in enumerate(overrides) if "={" not in line}
    return [line for n, line in enumerate(overrides) if n >= last.get(key_of(line), 0)]


def expand(overrides: Sequence[str], composer: Composer | None = None) -> list[list[str]]:
    """List each job's overrides, the last sweep varying fastest. Each experiment has its own."""
    folder, typed, jobs = _folder(overrides), set(map(key_of, overrides)), list[list[str]]()
    given = _in_force(overrides)
    experiments = [_choices(x, folder) if key_of(x) == "experiment" else [x] for x in given]
    for lines in product(*experiments):
        params = _declared(lines, composer or Composer()).sweeper.params
        filed = [f"{key}={values}" for key, values in params.items() if key_of(key) not in typed]
        choices = [_choices(line, folder) for line in (*filed, *lines)]
        check_count(len(jobs) + math.prod(map(len, choices)))
        jobs += map(list, product(*choices))
    return jobs
