"""Modes that a sampler can lose while its runs agree."""

import numpy as np
import oracle
import pytest
from runs import NO_DATA, assert_agrees, charges, gaussians, outcome
from scipy import stats

from u1pymc import InputError, build_model
from u1pymc.config.compose import resolve
from u1pymc.model.exclusion import floors
from u1pymc.model.regions import by_spikes

SPIKY = f"model.mechanism=dirac {charges((3, 1, 0), (0, 0, 0), (9, 6, 0))} data=paper_neutrino"
SIGNED = "model.negative_powers=conjugate"


def test_a_funnel_that_plain_tempering_loses():
    """A third of this evidence has m_ee ≈ 0. Without that mode, log Z is -41.65."""
    found = outcome(charges((10, 10, 0), (10, 0, 0)))
    assert (found.posterior["m_ee"] < 1e-3).mean() > 0.25
    assert found.log_evidence > -41.45


@pytest.mark.parametrize("wish", ["auto", "aligned", "direct"])
def test_a_spike_four_sigma_from_the_data(wish):
    """The spike at r = 0 holds most of this evidence, and aligned coordinates alone give -5.05."""
    found = outcome(f"{SPIKY} data.measurements.r.sigma=0.0075 seed=1 sampler.coordinates={wish}")
    assert_agrees(found, -3.38, 0.03, sigmas=3)
    assert 0.8 < (found.posterior["r"] < 0.003).mean() < 0.95


def test_an_aligned_model_that_would_lose_the_spike_is_refused():
    with pytest.raises(InputError, match="would lose a mode"):
        build_model(
            overrides=[*SPIKY.split(), "data.measurements.r.sigma=0.0075"], coordinates="aligned"
        )


@pytest.mark.parametrize("sigmas", [3.9, 4.1, 4.6])
def test_a_spike_and_a_bulk_of_like_weight_give_the_prior_average(sigmas):
    fields = (3, 1, 0), (0, 0, 0), (8, 5, 0)
    data = {"r": (0.05, 0.05 / sigmas), "sin2_theta12": (0.4, 0.09)}
    data |= {"sin2_theta23": (0.5, 0.11), "sin2_theta13": (0.2, 0.045)}
    draws = oracle.prior_predictions(200_000, *fields, "dirac")
    weights = np.prod([stats.norm(*law).pdf(draws[name]) for name, law in data.items()], axis=0)
    weights *= ~draws["inverted"]
    line = f"model.mechanism=dirac {charges(*fields)} prior.eps0=inf data=paper_neutrino"
    found = outcome(f"{line} {gaussians(data)}")
    assert_agrees(found, np.log(weights.mean()), stats.sem(weights) / weights.mean())


def test_a_mass_that_is_missed_or_tuned():
    """At 6σ from H′'s natural m_ee, missing the measurement costs about what meeting it does."""
    line = "data.measurements.m_ee={value:0.03,sigma:0.005}"
    auto, direct = outcome(line), outcome(f"{line} sampler.coordinates=direct seed=1")
    assert_agrees(auto, direct.log_evidence, direct.log_evidence_error)
    assert 0.1 < (auto.posterior["m_ee"] < 0.012).mean() < 0.9


def test_a_rare_charge_keeps_its_share():
    """A scan sums to -13.764 ± 0.016, with 7% for these doublets. In one population they had 2%."""
    prior = "prior.charges=uniform prior.n_min=-2 prior.n_max=2 prior.epsilon=0.22"
    found = outcome(f"model=HG model.charges.singlet=[4,2,0] {SIGNED} {prior}")
    assert_agrees(found, -13.764, 0.016, sigmas=3)
    share = (found.posterior["doublet_charges"] == (2, -1, 0)).all(axis=-1).mean()
    assert share == pytest.approx(0.07, abs=0.015)


def test_unmeasured_charged_leptons_can_pay_for_the_mixing():
    """Direct coordinates give -12.90 ± 0.04. With only the neutrinos aligned it is -13.55."""
    line = f"model.mechanism=dirac {charges((6, 1, 0), (4, 3, 0))} prior.epsilon=0.3"
    assert_agrees(outcome(f"{line} data=paper_neutrino"), -12.90, 0.04)


def test_a_signed_see_saw_is_right_even_if_asked_to_align():
    """Aligned coordinates alone are 0.4 low here."""
    line = f"model.mechanism=seesaw {SIGNED} {charges((9, 0, 0), (0, 0, 0), (3, 1, -2))}"
    line += " prior.epsilon=0.22 data.measurements.r=null data.measurements.mtau_over_me=null"
    direct = outcome(f"{line} sampler.coordinates=direct seed=1")
    found = outcome(f"{line} sampler.coordinates=aligned")
    assert_agrees(found, direct.log_evidence, direct.log_evidence_error)


def test_errors_too_small_for_direct_coordinates_are_widened_and_said_to_be():
    line = f"model=Aprime {NO_DATA} sampler.coordinates=direct data.measurements.r="
    precise, usual = (
        outcome(line + "{value:0.03,sigma:1e-7}"),
        outcome(line + "{value:0.03,sigma:1e-3}"),
    )
    assert_agrees(precise, usual.log_evidence, usual.log_evidence_error)
    assert "r is sampled with an error of 0.5%" in precise.notes[0] and not usual.notes


@pytest.mark.parametrize(
    "line",
    [
        "data=paper",
        "data=nufit61 data.bounds=[desi]",
        "data.measurements.sum_m={value:0.2,sigma:0.01}",
    ],
)
def test_regions_cover_every_point_once_and_their_ceilings_hold(line):
    spec = resolve(line.split())
    data = spec.data.likelihoods["normal"]
    rng = np.random.default_rng(0)
    curves = {name: curve for name, curve in data.curves.items() if not curve.periodic}
    points = {name: rng.uniform(0, 0.5 if name == "r" else 1, 5000) ** 2 for name in curves}
    points |= {name: 1 / points[name] for name in ("mmu_over_me", "mtau_over_me")}
    points |= {"sum_m": 0.051 + points["sum_m"]} if "sum_m" in curves else {}
    chi2 = sum(curve.chi2(points[name]) for name, curve in curves.items())
    regions = list(by_spikes(spec.model, data, floors(spec.model, data, "normal")))
    inside = [
        np.all([(r.spans[x][0] <= v) & (v < r.spans[x][1]) for x, v in points.items()], axis=0)
        for r in regions
    ]
    assert (np.sum(inside, axis=0) == 1).all()
    for region, mine in zip(regions, inside, strict=True):
        assert (chi2[mine] / 2 >= regions[0].ceiling - region.ceiling).all()
