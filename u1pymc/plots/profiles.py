"""The evidence at fixed ε, and the earlier method of cuts (Section III.2 of the paper)."""

import math
from collections import defaultdict
from dataclasses import replace
from typing import Any

import numpy as np
from matplotlib.lines import Line2D

from u1pymc.errors import InputError
from u1pymc.plots.labels import axis_label, circumstances, run_labels
from u1pymc.plots.runs import Run, collect
from u1pymc.plots.style import COLUMN, Figure, caption, legend, line, new_figure, point, styled
from u1pymc.results.gathering import different_data

MOVING = ("prior.epsilon", "sampler.", "seed")
"""The settings in which the runs of one curve may differ."""


@styled
def fixed_epsilon(results: Any) -> Figure:
    """Plot log Z against `prior.epsilon`, with a curve for each model.

    Where every measurement is a range, the plot gives the fraction of the prior that passes these
    cuts instead. An unconverged run is an open marker, and an excluded one is left out.
    """
    runs = collect(results)
    for run in runs:
        if not run.has_fixed_epsilon:
            name = run.path or run.model
            raise InputError(f"{name} has a free ε. Give runs that set prior.epsilon.")
        if run.data_hash != runs[0].data_hash:
            raise different_data(runs[0], run, "Plot one data set at a time.")
    steady = [
        replace(run, settings={k: v for k, v in run.settings.items() if not k.startswith(MOVING)})
        for run in runs
    ]
    series = defaultdict(list)
    for run, label in zip(runs, run_labels(steady), strict=True):
        series[label].append(run)
    volume = _log_cut_volume(runs[0])
    figure = new_figure(COLUMN + 0.6, 3.3)
    axes, keys = figure.add_subplot(), []
    for k, (label, own) in enumerate(series.items()):
        own.sort(key=lambda run: run.settings["prior.epsilon"])
        x = np.array([run.settings["prior.epsilon"] for run in own], float)
        y = np.array([np.nan if run.excluded else run.log_evidence for run in own])
        errors = np.array([run.error for run in own])
        if volume is not None:
            y = np.exp(y + volume)
            errors = y * errors
        axes.errorbar(x, y, errors, capsize=2, **line(k) | point(k))
        doubtful = [bool(run.unconverged) for run in own]
        axes.plot(x[doubtful], y[doubtful], linestyle="", mfc="white", zorder=3, **point(k))
        note = " (open: not converged)" * any(doubtful) + " (excluded)" * bool(np.isnan(y).all())
        keys.append(Line2D([], [], label=label + note, **line(k) | point(k)))
    axes.set(xlabel=axis_label("epsilon"), ylabel=r"$\log\,\mathcal{Z}$")
    if volume is not None:
        axes.set(yscale="log", ylabel="fraction of the prior that passes the cuts")
        axes.set_ylim(max(axes.get_ylim()[0], 1e-4 * axes.dataLim.y1), 2 * axes.dataLim.y1)
    legend(figure, keys)
    caption(figure, circumstances(steady), "Bars are sampling errors")
    return figure


def _log_cut_volume(run: Run) -> float | None:
    """Give log(fraction that passes) - log Z, if the data are cuts alone."""
    data, ranges = run.config["data"], []
    for ordering in ("normal", "inverted"):
        if data[ordering]["measurements"] or data[ordering]["offset"]:
            return None
    for given in data["measurements"].values():
        if not isinstance(given, dict) or "range" not in given or "unit" in given:
            return None
        ranges.append(given["range"])
    return sum(math.log(b - a) for a, b in ranges) if ranges and not data["bounds"] else None
