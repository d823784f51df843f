import csv
import io
import json
import math

import netCDF4
import numpy as np
import pytest
from synthetic import make_outcome, make_spec, save

import u1pymc
from u1pymc import InputError
from u1pymc.cli import main
from u1pymc.results.comparison import jeffreys, tabulate
from u1pymc.results.gathering import gather


@pytest.fixture
def add(tmp_path):
    def add(name, log_z=-13.0, error=0.03, file=None, outcome=(), **spec):
        made = make_outcome(log_z, error, **dict(outcome))
        return save(tmp_path, make_spec(name, **spec), made, file)

    return add


@pytest.fixture
def printed(tmp_path, capsys):
    def printed(*options):
        assert main(["compare", str(tmp_path), *options]) == 0
        return capsys.readouterr().out

    return printed


def tables(results, **options):
    found = tabulate(gather(results)[0], **options).tables
    return [(dict(table.setting), sorted(row["name"] for row in table.rows)) for table in found]


def test_bayes_factors_errors_and_probabilities(add):
    frame = u1pymc.compare({"one": add("A", -16, 0.03), "two": u1pymc.load(add("H", -13, 0.04))})
    assert list(frame.index) == ["two", "one"]
    assert list(frame.log_bayes_factor) == [0, -3]
    assert list(frame.log_bayes_factor_error) == pytest.approx([0, 0.05])
    assert frame.probability["two"] == pytest.approx(1 / (1 + math.exp(-3)))
    assert frame.jeffreys["one"] == "moderate"


def test_the_jeffreys_scale():
    verdicts = [jeffreys(x) for x in (0.99, -1.0, 2.49, 2.5, -4.99, 5.0)]
    assert verdicts == ["inconclusive", "weak", "weak", "moderate", "moderate", "strong"]


@pytest.mark.parametrize("name", ["Aprime", "aprime", "A'", "a′", "a.nc"])
def test_the_reference_is_found_however_it_is_spelt(add, name):
    files = [add("Aprime", -16, file="a.nc"), add("A", -20), add("H", -13)]
    assert list(u1pymc.compare(files, reference=name).log_bayes_factor) == [3, 0, -4]


def test_prior_odds_move_probabilities_alone(add, printed, tmp_path):
    add("A", -14), add("H", -13)
    best, other = json.loads(printed("--prior-odds", "a=3,H=1/2", "--format", "json"))
    assert other["probability"] / best["probability"] == pytest.approx(6 / math.e)
    assert other["log_bayes_factor"] == -1
    for bad in ({"prior_odds": {"B": 2}}, {"reference": "B"}):
        with pytest.raises(InputError, match=r"'B' is not among.*Choose from"):
            u1pymc.compare(tmp_path, **bad)
    with pytest.raises(InputError, match="positive"):
        u1pymc.compare(tmp_path, prior_odds={"A": -1})


def test_different_data_are_refused_with_the_difference(add, tmp_path):
    add("A"), add("H"), add("H", r=0.04)
    with pytest.raises(InputError, match=r"r: 0.04 ± 0.001  \|  0.03 ± 0.001"):
        u1pymc.compare(tmp_path)
    assert len(tables(tmp_path, by_data=True)) == 2
    add("A", r=0.04)
    expected = [({"data": "r0.03"}, ["A", "H"]), ({"data": "r0.04"}, ["A", "H"])]
    assert sorted(tables(tmp_path), key=str) == expected


def test_a_sweep_is_compared_within_each_setting(add, tmp_path):
    for mean in (1, 2, 3):
        for eps0 in (0.01, math.inf):
            add("AG", -10 * mean, mean=mean, eps0=eps0), add("HG", -9 * mean, mean=mean, eps0=eps0)
    grid = u1pymc.compare(tmp_path, reference="AG").to_xarray()
    assert dict(grid.sizes) == {"model": 2, "prior.lambda": 3, "prior.eps0": 2}
    assert list(grid.log_bayes_factor.sel({"model": "HG", "prior.eps0": math.inf})) == [1, 2, 3]
    assert np.allclose(grid.probability.sum("model"), 1)


def test_one_model_is_compared_across_its_settings(add):
    files = [add("H", ordering="normal"), add("H", ordering="inverted")]
    assert tables(files) == [({}, ["H (ordering=inverted)", "H (ordering=normal)"])]
    frame = u1pymc.compare([add("HG", -m, mean=m) for m in (1, 3)], reference="prior.lambda=3")
    assert frame.log_bayes_factor["HG", 1] == 2


def test_models_with_settings_of_their_own_are_still_compared(add):
    with pytest.warns(UserWarning, match="differ in prior.eps0: 0.1 for Mine, 0.01 for H"):
        assert len(u1pymc.compare([add("Mine", eps0=0.1), add("H", seed=4)])) == 2
    files = [add("H"), add("HG", mean=1), add("HG", mean=2)]
    assert tables(files) == [({"prior.lambda": m}, ["H", "HG"]) for m in (1, 2)]
    files = [add("Mine", eps0=0.1), add("H"), add("H", eps0=1)]
    assert [names for _, names in tables(files)] == [["H", "Mine (prior.eps0=0.1)"]] * 2


def test_edits_of_a_model_share_one_table(add):
    files = [add("H"), add("Mine", singlet=(6, 2, 0)), add("Mine", singlet=(7, 2, 0))]
    names = ["H", *(f"Mine (model.charges.singlet=[{n},2,0])" for n in (6, 7))]
    assert tables(files) == [({}, names)]


def test_a_repeat_does_not_double_a_probability(add):
    frame = u1pymc.compare([add("A"), add("H"), add("H", seed=1)])
    assert frame.probability["A"].sum() == pytest.approx(0.5)


def test_a_folder_passes_over_stale_results_copies_and_scans(add, tmp_path):
    add("H", -2, file="new.nc"), add("H", -2, file="copy.nc"), add("A", -3)
    with netCDF4.Dataset(add("H", -1, file="old.nc"), "a") as root:
        root.setncatts({"code_hash": "old", "run_hash": "old"})
    with netCDF4.Dataset(tmp_path / "scan.nc", "w") as root:
        root.setncatts({"format_version": 1, "kind": "scan"})
    with pytest.warns(UserWarning, match="newer results.*old.nc"):
        assert list(u1pymc.compare(tmp_path).log_evidence) == [-2, -3]
    with pytest.warns(UserWarning, match="different versions"):
        assert len(u1pymc.compare([tmp_path / "old.nc", tmp_path / "new.nc"])) == 2
    with pytest.raises(InputError, match=r"scan\.nc holds a scan"):
        u1pymc.compare([tmp_path / "new.nc", tmp_path / "scan.nc"])


def test_excluded_and_unconverged_runs_in_every_format(add, printed):
    add("X", -math.inf, 0, outcome={"excluded": "The electron is massless."})
    (alone,) = json.loads(printed("--format", "json"), parse_constant=pytest.fail)
    assert (alone["log_evidence"], alone["jeffreys"]) == (None, "excluded")
    add("H", outcome={"unconverged": "The budget ended."})
    shaky, excluded = csv.DictReader(io.StringIO(printed("--format", "csv", "--reference", "X")))
    assert (shaky["converged"], shaky["probability"]) == ("False", "1.0")
    assert (excluded["log_bayes_factor"], excluded["probability"]) == ("-inf", "0.0")
    for format in ("table", "markdown", "latex"):
        text = printed("--format", format)
        assert "NOT CONVERGED" in text
        assert "The electron is massless." in text


@pytest.mark.parametrize(
    ("format", "label", "written"),
    [
        ("latex", r"\input{x}_50% & H′μ", r"\textbackslash{}input\{x\}\_50\% \& H$'$$\mu$"),
        ("markdown", "<b>a|b</b> *c*", r"\<b\>a\|b\</b\> \*c\*"),
        ("csv", "=1+1,2", ",\"'=1+1,2"),
        ("table", "a\x1b[2J\nb", "a [2J b"),
    ],
)
def test_a_label_stays_text(add, printed, format, label, written):
    add("Mine", label=label)
    assert written in printed("--format", format)
