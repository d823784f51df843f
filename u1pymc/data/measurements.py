"""One measurement as users write it."""

import math
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import BeforeValidator, Field, PlainSerializer, model_validator

from u1pymc.inputs.fields import (
    KeyProblem,
    Location,
    Number,
    Section,
    Texts,
    finite,
    one_of,
    within,
)

KINDS = {
    "value": ("value", "sigma", "plus", "minus", "truncated", "squared"),
    "minima": ("minima",),
    "upper": ("upper", "cl"),
    "range": ("range",),
    "table": ("table",),
    "file": ("file",),
    "from": ("from",),
}
"""The keys of each kind of measurement, by the one that it cannot do without."""

UNITS = {"rad": ("rad", 1.0), "deg": ("rad", math.pi / 180), "eV": ("eV", 1.0), "meV": ("eV", 1e-3)}
"""The observables' unit that each unit converts to, and the factor."""


def _positive(value: Any) -> float:
    if (result := finite(value)) < 1e-30:
        raise ValueError("must be above zero")
    return result


def _level(value: Any) -> float:
    text = str(value)
    level = finite(text.removesuffix("%")) / (100 if text.endswith("%") else 1)
    if not 0.5 <= level <= 1 - 1e-12:
        raise ValueError("must be a probability from 0.5 to below 1, such as 0.95")
    return level


def _pair(value: Any) -> Any:
    if not isinstance(value, list) or len(value) != 2:
        raise ValueError("must be two numbers in square brackets")
    return value


Positive = Annotated[float, BeforeValidator(_positive)]
Pair = Annotated[tuple[Number, Number], BeforeValidator(_pair)]
File = Annotated[Location, PlainSerializer(lambda name: str(Path(name).absolute()))]
"""Stored as a whole path, which holds from any folder."""
Offset = Annotated[float, within(0, 1e4)]
Unit = Annotated[str, one_of(*UNITS, degrees="deg", degree="deg", radians="rad", radian="rad")]


class Peak(Section):
    """A value with one error, or with one on each side."""

    value: Number | None = None
    sigma: Positive | None = None
    plus: Positive | None = None
    minus: Positive | None = None

    def errors(self) -> tuple[float, float, float]:
        """Give the value, the error below and the error above."""
        if self.value is None:
            raise KeyProblem("value", "missing. Give the whole measurement: {value:...,sigma:...}")
        if self.sigma and not (self.plus or self.minus):
            return self.value, self.sigma, self.sigma
        if self.plus and self.minus and not self.sigma:
            return self.value, self.minus, self.plus
        raise KeyProblem("sigma", "give either sigma, or both plus and minus")


class Minimum(Peak):
    """One of several minima, `chi2` above the best."""

    chi2: Offset = 0.0

    @model_validator(mode="after")
    def _whole(self) -> Self:
        self.errors()
        return self


class Measurement(Peak):
    """A measurement of any one kind. A table may also quote its best value and errors."""

    truncated: bool | None = None
    squared: bool | None = None
    minima: list[Minimum] | None = Field(None, min_length=1, max_length=20)
    upper: Positive | None = None
    cl: Annotated[float, BeforeValidator(_level)] | None = None
    range: Pair | None = None
    table: list[Pair] | None = None
    file: File | None = None
    source: Annotated[str, one_of("files")] | None = Field(None, alias="from")
    unit: Unit | None = None
    reference: Texts = Field([])

    @model_validator(mode="after")
    def _one_kind(self) -> Self:
        given = set(self.model_dump(by_alias=True, exclude_none=True))
        kinds = [kind for kind, keys in KINDS.items() if given & set(keys)]
        if kinds == ["value", "table"] and not (self.truncated or self.squared):
            kinds.pop()
        if len(kinds) != 1:
            raise ValueError(f"must have exactly one of {', '.join(KINDS)}, with its own keys")
        if kinds == ["value"]:
            self.errors()
        elif kinds[0] not in given:
            raise KeyProblem(kinds[0], "missing. Give the whole measurement: {upper:...,cl:...}")
        if self.squared and self.truncated is False:
            raise KeyProblem("truncated", "a squared mass is always cut at zero. Remove this key")
        if self.range and self.range[0] >= self.range[1]:
            raise KeyProblem("range", f"{list(self.range)} must rise, as in [low,high]")
        return self
