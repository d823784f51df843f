"""Keys that a file leaves empty, which must not pass for a choice."""

from typing import Any

from u1pymc.errors import InputError
from u1pymc.theory.catalogue import OBSERVABLES

_HEADINGS = ("prior", "sampler", "scan", "charges", "measurements", "normal", "inverted")
_REMARKS = ("reference", "label")


def observables(tree: Any) -> set[str]:
    """Name the observables that a config mentions, under either ordering or both."""
    if not isinstance(tree, dict):
        return set()
    return (tree.keys() & OBSERVABLES).union(*map(observables, tree.values()))


def _is_heading(keys: tuple[str, ...]) -> bool:
    return keys[-1] in _HEADINGS and (keys[-1] != "charges" or keys[0] == "model")


def filled(tree: Any, inherited: set[str], keys: tuple[str, ...] = ()) -> Any:
    """Drop a file's empty headings, so that they erase nothing, and refuse its other empty keys.

    An empty measurement stays if it removes one that is `inherited`.
    """
    if isinstance(tree, dict):
        return {
            key: filled(value, inherited, (*keys, key))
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
        return [filled(item, inherited, keys) if isinstance(item, dict) else item for item in tree]
    return None if tree == "" else tree
