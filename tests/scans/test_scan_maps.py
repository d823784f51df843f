import io
import math
from pathlib import Path

import numpy as np
import pytest

import u1pymc
from u1pymc.errors import InputError


def test_cells_hold_the_best_and_the_slice_through_the_best(landscape):
    landscape.errors = (0, 0, 0)
    landscape.truth = lambda q: -abs(q[0, 0] - 2 * q[1, 0]) - q[0, 1] - q[1, 1] - q[1, 0] / 4
    figure = u1pymc.plots.scan_maps(u1pymc.scan("HG", ["scan.n_max=4"]))
    best, _, held, _ = (axes.collections[0].get_array() for axes in figure.axes[:4])
    assert best[0].tolist() == [-2, -1, 0, -1, -0.25]
    assert held[0].tolist() == [-2, -1, 0, -1, -2]
    assert np.array_equal(best.mask, np.tril(np.ones((5, 5)), -1))
    assert figure.axes[2].get_title() == "with doublets (1,0,0)"


def test_a_scan_with_every_assignment_excluded_is_still_reported(landscape, cli):
    landscape.truth = lambda charges: -math.inf
    assert "log Z = -inf" in cli("scan", "model=AG", "scan.n_max=1", "output=scan.nc").out
    figure = u1pymc.plots.scan_maps("scan.nc")
    assert [line.get_label() for line in figure.axes[0].lines] == ["excluded"]


def test_plot_finds_scans_and_keeps_a_label_as_text(landscape, cli):
    scan = u1pymc.scan("AG", ["scan.n_max=2", r"model.label=$\oops$", "output=in/one.nc"])
    u1pymc.plots.scan_maps(scan).savefig(io.BytesIO())
    assert cli("plot", "in", "--out", "out").status == 0
    assert sorted(path.name for path in Path("out").iterdir()) == ["maps-one.pdf", "maps-one.png"]


def test_charges_that_fit_no_cell_are_refused(landscape):
    Path("list.csv").write_text("singlet\n4.5 2 0\n")
    with pytest.raises(InputError, match="integer charges"):
        u1pymc.plots.scan_maps(u1pymc.scan("AG", ["scan.file=list.csv"]))
