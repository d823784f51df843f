"""Results from before a preset or bound was corrected, beside later ones."""

import json

import netCDF4
import pytest
from synthetic import save

import u1pymc
from u1pymc.config.compose import resolve

RELEASED = {
    "preset nufit60": ("data=nufit60", "dm2_3l", "normal: 0.002513 eV²; inverted: 0.002484 eV²"),
    "preset nufit61": (
        "data=nufit61 data.dm2_3l=2.5e-3",
        "sin2_theta23",
        "normal: 0.47 +0.017 -0.014 or 0.55 +0.014 -0.024 (Δχ² = 0.76); "
        "inverted: 0.472 +0.031 -0.013 (Δχ² = 1.75) or 0.55 +0.013 -0.016",
    ),
    "bound desi": ("data.bounds=desi", "sum_m", "< 0.0642 eV at 95%"),
    "bound katrin": ("data.bounds=[katrin,planck]", "m_beta", "< 0.45 eV at 90%"),
}


def new(folder, model, line):
    return save(folder, resolve([f"model={model}", *line.split()]))


def old(folder, model, subject):
    line, key, words = RELEASED[subject]
    path = new(folder, model, line).rename(folder / f"old {model}.nc")
    with netCDF4.Dataset(path, "a") as root:
        root.data_description = json.dumps(json.loads(root.data_description) | {key: words})
        root.setncatts({"data_hash": subject, "code_hash": "released", "run_hash": path.name})
    return path


@pytest.mark.parametrize("subject", RELEASED)
def test_the_refusal_names_the_correction(subject, folder, cli):
    old(folder, "A", subject), new(folder, "H", RELEASED[subject][0])
    done = cli("compare", ".")
    assert done.status == 2 and done.err.count("was corrected") == 1
    assert f"The {subject} was corrected after old A.nc ran: " in done.err
    assert "Run again" in done.err


def test_several_old_and_new_results_get_a_note_and_a_table_each(folder):
    for model in ("A", "H"):
        old(folder, model, "preset nufit60"), new(folder, model, "data=nufit60")
    with pytest.warns(UserWarning) as caught:
        table = u1pymc.compare(folder).reset_index()
    assert "nufit60 was corrected after old A.nc, old H.nc ran: δ, θ23" in str(caught[0].message)
    assert sorted(table["data"]) == ["nufit60"] * 2 + ["nufit60 (before correction)"] * 2


@pytest.mark.parametrize("other", ["data=nufit61", "data=paper"])
def test_other_differences_are_not_put_down_to_a_correction(other, folder, cli):
    old(folder, "A", "preset nufit60"), new(folder, "H", other)
    done = cli("compare", ".")
    assert done.status == 2 and "correct" not in done.err


def test_an_edit_that_restores_a_released_number_is_no_old_result(folder, cli):
    edit = "data.normal.dm2_3l=2.513e-3 data.inverted.dm2_3l=2.484e-3"
    new(folder, "A", f"data=nufit60 {edit}"), new(folder, "H", "data=nufit60")
    done = cli("compare", ".")
    assert done.status == 2 and "correct" not in done.err
