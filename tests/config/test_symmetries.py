"""Symmetries, flavons and given powers: what they mean, and what is refused."""

from itertools import product

import numpy as np
import pytest

from u1pymc.config.compose import resolve, restore
from u1pymc.errors import InputError
from u1pymc.results.identity import run_key
from u1pymc.show import show, show_latex
from u1pymc.theory.symmetry import Symmetry

TWO = "model.symmetry=[U1,U1] model.flavons={a:[-1,0],b:[0,-1]} "
CHARGES = "model.charges={singlet:[[0,3],[1,1],0],doublet:[[1,0],0,0]}"
SEESAW = "model.mechanism=seesaw "


@pytest.mark.parametrize("seed", range(30))
def test_the_largest_product_is_that_of_a_search_over_all(seed):
    rng = np.random.default_rng(seed)
    orders = tuple(rng.choice([0, 0, 2, 5], rng.integers(1, 3)).tolist())
    flavons = rng.integers(-2, 3, (rng.integers(1, 4), len(orders)))
    symmetry, conjugates = Symmetry(orders, tuple(map(tuple, flavons.tolist()))), bool(seed % 2)
    powers = np.array(list(product(range(-30 * conjugates, 31), repeat=len(flavons))))
    depths = rng.uniform(0.5, 3, (len(flavons), 20))
    for charge in rng.integers(-4, 5, (6, len(orders))):
        left = (powers @ flavons + charge) % [order or 10**6 for order in orders]
        wanted = (abs(powers[~left.any(axis=1)]) @ depths).min(axis=0, initial=np.inf)
        found = np.reshape(
            symmetry.products(tuple(charge.tolist()), conjugates), (-1, len(flavons))
        )
        np.testing.assert_allclose((abs(found) @ depths).min(axis=0, initial=np.inf), wanted)


def rows(line):
    return [text.split() for text in show(resolve(line.split())).splitlines()]


def test_show_gives_each_entrys_product():
    assert ["Y_e", "a·b^3", "a^2·b", "a"] in rows(TWO + CHARGES)
    assert ["Y_e", "ε*^2", "ε*", "ε^2"] in rows(
        "model.symmetry=Z_6 model.negative_powers=conjugate"
    )
    competing = rows("model.flavons={a:-1,b:-2} model.negative_powers=zero")
    assert ["Y_ν", "max(b^2,", "a^4)", "max(a·b,", "a^3)", "max(b,", "a^2)"] in competing
    assert ["M_R", "ε^2", "ε"] in rows(SEESAW + "model.charges.neutrino=[1,0]")
    assert ["[R1]", "[R2]", "1"] in rows("model=AG model.symmetry=[Z3] model.negative_powers=zero")


def test_a_product_of_hundreds_of_flavons_is_a_zero():
    line = "model.negative_powers=zero model.charges.doublet=[1,-1,0]"
    assert ["1", "0", "0"] in rows(f"{line} model.symmetry=[Z1000]")


def test_show_writes_latex():
    line = "model.flavons={phi1:-1,phi1_bar:1} model.negative_powers=zero"
    line += " model.charges.doublet=[1,-1,0]"
    text = show_latex(resolve(line.split()).model)
    assert "Y_\\nu \\sim \\begin{pmatrix}\n  {\\phi_{1}}^{2} & 1 & \\phi_{1} \\\\\n" in text
    assert "{\\bar{\\phi}_{1}}^{2}" in text


@pytest.mark.parametrize(
    "line", [TWO + CHARGES, "model=TwoZero_C", SEESAW + "model.charges.neutrino=[1,0]"]
)
def test_a_stored_config_gives_the_same_run(line):
    spec = resolve(line.split())
    assert run_key(restore(spec.config)) == run_key(spec)


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("model.symmetry=[SU2]", "model.symmetry=.* U1 and Z2"),
        ("model.symmetry=[U1,Z2]", "model.flavons must give"),
        (TWO, r"model.charges.singlet has the charge \[8\].* a list of 2"),
        (TWO + CHARGES + " model.charges.singlet=free", "singlet=free is not supported under U"),
        ("model.symmetry=[Z4] model.charges.doublet=[0.5,0,0]", "Under Z4, give a whole number"),
        ("model.symmetry=[Z8]", "negative_powers is needed, since a flavon's conjugate"),
        ("model.flavons={r:-1}", "model.flavons.r: .*Rename"),
        ("model.flavons={light:-1}", "model.flavons.light: .*Rename"),
        (
            "model.flavons={a:1} model.negative_powers=zero model.charges.singlet=[3,2,1]",
            "Y_e with no invariant",
        ),
        (
            TWO + CHARGES + " prior.flavons.b.epsilon=1e-12 model.charges.singlet=[[0,9],0,0]",
            "flavons.b.epsilon=1e-12",
        ),
        ("prior.flavons.eta.eps0=1", "prior.flavons.eta: no such flavon"),
        ("model.powers.y_n=[[0]]", "no such matrix. Did you mean y_nu"),
        ("model.powers.y_nu=[[0,1,0],[0,0,0],[0,0,0]]", "y_nu is not symmetric"),
        ("model.powers.y_e=[[0,0],[0,0],[0,0]]", "y_e has rows of 2, 2, 2. Give 3 rows of 3"),
        ("model.powers.y_e=[[0,0,-1],[0,0,0],[0,0,0]]", "y_e: .* has -1. Write a power"),
        (TWO + CHARGES + " model.powers.y_e=[[1,0,0],[0,0,0],[0,0,0]]", "there are 2 flavons"),
        ("model=TwoZero_A1 model.mechanism=dirac", "y_nu: mechanism dirac has no such matrix"),
        (SEESAW + "model.powers.y_dirac=[[0,0],[0,0],[0,0]]", "y_dirac has 2 and .*neutrino has 3"),
        (
            SEESAW + "model.powers.y_majorana=[[0,0,0],[0,zero,zero],[0,zero,zero]]",
            "makes M_R singular",
        ),
        (
            SEESAW + "model.charges.neutrino=[0,0] data.measurements.alpha31={value:1,sigma:1}",
            "at most one Majorana phase",
        ),
        ("model.charges.doublet=[1,0]", "must be three charges"),
    ],
)
def test_mistakes_are_named(line, words):
    with pytest.raises(InputError, match=words):
        resolve(line.split())


def test_a_mapping_of_flavons_replaces_its_parents_and_a_key_adds_to_it(write):
    write("models/Pair.yaml", "defaults: [H]\nflavons: {a: -1, b: 1}\nnegative_powers: zero")
    write("models/Child.yaml", "defaults: [Pair]\nflavons: {c: -1}")
    for line, names in {
        "model=Child": ["c"],
        "model=Pair model.flavons={d:-1}": ["d"],
        "model=Pair model.flavons.e=-2 model.flavons.b=null": ["a", "e"],
        "model.flavons.eta=-2 model.negative_powers=zero": ["epsilon", "eta"],
    }.items():
        assert [x.name for x in resolve(line.split()).model.theory.flavons] == names


def test_a_massless_fermion_and_an_idle_flavon_are_noted():
    line = "model.powers.y_e=[[zero,zero,0],[zero,zero,0],[0,0,0]] model.flavons={a:-1,b:0}"
    flavon, electron = resolve(line.split()).notes
    assert flavon.startswith("The flavon b is in no entry")
    assert electron.startswith("The zeros leave the electron massless")
