import math

import numpy as np
import pytest
from scipy import stats
from scipy.interpolate import griddata

from u1pymc.plots import densities


def test_a_density_keeps_its_height_at_a_boundary():
    values = np.random.default_rng(0).uniform(0, 1, 20_000)
    points, density = densities.smooth(values, 0, 1)
    assert (points[0], points[-1]) == (0, 1)
    assert density == pytest.approx(1, abs=0.08)


def test_a_phase_wraps():
    values = np.random.default_rng(0).vonmises(0.4, 2, 20_000) % math.tau
    points, density = densities.smooth(values, 0, math.tau, periodic=True)
    assert density == pytest.approx(stats.vonmises.pdf(points, 2, 0.4), abs=0.05)
    assert density[0] == density[-1]
    assert np.trapezoid(density, points) == pytest.approx(1, abs=1e-3)


def test_a_mass_keeps_its_edge_and_its_tail():
    values = 0.058 + np.random.default_rng(0).exponential(0.01, 40_000)
    points, density = densities.skewed(values)
    assert points[0] == pytest.approx(0.058, abs=1e-5)
    assert density == pytest.approx(stats.expon.pdf(points, 0.058, 0.01), abs=12)
    assert np.trapezoid(density, points) == pytest.approx(1, abs=0.01)


def test_a_mixture_leaves_the_gap_between_orderings_empty():
    flat = np.ones(2)
    points, density = densities.mixture([(np.r_[0.0, 1], flat), (np.r_[2.0, 3], flat)], [3, 1])
    assert np.interp([0.5, 1.5, 2.5], points, density) == pytest.approx([0.75, 0, 0.25])


@pytest.mark.parametrize("thickness", [1.0, 0.003])
def test_contours_hold_their_share_of_fresh_draws(thickness):
    x, noise = np.random.default_rng(0).normal(size=(2, 24_000))
    y = np.logaddexp(0, x) + thickness * noise
    surface = densities.surface(x[:20_000], y[:20_000])
    straight = (surface.y - np.logaddexp(0, surface.x)) / thickness
    mesh = surface.x[::3, ::3].ravel(), straight[::3, ::3].ravel()
    fresh = griddata(mesh, surface.density[::3, ::3].ravel(), (x[20_000:], noise[20_000:]))
    shares = [np.mean(fresh >= level) for level in densities.levels([surface])]
    assert shares == pytest.approx([0.683, 0.954], abs=0.03)
