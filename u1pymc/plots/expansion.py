"""The expansion parameter ε in each model (Fig. 1 of the paper)."""

import math
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from numpy.typing import NDArray

from u1pymc.plots.labels import aside, axis_label, circumstances, data_labels, doubt
from u1pymc.plots.rows import offsets, row_figure
from u1pymc.plots.runs import Run, collect
from u1pymc.plots.style import GREY, Figure, caption, legend, point, styled
from u1pymc.results.edges import is_piled
from u1pymc.results.modes import modes
from u1pymc.theory.catalogue import MULTIPLETS, theory_of
from u1pymc.theory.leptons import CHARGED
from u1pymc.theory.types import Field

(YUKAWA,) = CHARGED.couplings
NAIVE = (r"Eq. 14, from $m_e/m_\tau$", r"Eq. 14, from $m_\mu/m_\tau$")


@styled
def epsilon(results: Any) -> Figure:
    """Plot each flavon's ε, by model and data set: the mean, with two standard deviations.

    Beside it stand the two naive estimates of Eq. 14, with twice their uncertainty, where the
    charges are fixed and both charged-lepton mass ratios are measured.
    """
    runs = collect(results)
    rows = list(dict.fromkeys(_row(run, name) for run in runs for name in run.flavons))
    naive = {run.title: found for run in runs if (found := naive_epsilon(run))}
    sets, names = list(dict.fromkeys(run.data_hash for run in runs)), data_labels(runs)
    series = [*(names[key] for key in sets), *(NAIVE if naive else ())]
    figure, axes = row_figure(rows, len(series))
    places, looks = offsets(len(series)), [point(k) for k in range(len(series))]
    for look in looks[len(sets) :]:
        look["markerfacecolor"] = "white"
    for run in runs:
        k = sets.index(run.data_hash)
        for name in run.flavons:
            _draw_posterior(axes, run, name, rows.index(_row(run, name)) + places[k], looks[k])
    for label, estimates in naive.items():
        for k, (log, error) in enumerate(estimates, len(sets)):
            ends = np.exp(log + error * np.array([-2, 0, 2]))
            _draw_bar(axes, ends, rows.index(label) + places[k], looks[k])
    axes.set(xlim=(0, min(axes.get_xlim()[1], 1)), xlabel=axis_label("epsilon"))
    legend(figure, [Line2D([], [], label=s, **look) for look, s in zip(looks, series, strict=True)])
    marks = "Bars give the mean ± 2 standard deviations, for each mode if there are several"
    caption(figure, circumstances(runs), marks)
    return figure


def naive_epsilon(result: Any) -> list[tuple[float, float]]:
    """Give log ε and its uncertainty from m_e/m_τ and from m_μ/m_τ (Eq. 14).

    The list is empty where Eq. 14 does not apply.
    """
    (run,) = collect(result)
    charges = [_charges(run, field) for field in (YUKAWA.rows, YUKAWA.columns)]
    has_ratios = {"mmu_over_me", "mtau_over_me"} <= {*run.measured}
    if not (_is_usual(run) and all(charges) and has_ratios):
        return []
    powers = np.sort(charges).sum(axis=0)[::-1]
    if powers[2] < 0 or powers[1] == powers[2] or not (spread := coefficient_spread(run)):
        return []
    mu, tau = run.measured["mmu_over_me"][0, 1], run.measured["mtau_over_me"][0, 1]
    pairs = zip((1 / tau, mu / tau), powers[:2] - powers[2], strict=True)
    return [(math.log(ratio) / n, math.sqrt(2) * spread / n) for ratio, n in pairs]


def coefficient_spread(run: Run) -> float:
    """Give the prior's standard deviation of the logarithm of a coefficient's modulus."""
    drawn = run.draws(YUKAWA.name, group="prior")
    return float(np.log(np.linalg.norm(drawn[YUKAWA.name], axis=-1)).std()) if drawn else 0.0


def _row(run: Run, name: str) -> str:
    return run.title + f": {axis_label(name)}" * (run.flavons != ["epsilon"])


def _is_usual(run: Run) -> bool:
    """Say whether the charges give the powers of one ε."""
    return not any(run.config["model"].get(key) for key in ("symmetry", "flavons", "powers"))


def _charges(run: Run, field: Field) -> list[float]:
    """Give a field's charges, if they are fixed."""
    given = run.config["model"].get("charges", {})
    names = [field.name, *(whole.name for whole, parts in MULTIPLETS.items() if field in parts)]
    charges = next(filter(None, map(given.get, names)), None)
    return charges if isinstance(charges, list) else []


def _is_unconstrained(run: Run) -> bool:
    """Say whether ε drops out: anarchy, with Gaussian coefficients and no mass ratio measured."""
    model = run.config["model"]
    if "graph" in model or not _is_usual(run) or run.config["prior"]["coefficients"] != "gaussian":
        return False
    named = [name for name, x in model["charges"].items() if x is not None]
    theory = theory_of(named, model["mechanism"])
    ratios = {name for name, x in theory.observables.items() if x.is_mass_ratio or x.is_size}
    couplings = [x for mixing in theory.mixings for x in mixing.second.couplings]
    equal = all(len({*_charges(run, f)}) == 1 for x in couplings for f in (x.rows, x.columns))
    return equal and ratios.isdisjoint(run.measured)


def _draw_posterior(axes: Axes, run: Run, name: str, place: float, look: dict[str, Any]) -> None:
    values = run.draws(name).get(name)
    if values is None or (_is_unconstrained(run) and np.ptp(values) > 0):
        words = (doubt(run) or "no draws") if values is None else "not constrained"
        across = axes.get_yaxis_transform()
        axes.text(0.015, place, words, color=look["color"], size=8, va="center", transform=across)
        return
    prior = run.config.get("prior", {})
    prior = prior | {k: x for k, x in (prior.get("flavons", {}).get(name) or {}).items() if x}
    largest = max(values.max(), prior.get("eps_max", 1))
    for part in (parts := modes(values)):
        ends = np.clip(part.mean() + part.std() * np.array([-2, 0, 2]), 0, largest)
        _draw_bar(axes, ends, place, look)
    piled = prior and np.ptp(values) > 0 and is_piled(values, float(prior["eps0"]), largest)
    state = r" piled at $\epsilon_\mathrm{max}$" if piled else " fixed" * (len(set(values)) == 1)
    shares = ", ".join(f"{len(part) / len(values):.0%}" for part in parts)
    if note := f" modes: {shares}" * (len(parts) > 1) + state + aside(doubt(run)):
        beside = {"xytext": (4, 0), "textcoords": "offset points", "va": "center"}
        axes.annotate(note, (ends[2], place), color=GREY, size=8, **beside)  # type: ignore[arg-type]


def _draw_bar(axes: Axes, ends: NDArray, y: float, look: dict[str, Any]) -> None:
    axes.errorbar(ends[1], y, xerr=np.diff(ends)[:, None], capsize=2, linewidth=1.1, **look)
