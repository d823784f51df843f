"""The Bayes factor against the value of a future measurement (Section V of the paper)."""

import math
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import NDArray

from u1pymc.forecasts.forecasting import Pair, forecast_curve
from u1pymc.forecasts.measurement import kind_of, unit_size
from u1pymc.plots.evidences import jeffreys_lines
from u1pymc.plots.labels import axis_label, circumstances
from u1pymc.plots.predictions import phase_ticks
from u1pymc.plots.runs import Run, curves
from u1pymc.plots.style import COLOURS, COLUMN, Figure, caption, legend, new_figure, styled
from u1pymc.results.reading import Source

POINTS = 61


@styled
def forecast(
    model: Source,
    reference: Source,
    observable: str,
    values: Iterable[float] | None = None,
    sigma: float | None = None,
    upper: bool = False,
    cl: float | None = None,
    mark: float | None = None,
    unit: str | None = None,
) -> Figure:
    """Plot `u1pymc.forecast_curve`, by default over the values that either model expects.

    A bound is an arrowhead, and a value of which nothing is known is left blank. `mark` draws a
    vertical line at one value. It is in `unit`, like the values, `sigma` and the axis.
    """
    today, size = Pair(model, reference, observable).current, unit_size(observable, unit)
    runs, kind = curves([model, reference]), kind_of(observable)
    if values is None:
        marks = [] if mark is None else [mark * size]
        values = _values(runs, observable, (sigma or 0) * size, upper, marks) / size
        unit = unit or kind.unit
    curve = forecast_curve(model, reference, observable, sorted(values), sigma, upper, cl, unit)
    unit = unit or kind.unit
    figure = new_figure(COLUMN + 0.6, 3.2)
    axes = figure.add_subplot()
    _draw(axes, curve, _kind(unit, sigma, upper, cl))
    axes.axhline(today, color=COLOURS[1], linestyle=":", label="today")
    if mark is not None:
        axes.axvline(mark % (math.tau / size) if kind.periodic else mark, c="k", lw=0.7)
    low, high = axes.get_ylim()
    axes.set_ylim(min(low, -0.3, today - 1), max(high, 0.3, today + 1))
    label = axis_label(observable).replace(f"[{kind.unit}]", f"[{unit}]")
    axes.set_xlabel(("upper limit on " if upper else "measured ") + label)
    gap = "\n" if len(runs[0].title + runs[-1].title) > 40 else " "
    axes.set_ylabel(rf"$\log\,\mathcal{{B}}$ of {runs[0].title}{gap}against {runs[-1].title}")
    axes.margins(x=0)
    if unit == "rad":
        phase_ticks(axes)
    jeffreys_lines(axes.yaxis)
    legend(figure, axes.get_legend_handles_labels()[0])
    caption(figure, circumstances(runs))
    return figure


def _values(
    runs: Sequence[Run], name: str, sigma: float, upper: bool, marks: list[float]
) -> NDArray:
    kind = kind_of(name)
    if kind.periodic:
        return np.linspace(0, math.tau, POINTS)
    ends = [end for run in runs for end in np.quantile(run.draws(name)[name], [0.005, 0.97])]
    ends += marks
    low, high = min(ends) - sigma, max(max(ends) + sigma, min(ends) + 1e-3 * (max(ends) == 0))
    low = max(low, (edge := max(kind.low, 0)) + 0.01 * (high - edge) if upper else kind.low)
    return np.linspace(low, min(high + 0.03 * (high - low), kind.high), POINTS)


def _kind(unit: str, sigma: float | None, upper: bool, cl: float | None) -> str:
    if upper:
        return f"limit at {100 * cl:g}% CL" if cl else "hard cut"
    return f"error of {sigma:g} {unit}".strip() if sigma else "exact measurement"


def _draw(axes: Axes, curve: Any, kind: str) -> None:
    x, log_b, error = curve.index, curve["log_bayes_factor"], curve["log_bayes_factor_error"]
    known = log_b.where(np.isfinite(log_b))
    low, high = known - error, known + error
    axes.fill_between(x, low, high, color=COLOURS[0], alpha=0.25, linewidth=0)
    alone = known.notna() & known.shift(1).isna() & known.shift(-1).isna()
    axes.vlines(x[alone], low[alone], high[alone], COLOURS[0], alpha=0.25, lw=3)
    axes.plot(x, known, color=COLOURS[0], marker=".", markersize=2.5, label=kind)
    look: dict[str, Any] = {"color": COLOURS[0], "linestyle": "", "markersize": 4, "mfc": "white"}
    for side, marker, edge, sign in (("lower", "^", 0.98, 1), ("upper", "v", 0.02, -1)):
        if (bound := log_b.isna() & np.isfinite(curve[side])).any():
            axes.plot(x[bound], curve[side][bound], marker=marker, label=f"{side} bound", **look)
        if (certain := log_b == sign * math.inf).any():
            at_edge = {"transform": axes.get_xaxis_transform(), "marker": marker, **look}
            label = r"$+\infty$" if sign > 0 else r"$-\infty$"
            axes.plot(x[certain], [edge] * certain.sum(), label=label, **at_edge)
