import re

import numpy as np
import pytest

from u1pymc.config.compose import resolve
from u1pymc.show import show
from u1pymc.theory.leptons import CHARGED
from u1pymc.theory.model import effective, signed_powers


def shown(line):
    return " ".join(show(resolve(line.split())).split())


def test_the_textures_of_eq_8():
    text = shown("model=H")
    assert "Y_e ε^7 ε^5 ε^2 ε^6 ε^4 ε ε^5 ε^3 1" in text
    assert "Y_ν ε^4 ε^3 ε^2 ε^3 ε^2 ε ε^2 ε 1" in text
    assert "r 0.0303 ± 0.0011" in text
    assert "arXiv:1209.3023" in text


def test_a_table_shows_its_other_octant():
    text = shown("data=nufit61 ordering=both")
    others = np.array(re.findall(r"and (\S+) at Δχ² = (\S+)", text), float)
    assert others[:, 0] == pytest.approx([0.550, 0.472], abs=0.002)
    assert others[:, 1] == pytest.approx([0.76, 1.75], abs=0.03)


def test_negative_powers():
    line = "model.mechanism=seesaw model.charges.neutrino=[1,-1,0] model.negative_powers="
    assert "M_R ε^2 1 ε 1 0 0 ε 0 1" in shown(line + "zero")
    assert "M_R ε^2 1 ε 1 ε^2 ε ε ε 1" in shown(line + "conjugate")


def test_free_charges():
    text = shown("model=HG model.charges.singlet=[3,1,0] prior.lambda=3")
    assert "Y_e ε^(L1+3) ε^(L1+1) ε^L1" in text
    assert "Y_ν ε^(2L1) ε^(L1+L2) ε^L1" in text
    assert "λ = 3, not all zero" in text


def test_powers_are_batched():
    charges = {"doublet": [[2, 1, 0], [0, -1, 0]], "singlet": [5, 3, 0]}
    signed = signed_powers(CHARGED.couplings[0]._replace(higgs=()), charges)
    assert signed[:, 1].tolist() == [[6, 4, 1], [4, 2, -1]]
    assert effective(signed, "zero")[1, 1].tolist() == [4, 2, np.inf]
