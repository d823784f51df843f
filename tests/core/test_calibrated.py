"""Quick, seeded versions of the calibration benchmarks."""

import numpy as np
import pytest
from runs import outcome
from scipy import stats

from benchmarks import calibration, sbc
from benchmarks.hostile import hostile
from benchmarks.problems import problem

pytestmark = pytest.mark.long


def test_quoted_errors_are_the_scatter_between_seeds():
    runs = [
        outcome(f"model=H seed={seed} sampler.particles=128 sampler.draws=10") for seed in range(24)
    ]
    log_z, error = np.array([(x.log_evidence, x.log_evidence_error) for x in runs]).T
    assert 0.65 < np.std((log_z - log_z.mean()) / error) < 1.45


def test_random_and_hostile_problems_agree_with_other_methods():
    problems = [*map(problem, (2, 6, 8)), *map(hostile, (1003, 1010, 1016, 1025, 1029))]
    checks = [calibration.check(overrides, 5e6) for overrides in problems]
    pulls = np.array([check.pull for check in checks])
    assert np.abs(pulls).max() < 4 and stats.chi2(len(pulls)).sf(pulls @ pulls) > 1e-3


def test_true_values_rank_uniformly_in_their_posteriors():
    found = [sbc.ranks(truth, seed) for seed, truth in enumerate(sbc.truths(16))]
    for name in found[0]:
        assert stats.kstest([ranks[name] for ranks in found], "uniform").pvalue > 1e-3
