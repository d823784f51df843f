import math
import re
from dataclasses import replace

import numpy as np
import pytest
from synthetic import make_outcome, make_spec, save

import u1pymc
from u1pymc.config.compose import resolve
from u1pymc.results.edges import edge_notes
from u1pymc.results.modes import interval, modes
from u1pymc.results.quantities import measured, predicted
from u1pymc.results.summary import summary

N = 8000


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def resampled(rng, values):
    weights = rng.lognormal(0, 1, len(values))
    return rng.choice(values, len(values), p=weights / weights.sum())


def mixed(rng, shares, means, widths, size=N):
    which = rng.choice(len(shares), size, p=shares)
    return rng.normal(np.array(means)[which], np.array(widths)[which])


def rows_of(name, values, measurement):
    data = resolve([f"data.measurements.{name}={measurement}"]).data
    curve = data.likelihoods["normal"].curves[name]
    rows = measured(name, values, values, curve, data.description[name])
    (pull,) = (float(row["pull"]) for row in rows if row["pull"])
    return rows, pull


@pytest.mark.parametrize(
    ("kind", "shape"),
    [
        ("uniform", (0, 1)),
        ("standard_t", (1,)),
        ("lognormal", (0, 2)),
        ("beta", (0.3, 1)),
        ("beta", (9, 1)),
    ],
)
@pytest.mark.parametrize("size", [200, N])
def test_one_mode_is_never_split(rng, kind, shape, size):
    for _ in range(5):
        values = getattr(rng, kind)(*shape, size)
        assert len(modes(values)) == len(modes(resampled(rng, values))) == 1


@pytest.mark.parametrize(
    ("shares", "means", "widths"),
    [
        ([0.55, 0.45], [0.47, 0.545], [0.016, 0.018]),
        ([0.2, 0.75, 0.05], [0, 5, 14], [1e-4, 1, 1]),
    ],
)
def test_modes_have_their_places_and_shares(rng, shares, means, widths):
    parts = modes(resampled(rng, mixed(rng, shares, means, widths)))
    assert [len(part) / N for part in parts] == pytest.approx(shares, abs=0.035)
    assert (abs(np.array([np.median(p) for p in parts]) - means) < 0.4 * np.array(widths)).all()


def test_exact_zeros_are_a_mode(rng):
    zero, rest = modes(np.where(rng.random(N) < 0.3, 0, rng.lognormal(-5, 0.4, N)))
    assert (zero.max(), len(rest) / N) == pytest.approx((0, 0.7), abs=0.02)


def test_a_phase_is_not_cut_at_zero(rng):
    assert len(modes(rng.normal(0, 0.5, N) % math.tau, periodic=True)) == 1
    phases = mixed(rng, [1 / 3] * 3, [-0.1, 2.0, 4.1], [0.3] * 3) % math.tau
    medians = [interval(part, True)[1] for part in modes(phases, periodic=True)]
    assert medians == pytest.approx([2.0, 4.1, math.tau - 0.1], abs=0.03)
    assert len(predicted("alpha21", phases)) == 3
    (flat,) = predicted("alpha21", rng.uniform(0, math.tau, 200))
    assert flat["posterior"] == "no preferred value"


@pytest.mark.parametrize(
    ("shares", "means", "size", "pull"),
    [
        ([0.9, 0.1], [0.45, 0.56], N, 0),
        ([0.4, 0.6], [0.45, 0.56], N, 0),
        ([0.4, 0.6], [0.45, 0.56], 60, 0),
        ([0.05, 0.95], [0.45, 0.56], N, 3),
        ([0.5, 0.5], [0.42, 0.60], N, -3),
        ([1.0], [0.49], N, 4),
    ],
)
def test_the_pull_shows_tension_only_where_there_is_some(rng, shares, means, size, pull):
    values = mixed(rng, shares, means, [0.004] * len(shares), size)
    octants = "{minima:[{value:0.45,sigma:0.01},{value:0.56,sigma:0.01,chi2:9}]}"
    rows, found = rows_of("sin2_theta23", values, octants)
    assert found == pytest.approx(pull, abs=0.3)
    assert len(rows) >= len(shares) == sum(bool(row["posterior"]) for row in rows)


def test_a_phase_with_two_minima_is_set_beside_its_modes(rng):
    values = mixed(rng, [0.7, 0.3], [0.0, 3.0], [0.2, 0.2]) % math.tau
    two = "{minima:[{value:6.2,sigma:0.2},{value:3,sigma:0.2,chi2:2}]}"
    (inner, across), pull = rows_of("delta_cp", values, two)
    assert (inner["data"], across["data"]) == ("3.00 ± 0.20 (Δχ² = 2.00)", "6.20 ± 0.20")
    assert re.search(r"\((29|30|31)%\)", inner["posterior"]) and across["pull"]
    assert pull == pytest.approx((math.tau - 6.2) / 0.2, abs=0.06)


def test_anarchy_keeps_both_octants_without_tension(cli):
    text = cli("model=Aprime", "data=nufit61").out
    first, second = re.search(r"sin2_theta23(.*)\n +or(.*)", text).groups()
    # Anarchy is nearly flat across the octants, so the posterior is the likelihood.
    curve = resolve(["data=nufit61"]).data.likelihoods["normal"].curves["sin2_theta23"]
    x = np.linspace(0.35, 0.65, 601)
    share = np.average(x < 0.51, weights=np.exp(-curve.chi2(x) / 2))
    assert float(re.search(r"\((\d+)%\)", first)[1]) / 100 == pytest.approx(share, abs=0.04)
    assert first.split()[0].startswith("0.4") and second.split()[0].startswith("0.5")
    assert abs(float(first.split()[-1])) < 0.4


def test_epsilon_is_given_by_its_modes(rng, tmp_path):
    epsilon = mixed(rng, [0.25, 0.75], [0.1, 0.4], [0.01, 0.03]).reshape(16, -1)
    path = save(tmp_path, make_spec(), make_outcome(draws={"epsilon": epsilon}))
    line = re.search("ε = .*", summary(make_spec(), path))[0]
    assert re.match(r"ε = 0\.(10|09).* \(2[456]%\) or 0\.(40|39).* \(7[456]%\)", line)


@pytest.mark.parametrize(("error", "shown"), [(0, "0.05000 ± 0.00020"), (2e-5, "0.05\n")])
def test_masses_get_the_scales_error_unless_they_hold_it(tmp_path, error, shown):
    spec = make_spec()
    likelihood = replace(spec.data.likelihoods["normal"], dm2_3l_error=error)
    spec = replace(spec, data=replace(spec.data, likelihoods={"normal": likelihood}))
    path = save(tmp_path, spec, make_outcome(draws={"m3": np.full((16, 500), 0.05)}))
    text = re.sub(" +", " ", summary(spec, path))
    assert f"m3 [eV] {shown}" in text
    assert ("no error on Δm²3l" in text) == (not error)


def test_epsilon_at_its_edge_is_told_and_stored(cli, capsys):
    result = u1pymc.run(overrides=["model.charges.singlet=[20,8,0]"])
    note = "piled against prior.eps_max=0.6"
    assert note in capsys.readouterr().err and note in result.attrs["notes"]
    assert note in cli("model.charges.singlet=[20,8,0]").out
    assert note in cli("compare", "outputs").err
    assert "piled" not in cli("model=Hprime").out + cli("model=HG").out


@pytest.mark.parametrize(
    ("mean", "width", "piled"), [(0.9, 0.05, 1), (0.58, 0.05, 1), (0.5, 0.05, 0), (0.5, 99, 0)]
)
def test_epsilon_is_piled_only_if_the_data_press_it(rng, mean, width, piled):
    grid = np.linspace(0, 0.6, 60_001)
    weights = np.exp(-(((grid - mean) / width) ** 2) / 2)
    epsilon = rng.choice(grid, (16, 500), p=weights / weights.sum())
    assert len(list(edge_notes(resolve(["prior.eps0=inf"]), {"epsilon": epsilon}))) == piled


@pytest.mark.parametrize(
    ("least", "slopes", "keys"),
    [
        (0, (0.5, -1), ["prior.singlet.n_max=5"]),
        (-2, (-1, -1), ["prior.n_min=-2"]),
        (-2, (0, 0), []),
        (0, (-1, -1), []),
    ],
)
def test_charges_are_piled_where_an_edge_cuts_them(rng, least, slopes, keys):
    lines = ["model=AG", "prior.charges=uniform", "prior.singlet.n_max=5", f"prior.n_min={least}"]
    spec = resolve([*lines, "prior.epsilon=0.2", "model.negative_powers=conjugate"])
    charges = np.array([(a, b, 0) for a in range(least, 6) for b in range(least, a + 1)])
    weights = np.exp(charges[:, :2] @ slopes)
    drawn = rng.choice(charges, (16, 500), p=weights / weights.sum())
    notes = edge_notes(spec, {"singlet_charges": drawn})
    assert [re.search(r"prior\S+\d", note)[0] for note in notes] == keys
