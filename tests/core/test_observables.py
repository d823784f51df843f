"""The observables of the PyMC graph, against independent formulas."""

import itertools

import numpy as np
import oracle
import pytest
from oracle import to_complex, to_parts
from runs import outcome
from scipy.stats import unitary_group

from u1pymc import build_model
from u1pymc.smc.batch import batched

ANGLES = ("sin2_theta12", "sin2_theta23", "sin2_theta13", "delta_cp", "alpha21", "alpha31")


def predict(charged, neutrino):
    """With no charges, the coefficients are the mass matrices."""
    overrides = ["model.charges.singlet=[0,0,0]", "ordering=both", "prior.epsilon=0.3"]
    model = build_model("A", [*overrides, "data=nufit61", "data.bounds=[desi,kamland_zen]"])
    outputs = {x.name: x for x in model.deterministics}
    graphs = [*model.replace_rvs_by_values(list(outputs.values())), model.datalogp]
    upper = neutrino[:, *np.triu_indices(3)]
    values = batched(model.value_vars, graphs)(
        to_parts(charged), to_parts(upper), np.zeros(len(upper))
    )
    return dict(zip([*outputs, "logp"], values, strict=True))


@pytest.mark.parametrize("masses", [(0.1, 0.2, 1), (0.97, 1, 0.3), (1e-6, 0.17, 1)])
def test_angles_and_phases_survive_a_round_trip(masses):
    rng = np.random.default_rng(3)
    wanted = rng.uniform(0.01, 0.99, (200, 6)) * [1, 1, 1, *[2 * np.pi] * 3]
    mixing = np.array([oracle.pmns(*row) for row in wanted])
    left, right = (unitary_group.rvs(3, 200, random_state=rng) for _ in range(2))
    u_nu = (left * np.exp(1j * rng.uniform(0, 7, (200, 1, 3)))) @ mixing.conj()
    found = predict(left * [1, 207, 3477] @ right, u_nu * masses @ u_nu.mT)
    assert np.transpose([found[name] for name in ANGLES]) == pytest.approx(wanted, abs=1e-7)
    in_ev = np.transpose([found[name] for name in ("m1", "m2", "m3")])
    assert in_ev / in_ev[:, 1:2] == pytest.approx(np.tile(masses, (200, 1)) / masses[1], rel=1e-7)
    assert found["m_ee"] == pytest.approx(np.abs((mixing[:, 0] ** 2 * in_ev).sum(axis=1)), rel=1e-7)
    assert np.ptp(in_ev**2, axis=1) == pytest.approx(2.511e-3 if masses[2] == 1 else 2.483e-3)


def test_singular_matrices_give_no_nan():
    odd = [np.zeros((3, 3)), np.eye(3), np.ones((3, 3)), np.diag([0, 1, 1]), np.eye(3)[::-1]]
    charged, neutrino = np.array(list(itertools.product(odd, odd)), dtype=complex).swapaxes(0, 1)
    assert not any(np.isnan(x).any() for x in predict(charged, neutrino).values())


@pytest.mark.parametrize("group", ["posterior", "prior"])
@pytest.mark.parametrize("mechanism", ["weinberg", "seesaw", "dirac"])
def test_stored_observables_follow_from_stored_coefficients(mechanism, group):
    line = f"model.mechanism={mechanism} model.charges.neutrino=[2,1,0] prior.epsilon=0.4"
    draws = {k: x[0, :300] for k, x in getattr(outcome(line), group).items()}

    def matrix(name, rows, columns):
        return to_complex(draws[name]) * oracle.texture(draws["epsilon"], rows, columns)

    doublet = heavy = (2, 1, 0)
    light = matrix("y_dirac" if mechanism == "seesaw" else "y_nu", doublet, heavy)
    if mechanism == "seesaw":
        light = light @ np.linalg.inv(matrix("y_majorana", heavy, heavy)) @ light.mT
    wanted = oracle.observables(matrix("y_e", doublet, (8, 3, 0)), light)
    if mechanism == "dirac":
        wanted["m_ee"] *= 0
    assert ("alpha21" in draws) == (mechanism != "dirac")
    for name in wanted.keys() - {"inverted"}:
        assert draws[name] == pytest.approx(wanted[name], rel=1e-6), name


def test_masses_carry_the_error_of_their_scale():
    """Δm²3l is 2.511e-3 ± 0.0205e-3 eV² there, and exact in the paper's data."""
    today, paper = (outcome(line).posterior for line in ("data=nufit61", "model=Hprime"))
    splitting = today["m3"] ** 2 - today["m1"] ** 2
    assert splitting.mean() == pytest.approx(2.511e-3, rel=1e-3)
    assert splitting.std() == pytest.approx(2.05e-5, rel=0.06)
    assert paper["m3"] ** 2 - paper["m1"] ** 2 == pytest.approx(2.473e-3)
