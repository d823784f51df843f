"""The cost of an evidence: CPU seconds × (σ/0.05)², where σ is the RMS distance from the truth."""

import math
from collections.abc import Sequence
from statistics import geometric_mean

import numpy as np

from benchmarks.common import MODELS, cpu_timed, in_parallel, print_table
from benchmarks.peers import PEERS, likelihood
from benchmarks.problems import DATA, assignment
from u1pymc.config.compose import resolve
from u1pymc.inference import infer

SEEDS, PEER_SEEDS = 16, 4
VARIANTS = {
    "see-saw": "model.mechanism=seesaw model.charges.neutrino=[2,1,0]",
    "Dirac": "model.mechanism=dirac",
    "inverted": "ordering=inverted",
    "negative charges": "model=H model.charges.doublet=[2,0,0] model.mechanism=seesaw "
    "model.charges.neutrino=[1,-1,0] model.negative_powers=conjugate",
    "neutrino data only": "data=paper_neutrino",
    "NuFIT 6.1": "data=nufit61",
    "tabulated Δχ²": " ".join(DATA["table"]),
    "free charges (AG)": "model=AG",
    "free charges (HG)": "model=HG",
}
_OURS = {
    "ours": [],
    "direct": ["sampler.coordinates=direct", "sampler.budget=1"],
    "truth": ["sampler.particles=4096", "sampler.runs=24"],
}


def trial(case: str, sampler: str, seed: int) -> tuple[float, float, float]:
    """Give log Z, its quoted error and the CPU seconds, leaving out imports and compilation.

    Ours is the whole of a default run but the file: the PyMC model, pilots, runs and draws.
    """
    infer(resolve(["model=Aprime", "sampler.particles=32"]), len)
    spec = resolve([*case.split(), f"seed={seed}", "sampler.cores=1", *_OURS.get(sampler, [])])
    if sampler in PEERS:
        log_like, size = likelihood(spec)
        (log_z, error), seconds = cpu_timed(lambda: PEERS[sampler](log_like, size, seed))
        return log_z, error, seconds
    result, seconds = cpu_timed(lambda: infer(spec, len))
    return result.attrs["log_evidence"], result.attrs["log_evidence_error"], seconds


def costs(cases: Sequence[str], samplers: Sequence[str]) -> list[dict[str, float]]:
    """Measure each sampler on each case, print the details, and give the costs by case."""
    seeds = {x: range(PEER_SEEDS if x in PEERS else SEEDS) for x in samplers} | {"truth": [999]}
    tasks = [(case, name, seed) for case in cases for name in seeds for seed in seeds[name]]
    results = dict(zip(tasks, in_parallel(trial, tasks), strict=True))
    found, rows = [], []
    for case in cases:
        truth, truth_error, _ = results[case, "truth", 999]
        found.append({})
        for name in samplers:
            log_z, quoted, seconds = np.array([results[case, name, k] for k in seeds[name]]).T
            sigma = math.sqrt(np.mean((log_z - truth) ** 2))
            sigma = max(sigma, quoted.mean()) if name in PEERS else sigma
            found[-1][name] = seconds.mean() * (sigma / 0.05) ** 2
            numbers = (
                f"{x:.3g}" for x in (log_z.mean() - truth, sigma, seconds.mean(), found[-1][name])
            )
            rows.append([case, f"{truth:.3f} ± {truth_error:.3f}", name, *numbers])
    print_table(["case", "log Z", "sampler", "bias", "σ", "CPU s", "cost"], rows)
    return found


def _gain(cost: dict[str, float]) -> float:
    return min(cost[name] for name in PEERS if name in cost) / cost["ours"]


def main() -> None:
    """Print the costs beside the peers', then those of other kinds of run."""
    shipped = costs([f"model={name}" for name in MODELS], ["ours", "direct", *PEERS])
    rows = [
        [name, *(f"{x:.3g}" for x in cost.values()), f"{_gain(cost):,.0f}"]
        for name, cost in zip(MODELS, shipped, strict=True)
    ]
    print_table(["model", *shipped[0], "best peer / ours"], rows)
    print(f"Geometric mean of the gain: {geometric_mean(map(_gain, shipped)):,.0f}\n")

    variants = costs(list(VARIANTS.values()), ["ours"])
    rows = [
        [name, f"{cost['ours']:.3g}", f"{cost['ours'] / shipped[-1]['ours']:.1f}"]
        for name, cost in zip(VARIANTS, variants, strict=True)
    ]
    print_table(["run", "cost", "over Hprime's"], rows)

    rng = np.random.default_rng(20270102)
    others = costs([" ".join(assignment(rng)) for _ in range(10)], ["ours", "UltraNest"])
    gains = sorted(map(_gain, others))
    print("Gains on random assignments:", ", ".join(f"{gain:,.0f}" for gain in gains))
    print(f"Their geometric mean: {geometric_mean(gains):,.0f}")
