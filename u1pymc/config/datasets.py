"""A data set as users write it."""

from typing import Annotated, Any

from pydantic import BeforeValidator, Field

from u1pymc.config.fields import Section, Text, Texts, check_keys, finite, listed
from u1pymc.config.library import SHIPPED, suggest
from u1pymc.config.measurements import Measurement, Offset
from u1pymc.config.observables import OBSERVABLES
from u1pymc.config.reading import read_yaml


def published_bounds() -> dict[str, Any]:
    """Read the bounds that `data.bounds` can name."""
    return read_yaml(SHIPPED / "conf/bounds.yaml")


def _bounds(value: Any) -> list[str]:
    known = published_bounds()
    names = {str(name).casefold().replace("-", "_") for name in listed(value)} - {"none"}
    for name in names - set(known):
        raise ValueError(f"names no published bound. {suggest(name, known)}")
    if sum(name.startswith("kamland_zen") for name in names) > 1:
        raise ValueError("counts KamLAND-Zen twice. Keep one")
    return sorted(names)


def _splitting(value: Any) -> float:
    if not 1e-5 <= (size := abs(finite(value))) <= 0.1:
        raise ValueError("must be in eV², from 1e-5 to 0.1 in size, such as 2.5e-3")
    return size


def _observed(given: Any) -> dict[str, Any]:
    if not isinstance(given, dict):
        raise ValueError("must be a mapping from observables to measurements")
    check_keys(given, OBSERVABLES, "observable")
    return {name: listed(given[name]) for name in OBSERVABLES if given.get(name) not in (None, [])}


Splitting = Annotated[float, BeforeValidator(_splitting)]
Several = Annotated[list[Measurement], Field(max_length=20)]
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
    normal: OrderingData = Field({}, validate_default=True)  # type: ignore[assignment]
    inverted: OrderingData = Field({}, validate_default=True)  # type: ignore[assignment]
    bounds: Annotated[list[str], BeforeValidator(_bounds)] = Field([])
    files: Texts = Field([])
