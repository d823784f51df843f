import math
import re
from dataclasses import replace

import numpy as np
import pytest
from synthetic import make_outcome, make_spec, save

from u1pymc.results.modes import interval
from u1pymc.results.summary import summary

SHAPE = (4, 50)


@pytest.fixture
def summarise(tmp_path):
    def summarise(outcome, **fields):
        spec = make_spec(**fields)
        return re.sub(" +", " ", summary(spec, save(tmp_path, spec, outcome, "h.nc")))

    return summarise


def test_evidence_pulls_notes_and_references(summarise):
    outcome = make_outcome(draws={"r": np.full(SHAPE, 0.0285)}, notes=("From the run.",))
    text = summarise(outcome, notes=("From the config.",))
    assert "log Z = -13.00 ± 0.03" in text
    assert "r 0.0300 ± 0.0010 0.0285 -1.50" in text
    for part in ("Note: From the run.", "Note: From the config.", "A fit, 2012", "1403.4528"):
        assert part in text
    assert text.endswith("h.nc")


def test_a_phase_is_summarised_on_the_circle():
    phases = np.random.default_rng(0).normal(-0.1, 0.3, 20000) % math.tau
    expected = math.tau + np.array([-0.4, -0.1, 0.2])
    assert interval(phases, periodic=True) == pytest.approx(expected, abs=0.015)


def test_charges_jointly_and_by_field(summarise):
    singlet, doublet = np.zeros((2, *SHAPE, 3), int)
    singlet[:3], doublet[:2] = (3, 1, 0), (1, 1, 0)
    text = summarise(make_outcome(draws={"singlet_charges": singlet, "doublet_charges": doublet}))
    assert "(3, 1, 0) (1, 1, 0) 0.500" in text
    assert "singlet probability\n (3, 1, 0) 0.750" in text


def test_each_ordering_has_its_probability(summarise):
    orderings = {"normal": (math.log(3), 0.03), "inverted": (0.0, 0.05)}
    inverted = np.arange(200).reshape(SHAPE) % 4 == 0
    outcome = make_outcome(draws={"inverted": inverted}, orderings=orderings)
    text = summarise(outcome, ordering="both")
    assert "normal 1.10 ± 0.03 0.75" in text
    assert "Predicted, inverted ordering" in text


def test_failure_is_said_plainly(summarise):
    text = summarise(make_outcome(unconverged="the runs disagree"))
    assert "NOT CONVERGED: do not trust this evidence: the runs disagree.\n" in text
    text = summarise(make_outcome(-math.inf, 0, excluded="the electron is massless"))
    assert "EXCLUDED: this model cannot give the data: the electron is massless.\n" in text


def test_without_neutrino_masses_nothing_is_said_of_their_scale(summarise):
    outcome = make_outcome()
    draws = {name: outcome.posterior[name] for name in ("epsilon", "mmu_over_me")}
    text = summarise(replace(outcome, posterior=draws))
    assert "mmu_over_me" in text and "Δm²3l" not in text
