"""What each model expects before the data, beside what was measured."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Patch
from matplotlib.ticker import LogLocator
from numpy.typing import NDArray

from u1pymc.errors import InputError
from u1pymc.plots import densities
from u1pymc.plots.labels import axis_label, circumstances
from u1pymc.plots.predictions import phase_ticks
from u1pymc.plots.runs import Run, curves
from u1pymc.plots.style import Figure, caption, legend, line, line_keys, panels, styled
from u1pymc.theory.catalogue import MIXINGS, OBSERVABLES

CENTRAL = (0.16, 0.5, 0.84)
BAND: dict[str, Any] = {"facecolor": "0.8", "edgecolor": "0.55", "linewidth": 0.8}


@styled
def prior_predictive(results: Any) -> Figure:
    """Plot the prior density of each measured observable, with the measurement as a band.

    Densities are per unit length of the axis as drawn. They count only draws with the run's mass
    ordering and are not renormalised, so a higher curve at the band means a higher evidence. A last
    panel shows a sector's two mass ratios together, since one ε has to give both.
    """
    runs = curves(results)
    names = [name for name in OBSERVABLES if any(name in run.measured for run in runs)]
    if not names:
        raise InputError("These results hold no measurement. Give files that a run has written.")
    sectors = [sector for mixing in MIXINGS for sector in (mixing.first, mixing.second)]
    ratios = [[name for name in names if OBSERVABLES[name].is_ratio_in(s)] for s in sectors]
    pairs = [pair for pair in ratios if len(pair) == 2]
    figure, grid = panels(len(names) + len(pairs), 1.9 if len(names) > 3 else 2.5, "prior density")
    for axes, name in zip(grid, names, strict=False):
        _draw_one(axes, name, runs)
    for axes, (lighter, heavier) in zip(grid[len(names) :], pairs, strict=True):
        _draw_ratios(axes, heavier, lighter, runs)
    band = Patch(label=r"data: $\Delta\chi^2<1$ about the best fit", **BAND)
    legend(figure, [*line_keys(run.title for run in runs), band])
    last = "Last panels" if len(pairs) > 1 else "Last panel"
    marks = f"{last}: the prior's median and central 68%, with a star at the data"
    caption(figure, circumstances(runs), marks if pairs else "")
    return figure


def _bands(name: str, runs: Sequence[Run]) -> NDArray:
    return np.unique(np.concatenate([r.measured[name] for r in runs if name in r.measured]), axis=0)


def _prior(run: Run, *names: str) -> tuple[NDArray, int]:
    """Give the prior draws that have the run's ordering, and the number of all."""
    found = run.draws(*names, "inverted", group="prior")
    if not all(name in found for name in names):
        return np.empty((len(names), 0)), 0
    values, ordering = np.stack([found[name] for name in names]), run.config["ordering"]
    kept = (found.get("inverted", False) == (ordering == "inverted")) | (ordering == "both")
    return values[:, kept & np.isfinite(values).all(axis=0)], values.shape[1]


def _window(name: str, bands: NDArray) -> tuple[str, float, float]:
    """Choose an axis's scale and range."""
    kind = OBSERVABLES[name]
    if kind.periodic:
        return "linear", 0, math.tau
    if kind.low < 0:
        reach = 30 * np.ptp(bands)
        return "linear", max(bands.min() - reach, kind.low), min(bands.max() + reach, kind.high)
    if kind.high == 1 and not kind.is_mass_ratio:
        return "logit", 1e-4, 0.999
    sizes = np.where(bands[:, 1] > 0, bands[:, 1], bands[:, 2])
    reach = 30 if kind.unit else 1000
    return "log", max(sizes.min() / reach, kind.low), min(sizes.max() * reach, kind.high)


def _draw_one(axes: Axes, name: str, runs: Sequence[Run]) -> None:
    bands, periodic = _bands(name, runs), OBSERVABLES[name].periodic
    scale, low, high = _window(name, bands)
    axes.set(xscale=scale, xlim=(low, high), xlabel=axis_label(name))
    transform = axes.xaxis.get_transform()
    ends = transform.transform(np.array([low, high]))
    # Smoothing reaches past the window, except where that ends at a physical boundary.
    free = [low > OBSERVABLES[name].low, high < OBSERVABLES[name].high]
    start, stop = ends + 0.2 * np.ptp(ends) * np.array([-1, 1]) * free
    for k, run in enumerate(runs):
        (values,), total = _prior(run, name)
        places = transform.transform(values)
        places = places[(start <= places) & (places <= stop)]
        if len(np.unique(places)) > 1:
            points, density = densities.smooth(places, start, stop, periodic)
            shown = (ends[0] <= points) & (points <= ends[1])
            points = transform.inverted().transform(points[shown])
            axes.plot(points, density[shown] * len(places) / total, **line(k))
    for lower, _, upper in bands:
        for turn in (-math.tau, 0, math.tau) if periodic else (0,):
            if max(lower + turn, low) <= min(upper + turn, high):
                axes.axvspan(max(lower + turn, low), min(upper + turn, high), zorder=0, **BAND)
    axes.set_ylim(bottom=0)
    axes.locator_params("y", nbins=4)
    if periodic:
        phase_ticks(axes)
    elif scale == "logit":
        axes.set_xticks([0.01, 0.5, 0.99])
        axes.xaxis.set_major_formatter("{x:g}")
    elif scale == "log":
        axes.xaxis.set_major_locator(LogLocator(numticks=4))
    axes.minorticks_off()


def _draw_ratios(axes: Axes, x: str, y: str, runs: Sequence[Run]) -> None:
    x_bands, y_bands = _bands(x, runs), _bands(y, runs)
    (_, *across), (_, bottom, _) = _window(x, x_bands), _window(y, y_bands)
    axes.set(xscale="log", yscale="log", xlabel=axis_label(x), ylabel=axis_label(y))
    edges = np.geomspace(across[0], across[1], 10)
    for k, run in enumerate(runs):
        (xs, ys), _ = _prior(run, x, y)
        slices = [np.digitize(xs, edges) == cell for cell in range(1, len(edges))]
        rows = [[np.median(xs[s]), *np.quantile(ys[s], CENTRAL)] for s in slices if s.sum() >= 10]
        if rows:
            place, lower, median, upper = np.transpose(rows)
            axes.plot(place, median, **line(k))
            axes.fill_between(place, lower, upper, color=line(k)["color"], alpha=0.12, linewidth=0)
    axes.plot(x_bands[0, 1], y_bands[0, 1], "*", color="white", mec="black", markersize=9)
    axes.set(xlim=across, ylim=(bottom, min(30 * y_bands[0, 1], OBSERVABLES[y].high)))
    axes.xaxis.set_major_locator(LogLocator(numticks=4))
    axes.minorticks_off()
