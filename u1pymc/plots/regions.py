"""Credible regions of pairs of observables (Fig. 6 of the paper)."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.ticker import LogLocator, MaxNLocator, NullFormatter
from numpy.typing import NDArray

from u1pymc.errors import InputError
from u1pymc.plots import densities
from u1pymc.plots.predictions import MASSES, held_variables, unit_of, variable_label
from u1pymc.plots.runs import Run, curves
from u1pymc.plots.style import GREY, Figure, legend, line, panels, styled


@styled
def contours(results: Any, x: str = "m_lightest", y: Sequence[str] = MASSES) -> Figure:
    """Plot the 1σ and 2σ regions of `x` against each of `y`.

    They are the smallest that hold 68.3% and 95.4% of the posterior, on the axes as drawn:
    masses are logarithmic. Bars atop a panel repeat their extent in `x`. A model that fixes a
    variable is left out of its panel.
    """
    runs = curves(results)
    held_variables(runs, [x], True)
    names = [
        name for name in held_variables(runs, y, True) if any(_pairs(run, x, name) for run in runs)
    ]
    if not names:
        raise InputError(f"No result has enough distinct draws of {x} and {y} for a contour.")
    figure, grid = panels(len(names), 2.4)
    for axes, name in zip(grid, names, strict=True):
        axes.set(xscale=_scale(x), yscale=_scale(name))
        regions = [_draw_regions(axes, _pairs(run, x, name), line(k)) for k, run in enumerate(runs)]
        _fit(axes, np.concatenate([points for own in regions for points in own]))
        _draw_extents(axes, regions)
        axes.set(xlabel=variable_label(x, runs), ylabel=variable_label(name, runs))
    keys = [(Patch(color=GREY, alpha=a, lw=0), rf"${n}\sigma$") for n, a in ((1, 0.45), (2, 0.15))]
    legend(figure, [*((Line2D([], [], **line(k)), r.label) for k, r in enumerate(runs)), *keys])
    return figure


def _scale(name: str) -> str:
    return "log" if unit_of(name) == "eV" else "linear"


def _pairs(run: Run, x: str, y: str) -> list[NDArray]:
    """Give the draws of each ordering in which both variables vary."""
    logarithmic = [_scale(x) == "log", _scale(y) == "log"]
    parts = [part[:, (part[logarithmic] > 0).all(axis=0)] for part in run.by_ordering(x, y)]
    return [part for part in parts if min(len(np.unique(v)) for v in part) >= densities.FEWEST]


def _draw_regions(axes: Axes, parts: Sequence[NDArray], look: dict[str, Any]) -> list[NDArray]:
    """Shade the regions of pairs of draws, and give the points that each of the two covers."""
    if not parts:
        return []
    fx, fy = axes.xaxis.get_transform(), axes.yaxis.get_transform()
    surfaces = [densities.surface(fx.transform(x), fy.transform(y)) for x, y in parts]
    levels, covered = densities.levels(surfaces), []
    outline = {"colors": look["color"], "linestyles": [look["linestyle"]]}
    for s in surfaces:
        x = fx.inverted().transform(s.x.ravel()).reshape(s.x.shape)
        y = fy.inverted().transform(s.y.ravel()).reshape(s.y.shape)
        for level, alpha, width in zip(levels, (0.35, 0.15), (1.1, 0.6), strict=True):
            if s.density.max() > level:
                axes.contourf(x, y, s.density, [level, np.inf], colors=look["color"], alpha=alpha)
                axes.contour(x, y, s.density, [level], linewidths=width, **outline)
        covered.append([np.stack([x, y], axis=-1)[s.density >= level] for level in levels])
    return [np.concatenate(points) for points in zip(*covered, strict=True)]


def _draw_extents(axes: Axes, regions: Sequence[Sequence[NDArray]]) -> None:
    """Repeat each region's horizontal extent at the top, since thin bands hide each other."""
    look: dict[str, Any] = {"transform": axes.get_xaxis_transform()}
    room, scale = min(0.04 * len(regions), 0.4), axes.yaxis.get_transform()
    low, high = scale.transform(np.array(axes.get_ylim()))
    axes.set_ylim(*scale.inverted().transform(np.array([low, low + (high - low) / (1 - room)])))
    for k, own in enumerate(regions):
        for points, width in zip(own, (3.2, 1.0), strict=False):
            ends, height = (points[:, 0].min(), points[:, 0].max()), 0.96 - room * k / len(regions)
            axes.hlines(height, *ends, colors=line(k)["color"], linewidth=width, **look)


def _fit(axes: Axes, points: NDArray) -> None:
    for axis, limits, values in zip(
        (axes.xaxis, axes.yaxis), ("xlim", "ylim"), points.T, strict=True
    ):
        ends = axis.get_transform().transform(np.array([values.min(), values.max()]))
        wider = ends + 0.07 * np.ptp(ends) * np.array([-1, 1])
        axes.set(**{limits: axis.get_transform().inverted().transform(wider)})
        if axis.get_scale() == "log":
            _log_ticks(axis, np.ptp(wider))


def _log_ticks(axis: Axis, decades: float) -> None:
    """Label a few round values: over a short range matplotlib's own labels overlap."""
    axis.set_minor_formatter(NullFormatter())
    if decades < 2:
        steps = (1, 3) if decades > 1.3 else (1, 2, 5) if decades > 0.7 else (1, 1.5, 2.5, 4, 6)
        linear = MaxNLocator(3, steps=[1, 2, 5, 10])
        axis.set_major_locator(linear if decades < 0.45 else LogLocator(subs=steps))
        axis.set_major_formatter("{x:g}")
