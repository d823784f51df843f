"""Rows and columns in, text out."""

import csv
import io
from collections.abc import Mapping, Sequence
from typing import Any

from rich.cells import cell_len

from u1pymc.results import text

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
    escape = ESCAPES[format]
    right = [any(_is_number(row[key]) for row in rows) for key in rows[0]]
    lines = [list(rows[0]), *(list(row.values()) for row in rows)]
    cells = _pad([[escape(_as_text(cell)) for cell in line] for line in lines], right)
    layout = {"table": _table, "markdown": _markdown, "latex": _latex}[format]
    return "\n".join(layout(cells, right, escape(title)))


def remark(line: str, format: str) -> str:
    """Write a line that goes with a table."""
    return ESCAPES[format](line)


def _is_number(cell: Any) -> bool:
    return isinstance(cell, text.Figure | int | float)


def _as_text(cell: Any) -> str:
    if isinstance(cell, str):
        return cell
    return text.Figure(f"{cell:g}") if _is_number(cell) else "" if cell is None else str(cell)


def _pad(lines: list[list[str]], right: list[bool]) -> list[list[str]]:
    widths = [max(3, *map(cell_len, column)) for column in zip(*lines, strict=True)]

    def pad(cell: str, column: int) -> str:
        space = " " * (widths[column] - cell_len(cell))
        return space + cell if right[column] else cell + space

    return [[pad(cell, column) for column, cell in enumerate(line)] for line in lines]


def _table(cells: list[list[str]], right: list[bool], title: str) -> list[str]:
    return ([title] if title else []) + [("  " + "   ".join(line)).rstrip() for line in cells]


def _markdown(cells: list[list[str]], right: list[bool], title: str) -> list[str]:
    rule = ["-" * (cell_len(cell) - 1) + "-:"[r] for cell, r in zip(cells[0], right, strict=True)]
    lines = [f"| {' | '.join(line)} |" for line in (cells[0], rule, *cells[1:])]
    return ([title, ""] if title else []) + lines


def _latex(cells: list[list[str]], right: list[bool], title: str) -> list[str]:
    head, *body = (" & ".join(line) + r" \\" for line in cells)
    caption = [rf"\multicolumn{{{len(right)}}}{{l}}{{{title}}} \\"] if title else []
    begin = rf"\begin{{tabular}}{{{''.join('lr'[r] for r in right)}}}"
    return [begin, *caption, r"\hline", head, r"\hline", *body, r"\hline", r"\end{tabular}"]


def _csv(rows: Sequence[Row]) -> str:
    buffer = io.StringIO()
    csv.writer(buffer, lineterminator="\n").writerows(
        [text.spreadsheet(cell) if type(cell) is str else cell for cell in line]
        for line in (rows[0], *(row.values() for row in rows))
    )
    return buffer.getvalue().removesuffix("\n")
