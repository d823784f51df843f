"""Posteriors of the observables one by one (Fig. 5 of the paper)."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import NDArray

from u1pymc.errors import InputError
from u1pymc.forecasts.measurement import kind_of
from u1pymc.plots import densities
from u1pymc.plots.labels import axis_label, circumstances, symbol
from u1pymc.plots.runs import Run, curves
from u1pymc.plots.style import Figure, caption, legend, line, line_keys, panels, styled
from u1pymc.results.modes import interval
from u1pymc.results.scale import MASSES, SCALE_ERROR
from u1pymc.theory.catalogue import OBSERVABLES

PROBES = ("m_ee", "m_beta", "sum_m")
QUARK_PROBES = ("v_us", "v_cb", "v_ub", "delta_ckm", "jarlskog", "y_t", "y_b")


@styled
def posteriors(results: Any, variables: Sequence[str] | None = None) -> Figure:
    """Plot posterior densities: by default of δ, the lightest mass, m_ee, m_β and Σ.

    With no leptons, the default is the CKM matrix and the sizes.
    A variable that a model fixes, such as m_ee of Dirac neutrinos, is a vertical line.
    """
    runs = curves(results)
    usual = ("delta_cp", "m_lightest", *PROBES) if has_leptons(runs) else QUARK_PROBES
    names = held_variables(runs, variables or usual, bool(variables))
    sharp = sharp_masses(runs, names)
    figure, grid = panels(len(names), 2.1 if len(names) > 3 else 2.5, "posterior density")
    for axes, name in zip(grid, names, strict=True):
        parts = [[part[0] for part in run.by_ordering(name, sharp=sharp)] for run in runs]
        for k, own in enumerate(parts):
            _draw_density(axes, name, own, line(k))
        _frame(axes, name, [np.concatenate(own) for own in parts if own])
        axes.set_xlabel(variable_label(name, runs))
    legend(figure, line_keys(run.title for run in runs))
    fixed = any(np.size(curve.get_xdata()) == 2 for axes in grid for curve in axes.lines)
    marks = "A vertical line is a value that the model fixes"
    caption(figure, circumstances(runs), scale_remark(sharp), marks * fixed)
    return figure


def has_leptons(runs: Sequence[Run]) -> bool:
    """Say whether the usual variables are the leptons', as they are unless there are none."""
    held = {name for run in runs for name in run.draws("m_lightest", "v_us")}
    return held != {"v_us"}


def phase_ticks(axes: Axes, which: str = "x") -> None:
    """Show one period along an axis."""
    labels = ["$0$", r"$\pi/2$", r"$\pi$", r"$3\pi/2$", r"$2\pi$"]
    getattr(axes, f"{which}axis").set_ticks(np.linspace(0, math.tau, 5), labels)
    axes.set(**{f"{which}lim": (0, math.tau)})


def sharp_masses(runs: Sequence[Run], names: Sequence[str]) -> list[str]:
    """Give the masses that a run with an exact unit makes so narrow that the unit's error shows."""
    return [
        name
        for name in dict.fromkeys(names)
        if name in MASSES
        if any(
            high - low < 8 * SCALE_ERROR * median
            for run in runs
            if run.has_exact_scale
            for low, median, high in (interval(part[0]) for part in run.by_ordering(name))
        )
    ]


def scale_remark(sharp: Sequence[str]) -> str:
    """Say which masses are shown with more error than is stored."""
    names = ", ".join(map(symbol, sharp))
    return names and f"An error of {SCALE_ERROR:.2%} in the mass scale is added to {names}"


def held_variables(runs: Sequence[Run], names: Sequence[str], required: bool) -> list[str]:
    """Give the names that some run has draws of. Refuse none, or if `required` any missing."""
    names = [names] if isinstance(names, str) else names
    held = {name for run in runs for name, x in run.draws(*names).items() if x.ndim == 1}
    missing = [name for name in names if name not in held]
    if missing and (required or not held):
        raise InputError(
            f"No result holds posterior draws of the number {missing[0]!r}; an excluded model has "
            f"none. Choose from epsilon, {', '.join(OBSERVABLES)}."
        )
    return [name for name in names if name in held]


def variable_label(name: str, runs: Sequence[Run]) -> str:
    """Call the lightest mass m1 or m3, where it is that in every draw."""
    if name == "m_lightest":
        found = [draws for run in runs if (draws := run.draws(name, "m1", "m3"))]
        for mass in ("m1", "m3"):
            if all(np.array_equal(draws[name], draws.get(mass, ())) for draws in found):
                return axis_label(mass)
    return axis_label(name)


def _draw_density(axes: Axes, name: str, parts: Sequence[NDArray], look: dict[str, Any]) -> None:
    varying = [part for part in parts if np.ptp(part) > 0]
    if parts and not varying:
        axes.axvline(parts[0][0], **look)
    elif varying and kind_of(name).periodic:
        axes.plot(*densities.smooth(np.concatenate(parts), 0, math.tau, periodic=True), **look)
    elif varying:
        each = [
            densities.skewed(x) if name in MASSES else densities.smooth(x, x.min(), x.max())
            for x in varying
        ]
        points, density = densities.mixture(each, [len(x) for x in varying])
        axes.plot(points, density, **look)
        axes.fill_between(points, density, color=look["color"], alpha=0.1, linewidth=0)


def _frame(axes: Axes, name: str, draws: Sequence[NDArray]) -> None:
    axes.set_ylim(0, 1.12 * max(axes.dataLim.y1, 1e-300) if np.isfinite(axes.dataLim.y1) else 1)
    if kind_of(name).periodic:
        phase_ticks(axes)
        return
    low = min(x.min() for x in draws)
    high = max(np.quantile(x, 0.98 if name in MASSES else 1) for x in draws)
    margin = 0.04 * (high - low) or 0.01
    axes.set_xlim(low - margin, high + margin)
    axes.locator_params(nbins=5)
    if high - low < 0.02:
        axes.locator_params("x", nbins=3 if high - low > 0.002 else 2)
