"""The evidence at fixed ε, and the earlier method of cuts (Section III.2 of the paper)."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from matplotlib.lines import Line2D

from u1pymc.errors import InputError
from u1pymc.plots.labels import axis_label, circumstance, model_label
from u1pymc.plots.runs import Run, collect, data_labels, headers
from u1pymc.plots.style import COLUMN, Figure, caption, legend, line, new_figure, point, styled
from u1pymc.results.gathering import different_data
from u1pymc.results.labels import own_settings, shared_settings
from u1pymc.results.reading import Header


@styled
def fixed_epsilon(results: Any) -> Figure:
    """Plot log Z against `prior.epsilon`, with a curve for each model.

    Where every measurement is a range, the plot gives the fraction of the prior that passes these
    cuts instead. An unconverged run is an open marker, and an excluded one is left out.
    """
    runs = collect(results)
    heads = headers(runs)
    for header in heads:
        if not has_fixed_epsilon(header):
            raise InputError(f"{header.path} has a free ε. Give runs that set prior.epsilon.")
        if header.data_hash != heads[0].data_hash:
            raise different_data(heads[0], header, "Plot one data set at a time.")
    volume = log_cut_volume(runs[0])
    figure = new_figure(COLUMN + 0.6, 3.3)
    axes, entries = figure.add_subplot(), []
    for k, (label, own) in enumerate(_series(heads).items()):
        x = np.array([header.settings["prior.epsilon"] for header in own], float)
        y = np.array([np.nan if header.excluded else header.log_evidence for header in own])
        errors = np.array([header.error for header in own])
        if volume is not None:
            y = np.exp(y + volume)
            errors = y * errors
        axes.errorbar(x, y, errors, capsize=2, **line(k) | point(k))
        doubtful = [bool(header.unconverged) for header in own]
        axes.plot(x[doubtful], y[doubtful], linestyle="", mfc="white", zorder=3, **point(k))
        note = " (open: not converged)" * any(doubtful) + " (excluded)" * bool(np.isnan(y).all())
        entries.append((Line2D([], [], **line(k) | point(k)), label + note))
    axes.set(xlabel=axis_label("epsilon"), ylabel=r"$\log\,\mathcal{Z}$")
    if volume is not None:
        axes.set(yscale="log", ylabel="fraction of the prior that passes the cuts")
        axes.set_ylim(max(axes.get_ylim()[0], 1e-4 * axes.dataLim.y1), 2 * axes.dataLim.y1)
    legend(figure, entries)
    shared = {k: v for k, v in shared_settings(heads).items() if k != "prior.epsilon"}
    (data,) = data_labels(runs, 200).values()
    caption(figure, [f"Run with {circumstance(data, shared)}", "Bars are sampling errors"])
    return figure


def has_fixed_epsilon(header: Header) -> bool:
    """Say whether a run sets `prior.epsilon`."""
    return header.settings.get("prior.epsilon", "null") != "null"


def log_cut_volume(run: Run) -> float | None:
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


def _series(heads: Sequence[Header]) -> dict[str, list[Header]]:
    """Join the runs that differ in ε alone, or in how they were sampled."""
    moving = ("prior.epsilon", "sampler.", "seed")
    rest = [
        replace(h, settings={k: v for k, v in h.settings.items() if not k.startswith(moving)})
        for h in heads
    ]
    series = defaultdict(list)
    for header, own in zip(heads, rest, strict=True):
        kin = [other.settings for other in rest if other.model == own.model]
        setting = {k: v for k, v in own.settings.items() if any(s.get(k, v) != v for s in kin)}
        label = model_label(own.model, own.label, own_settings(own, rest, setting))
        series[label].append(header)
    return {k: sorted(own, key=lambda h: h.settings["prior.epsilon"]) for k, own in series.items()}
