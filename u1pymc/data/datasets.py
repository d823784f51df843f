"""A data set as users write it."""

from typing import Annotated, Any, Self

from pydantic import BeforeValidator, Field, PlainSerializer, model_serializer, model_validator

from u1pymc.data.bounds import bound_names
from u1pymc.data.measurements import File, Measurement, Offset, Peak
from u1pymc.inputs.fields import EMPTY, KeyProblem, Section, Text, Texts, check_keys, finite, listed
from u1pymc.theory.catalogue import OBSERVABLES


def _size(value: Any) -> float:
    if not 1e-5 <= (size := abs(finite(value))) <= 0.1:
        raise ValueError("must be in eV², from 1e-5 to 0.1 in size, such as 2.5e-3")
    return size


class Scale(Peak):
    """|Δm²3l| in eV², with or without an error."""

    value: Annotated[float, BeforeValidator(_size)]

    @property
    def error(self) -> float:
        """The mean of the two errors, or zero if there are none."""
        return sum(self.errors()[1:]) / 2 if self.sigma or self.plus or self.minus else 0.0

    @model_validator(mode="after")
    def _small_error(self) -> Self:
        if self.error > self.value / 4:
            problem = f"{self.error:g} is over a quarter of the value. Give it in eV², as in 2e-5"
            raise KeyProblem("sigma" if self.sigma else "plus", problem)
        return self

    @model_serializer
    def _as_typed(self) -> Any:
        return {key: value for key, value in self if value} if self.error else self.value


def _scale(given: Any) -> Any:
    return given if isinstance(given, dict) else {"value": _size(given)}


def _observed(given: Any) -> dict[str, Any]:
    if not isinstance(given, dict):
        raise ValueError("must be a mapping from observables to measurements")
    check_keys(given, OBSERVABLES, "observable")
    return {name: listed(given[name]) for name in OBSERVABLES if given.get(name) not in (None, [])}


def _written(several: list[Measurement]) -> Any:
    """Write an observable's measurements as users would."""
    dumps = [m.model_dump(by_alias=True, exclude_defaults=True) for m in several]
    return dumps if len(dumps) > 1 else dumps[0]


Splitting = Annotated[Scale, BeforeValidator(_scale)]
Several = Annotated[list[Measurement], Field(max_length=20), PlainSerializer(_written)]
Measurements = Annotated[dict[str, Several], BeforeValidator(_observed)]


class OrderingData(Section):
    """What holds under one ordering only."""

    dm2_3l: Splitting | None = None
    offset: Offset | None = None
    measurements: Measurements = Field({})


class DataSet(Section):
    """`data`."""

    name: Text
    reference: Texts = Field([])
    dm2_3l: Splitting | None = None
    measurements: Measurements = Field({})
    sizes: bool = False
    yukawas: Measurements = Field({})
    """What `sizes` adds to the measurements."""
    normal: OrderingData = EMPTY
    inverted: OrderingData = EMPTY
    bounds: Annotated[list[str], BeforeValidator(bound_names)] = Field([])
    files: Annotated[list[File], BeforeValidator(listed)] = Field([])

    @model_validator(mode="after")
    def _has_sizes(self) -> Self:
        measured = {*self.measurements, *self.normal.measurements}
        if self.sizes and not any(OBSERVABLES[name].is_size for name in measured):
            problem = f"true adds nothing to {self.name}. Join one that has sizes, such as quarks"
            raise KeyProblem("sizes", f"{problem}, or give them under data.yukawas")
        return self
