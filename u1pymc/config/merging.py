"""Laying one config over another."""

import math
from collections.abc import Iterable, Iterator
from typing import Any

from u1pymc.config.fields import is_number, listed, number
from u1pymc.config.layers import Layer
from u1pymc.config.measurements import KINDS
from u1pymc.config.observables import OBSERVABLES
from u1pymc.config.overrides import Edit
from u1pymc.config.spec import Ordering
from u1pymc.errors import InputError

ORDERINGS: tuple[Ordering, ...] = ("normal", "inverted")
Tree = dict[str, Any]


def _kind(measurement: Tree) -> str | None:
    return next((kind for kind, keys in KINDS.items() if set(keys) & set(measurement)), None)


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
    """A whole measurement, or one of another kind, replaces the old. A part of one edits it."""
    if not (isinstance(old, dict) and isinstance(new, dict)):
        return new
    kind = _kind(new)
    whole = kind in new and (kind != "value" or bool({"sigma", "plus", "minus"} & set(new)))
    if (whole and not isinstance(new, Edit)) or kind not in (None, _kind(old)):
        return new
    _check_unit(name, old, new)
    if "sigma" in new:
        old = {key: value for key, value in old.items() if key not in ("plus", "minus")}
    elif "sigma" in old and {"plus", "minus"} & set(new):
        old = old | {"sigma": None, "plus": old["sigma"], "minus": old["sigma"]}
    return old | new


def _merge(old: Any, new: Any, key: str = "") -> Any:
    if key in OBSERVABLES:
        return _measurement(key, old, new)
    if key == "reference" and old and new:
        return [*listed(old), *listed(new)]
    if isinstance(old, list) and isinstance(new, Edit):
        raise InputError(f"{key} is a list. Give it whole, as in {key}=[a,b,c].")
    if not isinstance(new, dict):
        return new
    old = old if isinstance(old, dict) else {}
    return old | {name: _merge(old.get(name), value, name) for name, value in new.items()}


def _spread(data: Any) -> Iterator[Any]:
    """Split a layer's data in two steps: what holds for both orderings, then for each."""
    if isinstance(data, dict):
        both = {key: data[key] for key in ("dm2_3l", "measurements") if key in data}
        yield dict.fromkeys(ORDERINGS, both)
        yield {key: value for key, value in data.items() if key not in both}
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


def _filled(tree: Any) -> Any:
    """Drop the headings that a file leaves empty, so that they erase nothing."""
    if not isinstance(tree, dict):
        return tree
    headings = ("prior", "sampler", "scan", "charges", "measurements", *ORDERINGS)
    return {k: _filled(v) for k, v in tree.items() if v is not None or k not in headings}


def merge(layers: Iterable[Layer]) -> Tree:
    """Merge layers, later over earlier. A change to a measurement reaches both orderings."""
    tree: Tree = {"data": {}}
    for layer in layers:
        content = _filled(layer.content) if layer.path else dict(layer.content)
        for step in _spread(content.pop("data", None)):
            tree["data"] = _merge(tree["data"], step)
        tree = _merge(tree, content)
    return tree | {"data": _gather(tree["data"])} if isinstance(tree["data"], dict) else tree
