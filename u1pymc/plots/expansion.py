"""The expansion parameter ε in each model (Fig. 1 of the paper)."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from numpy.typing import NDArray

from u1pymc.plots.labels import axis_label
from u1pymc.plots.rows import offsets, row_figure
from u1pymc.plots.runs import Run, circumstances, collect, data_labels
from u1pymc.plots.style import GREY, Figure, caption, legend, point, styled
from u1pymc.results.edges import is_piled
from u1pymc.results.modes import modes

NAIVE = (r"Eq. 14, from $m_e/m_\tau$", r"Eq. 14, from $m_\mu/m_\tau$")


@styled
def epsilon(results: Any) -> Figure:
    """Plot ε for each model and data set: the posterior mean, with two standard deviations.

    Beside it stand the two naive estimates of Eq. 14, with twice their uncertainty, where the
    charges are fixed and both charged-lepton mass ratios are measured.
    """
    runs = collect(results)
    rows = list(dict.fromkeys(run.label for run in runs))
    naive = {run.label: found for run in runs if (found := naive_epsilon(run))}
    sets, names = list(dict.fromkeys(run.data_hash for run in runs)), data_labels(runs)
    series = [*(names[key] for key in sets), *(NAIVE if naive else ())]
    figure, axes = row_figure(rows, len(series))
    places, looks = offsets(len(series)), [point(k) for k in range(len(series))]
    for look in looks[len(sets) :]:
        look["markerfacecolor"] = "white"
    for run in runs:
        k = sets.index(run.data_hash)
        _draw_posterior(axes, run, rows.index(run.label) + places[k], looks[k])
    for label, estimates in naive.items():
        for k, (log, error) in enumerate(estimates, len(sets)):
            ends = np.exp(log + error * np.array([-2, 0, 2]))
            _draw_bar(axes, ends, rows.index(label) + places[k], looks[k])
    axes.set(xlim=(0, min(axes.get_xlim()[1], 1)), xlabel=axis_label("epsilon"))
    legend(figure, [(Line2D([], [], **k), s) for k, s in zip(looks, series, strict=True)])
    marks = "Bars give the mean ± 2 standard deviations, for each mode if there are several"
    caption(figure, [circumstances(runs), marks])
    return figure


def naive_epsilon(result: Any) -> list[tuple[float, float]]:
    """Give log ε and its uncertainty from m_e/m_τ and from m_μ/m_τ (Eq. 14).

    The list is empty where Eq. 14 does not apply.
    """
    (run,) = collect(result)
    singlet, doublet = _charges(run, "singlet"), _charges(run, "doublet")
    if singlet is None or doublet is None or not {"mmu_over_me", "mtau_over_me"} <= {*run.measured}:
        return []
    powers = np.sort(singlet)[::-1] + np.sort(doublet)[::-1]
    if powers[2] < 0 or powers[1] == powers[2] or not (spread := coefficient_spread(run)):
        return []
    mu, tau = run.measured["mmu_over_me"][0, 1], run.measured["mtau_over_me"][0, 1]
    pairs = zip((1 / tau, mu / tau), powers[:2] - powers[2], strict=True)
    return [(math.log(ratio) / n, math.sqrt(2) * spread / n) for ratio, n in pairs]


def coefficient_spread(run: Run) -> float:
    """Give the prior's standard deviation of the logarithm of a coefficient's modulus."""
    drawn = run.draws("y_e", group="prior")
    return float(np.log(np.linalg.norm(drawn["y_e"], axis=-1)).std()) if drawn else 0.0


def _charges(run: Run, field: str) -> NDArray | None:
    charges = run.config.get("model", {}).get("charges", {}).get(field)
    return np.array(charges, float) if isinstance(charges, list) else None


def _is_unconstrained(run: Run) -> bool:
    """Say whether ε drops out: anarchy, with Gaussian coefficients and no charged-lepton mass."""
    if {"mmu_over_me", "mtau_over_me"} & {*run.measured} or "prior" not in run.config:
        return False
    fields = ["doublet"] + ["neutrino"] * (run.config["model"]["mechanism"] != "weinberg")
    equal = all((n := _charges(run, field)) is not None and np.ptp(n) == 0 for field in fields)
    return equal and run.config["prior"]["coefficients"] == "gaussian"


def _draw_posterior(axes: Axes, run: Run, place: float, look: dict[str, Any]) -> None:
    values = run.draws("epsilon").get("epsilon")
    if values is None or (_is_unconstrained(run) and np.ptp(values) > 0):
        words = "excluded" if values is None else "not constrained"
        across = axes.get_yaxis_transform()
        axes.text(0.015, place, words, color=look["color"], size=8, va="center", transform=across)
        return
    largest = max(values.max(), run.config.get("prior", {}).get("eps_max", 1))
    for part in (parts := modes(values)):
        ends = np.clip(part.mean() + part.std() * np.array([-2, 0, 2]), 0, largest)
        _draw_bar(axes, ends, place, look)
    prior = run.config.get("prior")
    piled = prior and np.ptp(values) > 0 and is_piled(values, float(prior["eps0"]), largest)
    state = r" piled at $\epsilon_\mathrm{max}$" if piled else " fixed" * (len(set(values)) == 1)
    shares = ", ".join(f"{len(part) / len(values):.0%}" for part in parts)
    if note := f" modes: {shares}" * (len(parts) > 1) + state + run.caveat:
        beside = {"xytext": (4, 0), "textcoords": "offset points", "va": "center"}
        axes.annotate(note, (ends[2], place), color=GREY, size=8, **beside)  # type: ignore[arg-type]


def _draw_bar(axes: Axes, ends: Sequence[float] | NDArray, y: float, look: dict[str, Any]) -> None:
    axes.errorbar(ends[1], y, xerr=np.diff(ends)[:, None], capsize=2, linewidth=1.1, **look)
