"""Are the error bars honest? Default runs against long ones that get there another way."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from benchmarks.common import cpu_timed, in_parallel, print_table
from benchmarks.problems import problem
from u1pymc.config.compose import resolve
from u1pymc.config.spec import Spec
from u1pymc.errors import InputError
from u1pymc.model.coordinates import DIRECT, Coordinates, choose, resolvable
from u1pymc.model.fused import fuse
from u1pymc.model.solving import solve
from u1pymc.smc.estimates import Estimate, add

PROBLEMS = range(100, 160)


class Check(NamedTuple):
    """A default run, and what it was checked against."""

    ours: Estimate
    other: Estimate
    method: str
    seconds: float

    @property
    def pull(self) -> float:
        """Their difference, in standard errors."""
        return (self.ours.log_z - self.other.log_z) / math.hypot(self.ours.error, self.other.error)


def evidence(spec: Spec, coordinates: Coordinates) -> Estimate | None:
    """Give the evidence in these coordinates, or None if there is none."""
    data = {x: resolvable(spec.data.likelihoods[x], coordinates) for x in spec.orderings}
    fused = [fuse(spec.model, spec.prior, data[x], x, coordinates) for x in spec.orderings]
    try:
        parts = list(solve(spec, fused).estimates.values())
    except InputError:
        return None
    return add(parts) if parts else None


def check(overrides: Sequence[str], budget: float) -> Check | None:
    """Check one problem against the most different method that gets within 0.07 in the budget."""
    spec = resolve([*overrides, "sampler.cores=1"])
    likelihood = spec.data.likelihoods[spec.orderings[0]]
    usual = choose(spec.model, likelihood, "auto")
    ours, seconds = cpu_timed(lambda: evidence(spec, usual))
    if ours is None:
        return None
    long = replace(spec, seed=1, sampler=replace(spec.sampler, precision=0.025, budget=budget))
    flipped = (
        usual._replace(neutrino=False)
        if usual.neutrino
        else choose(spec.model, likelihood, "aligned")
    )
    for coordinates in dict.fromkeys((DIRECT, flipped)):
        other = evidence(long, coordinates) if coordinates != usual else None
        if other and other.error < 0.07:
            return Check(ours, other, str(coordinates), seconds)
    longer = replace(long, sampler=replace(long.sampler, particles=2048, budget=4 * budget))
    other = evidence(longer, usual)
    return other and Check(ours, other, "the same, longer", seconds)


def main() -> None:
    """Print each problem's pull, and then their summary."""
    checks = in_parallel(check, [(problem(number), 4e7) for number in PROBLEMS])
    done = {number: x for number, x in zip(PROBLEMS, checks, strict=True) if x}
    rows = [
        [
            number,
            *(f"{e.log_z:.2f} ± {e.error:.3f}" for e in (x.ours, x.other)),
            x.method,
            f"{x.pull:.1f}",
            f"{x.seconds:.1f}",
            x.ours.unconverged,
        ]
        for number, x in done.items()
    ]
    print_table(["problem", "default", "check", "by", "pull", "CPU s", "not converged"], rows)
    trusted = [x for x in done.values() if not x.ours.unconverged]
    print(f"Excluded: {len(checks) - len(done)}. Not converged: {len(done) - len(trusted)}.\n")
    groups = {
        method: [x for x in trusted if x.method == method] for method in {x.method for x in trusted}
    }
    summary = []
    for method, group in [*sorted(groups.items()), ("all", trusted)]:
        pulls = np.array([x.pull for x in group])
        numbers = np.sqrt(np.mean(pulls**2)), pulls.mean(), np.abs(pulls).max()
        summary.append([method, len(pulls), *(f"{x:.2f}" for x in numbers)])
    print_table(["checked by", "problems", "RMS pull", "mean", "largest"], summary)
