"""What each file or override sets, the keys that it leaves empty, and its blame for an error."""

import re
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from u1pymc.errors import InputError
from u1pymc.inputs.library import is_shipped
from u1pymc.theory.catalogue import OBSERVABLES

_ORDERINGS = ("normal", "inverted")
_HEADINGS = (
    "prior",
    "sampler",
    "scan",
    "hydra",
    "charges",
    "powers",
    "flavons",
    "measurements",
    "yukawas",
    *_ORDERINGS,
)
_REMARKS = ("reference", "label")


class Edit(dict[str, Any]):
    """A mapping made from a dotted key, which changes one entry of what is there."""


class Layer(NamedTuple):
    """What one file or override sets, under the keys that users type."""

    content: dict[str, Any]
    path: Path | None = None
    group: str = ""
    member: str = ""
    """The data set that the file is part of, where several are joined."""


def nest(key: str, value: Any) -> Any:
    """Put a value under a dotted key."""
    for part in reversed(key.split(".")) if key else ():
        value = Edit({part: value})
    return value


def observables(tree: Any) -> set[str]:
    """Name the observables that a config mentions, under either ordering or both."""
    if not isinstance(tree, dict):
        return set()
    return (tree.keys() & OBSERVABLES).union(*map(observables, tree.values()))


def _is_heading(keys: tuple[str, ...]) -> bool:
    return keys[-1] in _HEADINGS and (keys[-1] != "charges" or keys[0] == "model")


def filled(tree: Any, keys: tuple[str, ...], inherited: Collection[str] = OBSERVABLES) -> Any:
    """Drop a file's empty headings, so that they erase nothing, and refuse its other empty keys.

    An empty measurement stays if it removes one that is `inherited`.
    """
    if isinstance(tree, dict):
        return {
            key: filled(value, (*keys, key), inherited)
            for key, value in tree.items()
            if value not in (None, "") or not _is_heading((*keys, key))
        }
    name, key = ".".join(keys), keys[-1]
    if key in OBSERVABLES and key not in inherited and tree in (None, "", []):
        raise InputError(
            f"{name} is empty, and no parent has such a measurement to remove. "
            "Give one, such as {value: ..., sigma: ...}, or delete the line."
        )
    if tree == "" and key not in (*OBSERVABLES, *_REMARKS):
        raise InputError(f"{name} is empty. Give it a value, write null to unset it, or delete it.")
    if isinstance(tree, list):
        return [filled(item, keys, inherited) if isinstance(item, dict) else item for item in tree]
    return None if tree == "" else tree


def _depth(tree: Any, path: Sequence[str]) -> int:
    """How much of a key's path a layer holds, under either ordering or both."""
    if not path or not isinstance(tree, dict):
        return 0
    here = 1 + _depth(tree[path[0]], path[1:]) if path[0] in tree else 0
    return max(here, *(_depth(tree.get(ordering), path) for ordering in _ORDERINGS))


def blame(layers: Sequence[Layer], message: str) -> InputError:
    """Put before a message about a key the user's file that last set it, if one did."""
    path = [part for part in re.split(r"[\s:=\[]", message)[0].split(".") if part not in _ORDERINGS]
    content, file, *_ = max(reversed(layers), key=lambda layer: _depth(layer.content, path))
    is_users = file is not None and not is_shipped(file) and _depth(content, path)
    return InputError(f"{file}: {message}" if is_users else message)
