"""Data sets side by side, and the sizes that one of them offers.

The trees here hold every measurement under each ordering, and have not been validated yet.
"""

from collections.abc import Iterator, Mapping
from typing import Any

from u1pymc.data.likelihood import ORDERINGS
from u1pymc.errors import InputError
from u1pymc.inputs.fields import listed
from u1pymc.theory.leptons import LEPTONS

Tree = dict[str, Any]
_LISTS = ("reference", "bounds", "files")


def _entries(data: Tree) -> Iterator[tuple[tuple[str, ...], Any]]:
    """Give each measurement and other value that is set, with its path."""
    for key, value in data.items():
        if key in (*ORDERINGS, "measurements", "yukawas") and isinstance(value, dict):
            yield from (((key, *path), x) for path, x in _entries(value))
        elif value not in (None, []):
            yield (key,), value


def join(sets: Mapping[str, Tree]) -> Tree:
    """Put named data sets together. No two may measure the same thing."""
    joined: Tree = {}
    owners: dict[tuple[str, ...], str] = {}
    for name, data in sets.items():
        clashes = {}
        for path, value in _entries(data):
            *parents, key = path
            tree = joined
            for parent in parents:
                tree = tree.setdefault(parent, {})
            if key in _LISTS:
                value = [*tree.get(key, []), *listed(value)]
            elif owners.setdefault(path, name) != name and (parents[1:] or tree[key] != value):
                clashes[key] = owners[path]
            tree[key] = value
        for other in clashes.values():
            raise InputError(
                f"data=[{','.join(sets)}]: {other} and {name} both give {', '.join(clashes)}. "
                "Drop one, or join a data set of your own that inherits from it and sets those "
                "to null."
            )
    return joined


def wanted_sizes(offered: Tree, measured: Tree) -> Tree:
    """Leave out the size of the charged leptons, unless something else of their masses is given."""
    own = [x for x in LEPTONS.observables if x.is_mass_ratio or x.is_size]
    unwanted = [] if any(measured.get(x.name) for x in own) else [x.name for x in own]
    return {name: given for name, given in offered.items() if name not in unwanted}
