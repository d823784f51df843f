"""How a run departs from what the names of its model and its data stand for."""

import json
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

from u1pymc.inputs import library
from u1pymc.results.identity import Value, flatten
from u1pymc.theory.catalogue import MECHANISMS, OBSERVABLES

Tree = Mapping[str, Any]
_OPTIONAL = ("model.powers", "model.flavons", "model.symmetry", "model.charges.higgs")


def stored_changes(attrs: Tree) -> dict[str, Value]:
    """Give the `changes` of a run or a scan. Failing those, go by the shipped files."""
    return json.loads(attrs["changes"]) if "changes" in attrs else changes(attrs)


def changes(attrs: Tree, originals: Tree | None = None) -> dict[str, Value]:
    """Give the config keys in which a result's attributes depart from the files that they name.

    `originals` are a spec's. Without them only shipped names have a file to go by, and for others
    this gives all of a model's charges, or the names of all that is measured.
    """
    config, settings = json.loads(attrs["config"]), json.loads(attrs["settings"])
    known = originals or {}
    model = known.get("model") or _original("model", attrs["model"])
    model = model or {"mechanism": MECHANISMS[0]}
    usual = flatten({"model": model, "ordering": "normal", "prior": _usual_prior()})
    found = {
        key: value
        for key, value in settings.items()
        if key.startswith(("model.", "prior.", "ordering")) and value != usual.get(key)
    }
    own = flatten({"model": config["model"]})
    unset = (key for key in usual if own.get(key, "null") == "null" != usual[key])
    found |= {key: "null" for key in unset if key.startswith(_OPTIONAL)}
    if model.get("label", attrs["label"]) != attrs["label"]:
        found["model.label"] = attrs["label"]
    if settings.get("model.mechanism", MECHANISMS[0]) != MECHANISMS[0]:
        found["model.mechanism"] = settings["model.mechanism"]
    if not (data := config.get("data")):
        return found
    words = json.loads(attrs["data_description"])
    if not (original := known.get("data") or _original("data", attrs["data"])):
        found |= flatten({"data.measurements": [name for name in words if name in OBSERVABLES]})
    return found | _data_changes(data, original or data, words)


def _data_changes(data: Tree, original: Tree, words: Tree) -> dict[str, Value]:
    now, before = _entries(data), _entries(original)
    found = {
        key: words.get(key.rpartition(".")[2], "null")
        for key in {**now, **before}
        if now.get(key) != before.get(key)
    }
    if data["bounds"] or original["bounds"]:
        found |= flatten({"data.bounds": data["bounds"]})
    if data["files"] and any('"from"' in entry for entry in now.values()):
        found |= flatten({"data.files": [Path(file).name for file in data["files"]]})
    return found


def _entries(data: Tree) -> dict[str, str]:
    """Write each part of a data set, under both orderings, so that equal numbers read the same."""
    sides = [data["normal"], data["inverted"]]
    tables = [data["measurements"] | side["measurements"] for side in sides]
    parts = {
        f"data.measurements.{name}": [_numbers(t.get(name)) for t in tables] for name in tables[0]
    }
    parts["data.dm2_3l"] = [side["dm2_3l"] or data["dm2_3l"] for side in sides]
    parts["data.offset"] = [side["offset"] or 0.0 for side in sides]
    return {key: json.dumps(part, sort_keys=True) for key, part in parts.items()}


def _numbers(given: Any) -> Any:
    several = given if isinstance(given, list) else [given or {}]
    return [{key: value for key, value in one.items() if key != "reference"} for one in several]


@cache
def _original(group: str, name: str) -> Tree | None:
    from u1pymc.config.compose import Composer

    path = library.shipped(group, name)
    return Composer().original(group, path) if path else None


@cache
def _usual_prior() -> Tree:
    from u1pymc.config.schema import Prior

    return Prior.model_validate({}).model_dump(by_alias=True)
