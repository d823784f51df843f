"""Two columns of numbers: a value and its Δχ²."""

import re
from pathlib import Path

import numpy as np

from u1pymc.data.grids import Array
from u1pymc.errors import InputError
from u1pymc.inputs.fields import finite, is_number
from u1pymc.inputs.files import MB, read_text

MAX_TABLE_BYTES = 5 * MB
_COMMENT = re.compile(r"#(?!N/A|[A-Z/0]+[!?]).*")
"""A spreadsheet's errors, such as #N/A and #REF!, are not comments."""


def _cells(line: str) -> list[str]:
    return re.findall(r'[^\s,;"]+', line)


def _is_heading(cells: list[str]) -> bool:
    return not (re.match(r"[-+−]?[.,]?\d", cells[0]) or is_number(cells[-1]))


def parse_rows(text: str, where: str) -> Array:
    """Read rows of two numbers, after any heading. `#` starts a comment."""
    rows: list[list[float]] = []
    for count, line in enumerate(text.splitlines(), 1):
        cells = _cells(_COMMENT.sub("", line))
        if not cells or (not rows and _is_heading(cells)):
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
    text = read_text(path, MAX_TABLE_BYTES)
    for line in text.splitlines()[:20]:
        if [bool(re.search("(?i)chi|χ", cell)) for cell in _cells(line)] == [True, False]:
            raise InputError(
                f"{path}: the heading {line.strip()[:60]!r} has Δχ² first. Put the value first, "
                "or start the line with '# ' if it is a title."
            )
    return parse_rows(text, str(path))


def ordered(rows: Array) -> Array:
    """Sort a table and drop repeated rows."""
    rows = np.unique(rows + 0.0, axis=0)
    if len(rows) < 3:
        raise ValueError("needs at least three rows of a value and its Δχ²")
    if (twice := np.diff(rows[:, 0]) == 0).any():
        raise ValueError(f"gives two values of Δχ² at {rows[1:][twice][0, 0]:g}. Keep one")
    return rows
