"""Two columns of numbers: a value and its Δχ²."""

import re
from pathlib import Path

import numpy as np

from u1pymc.config.fields import finite
from u1pymc.config.grids import Array
from u1pymc.config.reading import MB, read_text
from u1pymc.errors import InputError

MAX_TABLE_BYTES = 5 * MB
_NUMBER = r"[-+−]?\.?\d"


def _cells(line: str) -> list[str]:
    """Split a row. Beside semicolons or tabs, a comma is a decimal mark and so an error."""
    gaps = r"[;\s]+" if re.search(r";|\d\t", line) else r"[,\s]+"
    return [cell for cell in re.split(gaps, line.replace('"', " ")) if cell]


def parse_rows(text: str, where: str) -> Array:
    """Read rows of two numbers, after any heading. `#` starts a comment."""
    rows: list[list[float]] = []
    for count, line in enumerate(text.splitlines(), 1):
        cells = _cells(line.partition("#")[0])
        is_heading = not rows and not (cells and re.match(_NUMBER, cells[0]))
        if not cells or is_heading:
            continue
        try:
            value, chi2 = map(finite, cells)
        except ValueError:
            raise InputError(
                f"{where}, line {count}: {line.strip()[:60]!r} is not a value and its Δχ². "
                "Write two finite numbers with decimal points, or start the line with #."
            ) from None
        rows.append([value, chi2])
    return np.array(rows).reshape(-1, 2)


def read_rows(path: Path) -> Array:
    """Read a two-column file."""
    return parse_rows(read_text(path, MAX_TABLE_BYTES), str(path))


def ordered(rows: Array) -> Array:
    """Sort a table and drop repeated rows."""
    rows = np.unique(rows + 0.0, axis=0)
    if len(rows) < 3:
        raise ValueError("needs at least three rows of a value and its Δχ²")
    if (twice := np.diff(rows[:, 0]) == 0).any():
        raise ValueError(f"gives two values of Δχ² at {rows[1:][twice][0, 0]:g}. Keep one")
    return rows
