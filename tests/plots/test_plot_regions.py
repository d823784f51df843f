import math

import numpy as np
import pytest
from matplotlib.path import Path

import u1pymc
from u1pymc import plots

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")
N = 8000
TURN = math.tau


def shapes(rng, n):
    a, b, pick = rng.normal(size=n), rng.normal(size=n), rng.random(n)
    return {
        "thin": {"x": a, "y": np.logaddexp(0, a) + 0.003 * b},
        "modes": {"x": np.where(pick < 0.8, a, 30 + 0.05 * a), "y": b + 9 * (pick < 0.3)},
        "speck": {"x": np.where(pick < 0.005, 9 + 0.01 * a, a), "y": b * (pick >= 0.005) + b / 99},
        "piled": {"epsilon": 0.6 - 0.01 * abs(a), "sin2_theta13": rng.beta(0.5, 5, n)},
        "tails": {"x": rng.standard_t(1.5, n), "y": np.exp(1.5 * b)},
        "ring": {
            "x": (1 + 0.1 * a) * np.cos(TURN * pick),
            "y": (1 + 0.1 * a) * np.sin(TURN * pick),
        },
        "corner": {"delta_cp": 0.4 * a % TURN, "alpha21": (0.3 * b - 0.1) % TURN},
        "winding": {"delta_cp": TURN * pick, "alpha21": (2 * TURN * pick + 0.4 * b) % TURN},
        "flat": {"delta_cp": TURN * pick, "alpha21": TURN * rng.random(n)},
    }


def drawn(files, draws):
    x, y = draws
    result = files.holding({name: values.reshape(16, -1) for name, values in draws.items()})
    return plots.contours(result, x, [y]).axes[0]


def regions(axes):
    """Give the closed outlines of the 1σ region and of the 2σ region, on the page."""
    filled = [c for c in axes.collections if c.filled]
    return [
        [
            Path(axes.transScale.transform(ring))
            for c in filled
            if c.get_alpha() == alpha
            for ring in c.get_paths()[0].to_polygons()
        ]
        for alpha in sorted({c.get_alpha() for c in filled}, reverse=True)
    ]


def inside(axes, rings, x, y):
    points = axes.transScale.transform(np.column_stack([x.ravel(), y.ravel()]))
    return np.array([ring.contains_points(points) for ring in rings])


def shares(axes, x, y):
    return [(inside(axes, rings, x, y).sum(0) % 2).mean() for rings in regions(axes)]


@pytest.mark.parametrize("kind", shapes(np.random.default_rng(0), 1))
def test_regions_hold_what_they_say(files, kind):
    rng = np.random.default_rng(0)
    copies = rng.integers(N, size=N)
    draws = {name: values[copies] for name, values in shapes(rng, N)[kind].items()}
    axes = drawn(files, draws)
    assert shares(axes, *draws.values()) == pytest.approx([0.683, 0.954], abs=0.012)
    # The share of fresh draws scatters by 0.008.
    fresh = shapes(rng, 4 * N)[kind].values()
    assert shares(axes, *fresh) == pytest.approx([0.683, 0.954], abs=0.025)
    points = np.concatenate([ring.vertices for ring in regions(axes)[1]])
    for name, values, limits in zip(
        draws, points.T, (axes.get_xlim(), axes.get_ylim()), strict=True
    ):
        ends = (0, TURN) if name in ("delta_cp", "alpha21") else np.quantile(draws[name], [0, 1])
        assert ends[0] - 1e-9 <= values.min() and values.max() <= ends[1] + 1e-9
        assert limits == (0, TURN) or name not in ("delta_cp", "alpha21")


@pytest.mark.parametrize(
    ("kind", "count"), [("speck", 1), ("modes", 3), ("ring", 2), ("corner", 4)]
)
def test_regions_have_their_true_parts_and_no_specks(files, kind, count):
    axes = drawn(files, shapes(np.random.default_rng(1), N)[kind])
    assert len(regions(axes)[1]) == count
    assert kind != "speck" or len(regions(axes)[0]) == 1


@pytest.mark.parametrize("name", ["anarchy", "hierarchy"])
def test_the_papers_figure_has_regions_and_nothing_else(files, name):
    posterior = u1pymc.load(files[name]).posterior
    figure = plots.contours(files[name])
    for axes, mass in zip(figure.axes, ("m_ee", "m_beta", "sum_m"), strict=True):
        x, y = posterior["m_lightest"].values, posterior[mass].values
        assert shares(axes, x, y) == pytest.approx([0.683, 0.954], abs=0.015)
        assert inside(axes, regions(axes)[0], x, y).mean(axis=1).min() > 0.015
        assert all(hasattr(c, "levels") for c in axes.collections) and not axes.lines


def test_a_sharp_mass_is_drawn_with_the_error_of_the_scale(files):
    result = u1pymc.load(files["hierarchy"])
    figure = plots.posteriors(result, ["m3"])
    # No density is higher than that of the scale's error alone, 2e-4 eV.
    highest = 1 / (math.sqrt(TURN) * 2e-4)
    assert figure.axes[0].lines[0].get_ydata().max() < highest
    assert "0.41% in the mass scale" in figure.get_supxlabel().replace("\n", " ")
    result.posterior["mass_scale_pull"] = 0 * result.posterior["m3"]
    assert plots.posteriors(result, ["m3"]).axes[0].lines[0].get_ydata().max() > 2 * highest
