"""Figures with one row for each model or setting."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import NDArray

from u1pymc.plots.style import COLUMN, Figure, new_figure


def row_figure(labels: Sequence[str], series: int) -> tuple[Figure, Axes]:
    """Give axes with the rows from top to bottom, each with room for several series."""
    lines = [line for label in labels for line in label.splitlines()]
    longest = max((len(line) - 9 * line.count("\\") for line in lines), default=0)
    tallest = max(label.count("\n") + 1 for label in labels)
    pitch = max(0.125 * series + 0.12, 0.17 * tallest + 0.08)
    width = COLUMN + 0.6 + 0.07 * max(longest - 6, 0)
    figure = new_figure(width, min(1.1 + pitch * max(len(labels), 3), 60))
    axes = figure.add_subplot()
    axes.set_yticks(range(len(labels)), labels, fontsize=10)
    axes.set_ylim(len(labels) - 0.5, -0.5)
    axes.tick_params("y", length=0)
    for row in range(1, len(labels), 2):
        axes.axhspan(row - 0.5, row + 0.5, color="0.95", linewidth=0, zorder=0)
    return figure, axes


def offsets(series: int) -> NDArray:
    """Give each series' place within a row."""
    return (np.arange(series) - (series - 1) / 2) * 0.8 / series
