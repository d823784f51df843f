"""Finished work, kept in a folder beside the result until that is written.

Each process appends to a file of its own, so nothing is locked and a kill tears one line at most.
A file's first line names the plan, and each other line is one finding.
"""

import json
import secrets
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from u1pymc.errors import InputError
from u1pymc.results.atomic import explained
from u1pymc.scans.passes import Finding
from u1pymc.scans.plan import Plan

Known = dict[tuple[int, int], Finding]
"""By pass and row."""
Shard = tuple[int, int]
"""Which, and of how many."""
WHOLE: Shard = (0, 1)


def folder(plan: Plan) -> Path:
    """Give the folder of unfinished work."""
    return plan.path.with_name(plan.path.name + ".parts")


def read(plan: Plan, shard: Shard = WHOLE) -> Known:
    """Read the findings that a shard can use. Refuse another problem's, or if forced drop them."""
    known: Known = {}
    for path, header, lines in _files(plan):
        if header["key"] != plan.key:
            if not plan.spec.force:
                raise InputError(
                    f"{path} is part of a different scan ({plan.difference(header['settings'])})"
                    ". Choose another output, move that file away, or add force=true to delete it."
                )
            path.unlink(missing_ok=True)
        elif header["shard"][1] != shard[1] or header["shard"][0] == shard[0]:
            for line in lines:
                with suppress(ValueError, TypeError):
                    level, row, *values = json.loads(line)
                    known[level, row] = Finding(*values)
    return known


@contextmanager
def appending(plan: Plan, shard: Shard) -> Iterator[Callable[[int, int, Finding], None]]:
    """Give a function that keeps the finding of a pass for a row."""
    path = folder(plan) / f"shard-{shard[0]}-of-{shard[1]}-{secrets.token_hex(4)}.jsonl"
    with explained(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        file = path.open("xb", buffering=0)

    def write(content: Any) -> None:
        with explained(path):
            file.write(json.dumps(content).encode() + b"\n")

    with file:
        write({"key": plan.key, "shard": shard, "settings": plan.settings})
        yield lambda level, row, finding: write([level, row, *finding])


def clear(plan: Plan) -> None:
    """Remove a finished scan's files, and their folder if nothing else is in it."""
    with suppress(OSError):
        for path, header, _ in _files(plan, torn={"key": plan.key}):
            if header["key"] == plan.key:
                path.unlink(missing_ok=True)
        folder(plan).rmdir()


def _files(plan: Plan, torn: Any = None) -> Iterator[tuple[Path, Any, Iterator[bytes]]]:
    """Give each file with its header, which is `torn` if it was never finished, and its lines."""
    for path in sorted(folder(plan).glob("shard-*.jsonl")):
        with explained(path), suppress(FileNotFoundError), path.open("rb") as file:
            header = torn
            with suppress(ValueError):
                header = json.loads(file.readline())
            if isinstance(header, dict) and "key" in header:
                yield path, header, file
