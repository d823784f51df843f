"""Credible regions of pairs of observables (Fig. 6 of the paper)."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.patches import Patch
from matplotlib.ticker import LogLocator, MaxNLocator, NullFormatter
from numpy.typing import NDArray

from u1pymc.errors import InputError
from u1pymc.forecasts.measurement import kind_of
from u1pymc.plots.credible import SIGMAS, region
from u1pymc.plots.densities import FEWEST
from u1pymc.plots.labels import circumstances, symbol
from u1pymc.plots.predictions import (
    PROBES,
    has_leptons,
    held_variables,
    phase_ticks,
    scale_remark,
    sharp_masses,
    variable_label,
)
from u1pymc.plots.runs import Run, curves
from u1pymc.plots.style import GREY, Figure, caption, legend, line, line_keys, panels, styled
from u1pymc.plots.surfaces import surface
from u1pymc.results.scale import MASSES

LOOKS = ((0.35, 1.3), (0.15, 0.6))
"""The opacity and the width of the outline, for each of `SIGMAS`."""


@styled
def contours(results: Any, x: str | None = None, y: Sequence[str] | None = None) -> Figure:
    """Plot the 1σ and 2σ regions of `x` against each of `y`.

    They are the densest that hold 68.3% and 95.4% of the draws, on the axes as drawn: masses are
    logarithmic, and phases wrap. A model that fixes a variable is left out of its panel. The
    default is the lightest mass against m_ee, m_β and Σ or, with no leptons, y_t against y_b.
    """
    runs = curves(results)
    usual = ("m_lightest", PROBES) if has_leptons(runs) else ("y_t", ("y_b",))
    x, y = x or usual[0], y or usual[1]
    held_variables(runs, [x], True)
    names = held_variables(runs, y, True)
    sharp = sharp_masses(runs, [x, *names])
    pairs = {name: [_pairs(run, x, name, sharp) for run in runs] for name in names}
    if not (pairs := {name: each for name, each in pairs.items() if any(each)}):
        raise InputError(f"No result has enough distinct draws of {x} and {y} for a contour.")
    figure, grid = panels(len(pairs), 2.4)
    remarks = [scale_remark(sharp)]
    for axes, (name, each) in zip(grid, pairs.items(), strict=True):
        axes.set(xscale=_scale(x), yscale=_scale(name))
        periodic = kind_of(x).periodic, kind_of(name).periodic
        drawn = [_draw_regions(axes, own, periodic, line(k)) for k, own in enumerate(each) if own]
        _fit(axes, np.concatenate(drawn), periodic)
        axes.set(xlabel=variable_label(x, runs), ylabel=variable_label(name, runs))
        remarks += _omissions(runs, each, x, name)
    keys = line_keys(run.title for run in runs)
    for share, (alpha, width) in zip(SIGMAS, LOOKS, strict=True):
        label = f"{share:.1%} of the posterior"
        keys.append(Patch(facecolor=(GREY, alpha), edgecolor=GREY, linewidth=width, label=label))
    legend(figure, keys)
    caption(figure, circumstances(runs), *remarks)
    return figure


def _scale(name: str) -> str:
    return "log" if name in MASSES else "linear"


def _pairs(run: Run, x: str, y: str, sharp: Sequence[str]) -> list[NDArray]:
    """Give the draws that the axes can show. Two masses lie on a band for each ordering."""
    logarithmic, parts = [x in MASSES, y in MASSES], run.by_ordering(x, y, sharp=sharp)
    parts = [part[:, (part[logarithmic] > 0).all(axis=0)] for part in parts]
    if parts and not all(logarithmic):
        parts = [np.hstack(parts)]
    return [part for part in parts if min(len(np.unique(v)) for v in part) >= FEWEST]


def _omissions(runs: Sequence[Run], each: Sequence[list[NDArray]], x: str, y: str) -> list[str]:
    remarks = []
    for run, parts in zip(runs, each, strict=True):
        total = run.draws(x).get(x, np.empty(0)).size
        if total and (lost := 1 - sum(part.shape[1] for part in parts) / total) >= 0.01:
            where = f"{run.title} is left out of the panel of {symbol(y)}"
            remarks.append(f"{lost:.0%} of {where}: zero, fixed, or too few draws")
    return remarks


def _draw_regions(
    axes: Axes, parts: Sequence[NDArray], periodic: tuple[bool, bool], look: dict[str, Any]
) -> NDArray:
    """Shade the regions of pairs of draws, and give the points that they cover."""
    fx, fy = axes.xaxis.get_transform(), axes.yaxis.get_transform()
    flat = [(fx.transform(x), fy.transform(y)) for x, y in parts]
    surfaces, covered = [surface(x, y, periodic) for x, y in flat], []
    outline = {"colors": look["color"], "linestyles": [look["linestyle"]]}
    # A rim of zeros closes the outlines where the draws end. A phase has no end.
    rim = [(0, 0) if wraps else (1, 1) for wraps in periodic]
    for share, (alpha, width) in zip(SIGMAS, LOOKS, strict=True):
        fields, level = region(surfaces, np.hstack(flat), share)
        for s, field in zip(surfaces, fields, strict=True):
            x = np.pad(fx.inverted().transform(s.x.ravel()).reshape(s.x.shape), rim, "edge")
            y = np.pad(fy.inverted().transform(s.y.ravel()).reshape(s.y.shape), rim, "edge")
            z = np.pad(field, rim)
            if z.max() > level:
                axes.contourf(x, y, z, [level, np.inf], colors=look["color"], alpha=alpha)
                lines = axes.contour(x, y, z, [level], linewidths=width, **outline)
                covered += [np.stack([x, y], axis=-1)[z >= level], lines.get_paths()[0].vertices]
    return np.concatenate(covered)


def _fit(axes: Axes, points: NDArray, periodic: tuple[bool, bool]) -> None:
    axes.dataLim.update_from_data_xy(points, ignore=True)
    axes.use_sticky_edges = False
    axes.margins(0.07)
    for which, axis, wraps in zip("xy", (axes.xaxis, axes.yaxis), periodic, strict=True):
        if wraps:
            phase_ticks(axes, which)
        elif axis.get_scale() == "log":
            _log_ticks(axis)


def _log_ticks(axis: Axis) -> None:
    """Label a few round values: over a short range matplotlib's own labels overlap."""
    decades = np.ptp(np.log10(axis.get_view_interval()))
    axis.set_minor_formatter(NullFormatter())
    if decades < 2:
        steps = (1, 3) if decades > 1.3 else (1, 2, 5) if decades > 0.7 else (1, 1.5, 2.5, 4, 6)
        linear = MaxNLocator(3, steps=[1, 2, 5, 10])
        axis.set_major_locator(linear if decades < 0.45 else LogLocator(subs=steps))
        axis.set_major_formatter("{x:g}")
