"""Laying one data set over another."""

import math
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import Any

from pydantic import TypeAdapter, ValidationError

from u1pymc.data.joining import Tree, join, wanted_sizes
from u1pymc.data.likelihood import ORDERINGS
from u1pymc.data.measurements import KINDS
from u1pymc.errors import InputError
from u1pymc.inputs.fields import is_number, listed, number
from u1pymc.inputs.layers import Edit, Layer, filled, observables
from u1pymc.theory.catalogue import EPSILON, OBSERVABLES


def _kind(measurement: Tree) -> str | None:
    given = {key for key, value in measurement.items() if value is not None}
    return next((kind for kind, keys in KINDS.items() if given & set(keys)), None)


def _check_unit(name: str, old: Tree, new: Tree) -> None:
    """Refuse an edit that looks like radians to a measurement in degrees."""
    if "unit" in new or not str(old.get("unit")).startswith("deg"):
        return
    for key, limit in (("value", math.tau), ("sigma", 2), ("plus", 2), ("minus", 2)):
        if is_number(new.get(key)) and 0 < abs(number(new[key])) <= limit:
            raise InputError(
                f"data.measurements.{name}.{key}={new[key]} looks like radians, but edits a "
                "measurement in degrees. Give it whole: {value:...,sigma:...,unit:deg or rad}."
            )


def _measurement(name: str, old: Any, new: Any) -> Any:
    """A whole measurement, or one of another kind, replaces the old. A part of one edits it.

    A table gives way to the value and errors that it quotes, once one of them is edited.
    """
    if not (isinstance(old, dict) and isinstance(new, dict)):
        return new
    kind = _kind(new)
    whole = kind in new and (kind != "value" or bool({"sigma", "plus", "minus"} & set(new)))
    if (whole and not isinstance(new, Edit)) or kind not in (None, _kind(old)):
        return new
    _check_unit(name, old, new)
    if kind == "value":
        old = {key: value for key, value in old.items() if key != "table"}
    if "sigma" in new:
        old = {key: value for key, value in old.items() if key not in ("plus", "minus")}
    elif "sigma" in old and {"plus", "minus"} & set(new):
        old = old | {"sigma": None, "plus": old["sigma"], "minus": old["sigma"]}
    return old | new


def overlay(old: Any, new: Any, key: str = "") -> Any:
    """Lay one tree over another. References add up; measurements and flavons have their rules."""
    if key in OBSERVABLES:
        return _measurement(key, old, new)
    if key == "dm2_3l":
        return _measurement(key, {"value": old} if is_number(old) else old, new)
    if key == "flavons" and not isinstance(new, Edit):
        return new
    if key == "flavons":
        return (old if isinstance(old, dict) else {EPSILON.name: -1}) | new
    if key == "reference" and old and new:
        return [*listed(old), *listed(new)]
    if isinstance(old, list) and isinstance(new, Edit):
        raise InputError(f"{key} is a list. Give it whole, as in {key}=[a,b,c].")
    if not isinstance(new, dict):
        return new
    old = old if isinstance(old, dict) else {}
    return old | {name: overlay(old.get(name), value, name) for name, value in new.items()}


def _spread(data: Any) -> Iterator[Any]:
    """Split a layer's data in two steps: what holds for both orderings, then for each."""
    if isinstance(data, dict):
        both = {key: data[key] for key in ("dm2_3l", "measurements") if key in data}
        yield dict.fromkeys(ORDERINGS, both)
        yield {key: value for key, value in data.items() if key not in both}
        # Beside a shared scale, null under an ordering means that it has none of its own.
        for name in ORDERINGS if "dm2_3l" in both else ():
            if isinstance(own := data.get(name), dict) and own.get("dm2_3l") is None:
                yield {name: {"dm2_3l": both["dm2_3l"]}}
    elif data is not None:
        yield data


def _common(first: Tree, second: Tree, keys: Iterable[str]) -> Tree:
    """Take out of both mappings the entries that are equal."""
    equal = [key for key in keys if key in first and key in second and first[key] == second[key]]
    return {key: (first.pop(key), second.pop(key))[0] for key in equal}


def _gather(data: Tree) -> Tree:
    """Move what the orderings have in common back up."""
    normal, inverted = data.get("normal"), data.get("inverted")
    if not (isinstance(normal, dict) and isinstance(inverted, dict)):
        return data
    data |= _common(normal, inverted, ("dm2_3l", "measurements"))
    first, second = normal.get("measurements"), inverted.get("measurements")
    if isinstance(first, dict) and isinstance(second, dict):
        data["measurements"] = _common(first, second, list(first))
    return data


def _laid(layers: Iterable[Layer], data: Any, inherited: set[str]) -> Any:
    for layer in layers:
        try:
            given = layer.content.get("data")
            for step in _spread(filled(given, ("data",), inherited) if layer.path else given):
                data = overlay(data, step)
        except InputError as error:
            raise InputError(f"{layer.path}: {error}" if layer.path else str(error)) from None
        inherited |= observables(given)
    return data


def _with_sizes(data: Tree) -> Tree:
    """Move the `yukawas` under the measurements, which may edit or remove them."""
    try:
        offered = TypeAdapter(bool).validate_python(data.get("sizes")) and data.get("yukawas")
    except ValidationError:
        return data
    if not isinstance(offered, dict):
        return data
    for side in (data[x] for x in ORDERINGS if isinstance(data.get(x), dict)):
        if isinstance(own := side.get("measurements") or {}, dict):
            side["measurements"] = overlay(wanted_sizes(offered, own), own)
    return {key: value for key, value in data.items() if key != "yukawas"}


def merge_data(layers: Iterable[Layer]) -> Tree:
    """Merge the layers' data, later over earlier. A changed measurement reaches both orderings."""
    data: Any = {}
    inherited: set[str] = set()
    for is_joined, some in groupby(layers, lambda layer: bool(layer.member)):
        if is_joined:
            members = {name: list(own) for name, own in groupby(some, lambda layer: layer.member)}
            data = overlay(data, join({name: _laid(x, {}, set()) for name, x in members.items()}))
            inherited |= observables(data)
        else:
            data = _laid(some, data, inherited)
    return _gather(_with_sizes(data)) if isinstance(data, dict) else data
