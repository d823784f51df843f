"""Heat maps of a scan's evidence over the charges."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import Normalize
from numpy.typing import NDArray

from u1pymc.errors import InputError
from u1pymc.plots import cells, style
from u1pymc.plots.labels import circumstance, data_words, model_label, plural
from u1pymc.results.labels import model_changes, prior_changes
from u1pymc.results.reading import Source
from u1pymc.scans.ranking import changes_of, spelt
from u1pymc.scans.reading import charges_of, ordering_of, read_scan, space_of
from u1pymc.theory.catalogue import FIELDS

MARKS = {
    "best": {"marker": "*", "color": "black"},
    "excluded": {"marker": "x", "color": style.GREY},
    "not converged": {"marker": "o", "color": "white", "markeredgecolor": "black"},
}


@style.styled
def scan_maps(source: Source, depth: float = 15.0) -> style.Figure:
    """Map log B against the best assignment over each field's charges, down to `-depth`.

    The upper row takes the best charges of the other fields for each cell, and the lower row
    holds them at the best assignment's. Only integer charges (n1, n2, 0) have a cell.
    """
    scan = read_scan(source)
    space = space_of(scan)
    charges, rows = space.members(charges_of(scan))
    if not len(rows):
        raise InputError("No assignment of this scan has integer charges to map. Use its table.")
    log_z, doubted = scan.log_evidence.values, scan.unconverged.values[rows] != ""
    top = log_z[np.isfinite(log_z)].max(initial=np.finfo(float).min)
    order = np.lexsort([(charges >= 0).sum(axis=(1, 2)), np.nan_to_num(log_z[rows], nan=-np.inf)])
    charges, log_b, doubted = charges[order], log_z[rows[order]] - top, doubted[order]

    columns = len(space.fields)
    lines = min(columns, 2)
    width = style.PAGE if columns > 1 else style.COLUMN
    figure = style.new_figure(width, lines * (width - 0.9) / columns + 0.7)
    grid = figure.subplots(lines, columns, squeeze=False, gridspec_kw={"hspace": 0.08})
    norm = Normalize(-depth, 0)
    for field, panels in zip(space.fields, grid.T, strict=True):
        others = {f: space.column(f) for f in space.fields if f != field}
        at_best = (charges == charges[-1])[:, list(others.values())].all(axis=(1, 2))
        held = "\n".join(
            f"{plural(f)} {spelt(FIELDS[f].shown(charges[-1, k]))}" for f, k in others.items()
        )
        titles = "best " + " and\n".join(map(plural, others)) if others else "", held
        pairs = charges[:, space.column(field), :2] * [1, not FIELDS[field].is_scalar]
        for axes, shown, title in zip(panels, (slice(None), at_best), titles, strict=False):
            _map(axes, field, pairs[shown], log_b[shown], doubted[shown], norm)
            axes.set_title(title and f"with {title}")
    colours = ScalarMappable(norm, cells.COLOUR_MAP)
    figure.colorbar(
        colours, ax=grid, extend="min", aspect=15 * lines, label=r"$\log B$ against the best"
    )
    marks = {line.get_label(): line for axes in grid.flat for line in axes.lines}
    if marks:
        figure.legend(marks.values(), marks, loc="outside lower center", ncols=len(marks))
    unmapped = len(log_z) - len(set(rows))
    changes = changes_of(scan)
    title = model_label(scan.model, scan.label, model_changes(changes))
    setting = {**ordering_of(scan), **prior_changes(changes)}
    about = circumstance(data_words(scan.attrs["data"], changes), setting)
    figure.suptitle(f"{title}, {about}" + f" ({unmapped} with no cell)" * bool(unmapped), wrap=True)
    return figure


def _map(
    axes: Axes, field: str, pairs: NDArray, log_b: NDArray, doubted: NDArray, norm: Normalize
) -> None:
    """Draw the last assignment in each cell, which is the best."""
    _, from_end = np.unique(pairs[::-1], axis=0, return_index=True)
    last = np.sort(len(pairs) - 1 - from_end)
    pairs, log_b = pairs[last], log_b[last]
    edges = cells.integer_edges(pairs)
    values = np.full((len(edges) - 1,) * 2, np.nan)
    values[tuple((pairs - pairs.min()).astype(int).T)] = log_b
    cells.draw_cells(axes, edges, edges, values, norm)
    for name, where in zip(MARKS, (log_b == 0, log_b == -np.inf, doubted[last]), strict=True):
        if where.any():
            size = 7 if name == "best" else 3.5
            axes.plot(*pairs[where].T, ls="", ms=size, mew=0.6, label=name, **MARKS[name])  # type: ignore[arg-type]
    axes.set(xlabel=cells.charge_symbol(field, 1), ylabel=cells.charge_symbol(field, 2), aspect=1)
    cells.integer_ticks(axes.xaxis)
    cells.integer_ticks(axes.yaxis)
    if FIELDS[field].is_scalar:
        axes.set(
            xlim=(pairs[:, 0].min() - 0.5, pairs[:, 0].max() + 0.5),
            ylim=(-0.5, 0.5),
            yticks=[],
            ylabel="",
        )
