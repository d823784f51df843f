"""From overrides and YAML files to a Spec."""

import math
import os
from collections.abc import Mapping, Sequence
from dataclasses import fields, replace
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from u1pymc.config import schema
from u1pymc.config.layers import Layer, layers
from u1pymc.config.merging import ORDERINGS, merge
from u1pymc.config.models import check_data, read_model
from u1pymc.config.notes import notes
from u1pymc.config.overrides import Setting, is_hydra, key_of, setting
from u1pymc.data.building import build_data, uses_files
from u1pymc.errors import InputError
from u1pymc.inputs import library
from u1pymc.inputs.fields import explain
from u1pymc.smc.settings import Sampler
from u1pymc.spec import Scan, Spec
from u1pymc.theory.model import Model
from u1pymc.theory.priors import Prior


def resolve(overrides: Sequence[str] = ()) -> Spec:
    """Compose and validate a run's config, with the working folder's models and data sets."""
    settings = [setting(line) for line in overrides if not is_hydra(line)]
    stack = _stack(settings)
    spec, config = _build(merge(stack), stack)
    unused = [
        f"{key_of(line)} has no effect on a single run." for line in overrides if is_hydra(line)
    ]
    return replace(spec, notes=(*notes(settings, spec, uses_files(config.data)), *unused))


def restore(config: Mapping[str, Any]) -> Spec:
    """Build the spec whose `config` this is. No model's or data set's YAML file is read."""
    return _build(config, [Layer({})])[0]


def _build(tree: Mapping[str, Any], stack: Sequence[Layer]) -> tuple[Spec, schema.Config]:
    """Validate a merged config. An error names the layer that it comes from."""
    try:
        config = schema.Config.model_validate(tree)
    except ValidationError as error:
        path, message = explain(error)
        raise InputError(_origin(stack, path) + _misplaced(path, message)) from None
    model = read_model(config)
    ordering: Any = config.ordering
    try:
        data = build_data(config.data, ORDERINGS if ordering == "both" else (ordering,))
    except InputError as error:
        path = str(error).split()[0].rstrip(":").split(".")
        raise InputError(_origin(stack, path) + str(error)) from None
    check_data(model, data)
    spec = Spec(
        model=model,
        prior=Prior(**{field.name: getattr(config.prior, field.name) for field in fields(Prior)}),
        data=data,
        ordering=ordering,
        sampler=Sampler(**config.sampler.model_dump()),
        scan=Scan(**config.scan.model_dump(exclude={"file"}), file=_path(config.scan.file)),
        seed=config.seed,
        output=_path(config.output),
        force=config.force,
        config=_canonical(config, model),
    )
    return spec, config


def _stack(settings: Sequence[Setting]) -> list[Layer]:
    """List the files, then the overrides, from the weakest to the strongest."""
    choices, edits = {}, []
    for item in settings:
        group = item.key.removesuffix(".name")
        if group in library.FOLDERS:
            choices[group] = item.value
        else:
            clears = item.key.endswith("measurements") and item.value == {}
            edits.append(Layer((Setting(item.key, None) if clears else item).nested()))
    return layers(choices) + edits


def _depth(tree: Any, path: Sequence[str]) -> int:
    """How much of a key's path a layer holds, under either ordering or both."""
    if not path or not isinstance(tree, dict):
        return 0
    here = 1 + _depth(tree[path[0]], path[1:]) if path[0] in tree else 0
    return max(here, *(_depth(tree.get(ordering), path) for ordering in ORDERINGS))


def _origin(stack: Sequence[Layer], path: Sequence[str]) -> str:
    """Name the user's file that last set a key, if one did."""
    path = [part for part in path if part not in ORDERINGS]
    layer = max(reversed(stack), key=lambda layer: _depth(layer.content, path))
    is_users = layer.path is not None and not library.is_shipped(layer.path)
    return f"{layer.path}: " if is_users and _depth(layer.content, path) else ""


def _misplaced(path: Sequence[str], message: str) -> str:
    """Point to the right section for a key given in the wrong one."""
    start, unknown, _ = message.partition("no such key.")
    homes = [section for section, keys in schema.sections().items() if path[-1] in keys]
    if not (unknown and homes) or "measurements" in path[:-1]:
        return message
    return f"{start}{unknown} Did you mean {' or '.join(home + path[-1] for home in homes)}?"


def _path(text: str | None) -> Path | None:
    return None if text is None else Path(os.path.expanduser(text))


def _absolute(text: str) -> str:
    return str(Path(os.path.expanduser(text)).absolute())


def _plain(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _plain(inner) for key, inner in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(inner) for inner in value]
    return "inf" if value == math.inf else value


def _canonical(config: schema.Config, model: Model) -> dict[str, Any]:
    """Write the config as plain values, with each measurement as users would.

    The data's files get whole paths, so that it means the same from any folder.
    """
    tree = config.model_dump(by_alias=True)
    tree["model"]["label"] = model.label
    tree["data"]["files"] = [_absolute(file) for file in config.data.files]
    for name in ("", *ORDERINGS):
        section = getattr(config.data, name) if name else config.data
        written = (tree["data"][name] if name else tree["data"])["measurements"]
        for observable, several in section.measurements.items():
            dumps = [m.model_dump(by_alias=True, exclude_defaults=True) for m in several]
            dumps = [d | {"file": _absolute(d["file"])} if "file" in d else d for d in dumps]
            written[observable] = dumps if len(dumps) > 1 else dumps[0]
    return _plain(tree)
