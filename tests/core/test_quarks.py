"""Quark and SU(5) evidences, against references, the closed form and plain NumPy."""

import math
from dataclasses import replace

import numpy as np
import oracle
import pymc as pm
import pytest
from runs import assert_agrees, assert_same, gaussians, outcome
from scipy.special import logsumexp

import u1pymc
from benchmarks import checks
from u1pymc.config.compose import resolve


def charged(model, **fields):
    lines = (f"model.charges.{name}={x}".replace(" ", "") for name, x in fields.items())
    return " ".join([f"model={model}", *lines])


def classic(**fields):
    return charged("QG", **{"quark": [3, 2, 0], "up": [4, 1, 0], "down": [1, 0, 0], **fields})


def errors(share):
    curves = resolve(["model=QG"]).sides[0].curves
    return gaussians({name: (x.best, share * x.best) for name, x in curves.items()})


def only(**measured):
    names = resolve(["model=QG"]).sides[0].curves.keys() - measured
    return " ".join([*(f"data.measurements.{x}=null" for x in sorted(names)), gaussians(measured)])


SIZES, JOINT, QUICK = " data.sizes=true", " data=[paper,quarks]", " sampler.particles=128"
BOTH = classic(singlet=[8, 3, 0], doublet=[2, 1, 0]) + JOINT
# log Z, its error and the mean of ε, from independent prototypes.
REFERENCES = {
    classic(): (18.825, 0.012, 0.174),
    f"{classic()} {errors(0.08)}": (18.85, 0.02, 0.173),
    classic(down=[3, 2, 2]) + SIZES: (18.38, 0.02, 0.141),
    classic(higgs_down=2) + SIZES: (18.38, 0.02, 0.141),
    classic() + SIZES: (-38.89, 0.02, 0.134),
    classic(up=[4, 2, 0], down=[3, 3, 3]) + SIZES: (23.00, 0.04, 0.175),
    classic(quark=[0, 0, 0], up=[7, 3, 0], down=[4, 2, 0]): (3.556, 0.002, 0.198),
    classic(quark=[5, 3, 0], up=[5, 3, 0], down=[2, 1, 0]): (16.90, 0.02, 0.318),
    f"{classic(down=[-7, 0, 0])} model.negative_powers=conjugate {errors(0.08)}": (
        18.51,
        0.03,
        0.178,
    ),
    "model=SU5_A" + JOINT: (-3.97, 0.01, 0.161),
    "model=SU5_Amutau" + JOINT: (2.13, 0.02, 0.169),
    "model=SU5_H" + JOINT: (3.80, 0.02, 0.321),
    BOTH: (-16.86, 0.03, 0.296),
    "model=QG prior.charges=uniform prior.n_max=10": (12.75, 0.02, None),
}


@pytest.mark.parametrize("line", REFERENCES, ids=range(len(REFERENCES)))
def test_default_runs_meet_the_references(line):
    log_z, error, epsilon = REFERENCES[line]
    found = outcome(line)
    assert found.log_evidence_error <= 0.05
    assert_agrees(found, log_z, error, sigmas=3)
    assert epsilon is None or found.posterior["epsilon"].mean() == pytest.approx(epsilon, rel=0.02)


@pytest.mark.parametrize(
    "line",
    [
        classic(quark=[5, 4, 0], up=[9, 7, 0]) + " prior.epsilon=0.35",
        classic(quark=[4, 3, 1], up=[5, 2, 0], higgs_up=-1, higgs_down=1) + SIZES,
    ],
    ids=["ratios", "sizes"],
)
def test_the_closed_form_agrees(line):
    exact = checks.in_closed_form(resolve(line.split()))
    assert exact.error < 0.05
    assert_agrees(outcome(line + QUICK), exact.log_z, exact.error)


@pytest.mark.parametrize(
    "line",
    [
        f"{classic(higgs_down=2)} {errors(0.26)} {gaussians({'y_b': (0.0163, 0.0024)})}",
        f"{classic()} {errors(0.26)} prior.coefficients=uniform",
        f"{classic()} {only(mc_over_mt=(4e-3, 4e-4), v_cb=(0.04, 0.012), jarlskog=(-3e-5, 6e-6))}",
    ],
    ids=["a size", "uniform moduli", "a subset with J"],
)
def test_the_two_coordinate_systems_agree(line):
    lines = [
        f"{line}{QUICK} sampler.precision=0.15 sampler.budget=1e8 sampler.coordinates={x}"
        for x in ("direct", "aligned")
    ]
    assert [outcome(x).coordinates for x in lines] == ["direct", "aligned"]
    assert_same(*lines)


def test_with_epsilon_fixed_the_joint_evidence_is_the_product_of_the_sectors():
    fixed = " prior.epsilon=0.3" + QUICK
    quarks = classic(quark=[5, 3, 0], up=[5, 3, 0], down=[2, 1, 0])
    parts = [outcome(x + fixed) for x in ("model=H", quarks)]
    error = math.hypot(*(x.log_evidence_error for x in parts))
    assert_agrees(outcome("model=SU5_H" + JOINT + fixed), sum(x.log_evidence for x in parts), error)


def test_quarks_that_are_not_measured_change_nothing():
    assert_agrees(outcome("model=SU5_A" + QUICK), -21.47, 0.02)


def test_observables_match_an_svd_of_the_stored_coefficients():
    draws = outcome(classic(higgs_down=2) + SIZES).posterior
    draws = {name: x.reshape(-1, *x.shape[2:]) for name, x in draws.items()}
    (u, ups, _), (d, downs, _) = (
        np.linalg.svd(oracle.to_complex(draws[y]) * oracle.texture(draws["epsilon"], [3, 2, 0], q))
        for y, q in (("y_u", [4, 1, 0]), ("y_d", [3, 2, 2]))
    )
    v = (u.conj().mT @ d)[:, ::-1, ::-1]
    j = (v[:, 0, 1] * v[:, 1, 2] * (v[:, 0, 2] * v[:, 1, 1]).conj()).imag
    s13 = abs(v[:, 0, 2])
    s12, s23 = (abs(x) / np.sqrt(1 - s13**2) for x in (v[:, 0, 1], v[:, 1, 2]))
    c12, c23 = np.sqrt(1 - s12**2), np.sqrt(1 - s23**2)
    cos = ((s12 * s23) ** 2 + (c12 * c23 * s13) ** 2 - abs(v[:, 2, 0]) ** 2) / 2
    wanted = {"jarlskog": j, "delta_ckm": np.arctan2(j / (1 - s13**2), cos), "v_ub": s13}
    wanted |= {
        "v_us": abs(v[:, 0, 1]),
        "v_cb": abs(v[:, 1, 2]),
        "y_t": ups[:, 0],
        "y_b": downs[:, 0],
    }
    wanted |= {"mu_over_mc": ups[:, 2] / ups[:, 1], "ms_over_mb": downs[:, 1] / downs[:, 0]}
    for name, values in wanted.items():
        np.testing.assert_allclose(draws[name], values, rtol=1e-6, err_msg=name)
    assert j.mean() == pytest.approx(3.09e-5, rel=0.01)
    # No phase of a coefficient is physical by itself.
    for y in ("y_u", "y_d"):
        assert abs(np.exp(1j * np.angle(oracle.to_complex(draws[y]))).mean(axis=0)).max() < 0.08


def test_sizes_integrated_over_a_wide_range_give_back_the_evidence_of_the_ratios():
    wide = " data.measurements.y_t={range:[0.001,50]} data.measurements.y_b={range:[0,20]}"
    ratios = outcome(classic())
    found = outcome(classic() + wide + QUICK)
    assert_agrees(found, ratios.log_evidence - math.log(50 * 20), ratios.log_evidence_error)


def test_a_size_drawn_from_its_measurement_agrees_with_the_density_of_the_draws():
    free = outcome("model=Aprime")
    sizes = free.posterior["y_tau"]
    inside = ((sizes > 2) & (sizes < 2.4)).mean(axis=1)
    found = outcome("model=Aprime data.measurements.y_tau={range:[2,2.4]}")
    error = math.hypot(free.log_evidence_error, inside.std() / 4 / inside.mean())
    assert_agrees(found, free.log_evidence + math.log(inside.mean() / 0.4), error)


def test_a_free_higgs_charge_is_the_sum_over_its_values():
    parts = [outcome(classic(higgs_down=n) + SIZES + QUICK) for n in (2, 3, 4)]
    logs = [x.log_evidence + math.log((2 / 3) ** n / 3) for n, x in enumerate(parts, 2)]
    found = outcome(classic(higgs_down="free") + SIZES + QUICK)
    assert_agrees(found, logsumexp(logs), max(x.log_evidence_error for x in parts[:2]))
    share = (found.posterior["higgs_down_charges"] == 2).mean()
    assert share == pytest.approx(math.exp(logs[0] - logsumexp(logs)), abs=0.06)


def test_free_multiplets_tie_the_charges():
    line = "model=SU5_Amutau" + JOINT
    free = f"{line} model.charges.ten=free prior.charges=uniform prior.n_min=2 prior.n_max=3{QUICK}"
    found, exact = outcome(free), checks.over_charges(replace(resolve(free.split()), seed=1))
    assert [name for name in found.posterior if name.endswith("charges")] == ["ten_charges"]
    assert_agrees(found, exact.log_z, exact.error)


def test_a_quark_model_has_no_ordering():
    found = outcome(classic() + " ordering=both")
    assert found.log_evidence == outcome(classic()).log_evidence
    assert "inverted" not in {*found.posterior, *found.prior}


def test_a_massless_up_quark_is_excluded():
    found = outcome(classic(up=[4, 1, -4]) + " model.negative_powers=zero")
    assert found.excluded == "the texture's zeros leave the up massless"
    line = classic(down=[-3, -3, 0]).replace("[3,2,0]", "[2,2,0]") + " model.negative_powers=zero"
    assert "strange massless" in outcome(line + " data.measurements.md_over_ms=null").excluded


@pytest.mark.parametrize("coordinates", ["direct", "aligned"])
def test_built_models_have_the_same_evidence(coordinates):
    lines = (classic(higgs_down=2) + SIZES + QUICK).split()
    if coordinates == "direct":
        free = u1pymc.build_model(overrides=[*lines, "model.charges.higgs_down=free"])
        model = pm.do(free, {"higgs_down_assignment": 2})
    else:
        model = u1pymc.build_model(overrides=lines, coordinates=coordinates)
    attrs = u1pymc.sample(model).attrs
    assert attrs["converged"]
    assert abs(attrs["log_evidence"] - 18.38) < 4 * math.hypot(attrs["log_evidence_error"], 0.02)
