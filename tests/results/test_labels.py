import csv
import io
import json
import shutil
from pathlib import Path

import netCDF4
import pytest
from synthetic import make_outcome, save

import u1pymc
from u1pymc import plots
from u1pymc.config.compose import resolve
from u1pymc.results.labels import data_label, run_label
from u1pymc.results.reading import read_header
from u1pymc.results.summary import summary

ADDED = "data.measurements.m_ee={value:5,sigma:1,unit:meV}"
OTHER = "model.charges.singlet=[6,2,0]"


@pytest.fixture
def add(folder):
    def add(*overrides, released=False):
        path = save(folder, resolve(overrides), make_outcome())
        if released:
            with netCDF4.Dataset(path, "a") as root:
                root.delncattr("changes")
        return path

    return add


def labels(path):
    run = read_header(path)
    return run_label(run), data_label(run.data, run.changes)


@pytest.mark.parametrize("released", [False, True])
@pytest.mark.parametrize(
    ("overrides", "model", "data"),
    [
        (["model.charges.singlet=[8,3,0]", "seed=2", "prior.lambda=3"], "H′", "paper"),
        (["model=HG", "data=nufit61"], "H_G", "nufit61"),
        ([OTHER], f"H′ ({OTHER})", "paper"),
        ([OTHER, "model.label=Mine"], "Mine", "paper"),
        (["model.mechanism=dirac"], "H′ (model.mechanism=dirac)", "paper"),
        (["ordering=IO", "prior.eps0=inf"], "H′ (ordering=inverted prior.eps0=inf)", "paper"),
        ([ADDED], "H′", "paper (with m_ee = 0.005 ± 0.001 eV)"),
        (["data.measurements.r.sigma=0.002"], "H′", "paper (with r = 0.0303 ± 0.002)"),
        (["data=nufit61", "data.measurements.delta_cp=null"], "H′", "nufit61 (without delta_cp)"),
        (["data.bounds=[katrin,desi]"], "H′", "paper (bounds: desi, katrin)"),
    ],
)
def test_a_label_says_what_was_run(add, overrides, model, data, released):
    assert labels(add(*overrides, released=released)) == (model, data)


def test_the_released_file_is_named_plainly():
    assert labels(Path(__file__).with_name("version1.nc")) == ("H_G", "paper")


def test_a_users_files_are_the_measure_even_once_they_are_gone(add):
    for name, text in [("models/Mine", "defaults: [H]"), ("conf/data/mine", "defaults: [paper]")]:
        Path(name).parent.mkdir(parents=True)
        Path(f"{name}.yaml").write_text(text)
    mine = "model=Mine", "data=mine"
    plain, edited = add(*mine), add(*mine, OTHER, ADDED)
    released = add(*mine, "seed=1", ADDED, released=True)
    shutil.rmtree("models"), shutil.rmtree("conf")
    assert labels(plain) == ("Mine", "mine")
    assert labels(edited) == (f"Mine ({OTHER})", "mine (with m_ee = 0.005 ± 0.001 eV)")
    model, data = labels(released)
    assert "singlet=[5,3,0]" in model and "m_ee" in data


@pytest.mark.parametrize("format", ["table", "markdown", "latex", "csv", "json"])
def test_a_comparison_says_what_was_run(add, cli, folder, format):
    shared = ADDED, "ordering=inverted"
    add(OTHER, *shared), add("model=A", "model.mechanism=dirac", *shared)
    text = cli("compare", str(folder), "--format", format).out
    for part in ("6,2,0", "dirac", "weinberg", "inverted", "0.005"):
        assert part in text
    if format in ("csv", "json"):
        rows = json.loads(text) if format == "json" else csv.DictReader(io.StringIO(text))
        expected = {"Hprime": f"H′ ({OTHER})", "A": "A (model.mechanism=dirac)"}
        assert {row["model"]: row["label"] for row in rows} == expected


def test_a_changed_model_is_found_by_its_label(add):
    frame = u1pymc.compare([add(OTHER), add("model=A")], reference=f"H′ ({OTHER})")
    assert set(frame.reference) == {"Hprime"}


def test_a_summary_says_what_was_run(add):
    lines = OTHER, ADDED, "prior.eps_max=0.7"
    text = summary(resolve(lines), add(*lines))
    assert text.startswith(f"Model H′ ({OTHER}), data paper (with m_ee = 0.005 ± 0.001 eV), normal")
    assert "Priors: prior.eps_max=0.7" in text


@pytest.mark.parametrize("name", ["bayes_factors", "epsilon", "posteriors", "contours"])
def test_a_figure_says_what_was_run(add, name):
    from matplotlib.text import Text

    shared = ADDED, "ordering=inverted", "prior.eps0=inf"
    paths = [add(OTHER, *shared), add("model=A", "model.mechanism=dirac", *shared)]
    figure = getattr(plots, name)(paths)
    words = " ".join(text.get_text() for text in figure.findobj(Text)).replace("\n", " ")
    for part in ("[6,2,0]", "Dirac", "Weinberg", "inverted ordering", "m_ee = 0.005", r"\infty"):
        assert part in words


def test_a_scan_says_what_was_run(cli):
    lines = "model=AG", "model.mechanism=dirac", "scan.n_max=1", "output=s.nc"
    title = "A_G (model.mechanism=dirac), data=paper_neutrino (with m_beta < 0.03 eV at 90%)"
    limit = "data.measurements.m_beta={upper:0.03,cl:0.9}"
    assert title in cli("scan", *lines, "data=paper_neutrino", limit).out
    first, *_ = json.loads(cli("scan", "s.nc", "--format", "json").out)
    assert f"{first['label']}, data={first['data_label']}" == title
    assert "m_beta" in plots.scan_maps("s.nc").get_suptitle()


def test_many_changes_are_named_and_their_tables_told_apart(add, cli, folder):
    names = "r", "sin2_theta12", "sin2_theta23", "sin2_theta13", "mmu_over_me"
    for sigma in (0.01, 0.02):
        path = add(*(f"data.measurements.{name}.sigma={sigma}" for name in names))
    assert labels(path)[1] == f"paper (with other values of {', '.join(names)})"
    text = cli("compare", str(folder), "--by-data").out
    assert "0.0303 ± 0.01" in text and "0.0303 ± 0.02" in text
