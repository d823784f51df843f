"""`range()` and `shuffle()` in Hydra's grammar, as plain lists of values.

Hydra keeps a range as its ends and step, which it rounds, sorts and casts into other values.
"""

import math
import random
from collections.abc import Callable
from fractions import Fraction
from functools import partial
from typing import Any

from hydra.core.override_parser.overrides_parser import OverridesParser
from hydra.core.override_parser.types import ChoiceSweep

from u1pymc.errors import InputError

MAX_JOBS = 10_000


def check_count(jobs: int) -> None:
    """Refuse a sweep that is too large."""
    if jobs > MAX_JOBS:
        raise InputError(
            f"The sweep is over the limit of {MAX_JOBS:,} jobs. Split it, or use scan for charges."
        )


def _range(start: float, stop: float | None = None, step: float = 1) -> ChoiceSweep:
    given = (0, start, step) if stop is None else (start, stop, step)
    if step == 0 or not all(abs(number) < math.inf for number in given):
        raise InputError("A range needs finite ends, and a step that is not zero. Correct it.")
    first, end, stride = (Fraction(str(number)) for number in given)
    check_count(count := math.ceil((end - first) / stride))
    kind = int if all(isinstance(number, int) for number in given) else float
    return ChoiceSweep(list=[kind(first + n * stride) for n in range(count)], simple_form=True)


def _shuffle(usual: Callable[..., Any], *values: Any, **named: Any) -> Any:
    result = usual(*values, **named)
    if isinstance(result, ChoiceSweep):
        result.list, result.shuffle = random.sample(result.list, len(result.list)), False
    return result


def parser() -> OverridesParser:
    """Give Hydra's parser with these two functions."""
    made = OverridesParser.create()
    functions = made.functions.functions
    functions |= {"range": _range, "shuffle": partial(_shuffle, functions["shuffle"])}
    return made
