"""EXCLUDED needs a proof, and a search that fails is not one."""

import itertools

import numpy as np
import oracle
import pytest
from runs import assert_agrees, charges, outcome

import u1pymc
from u1pymc.config.compose import resolve
from u1pymc.physics.ranks import seesaw_rank

ZERO = "model.negative_powers=zero"
SEESAW = f"{ZERO} model.mechanism=seesaw"
RANK_ONE = f"{SEESAW} {charges((6, 1, 0), (0, 0, 0), (1, 0, -1))}"


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        (f"{charges((3, 2, -5), (2, 1, 0))} {ZERO}", "electron massless"),
        (RANK_ONE, "two neutrinos massless"),
        (f"{RANK_ONE} data=pdg_leptons ordering=inverted", "two neutrinos massless"),
        (f"{ZERO} {charges((9, 5, 3), (-1, -1, -2))}", "all neutrinos massless"),
        ("model=Aprime data.measurements.sum_m={range:[0,0.03]}", "sum_m at least 0.05"),
        ("model.mechanism=dirac data.measurements.m_ee={range:[0.01,0.03]}", "m_ee = 0"),
        (f"{charges((30, 20, 0), (0, 0, 0))} prior.coefficients=uniform data=nufit61", "moduli"),
        (
            f"{SEESAW} {charges((5, 2, 0), (1, 0, 0), (0, 0, -5))} "
            "data.measurements.m_lightest={range:[0.001,0.01]}",
            "m_lightest at zero",
        ),
    ],
)
def test_a_model_that_cannot_give_the_data_is_excluded(line, reason):
    found = outcome(line)
    assert found.log_evidence == -np.inf and reason in found.excluded and not found.unconverged
    assert not found.posterior and np.isfinite(found.prior["mtau_over_me"]).all()


def test_a_texture_that_is_merely_disfavoured_has_an_evidence():
    """With r pinned at zero, its measurement is a constant factor."""
    line = f"{RANK_ONE} data=pdg_leptons"
    plain, found = outcome(line), outcome(line + " data.measurements.r={value:0.03,sigma:0.005}")
    shift = -18 - np.log(0.005 * np.sqrt(2 * np.pi))
    assert_agrees(found, plain.log_evidence + shift, plain.log_evidence_error)


def test_an_ordering_that_needs_much_tuning_is_found():
    line = f"model.mechanism=dirac {charges((3, 1, 0), (0, 0, 0), (6, 4, 0))}"
    line += " ordering=inverted prior.epsilon=0.17"
    assert_agrees(outcome(line), -63.2, 0.05)
    found = outcome(f"{line} data=pdg_leptons")
    assert not found.excluded and not found.unconverged and -62 < found.log_evidence < -55


def test_one_ordering_that_is_excluded_leaves_the_other():
    line = "model=Aprime data.measurements.sum_m={range:[0.05,0.07]}"
    both = outcome(f"{line} ordering=both")
    assert both.log_evidence == pytest.approx(outcome(line).log_evidence) and not both.unconverged
    assert "inverted ordering is excluded" in both.notes[0]


@pytest.mark.parametrize("heavy", [(0, 0, -5), (-3, 0, 0)])
def test_a_heavy_state_with_no_coupling_drops_out(heavy):
    """The reference is a see-saw with two right-handed neutrinos."""
    assert_agrees(outcome(f"{SEESAW} {charges((5, 2, 0), (1, 0, 0), heavy)}"), -13.33, 0.03, 3)


@pytest.mark.parametrize("heavy", [(0, 0, -1), (2, -3, 0), (1, -1, -1)])
def test_any_other_singular_heavy_matrix_is_an_error(heavy):
    with pytest.raises(u1pymc.InputError, match="makes M_R singular"):
        resolve(f"{SEESAW} {charges((5, 2, 0), (3, 0, 0), heavy)}".split())


def test_the_ranks_are_those_of_random_matrices():
    rng = np.random.default_rng(0)
    triples = list(itertools.combinations_with_replacement(range(-3, 3), 3))
    for doublet, heavy in rng.choice(triples, (400, 2)):
        patterns = [np.add.outer(rows, heavy) >= 0 for rows in (doublet, heavy)]
        dirac = oracle.gaussian(rng, 3, 3) * patterns[0]
        masses = oracle.symmetric(rng, 1)[0] * patterns[1]
        kept = dirac.any(axis=0) | masses.any(axis=0)
        dirac, masses, expected = dirac[:, kept], masses[kept][:, kept], None if kept.any() else 0
        if kept.any() and np.linalg.matrix_rank(masses) == kept.sum():
            expected = np.linalg.matrix_rank(dirac @ np.linalg.inv(masses) @ dirac.T, 1e-9)
        assert seesaw_rank(*patterns) == expected


def test_a_failed_search_is_not_converged_in_every_output(cli):
    prior = "prior.coefficients=lognormal prior.log_sigma=0.02 prior.epsilon=0.1 sampler.budget=1"
    summary = cli("model=H", "model.charges.singlet=[50,0,0]", *prior.split()).out
    assert "NOT CONVERGED" in summary and "EXCLUDED" not in summary and "-inf" not in summary
    cli("model=Aprime")
    with pytest.warns(UserWarning):
        table = u1pymc.compare("outputs")
    assert list(table.index) == ["Aprime", "H"] and table.probability["Aprime"] == 1
    assert np.isnan(table.log_evidence["H"]) and not table.converged["H"]
