"""The look that all figures share. It is in force only while one is built, drawn or saved."""

import io
import os
import re
import textwrap
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import matplotlib.figure
import matplotlib.style
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from u1pymc.errors import InputError
from u1pymc.results.atomic import replacing
from u1pymc.text import plain

COLUMN, PAGE = 4.2, 7.0
"""The widths of figures, in inches."""
COLOURS = ("#0072B2", "#D55E00", "#009E73", "#000000", "#CC79A7", "#E69F00", "#56B4E9")
"""Okabe and Ito's palette, which stays distinct under colour blindness."""
DASHES = ("-", (0, (4, 1.5)), (0, (5, 1.3, 1, 1.3)), (0, (1, 1.2)), (0, (7, 1, 1, 1, 1, 1)))
MARKERS = "sXoD^vP*"
GREY = "0.4"
SUFFIXES = (".png", ".pdf", ".svg")
STYLE: Any = {
    "font.family": ["STIXGeneral", "DejaVu Sans"],
    "font.size": 10,
    "mathtext.fontset": "stix",
    "axes.linewidth": 0.7,
    "axes.titlesize": 10,
    "axes.formatter.use_mathtext": True,
    "lines.linewidth": 1.4,
    "lines.markersize": 4.5,
    "legend.frameon": False,
    "legend.fontsize": 9,
    "xtick.labelsize": 9,
    "ytick.labelsize": 9,
    "savefig.dpi": 200,
    "pdf.fonttype": 42,
}
styled = matplotlib.style.context(STYLE, after_reset=True)
"""A decorator that runs a function under the style, and then puts the user's settings back."""


class Figure(matplotlib.figure.Figure):
    """A matplotlib figure that keeps its style, and that a notebook shows without pyplot."""

    draw = styled(matplotlib.figure.Figure.draw)
    savefig = styled(matplotlib.figure.Figure.savefig)

    def _repr_png_(self) -> bytes:
        buffer = io.BytesIO()
        self.savefig(buffer, format="png", dpi=120)
        return buffer.getvalue()


def new_figure(width: float, height: float) -> Figure:
    """Give an empty figure that keeps its parts from overlapping."""
    return Figure(figsize=(width, height), layout="constrained")


def panels(count: int, height: float, ylabel: str = "") -> tuple[Figure, list[Axes]]:
    """Give a figure with `count` panels in rows of up to four, each row with the `ylabel`."""
    columns = {4: 2, 7: 4, 8: 4}.get(count, min(count, 3))
    rows = -(-count // columns)
    figure = new_figure(PAGE if count > 1 else COLUMN, height * rows + 0.4)
    grid = [figure.add_subplot(rows, columns, k + 1) for k in range(count)]
    for axes in grid[::columns]:
        axes.set_ylabel(ylabel)
    return figure, grid


def text(words: str, width: int = 40) -> str:
    """Wrap a user's words, and keep matplotlib from reading them as mathematics."""
    return textwrap.fill(plain(words), width, max_lines=4, placeholder=" …").replace("$", r"\$")


def line(index: int) -> dict[str, Any]:
    """Give a curve's colour and dashes."""
    return {"color": COLOURS[index % len(COLOURS)], "linestyle": DASHES[index % len(DASHES)]}


def point(index: int) -> dict[str, Any]:
    """Give a point's colour and marker."""
    return {"color": COLOURS[index % len(COLOURS)], "marker": MARKERS[index % len(MARKERS)]}


def line_keys(labels: Iterable[str]) -> list[Artist]:
    """Give a legend's entries for curves that are drawn with `line`."""
    return [Line2D([], [], label=label, **line(k)) for k, label in enumerate(labels)]


def legend(figure: Figure, keys: Sequence[Artist]) -> None:
    """Set a legend above the panels, in as many columns as fit, and make room for it."""
    for rows in range(1, len(keys) + 1):
        columns = -(-len(keys) // rows)
        box = figure.legend(keys, [" "] * len(keys), loc="outside upper center", ncols=columns)
        # Set afterwards, since matplotlib drops a label that starts with an underscore.
        for label, key in zip(box.get_texts(), keys, strict=True):
            label.set_text(key.get_label())
        extent = box.get_window_extent()
        if extent.width <= 0.98 * figure.bbox.width or columns == 1:
            figure.set_figheight(figure.get_figheight() + extent.height / figure.dpi - 0.2)
            return
        box.remove()


def caption(figure: Figure, *sentences: str) -> None:
    """Say below the panels what was run and what the marks mean, and make room for it."""
    words = " ".join(f"{sentence}." for sentence in sentences if sentence)
    if not words:
        return
    note, lines = figure.supxlabel("", fontsize=8.5, color="0.25"), [""]
    # Mathematics is never broken, and has its width measured as it is set.
    for word in re.findall(r"(?:\\\$|\$[^$]*\$|\S)+", words):
        note.set_text(longer := f"{lines[-1]} {word}".strip())
        fits = note.get_window_extent().width <= 0.94 * figure.bbox.width
        lines[-1:] = [longer] if fits else [lines[-1], word]
    note.set_text("\n".join(filter(None, lines)))
    figure.set_figheight(figure.get_figheight() + note.get_window_extent().height / figure.dpi)


def save(figure: matplotlib.figure.Figure, path: str | os.PathLike) -> list[Path]:
    """Write a .png, .pdf or .svg file whole or not at all, and give the paths written.

    A path with no suffix gets both a .png and a .pdf.
    """
    given = Path(path).expanduser()
    if not given.name or given.suffix.lower() not in ("", *SUFFIXES):
        raise InputError(f"Cannot write a figure as {path}. End its name in {', '.join(SUFFIXES)}.")
    files = [given] if given.suffix else [given.with_suffix(suffix) for suffix in SUFFIXES[:2]]
    for file in files:
        with replacing(file) as draft:
            figure.savefig(draft, format=file.suffix[1:].lower())
    return files
