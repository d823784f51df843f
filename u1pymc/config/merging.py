"""Laying one config over another."""

from collections.abc import Iterable, Iterator
from typing import Any

from u1pymc.config.layers import Layer
from u1pymc.config.measurements import KINDS
from u1pymc.config.observables import OBSERVABLES
from u1pymc.config.overrides import Edit
from u1pymc.errors import InputError

ORDERINGS = ("normal", "inverted")
Tree = dict[str, Any]


def _kind(measurement: Tree) -> str | None:
    return next((kind for kind, keys in KINDS.items() if set(keys) & set(measurement)), None)


def _measurement(old: Any, new: Any) -> Any:
    """A whole measurement, or one of another kind, replaces the old. A part of one edits it."""
    if not (isinstance(old, dict) and isinstance(new, dict)):
        return new
    kind = _kind(new)
    whole = kind in new and (kind != "value" or bool({"sigma", "plus", "minus"} & set(new)))
    if (whole and not isinstance(new, Edit)) or kind not in (None, _kind(old)):
        return new
    if "sigma" in new:
        old = {key: value for key, value in old.items() if key not in ("plus", "minus")}
    elif "sigma" in old and {"plus", "minus"} & set(new):
        old = old | {"sigma": None, "plus": old["sigma"], "minus": old["sigma"]}
    return old | new


def _merge(old: Any, new: Any, key: str = "") -> Any:
    if key in OBSERVABLES:
        return _measurement(old, new)
    if key == "reference" and old and new:
        return [*_listed(old), *_listed(new)]
    if isinstance(old, list) and isinstance(new, Edit):
        raise InputError(f"{key} is a list. Give it whole, as in {key}=[a,b,c].")
    if not isinstance(new, dict):
        return new
    old = old if isinstance(old, dict) else {}
    return old | {name: _merge(old.get(name), value, name) for name, value in new.items()}


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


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
    sides = [data.get(name) for name in ORDERINGS]
    if not (isinstance(sides[0], dict) and isinstance(sides[1], dict)):
        return data
    normal, inverted = sides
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
