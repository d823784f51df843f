"""A user's list of assignments, as a CSV file."""

import csv
import difflib
import io
import re
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from u1pymc.config.symmetries import MAX_CHARGE
from u1pymc.errors import InputError
from u1pymc.inputs.fields import number
from u1pymc.inputs.files import MB, read_text
from u1pymc.theory.catalogue import FIELDS
from u1pymc.theory.model import Model

MAX_BYTES = 20 * MB
_COMMENT = re.compile(r"#(?![A-Z/0]+[!?]|N/A|#+$|\d+$)")
"""A spreadsheet's error, such as #REF!, is no comment, and nor is a row's number."""

Rows = Iterator[tuple[int, list[str]]]


def _plain(heading: str) -> str:
    return re.sub(r"[\W_]", "", heading.casefold())


_FIELDS = {_plain(name): name for name in FIELDS}
_HEADING = re.compile(rf"({'|'.join(_FIELDS)})s?(?:charges?)?(\d*)")


def read_list(path: Path, model: Model) -> dict[str, NDArray[np.float64]]:
    """Read the charges of each field that has columns: three of numbers, or one of triples."""
    try:
        line, headings, rows = _find_table(read_text(path, MAX_BYTES), path, model)
        columns = _columns(headings, f"{path}, line {line}", model)
        table = [_charges(row, len(headings), columns, f"{path}, line {n}") for n, row in rows]
    except csv.Error as error:
        raise InputError(f"{path} is not usable CSV: {error}. Check its quotes.") from None
    if not table:
        raise InputError(f"{path} has no rows below its headings. Add one for each assignment.")
    for field in columns.keys() - model.charges:
        raise InputError(
            f"{path} has {field} charges, which {_owner(model, field)} does not use. Remove them, "
            f"or {_remedy(field)}."
        )
    return dict(zip(columns, np.array(table).swapaxes(0, 1), strict=True))


def _owner(model: Model, field: str) -> str:
    is_optional = FIELDS[field].default and model.mechanism
    return f"model.mechanism={model.mechanism}" if is_optional else f"model={model.name}"


def _remedy(field: str) -> str:
    if FIELDS[field].is_scalar:
        return f"add model.charges.{field}=0 for the list to replace"
    return "choose another mechanism" if FIELDS[field].default else "choose a model that has them"


def _suffixes(field: str) -> list[list[str]]:
    """Give the ways in which a field's headings may end."""
    return [[""]] if FIELDS[field].is_scalar else [[""], ["1", "2", "3"]]


def _rows(text: str, delimiter: str) -> Rows:
    reader = csv.reader(io.StringIO(text, newline=None), delimiter=delimiter, skipinitialspace=True)
    for row in reader:
        cells = [cell.strip() for cell in row]
        if any(cells) and not _COMMENT.match(cells[0]):
            yield reader.line_num, cells


def _find_table(text: str, path: Path, model: Model) -> tuple[int, list[str], Rows]:
    """Find the headings, below any title, with whichever delimiter splits them."""
    for delimiter in ",;\t":
        rows = _rows(text, delimiter)
        for line, cells in islice(rows, 100):
            if any(_HEADING.fullmatch(_plain(cell)) for cell in cells):
                return line, cells, rows
    layout = ",".join(f + n for f in model.free or model.charges for n in _suffixes(f)[-1])
    raise InputError(f"{path} has no headings that name charges. Start it with {layout}.")


def _columns(headings: list[str], place: str, model: Model) -> dict[str, list[int]]:
    likely = [name for name in FIELDS if name in model.charges or len(name) > 4]
    found: dict[str, list[tuple[str, int]]] = {}
    for column, heading in enumerate(headings):
        stem = re.sub(r"charges?|\d", "", _plain(heading))
        if match := _HEADING.fullmatch(_plain(heading)):
            found.setdefault(_FIELDS[match[1]], []).append((match[2], column))
        elif close := difflib.get_close_matches(stem, likely, cutoff=0.8):
            raise InputError(f"{place}: no such column {heading!r}. Did you mean {close[0]}?")
    for field, parts in found.items():
        if sorted(generation for generation, _ in parts) not in _suffixes(field):
            three = f"the columns {field}1, {field}2 and {field}3, or " * len(_suffixes(field)[1:])
            raise InputError(
                f"{place}: the {field} charges are in {', '.join(headings[c] for _, c in parts)}. "
                f"Give {three}one named {field}."
            )
    return {field: [column for _, column in sorted(parts)] for field, parts in found.items()}


def _charges(row: list[str], width: int, columns: dict[str, list[int]], place: str) -> list:
    if any(row[width:]):
        raise InputError(
            f"{place} has more cells than there are headings. Put quotes round a cell that "
            "holds commas."
        )
    if _plain(row[0]) in ("total", "totals", "sum"):
        raise InputError(f"{place} is a row of totals, not an assignment. Remove or rename it.")
    cells = row + [""] * width
    return [_triple([cells[c] for c in at], field, place) for field, at in columns.items()]


def _triple(cells: list[str], field: str, place: str) -> list[float]:
    is_scalar = FIELDS[field].is_scalar
    cells = cells * 3 if is_scalar else cells
    words = cells if cells[1:] else re.split(r"\s*[,;]\s*|\s+", cells[0].strip("[](){} "))
    try:
        charges = [number(word.replace(",", ".")) for word in words]
    except ValueError:
        charges = []
    if len(charges) != 3 or max(map(abs, charges)) > MAX_CHARGE:
        raise InputError(
            f"{place}: {field} has {' | '.join(cells[-1:] if is_scalar else cells)[:80]!r}. Give "
            f"{'one number' if is_scalar else 'three numbers'} from -{MAX_CHARGE} to "
            f"{MAX_CHARGE}, such as 2, -1 or 0.5."
        )
    return charges
