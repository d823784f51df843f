"""Identities that evidences must obey, and checks against a plain prior average."""

import numpy as np
import oracle
import pytest
from runs import NO_DATA, assert_agrees, assert_same, charges, gaussians, outcome
from scipy import stats

FEW_CHARGES = "model=HG prior.charges=uniform prior.n_max=2"
WIDE = {
    "r": (0.12, 0.028),
    "sin2_theta12": (0.4, 0.095),
    "sin2_theta23": (0.5, 0.12),
    "sin2_theta13": (0.2, 0.048),
    "mmu_over_me": (9, 1.9),
    "mtau_over_me": (40, 9),
}


@pytest.mark.parametrize("model", ["model=Hprime", f"{FEW_CHARGES} model.mechanism=seesaw"])
@pytest.mark.parametrize("coordinates", ["auto", "aligned"])
def test_no_data_gives_log_z_zero(model, coordinates):
    line = f"{model} ordering=both sampler.particles=128 sampler.coordinates={coordinates}"
    assert_agrees(outcome(f"{line} {NO_DATA}"), 0)


@pytest.mark.parametrize(
    ("mechanism", "doublet", "neutrino", "powers", "ordering"),
    [
        ("weinberg", (1, 0, 0), (0, 0, 0), "conjugate", "normal"),
        ("weinberg", (0.5, 0, -0.5), (0, 0, 0), "conjugate", "inverted"),
        ("dirac", (0.5, 0, 0), (1, 0, 0), "conjugate", "normal"),
        ("seesaw", (0, 0, 0), (1, 0, -1), "conjugate", "normal"),
        ("dirac", (1, 1, 0), (0, 0, -1), "zero", "normal"),
    ],
)
def test_every_coordinate_system_gives_the_prior_average(
    mechanism, doublet, neutrino, powers, ordering
):
    fields = (2, 1, 0), doublet, neutrino
    draws = oracle.prior_predictions(400_000, *fields, mechanism, powers == "zero")
    weights = np.prod([stats.norm(*law).pdf(draws[name]) for name, law in WIDE.items()], axis=0)
    weights *= draws["inverted"] == (ordering == "inverted")
    line = f"{charges(*fields)} model.mechanism={mechanism} model.negative_powers={powers}"
    line += f" ordering={ordering} prior.eps0=inf {gaussians(WIDE)} sampler.particles=192"
    line += " sampler.budget=1e8"
    for wish, used in (
        ("direct", "direct"),
        ("aligned", "mixed" if powers == "zero" else "aligned"),
    ):
        found = outcome(f"{line} sampler.coordinates={wish}")
        assert found.coordinates == used
        assert_agrees(found, np.log(weights.mean()), stats.sem(weights) / weights.mean())


def test_data_near_zero_keep_their_spike():
    wide = {"r": (0.03, 0.02), "sin2_theta13": (0.02, 0.02)}
    draws = oracle.prior_predictions(100_000, (2, 1, 0), (2, 1, 0), (0, 0, 0), "weinberg")
    weights = np.prod([stats.norm(*law).pdf(draws[name]) for name, law in wide.items()], axis=0)
    weights *= ~draws["inverted"]
    others = " ".join(x for x in NO_DATA.split() if x.split(".")[-1][:-5] not in wide)
    found = outcome(f"{charges((2, 1, 0), (2, 1, 0))} prior.eps0=inf {others} {gaussians(wide)}")
    assert_agrees(found, np.log(weights.mean()), stats.sem(weights) / weights.mean())


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("model=A data=paper_neutrino", "model=Aprime data=paper_neutrino seed=1"),
        ("model=Hprime", charges((0, 8, 3), (1, 0, 2))),
        ("model=Hprime", charges((9.5, 4.5, 1.5), (4, 3, 2))),
        (
            f"model.mechanism=dirac {charges((8, 3, 0), (2, 1, 0), (2, 1, 0))}",
            f"model.mechanism=dirac {charges((3, 0, 8), (2, 1, 0), (1, 3, 2))}",
        ),
        (
            "model.mechanism=seesaw",
            "model.mechanism=seesaw model.charges.neutrino=[4,1,0] sampler.coordinates=direct",
        ),
        ("model.mechanism=seesaw", "model.mechanism=seesaw model.charges.neutrino=free"),
        (
            "model=Hprime",
            "data.measurements.mmu_over_me.sigma=4e-6 data.measurements.mtau_over_me.sigma=0.2",
        ),
        ("data=nufit61", "data=nufit61 sampler.coordinates=direct sampler.precision=0.08"),
    ],
)
def test_equivalent_models_agree(first, second):
    assert_same(first, second)


def test_a_dirac_neutrino_s_m_ee_is_zero_in_the_likelihood():
    plain = outcome("model.mechanism=dirac")
    found = outcome("model.mechanism=dirac data.measurements.m_ee={value:0.01,sigma:0.004}")
    shift = stats.norm(0.01, 0.004).logpdf(0)
    assert_agrees(found, plain.log_evidence + shift, plain.log_evidence_error)


def test_a_limit_far_in_the_prior_s_tail():
    """The lightest mass has a linear density near zero, so Z is proportional to its limit."""
    line = "model=Aprime sampler.precision=0.3 sampler.particles=256"
    line += " data.measurements.m_lightest={upper:%s}"
    near = outcome(line % 1e-4)
    assert_agrees(outcome(line % 1e-8), near.log_evidence + np.log(1e-4), near.log_evidence_error)


@pytest.mark.parametrize(
    "measurement",
    ["{range:[100,1e9]}", "{minima:[{value:100,sigma:0.7},{value:400,sigma:3,chi2:0.1}]}"],
)
def test_a_mass_ratio_of_any_shape(measurement):
    line = f"model=Aprime {NO_DATA} data.measurements.mmu_over_me={measurement}"
    assert_same(line, f"{line} sampler.coordinates=direct")


def test_one_precise_mass_ratio_is_kept_precise():
    line = "data.measurements.mtau_over_me=null data.measurements.mmu_over_me.sigma="
    assert_same(f"{line}4e-6", f"{line}4 sampler.coordinates=direct")
    assert outcome(f"{line}4e-6").posterior["mmu_over_me"].std() == pytest.approx(4e-6, rel=0.1)


def test_free_charges_give_the_sum_of_equation_19():
    pairs = [(n1, n2, 0) for n1 in range(1, 3) for n2 in range(n1 + 1)]
    # The first round is precise for the terms that matter, and the rest would take minutes.
    rough = "sampler.particles=128 sampler.precision=0.5"
    terms = [
        outcome(f"model=H {charges((5, 3, 0), pair)} {rough} sampler.budget=3e7") for pair in pairs
    ]
    z, error = np.array([(np.exp(x.log_evidence), x.log_evidence_error) for x in terms]).T
    free = outcome("model=H model.charges.doublet=free_nonzero prior.charges=uniform prior.n_max=2")
    assert_agrees(free, np.log(z.mean()), np.linalg.norm(z * error) / z.sum())
    for pair, share, spread in zip(pairs, z / z.sum(), error, strict=True):
        chains = (free.posterior["doublet_charges"] == pair).all(axis=-1).mean(axis=1)
        tolerance = 4 * np.hypot(stats.sem(chains), share * spread) + 1e-3
        assert chains.mean() == pytest.approx(share, abs=tolerance)


def test_both_orderings_add_up():
    both, *each = (outcome(f"model=Aprime ordering={x}") for x in ("both", "normal", "inverted"))
    assert both.log_evidence == pytest.approx(np.logaddexp(*(x.log_evidence for x in each)))
    share = np.exp(each[1].log_evidence - both.log_evidence)
    assert both.posterior["inverted"].mean() == pytest.approx(share, abs=0.003)
    assert ((both.posterior["m3"] < both.posterior["m1"]) == both.posterior["inverted"]).all()


def test_a_table_of_a_gaussian_gives_its_evidence():
    rows = [[round(0.413 + 0.031 * pull, 5), pull**2] for pull in range(-6, 7)]
    table = f"data.measurements.sin2_theta23={{table:{rows}}}".replace(" ", "")
    assert_same(f"model=Aprime {table}", "model=Aprime seed=1")
