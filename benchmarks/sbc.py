"""Simulation-based calibration: is the truth's rank among the posterior draws uniform?

Each simulated data set says which bin, of a fixed logarithmic grid, each observable fell in. That
likelihood is exact however many decades the prior predictions span.
"""

import numpy as np
from numpy.typing import NDArray
from scipy import stats

from benchmarks.common import in_parallel, outcome, print_table
from u1pymc.config.compose import resolve

MODEL = ["model=HG", "prior.lambda=1", "prior.eps0=0.1", "sampler.cores=1"]
MODEL += ["sampler.runs=8", "sampler.particles=128", "sampler.precision=0.3", "sampler.draws=100"]
MEASURED = {"r": 0.5, "sin2_theta12": 1, "sin2_theta23": 1, "sin2_theta13": 1}
MEASURED |= {"mmu_over_me": np.inf, "mtau_over_me": np.inf}
BIN = 1.2


def _quantities(draws: dict[str, NDArray]) -> dict[str, NDArray]:
    charges = {
        f"{field} n{k + 1}": draws[f"{field}_charges"][..., k]
        for field in ("singlet", "doublet")
        for k in (0, 1)
    }
    return {"ε": draws["epsilon"], **charges, "m_lightest": draws["m_lightest"]}


def truths(count: int) -> list[dict[str, NDArray]]:
    """Draw from the prior. Choosing among draws by their data alone keeps the ranks uniform."""
    prior = outcome(resolve([*MODEL, "seed=1", "sampler.draws=500"])).prior
    kept = np.all([(prior[x][0] > 1e-5) & (prior[x][0] < 1e7) for x in MEASURED], axis=0)
    return [{name: x[0, k] for name, x in prior.items()} for k in np.flatnonzero(kept)[:count]]


def ranks(truth: dict[str, NDArray], seed: int) -> dict[str, float]:
    """Give the share of the posterior below the truth, with ties broken at random."""
    overrides = [
        *MODEL,
        f"seed={seed}",
        f"ordering={('normal', 'inverted')[int(truth['inverted'])]}",
    ]
    for name, top in MEASURED.items():
        low = BIN ** np.floor(np.log(truth[name]) / np.log(BIN))
        key = f"data.measurements.{name}"
        overrides += [f"{key}={{range:[{low},{min(low * BIN, top)}]}}"]
    draws = _quantities(dict(outcome(resolve(overrides)).posterior))
    rng = np.random.default_rng(seed)
    return {
        name: np.mean(draws[name] < x) + rng.random() * np.mean(draws[name] == x)
        for name, x in _quantities(truth).items()
    }


def main() -> None:
    """Print how uniform each quantity's ranks are."""
    found = in_parallel(ranks, [(truth, seed) for seed, truth in enumerate(truths(300))])
    rows = []
    for name in found[0]:
        x = np.array([each[name] for each in found])
        covered = (f"{np.mean(np.abs(x - 0.5) < level / 2):.0%}" for level in (0.68, 0.95))
        rows.append([name, len(x), *covered, f"{stats.kstest(x, 'uniform').pvalue:.2f}"])
    print_table(["quantity", "data sets", "in the central 68%", "95%", "KS p-value"], rows)
