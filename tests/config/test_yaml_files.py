import math

import pytest

from u1pymc.config.compose import resolve
from u1pymc.errors import InputError

MINE = "charges:\n  singlet: [6, 2, 0]\n  doublet: [1, 1, 0]\n"
DATA = """reference: Where the numbers come from
dm2_3l: 2.511e-3
measurements:
  r: {value: 0.0300, sigma: 0.00046}
  sin2_theta23: {value: 0.470, plus: 0.017, minus: 0.014}
  sum_m: {upper: 0.12, cl: 0.95}
"""


def test_bare_files(write):
    write("models/Mine.yaml", MINE)
    write("conf/data/mine.yaml", DATA)
    spec = resolve(["model=Mine", "data=mine"])
    assert (spec.model.label, spec.model.charges["singlet"]) == ("Mine", (6, 2, 0))
    assert list(spec.data.likelihoods["normal"].curves) == ["r", "sin2_theta23", "sum_m"]
    assert spec.data.references == ("Where the numbers come from",)
    assert (spec.config["model"]["name"], spec.config["data"]["name"]) == ("Mine", "mine")


def test_a_file_as_windows_saves_it(write):
    text = "\ufeff# modèle\n" + MINE + "prior:\n  eps0: .inf\n  eps_max: 1/3\n  epsilon: 1e-2\n"
    write("models/Mine.yml", text.replace("\n", "\r\n") + "seed: 010\r\nordering: NO")
    spec = resolve(["model=mine"])
    assert (spec.prior.eps0, spec.prior.eps_max, spec.prior.epsilon) == (math.inf, 1 / 3, 0.01)
    assert (spec.seed, spec.ordering) == (10, "normal")


def test_a_file_by_its_path(write):
    write("my models/é 1.yaml", "defaults: [base]")
    write("my models/base.yaml", MINE)
    model = resolve(["model=my models/é 1.yaml"]).model
    assert (model.name, model.charges["singlet"]) == ("é 1", (6, 2, 0))


def test_edits_are_seen_and_other_files_do_no_harm(write):
    write("models/Broken.yaml", "charges: [")
    write("conf/config.yaml", "another: app")
    for first in (6, 7):
        write("models/Mine.yaml", MINE.replace("6", str(first)))
        assert resolve(["model=Mine"]).model.charges["singlet"][0] == first


@pytest.mark.parametrize("parent", ["[H]", "H", "[h, _self_]", "[/model/H@_here_]", "[model: H]"])
@pytest.mark.parametrize("name", ["Mine", "H"])
def test_inheritance(parent, name, write):
    write(f"models/{name}.yaml", f"defaults: {parent}\ncharges:\n  doublet: [2, 0, 0]\nprior:\n")
    model = resolve([f"model={name}"]).model
    assert (model.name, model.charges["singlet"], model.charges["doublet"]) == (
        name,
        (5, 3, 0),
        (2, 0, 0),
    )


def test_a_label_is_not_inherited_and_self_can_come_first(write):
    write("models/Mine.yaml", "defaults: [_self_, Hprime]\n" + MINE)
    model = resolve(["model=Mine"]).model
    assert (model.label, model.charges["singlet"]) == ("Mine", (8, 3, 0))


@pytest.mark.parametrize(
    "choice",
    [
        "defaults: [HG]\ndata: nufit61",
        "defaults: [HG]\ndata: {name: nufit61}",
        "defaults: [HG, override /data: nufit61]",
        "# @package _global_\ndefaults: [/model: HG, /data: nufit61, _self_]\nmodel: {label: x}",
    ],
)
def test_defaults_then_model_then_command_line(choice, write):
    write("models/Base.yaml", choice + "\nordering: both\nprior: {eps0: inf, lambda: 3}")
    write("models/Mine.yaml", "defaults: [Base]\nprior: {lambda: 1, doublet: {lambda: 4}}")
    spec = resolve(["model=Mine"])
    assert spec.data.digest == resolve(["data=nufit61"]).data.digest
    assert (spec.ordering, spec.prior.eps0) == ("both", math.inf)
    assert (spec.model.charges["singlet"].mean, spec.model.charges["doublet"].mean) == (1, 4)
    spec = resolve(["data=paper", "ordering=normal", "prior.eps0=0.1", "model=Mine"])
    assert (spec.data.name, spec.ordering, spec.prior.eps0) == ("paper", "normal", 0.1)


def test_choosing_data_drops_a_models_changes_to_it(write):
    write("models/Base.yaml", MINE + "data: {name: nufit61, bounds: [desi]}")
    write("models/Heir.yaml", "defaults: [Base]\ndata: paper")
    assert "sum_m" in resolve(["model=Base"]).data.description
    for overrides in (["model=Heir"], ["model=Base", "data=paper"]):
        assert resolve(overrides).data.digest == resolve([]).data.digest


def test_data_inheritance(write):
    changes = "measurements:\n  r: {sigma: 0.002}\n  mmu_over_me:\n  sin2_theta12: {range: [0, 1]}"
    write("conf/data/paper.yaml", "defaults:\n  - paper\n  - _self_\nreference: Me\n" + changes)
    data = resolve([]).data
    assert data.description["r"] == "0.0303 ± 0.002"
    assert data.description["sin2_theta12"] == "from 0 to 1"
    assert "mmu_over_me" not in data.description
    assert len(data.references) == 3


@pytest.mark.parametrize(
    ("text", "key"),
    [
        ("measurements:\n  r:\n  m1: {upper: 1}", "measurements.r"),
        ("measurements: {r: null}", "measurements.r"),
        ("measurements: {r: []}", "measurements.r"),
        ("defaults: [paper]\nmeasurements: {delta_cp: null}", "measurements.delta_cp"),
        ("defaults: [_self_, paper]\nmeasurements: {r: null}", "measurements.r"),
        ("normal: {measurements: {r: }}", "normal.measurements.r"),
        ("measurements: {m1: {upper: 1, cl: }}", "measurements.m1.cl"),
        ("measurements: {m1: [{upper: 1, unit: }]}", "measurements.m1.unit"),
        ("measurements: {}\ndm2_3l:", "dm2_3l"),
        ("dm2_3l: {value: 2e-3, sigma: }", "dm2_3l.sigma"),
        ("defaults: [paper]\nbounds:", "bounds"),
        ("defaults: [nufit61]\ndm2_3l:", "dm2_3l"),
        ("inverted:\n  offset:", "inverted.offset"),
    ],
)
def test_an_empty_key_that_removes_nothing_is_refused(text, key, write):
    write("conf/data/mine.yaml", text)
    with pytest.raises(InputError, match=rf"^conf/data/mine\.yaml: data\.{key} is empty"):
        resolve(["data=mine"])


def test_null_removes_what_any_parent_has(write):
    write("conf/data/base.yaml", "defaults: [nufit61]\nbounds: [desi]\nreference:")
    write("conf/data/mine.yaml", "defaults: [base]\nbounds: null\nmeasurements: {delta_cp: null}")
    write("models/Mine.yaml", MINE + "data: {name: mine, measurements: {mmu_over_me: }}")
    spec = resolve(["model=Mine", "data.measurements.r=null", "data.measurements.m1=null"])
    kept = ["sin2_theta12", "sin2_theta23", "sin2_theta13", "mtau_over_me"]
    assert [list(side.curves) for side in spec.data.likelihoods.values()] == [kept, kept]


def test_a_circle_of_parents(write):
    write("models/One.yaml", "defaults: [Two]")
    write("models/Two.yaml", "defaults: [One]")
    with pytest.raises(InputError, match="circle"):
        resolve(["model=One"])


ALIASES = "a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(40))


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (MINE + "  singlet: [1, 1, 0]", "line 4: duplicate key 'singlet'"),
        ("charges:\n\tsinglet: [1, 1, 0]", "not tabs"),
        ("charges: [1, 2", "line 1"),
        ("- 1", "key: value"),
        ("", "model.charges.singlet is missing"),
        ("charges: {singlet: [1, 1, 0]}", "model.charges.doublet is missing"),
        (MINE.replace("6, ", ""), "three charges"),
        (MINE.replace("6", ".nan"), "must be a number"),
        (MINE + "priors: {eps0: 1}", "Did you mean prior?"),
        (MINE + "prior: {lambda: true}", "prior.lambda=true"),
        (MINE + "data:", "data is empty"),
        (MINE + "mechanism:", "model.mechanism is empty"),
        (MINE + "prior:\n  epsilon:", "prior.epsilon is empty"),
        (MINE + "prior:\n  charges:", "prior.charges is empty"),
        (MINE + "data: {name: nufit61, measurements: {sin2_theta23: {sigma: 1}}}", "the whole"),
        (MINE + "data: {name: nufit61, measurements: {delta_cp: {sigma: 0.3}}}", "radians"),
        (MINE + "data: papr", "Did you mean paper?"),
        (MINE + "data: {measurements: {r: {value: 1, sigma: 0}}}", "sigma=0"),
        (MINE + "label: !!python/object/apply:os.getcwd []", "line 4"),
        ("defaults: [Hprim]", "Did you mean Hprime?"),
        ("defaults: [prior: flat]", "no such prior"),
        ("defaults: [seed: one]", "cannot choose seed"),
        ("{{a: 1}: 2}", "must be a name"),
        ("a: &a [*a]", "nested too deeply"),
        pytest.param(ALIASES, "100,000 values", id="aliases"),
        pytest.param("#" * 600_000, "limit of 0.5 MB", id="large"),
        pytest.param(MINE.encode("utf-16"), "UTF-8", id="utf-16"),
    ],
)
def test_a_bad_file_is_named(text, words, write):
    write("models/Mine.yaml", text)
    with pytest.raises(InputError, match=r"^models/Mine\.yaml") as caught:
        resolve(["model=Mine"])
    assert words in str(caught.value)
