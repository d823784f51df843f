"""A checked data set as results store it."""

import os
from pathlib import Path
from typing import Any

from u1pymc.data.datasets import DataSet
from u1pymc.data.likelihood import ORDERINGS


def _absolute(text: str) -> str:
    return str(Path(os.path.expanduser(text)).absolute())


def canonical(data: DataSet) -> dict[str, Any]:
    """Write each measurement as users would, and whole paths, which hold from any folder."""
    tree = data.model_dump(by_alias=True)
    tree["files"] = [_absolute(file) for file in data.files]
    for part, section in ((tree, data), *((tree[o], getattr(data, o)) for o in ORDERINGS)):
        for observable, several in section.measurements.items():
            dumps = [m.model_dump(by_alias=True, exclude_defaults=True) for m in several]
            dumps = [d | {"file": _absolute(d["file"])} if "file" in d else d for d in dumps]
            part["measurements"][observable] = dumps if len(dumps) > 1 else dumps[0]
    return tree
