import runpy
from pathlib import Path

import pytest

from u1pymc.config.compose import resolve
from u1pymc.errors import InputError
from u1pymc.scans import charge_lists
from u1pymc.scans.plan import pose
from u1pymc.theory.catalogue import FIELDS
from u1pymc.theory.model import Model
from u1pymc.theory.types import Field

HEAD = "singlet1,singlet2,singlet3,doublet1,doublet2,doublet3\n"
CLEAN = HEAD + "8,3,0,2,1,0\n4.5,2,0,1,1,0\n"


def charges(text, *overrides):
    Path("my list.csv").write_bytes(text if isinstance(text, bytes) else text.encode())
    plan = pose(resolve(["model=HG", "scan.file=my list.csv", *overrides]), 1)
    return plan.charges[:, :2].reshape(-1, 6).tolist()


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", "\r\n") + ",,,,,\r\n",
        "sep=;\n" + CLEAN.replace(",", ";").replace(".", ","),
        "Modèles, 2027\n\n" + CLEAN.replace(",", "\t").replace("4.5", "9/2"),
        CLEAN + "# the first again\n1,9,4,2,1,0\n",
        'Name,Doublet charges,Singlet charges\na,"(2, 1, 0)","[8,3,0]"\nb,1 1 0,4.5 2 0\n',
        "Singlet 3,Singlet 2,Singlet 1,doublet,\n0.00,3.00,8.00,2 1 0,\n0,2,4.5,1 1 0,\n",
    ],
)
def test_lists_as_people_save_them(text):
    assert charges(text) == [[8, 3, 0, 2, 1, 0], [4.5, 2, 0, 1, 1, 0]]


def test_a_field_without_columns_keeps_the_models_charges():
    assert charges("singlet\n5 2 0\n", "model=Hprime") == [[5, 2, 0, 2, 1, 0]]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("8,3,0,2,1,0\n", "no headings"),
        (HEAD, "no rows"),
        (HEAD + "8,3,0,2,1\n", "line 2: doublet"),
        (CLEAN + "2-Jan,3,0,2,1,0\n", "line 4: singlet has '2-Jan"),
        (HEAD + "#REF!,3,0,2,1,0\n", "line 2: singlet"),
        ("name," + HEAD + "Total,8,3,0,2,1,0\n", "row of totals"),
        (HEAD + "nan,3,0,2,1,0\n", "three numbers"),
        (HEAD + "51,3,0,2,1,0\n", "from -50 to 50"),
        (HEAD + "4,5,2,0,1,1,0\n", "more cells"),
        ("singlet1,singlet2,doublet\n8,3,2 1 0\n", "singlet1, singlet2 and singlet3"),
        ("singlet,dublet\n8 3 0,2 1 0\n", "Did you mean doublet"),
        ("singlet\n8 3 0\n", "no doublet charges"),
        ("singlet,doublet,neutrino\n8 3 0,2 1 0,1 0 0\n", "model.mechanism"),
        (CLEAN + "1,-1,0,1,0,0\n", "negative_powers is needed, since assignment 3"),
        (CLEAN.encode("utf-16"), "Save it as UTF-8"),
    ],
)
def test_a_bad_list_is_refused_by_its_line(text, words):
    with pytest.raises(InputError, match=words):
        charges(text)


def test_a_new_field_is_read_under_its_own_name(monkeypatch):
    monkeypatch.setitem(FIELDS, "up_R", Field("up_R", "U"))
    read_list = runpy.run_path(charge_lists.__file__)["read_list"]
    Path("list.csv").write_text("up_R1,up_R2,up_R3\n4,2,0\n")
    found = read_list(Path("list.csv"), Model("M", "M", None, {"up_R": (0, 0, 0)}))
    assert found["up_R"].tolist() == [[4, 2, 0]]


def test_a_file_past_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr(charge_lists, "MAX_BYTES", 10)
    with pytest.raises(InputError, match="over the limit"):
        charges(CLEAN)
