"""Rows and columns in, text out."""

import csv
import io
from collections.abc import Mapping, Sequence
from functools import partial
from textwrap import indent
from typing import Any

from u1pymc import text

FORMATS = ("table", "csv", "json", "markdown", "latex")
DATA_FORMATS = ("csv", "json")
"""The formats that programs read. They take raw values, where the others take text."""
ESCAPES = {"table": text.plain, "markdown": text.markdown, "latex": text.latex}

Row = Mapping[str, Any]


def render(rows: Sequence[Row], format: str = "table", title: str = "") -> str:
    """Write rows that share their keys, which are the headings. CSV and JSON have no title."""
    if format == "json":
        return text.to_json(rows, indent=2)
    if format == "csv":
        return _csv(rows)

    from tabulate import simple_separated_format, tabulate

    escape = ESCAPES[format]
    sides = ["right" if any(_is_number(row[key]) for row in rows) else "left" for key in rows[0]]
    lines = [list(rows[0]), *(list(row.values()) for row in rows)]
    head, *body = ([escape(_as_text(cell)) for cell in line] for line in lines)
    layout = partial(tabulate, colalign=sides, disable_numparse=True)
    title = escape(title)
    if format == "latex":
        begin, rest = layout(body, head, "latex_raw").split("\n", 1)
        caption = title and rf"\multicolumn{{{len(head)}}}{{l}}{{{title}}} \\"
        return "\n".join(filter(None, [begin, caption, rest]))
    if format == "markdown":
        return (title and f"{title}\n\n") + layout(body, head, "pipe")
    table = layout([head, *body], tablefmt=simple_separated_format("   "))
    return (title and f"{title}\n") + indent(table, "  ")


def remark(line: str, format: str) -> str:
    """Write a line that goes with a table."""
    return ESCAPES[format](line)


def _is_number(cell: Any) -> bool:
    return isinstance(cell, text.Figure | int | float)


def _as_text(cell: Any) -> str:
    if isinstance(cell, str):
        return cell
    return text.Figure(f"{cell:g}") if _is_number(cell) else "" if cell is None else str(cell)


def _csv(rows: Sequence[Row]) -> str:
    buffer = io.StringIO()
    csv.writer(buffer, lineterminator="\n").writerows(
        [text.spreadsheet(cell) if type(cell) is str else cell for cell in line]
        for line in (rows[0], *(row.values() for row in rows))
    )
    return buffer.getvalue().removesuffix("\n")
