import math

import numpy as np
import pytest
from scipy import stats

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


def test_narrow_modes_and_a_narrow_phase_across_zero_keep_their_height():
    rng = np.random.default_rng(0)
    phases = rng.normal(0, 0.1, 8000) % math.tau
    assert densities.smooth(phases, 0, math.tau, True)[1][0] == pytest.approx(3.99, rel=0.08)
    values = rng.normal(rng.choice([0.1, 0.9], 8000), 0.02)
    assert densities.smooth(values, 0, 1)[1].max() == pytest.approx(9.97, rel=0.08)
