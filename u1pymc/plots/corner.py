"""The joint posterior of free charges and ε (Figs. 3 and 4 of the paper)."""

import math
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.cm import ScalarMappable
from matplotlib.colors import Normalize
from matplotlib.ticker import MaxNLocator
from numpy.typing import NDArray

from u1pymc.errors import InputError
from u1pymc.plots.cells import COLOUR_MAP, charge_symbol, draw_cells, integer_edges, integer_ticks
from u1pymc.plots.labels import axis_label, circumstances
from u1pymc.plots.runs import Run, curves
from u1pymc.plots.style import COLOURS, Figure, caption, new_figure, styled
from u1pymc.theory.catalogue import FIELDS

TAIL = 0.001
"""The share of a charge's draws that may lie beyond its axis."""
DEPTH = 4
"""The decades of probability that the colours span, if the draws reach so far."""


class Variable(NamedTuple):
    """One row and column of the corner."""

    label: str
    values: NDArray
    edges: NDArray
    integer: bool


@styled
def charges(result: Any) -> Figure:
    """Plot the posterior of one result's free charges and ε, alone and in pairs.

    Each cell's colour is the log10 of its probability. A cell without a draw is blank.
    """
    run, *others = curves(result)
    if others:
        raise InputError(f"charges plots one result, and was given {1 + len(others)}.")
    variables = _variables(run)
    size = len(variables)
    figure = new_figure(1.1 * size + 1.5, 1.1 * size + 1.6)
    grid = figure.add_gridspec(size, size)
    least = min(DEPTH, math.floor(2 * math.log10(len(variables[0].values))) / 2)
    norm = Normalize(-max(least, 1), 0)
    for row, y in enumerate(variables):
        for column, x in enumerate(variables[: row + 1]):
            axes = figure.add_subplot(grid[row, column])
            if row == column:
                _draw_marginal(axes, x)
            else:
                _draw_joint(axes, x, y, norm)
                _frame(axes.yaxis, y, column == 0)
            _frame(axes.xaxis, x, row == size - 1)
    _draw_key(figure.add_subplot(grid[0, -1]), norm, 0.3 if size == 2 else -0.1)
    figure.suptitle(run.title, fontsize=12)
    marks = "The diagonal gives the probability of each bin. A blank cell has no draw"
    caption(figure, circumstances([run]), marks)
    return figure


def _variables(run: Run) -> list[Variable]:
    variables = []
    for name, field in FIELDS.items():
        drawn = run.draws(field.charges).values()
        for k, values in enumerate(x for own in drawn for x in np.atleast_2d(own.T)[:2]):
            edges = integer_edges(np.quantile(values, [TAIL, 1 - TAIL]))
            variables.append(Variable(charge_symbol(name, k + 1), values, edges, True))
    if not variables:
        raise InputError("This result has no posterior of free charges. Give one such as HG's.")
    for name, values in run.draws(*run.flavons).items():
        if np.ptp(values) > 0:
            edges = np.linspace(values.min(), values.max(), 31)
            variables.append(Variable(axis_label(name), values, edges, False))
    return variables


def _draw_marginal(axes: Axes, x: Variable) -> None:
    edges = x.edges if x.integer else np.linspace(x.edges[0], x.edges[-1], 61)
    shares = np.histogram(x.values, edges)[0] / len(x.values)
    axes.stairs(shares, edges, fill=True, color=COLOURS[0], alpha=0.25)
    axes.stairs(shares, edges, color=COLOURS[0], linewidth=1)
    axes.set(xlim=edges[[0, -1]], ylim=(0, 1.08 * shares.max()))
    axes.yaxis.tick_right()
    axes.yaxis.set_major_locator(MaxNLocator(3, prune="lower"))
    axes.tick_params("y", labelsize=8)
    axes.yaxis.set_in_layout(axes.get_subplotspec().is_last_col())  # type: ignore[union-attr]


def _draw_joint(axes: Axes, x: Variable, y: Variable, norm: Normalize) -> None:
    counts = np.histogram2d(x.values, y.values, [x.edges, y.edges])[0]
    logs = np.log10(np.where(counts > 0, counts, np.nan) / len(x.values))
    draw_cells(axes, x.edges, y.edges, logs, norm)


def _frame(axis: Axis, variable: Variable, labelled: bool) -> None:
    if variable.integer:
        integer_ticks(axis)
    else:
        axis.set_major_locator(MaxNLocator(4, steps=[1, 2, 5, 10]))
    axis.set_tick_params(label1On=labelled)
    axis.set_label_text(variable.label if labelled else "", fontsize=11)


def _draw_key(axes: Axes, norm: Normalize, left: float) -> None:
    axes.set_axis_off()
    place = axes.inset_axes((left, 0.45, 1 - left, 0.11), in_layout=False)
    colours = ScalarMappable(norm, COLOUR_MAP)
    bar = axes.figure.colorbar(colours, cax=place, orientation="horizontal", extend="min")
    bar.set_label(r"$\log_{10}$ probability", fontsize=9)
    integer_ticks(place.xaxis)
