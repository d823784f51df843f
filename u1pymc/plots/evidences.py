"""Bayes factors on the Jeffreys scale (Fig. 2 of the paper), and how they follow the settings."""

import math
from collections.abc import Sequence
from statistics import mode
from typing import Any, NamedTuple

from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from u1pymc.errors import InputError
from u1pymc.plots.labels import aside, circumstances, data_labels, doubt, model_label, setting_label
from u1pymc.plots.rows import offsets, row_figure
from u1pymc.plots.runs import collect
from u1pymc.plots.style import COLOURS, GREY, Figure, caption, legend, point, styled
from u1pymc.results.comparison import JEFFREYS, Table, tabulate
from u1pymc.results.labels import qualified, shared_settings
from u1pymc.results.reading import Header

HATCHES = ("", "////", "....", "xxxx", "\\\\\\\\")
MARKS = "Error bars are sampling errors. Dashed lines mark the Jeffreys scale"


class Factor(NamedTuple):
    """One model's log Bayes factor under one setting."""

    model: str
    setting: str
    value: float
    error: float
    note: str
    is_reference: bool


@styled
def bayes_factors(results: Any, reference: str | None = None) -> Figure:
    """Plot log Bayes factors as bars, with their errors and the Jeffreys scale.

    Each data set or setting that `compare` would give a table has a colour. The default
    `reference` is the best model of the largest table.
    """
    runs = collect(results)
    factors, against = _factors(runs, reference)
    models, settings = _distinct(factors, "model"), _distinct(factors, "setting")
    figure, axes = row_figure(models, max(len(settings), 2))
    rivals = {factor.model for factor in factors if factor.note or not factor.is_reference}
    for factor in factors:
        k = settings.index(factor.setting)
        y = models.index(factor.model) + offsets(len(settings))[k] * (factor.model in rivals)
        if math.isfinite(factor.value) and not factor.is_reference:
            axes.barh(y, factor.value, 0.72 / max(len(settings), 1.3), zorder=2, **_bar(k))
            axes.errorbar(factor.value, y, xerr=factor.error, color="k", capsize=2, linewidth=0.8)
        _annotate(axes, factor, y)
    _frame(axes, factors, against)
    caption(figure, circumstances(runs), MARKS)
    legend(figure, [Patch(label=name, **_bar(k)) for k, name in enumerate(settings)])
    return figure


@styled
def sensitivity(results: Any, reference: str | None = None) -> Figure:
    """Plot how log Bayes factors depend on the priors: a row for each setting of a sweep."""
    runs = collect(results)
    factors, against = _factors(runs, reference)
    factors = [factor for factor in factors if not factor.is_reference]
    models, settings = _distinct(factors, "model"), _distinct(factors, "setting")
    figure, axes = row_figure(settings, len(models))
    for factor in factors:
        k = models.index(factor.model)
        y = settings.index(factor.setting) + offsets(len(models))[k]
        if math.isfinite(factor.value):
            axes.errorbar(factor.value, y, xerr=factor.error, capsize=2, linewidth=1, **point(k))
        _annotate(axes, factor, y)
    _frame(axes, factors, against)
    caption(figure, circumstances(runs), MARKS)
    legend(figure, [Line2D([], [], ls="", label=name, **point(k)) for k, name in enumerate(models)])
    return figure


def contests(runs: Sequence[Header], reference: str | None) -> list[Table]:
    """Give those tables of a comparison that hold a Bayes factor."""
    tables = tabulate(runs, reference, by_data=True).tables
    return [t for t in tables if len(t.rows) > 1 and math.isfinite(t.rows[0]["log_evidence"])]


def jeffreys_lines(axis: Axis) -> None:
    """Draw the boundaries of Table 1 that an axis of log B reaches, and name those that fit."""
    axes, upright = axis.axes, axis.axis_name == "x"  # type: ignore[attr-defined]
    low, high = axis.get_view_interval()
    rule = axes.axvline if upright else axes.axhline
    rule(0, color="black", linewidth=0.7, zorder=2.5)
    marks = {
        s * n: word for word, n in JEFFREYS.items() for s in (-1, 1) if n and low < s * n < high
    }
    for place in marks:
        rule(place, color=GREY, linewidth=0.6, linestyle=(0, (4, 3)), zorder=1)
    if high - low < 25:
        side = axes.secondary_xaxis("top") if upright else axes.secondary_yaxis("right")
        side.set_ticks(list(marks), list(marks.values()))
        slant = 90 * (upright and high - low > 15)
        side.tick_params(length=0, labelsize=7.5, labelcolor=GREY, labelrotation=slant)


def _factors(runs: Sequence[Header], reference: str | None) -> tuple[list[Factor], str]:
    """Give the factors in the order of the runs, and the label of the usual reference."""
    tables = contests(runs, reference)
    if not tables:
        raise InputError("A Bayes factor needs two models or more, on the same data and settings.")
    if reference is None:
        tables = contests(runs, max(tables, key=lambda t: len(t.rows)).rows[0]["reference"])
    swept = any("model.mechanism" in table.setting for table in tables)
    mixed = not swept and len({run.settings.get("model.mechanism") for run in runs}) > 1
    bases = [_row_label(table, table.rows[0]["reference"], mixed) for table in tables]
    against, order = mode(bases), [run.model for run in runs]
    factors = [
        Factor(
            _row_label(table, row["name"], mixed),
            setting + ("" if base == against else f", against {base}"),
            row["log_bayes_factor"],
            row["log_bayes_factor_error"],
            doubt(table.runs[row["name"]]),
            row["name"] == row["reference"],
        )
        for table, setting, base in zip(tables, _setting_labels(tables, runs), bases, strict=True)
        for row in sorted(table.rows, key=lambda row: order.index(row["model"]))
    ]
    return factors, against


def _row_label(table: Table, name: str, mixed: bool) -> str:
    """Label a row alike in every table: with its mechanism if the figure has `mixed` ones."""
    run, own = table.runs[name], table.own[name]
    label = table.labels[name].removesuffix(qualified("", own))
    shown = {
        key: value
        for key, value in run.settings.items()
        if key in own or (mixed and key == "model.mechanism")
        if table.setting.get(key) != value
    }
    return model_label(run.model, label, shown)


def _setting_labels(tables: Sequence[Table], runs: Sequence[Header]) -> list[str]:
    """Leave out a choice of prior that most settings share, or that their other keys imply."""
    usual = {("prior.coefficients", "gaussian"), ("prior.charges", "geometric")}
    if any("prior.n_max" in table.setting for table in tables):
        usual.add(("prior.charges", "uniform"))
    names, everywhere, labels = data_labels(runs), shared_settings(runs), []
    for table in tables:
        heads = list(table.runs.values())
        told = {*everywhere, *table.setting}
        setting = {k: v for k, v in shared_settings(heads).items() if k not in told}
        setting |= {k: v for k, v in table.setting.items() if not k.startswith("data")}
        own = {k: v for k, v in setting.items() if (k, v) not in usual}
        data = names[heads[0].data_hash] * (len(names) > 1 or not setting)
        shown = own or ({} if data else setting)
        labels.append(", ".join(filter(None, [data, setting_label(shown) if shown else ""])))
    return labels


def _distinct(factors: Sequence[Factor], field: str) -> list[str]:
    return list(dict.fromkeys(getattr(factor, field) for factor in factors))


def _bar(index: int) -> dict[str, Any]:
    colour, hatch = COLOURS[index % len(COLOURS)], HATCHES[index % len(HATCHES)]
    return {"facecolor": colour, "hatch": hatch, "edgecolor": "white", "linewidth": 0}


def _annotate(axes: Axes, factor: Factor, y: float) -> None:
    """Write the value at a bar's end, and a note on the free side of zero."""
    look: dict[str, Any] = {"textcoords": "offset points", "va": "center_baseline", "size": 8}
    look["bbox"] = {"facecolor": "0.95" if round(y) % 2 else "white", "linewidth": 0, "pad": 0.6}
    side = 1 if factor.value > -0.005 or not math.isfinite(factor.value) else -1
    if math.isfinite(factor.value) and not factor.is_reference:
        words = f"${factor.value:z.2f}$" + (aside(factor.note) if side > 0 else "")
        end = factor.value + side * factor.error
        axes.annotate(words, (end, y), (5 * side, 0), ha="left" if side > 0 else "right", **look)
        if side > 0:
            return
    if words := factor.note or "reference" * factor.is_reference:
        axes.annotate(words, (0, y), (4, 0), color=GREY, **look)


def _frame(axes: Axes, factors: Sequence[Factor], against: str) -> None:
    ends = [f.value + s * f.error for f in factors for s in (-1, 1) if math.isfinite(f.value)]
    low, high = min([0, *ends]), max([1, *ends])
    room = 0.14 * (high - low)
    right = 3.5 if any(f.note for f in factors) else 1
    axes.set_xlim(low - (room if low < 0 else 0.1 * room), high + right * room)
    axes.set_xlabel(rf"$\log\,\mathcal{{B}}$ against {against}")
    jeffreys_lines(axes.xaxis)
