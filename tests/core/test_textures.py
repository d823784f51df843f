"""Evidences under other symmetries, with zeros and with two right-handed neutrinos."""

import math
import re
from pathlib import Path

import numpy as np
import oracle
import pymc as pm
import pytest
from runs import NO_DATA, assert_agrees, assert_same, gaussians, outcome
from scipy import stats

import u1pymc
from benchmarks import checks
from u1pymc.config.compose import resolve
from u1pymc.inputs.library import SHIPPED
from u1pymc.model.integrand import integrand

QUICK = " sampler.particles=128"
GALLERY = {
    "Zeros": (-12.54, 0.02, {"epsilon": 0.273}),
    "Minimal": (-13.33, 0.03, {"epsilon": 0.263}),
    "Pair": (-17.17, 0.04, {"epsilon": 0.252, "epsilon_bar": 0.083}),
    "Product": (-15.84, 0.02, {"epsilon1": 0.348, "epsilon2": 0.133}),
    "Cyclic": (-18.61, 0.04, {"epsilon": 0.216}),
}


@pytest.fixture(autouse=True)
def gallery():
    page = (SHIPPED / "docs/models.md").read_text("utf-8")
    Path("models").mkdir()
    for name, text in re.findall(
        r"^# (models/\w+\.yaml)\n(.*?)^```", page, re.DOTALL | re.MULTILINE
    ):
        Path(name).write_text(text, "utf-8")


@pytest.mark.parametrize("name", GALLERY)
def test_the_gallery_meets_the_references(name):
    log_z, error, means = GALLERY[name]
    found = outcome(f"model={name}")
    assert found.log_evidence_error <= 0.05
    assert_agrees(found, log_z, error, sigmas=3)
    assert {x: found.posterior[x].mean() for x in means} == pytest.approx(means, rel=0.06)


@pytest.mark.parametrize(
    "line",
    [
        "model.powers={y_e:[[10,5,2],[9,4,1],[8,3,0]],y_nu:[[4,3,2],[3,2,1],[2,1,0]]}",
        "model.symmetry=[Z100] model.negative_powers=conjugate",
    ],
)
def test_other_ways_to_write_a_model_give_its_evidence(line):
    assert_agrees(outcome(f"model=Hprime {line}{QUICK}"), -13.02, 0.02)


def test_two_opposite_flavons_at_one_value_are_a_flavon_and_its_conjugate():
    line = "model=H model.charges.singlet=[-7,2,0] prior.epsilon=0.35" + QUICK
    pair = "model.flavons={a:-1,b:1} model.negative_powers=zero"
    assert_same(f"{line} {pair}", f"{line} model.negative_powers=conjugate")


def test_free_charges_under_a_large_cyclic_group_are_those_of_u1():
    line = f"model=AG prior.charges=uniform prior.n_min=1 prior.n_max=3{QUICK}"
    assert_same(line, f"{line} model.symmetry=[Z200]")


COUNT = 200_000
WIDE = {"r": (0.15, 0.045), "sin2_theta12": (0.45, 0.15), "sin2_theta23": (0.5, 0.15)}
WIDE |= {"sin2_theta13": (0.2, 0.06), "mmu_over_me": (10, 3)}
DIAGONAL = "model.powers.y_e=[[2,zero,zero],[zero,1,zero],[zero,zero,0]]"
X = math.inf


def sized(y, ratio, powers):
    return y * ratio[:, None, None] ** np.array(powers, float)


def lepton_matrices(kind, rng):
    """Each kind's textures, worked out by hand."""
    a, b = rng.uniform(0, 0.6, (2, COUNT))
    y, z, s = (
        oracle.gaussian(rng, COUNT, 3, 3),
        oracle.gaussian(rng, COUNT, 3, 3),
        oracle.symmetric(rng, COUNT),
    )
    diagonal, plain = sized(y, a, [[2, X, X], [X, 1, X], [X, X, 0]]), sized(y, a, [[2, 1, 0]] * 3)
    if kind == "two zeros":
        return diagonal, sized(s, a, [[X, X, 0], [X, 0, 0], [0, 0, 0]])
    if kind == "one zero":
        return plain, sized(s, a, [[1, X, 0], [X, 0, 0], [0, 0, 0]])
    if kind == "two heavy":
        dirac, heavy = (
            sized(z[..., :2], a, [[X, 0], [1, 0], [0, 0]]),
            sized(s[:, :2, :2], a, [[2, 1], [1, 0]]),
        )
        return plain, dirac @ np.linalg.inv(heavy) @ dirac.mT
    if kind == "two Dirac":
        return plain, sized(z, a, [[1, 0, X]] * 3)
    if kind == "two flavons":
        return y * np.stack([np.maximum(a**2, b), a, a**0], axis=1)[:, None], s
    if kind == "U1 × Z2":
        charged = sized(sized(y, a, [[2, 1, 0]] * 3), b, [[1, 1, 1], [0, 0, 0], [0, 0, 0]])
        return charged, sized(s, b, [[0, 1, 1], [1, 0, 0], [1, 0, 0]])
    n1, n2 = np.array(np.tril_indices(4))[:, rng.integers(10, size=COUNT)]
    powers = np.stack([n1, n2, 0 * n1], axis=1) % 3
    return y * a[:, None, None] ** powers[:, None], s


KINDS = {
    "two zeros": f"{DIAGONAL} model.powers.y_nu=[[zero,zero,0],[zero,0,0],[0,0,0]]",
    "one zero": "model.powers.y_nu=[[1,zero,0],[zero,0,0],[0,0,0]]",
    "two heavy": "model.mechanism=seesaw model.charges.neutrino=[1,0] "
    "model.powers.y_dirac=[[zero,0],[1,0],[0,0]]",
    "two Dirac": "model.mechanism=dirac model.charges.neutrino=[1,0]",
    "two flavons": "model.flavons={a:-1,b:-2} model.negative_powers=zero",
    "U1 × Z2": "model.symmetry=[U1,Z2] model.flavons={a:[-1,0],b:[0,1]} "
    "model.charges.singlet=[[2,0],[1,0],0] model.charges.doublet=[[0,1],0,0]",
    "free under Z3": "model.symmetry=[Z3] model.negative_powers=zero "
    "model.charges.singlet=free prior.charges=uniform prior.n_max=3",
}


def assert_is_average(found, weights):
    error = stats.sem(weights) / weights.mean()
    assert error < 0.06
    assert_agrees(found, math.log(weights.mean()), error)


@pytest.mark.parametrize("kind", KINDS)
def test_each_kind_agrees_with_a_numpy_average_over_the_prior(kind):
    values = oracle.observables(*lepton_matrices(kind, np.random.default_rng(0)))
    weights = math.prod(stats.norm(*WIDE[name]).pdf(values[name]) for name in WIDE)
    line = f"model=A model.charges.singlet=[2,1,0] prior.eps0=inf {NO_DATA} {gaussians(WIDE)}"
    assert_is_average(outcome(f"{line} {KINDS[kind]}{QUICK}"), weights * ~values["inverted"])


@pytest.mark.parametrize(
    "up", ["[[3,zero,zero],[zero,1,zero],[zero,zero,0]]", "[[zero,2,zero],[2,1,1],[zero,1,0]]"]
)
def test_quarks_with_zeros_agree_with_numpy(up):
    rng, data = np.random.default_rng(0), {"mc_over_mt": (0.3, 0.05), "v_us": (0.25, 0.05)}
    powers = eval(up, {"zero": X}), [[4, 3, 3], [5, 2, 2], [7, 4, 0]]
    (u, masses, _), (d, *_) = (
        np.linalg.svd(oracle.gaussian(rng, COUNT, 3, 3) * 0.4 ** np.array(x)) for x in powers
    )
    values = masses[:, 1] / masses[:, 0], abs(u.conj().mT @ d)[:, 2, 1]
    weights = math.prod(stats.norm(*x).pdf(y) for x, y in zip(data.values(), values, strict=True))
    line = f"model=Filled model.powers.y_u={up} prior.epsilon=0.4 data.measurements={{}}"
    line += f" {gaussians(data)}"
    assert_is_average(outcome(line + QUICK), weights)


@pytest.mark.parametrize("prior", ["uniform", "lognormal"])
def test_zeros_have_the_same_evidence_in_both_coordinates(prior):
    line = f"model=TwoZero_A2 ordering=normal prior.coefficients={prior} prior.epsilon=0.6"
    spec = resolve(f"{line} {NO_DATA} {gaussians(WIDE)}{QUICK} sampler.budget=1".split())
    direct, aligned = (
        checks.in_coordinates(spec, frozenset(x)) for x in ((), ("charged", "light"))
    )
    assert max(direct.error, aligned.error) < 0.15
    assert abs(direct.lead(aligned)) < 4


def test_a_texture_that_fits_only_with_the_electron_in_another_row_is_found():
    line = f"model=TwoZero_{{}} ordering=normal{QUICK}"
    line += " model.powers.y_e=[[{},zero,zero],[zero,{},zero],[zero,zero,0]]"
    assert_same(line.format("D1", 6, 2), line.format("A2", 2, 6))
    assert (
        -45
        < outcome(line.format("D1", 6, 2)).log_evidence
        < outcome(line.format("A2", 6, 2)).log_evidence - 20
    )


def test_the_seven_viable_two_zero_textures_come_first():
    names = sorted(path.stem for path in SHIPPED.glob("models/TwoZero_*.yaml"))
    rough = "data=nufit61 sampler.particles=64 sampler.runs=8 sampler.budget=1"
    found = {name[8:]: outcome(f"model={name} {rough}").log_evidence for name in names}
    ranked = sorted(found, key=found.get, reverse=True)
    assert set(ranked[:7]) == {"A1", "A2", "B1", "B2", "B3", "B4", "C"}
    assert [found[name] for name in ("F1", "F2", "F3")] == [-math.inf] * 3


def test_two_heavy_neutrinos_leave_one_massless_and_one_phase():
    draws = outcome("model=Minimal").posterior
    assert not draws["m_lightest"].any()
    assert "alpha31" not in draws
    s12, s13 = draws["sin2_theta12"], draws["sin2_theta13"]
    phase = np.exp(1j * (draws["alpha21"] + 2 * draws["delta_cp"]))
    m_ee = abs(draws["m2"] * s12 * (1 - s13) * phase + draws["m3"] * s13)
    np.testing.assert_allclose(m_ee, draws["m_ee"], rtol=1e-6)


def test_one_ratio_can_be_fixed_in_the_config_or_in_pymc():
    built = pm.do(u1pymc.build_model("Product", QUICK.split()), {"epsilon2": 0.13})
    found, fixed = (
        u1pymc.sample(built),
        outcome(f"model=Product prior.flavons.epsilon2.epsilon=0.13{QUICK}"),
    )
    assert found.attrs["log_evidence"] == fixed.log_evidence
    assert "prior.flavons.epsilon2.epsilon" in found.attrs["changes"]
    assert np.ptp(fixed.posterior["epsilon2"]) == 0 < np.ptp(fixed.posterior["epsilon1"])


def test_an_entry_of_a_very_high_power_is_a_zero():
    wide = {"ms_over_mb": (0.02, 0.006), "v_us": (0.22, 0.07), "v_cb": (0.04, 0.012)}
    line = f"model=Filled data.measurements={{}} {gaussians(wide)}{QUICK} sampler.precision=0.1"
    line += " model.powers.y_d=[[4,3,{0}],[{0},2,2],[7,{0},0]]"
    assert_same(line.replace("{0}", "90"), line.replace("{0}", "zero"))


def test_rounding_gives_an_aligned_matrix_no_weight():
    line = "model=Hprime prior.epsilon=0.01 model.powers.y_nu=[[10,1,0],[1,0,0],[0,0,0]]"
    spec = resolve(line.split())
    way = integrand(spec.model, spec.prior, spec.sides[0], "normal", frozenset({"light"}))
    (wall,) = way.read(np.zeros((1, len(way.target.latents))), "light.rounding.weight")
    assert wall < -1e20
