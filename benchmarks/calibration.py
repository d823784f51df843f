"""Are the error bars honest? Default runs against estimates that get there another way."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from benchmarks import checks
from benchmarks.common import cpu_timed, in_parallel, print_table, solution
from benchmarks.problems import problem
from u1pymc.config.compose import resolve
from u1pymc.errors import InputError
from u1pymc.smc.estimates import Estimate
from u1pymc.smc.solving import Solution
from u1pymc.spec import Spec

PROBLEMS = range(100, 160)
PRECISE = 0.08
"""The largest error of a check that counts."""


class Check(NamedTuple):
    """A default run, and what it was checked against if it converged."""

    ours: Estimate | None
    unconverged: str
    seconds: float
    method: str = ""
    other: Estimate | None = None

    @property
    def pull(self) -> float:
        """Their difference, in standard errors."""
        return self.ours.lead(self.other) if self.ours and self.other else np.nan


def _others(spec: Spec, found: Solution) -> Iterator[tuple[str, Estimate | None]]:
    """Give estimates of the evidence, starting with those that share least with the one found."""
    yield "a prior average", checks.prior_average(spec)
    yield "the closed form", checks.in_closed_form(spec)
    yield "a sum over fixed charges", checks.over_charges(spec)
    main, _ = max(found.pieces, key=lambda piece: piece[1].log_z)
    for coordinates in checks.other_coordinates(spec, main.aligned):
        yield "other coordinates", checks.in_coordinates(spec, coordinates)


def check(overrides: Sequence[str], budget: float) -> Check | None:
    """Check a problem, unless it is refused or excluded, by the first method that gets precise."""
    try:
        spec = resolve([*overrides, "sampler.cores=1"])
    except InputError:
        return None
    found, seconds = cpu_timed(lambda: solution(spec))
    ours = found.total if found.integrals else None
    if found.unconverged or not ours:
        return Check(ours, found.unconverged, seconds) if found.unconverged else None
    effort = replace(spec.sampler, precision=0.04, particles=256, budget=budget)
    for method, other in _others(replace(spec, seed=spec.seed + 1000, sampler=effort), found):
        if other and other.error < PRECISE:
            return Check(ours, "", seconds, method, other)
    effort = replace(spec.sampler, particles=2048, budget=max(budget, ours.moves))
    longer = solution(replace(spec, seed=spec.seed + 1000, sampler=effort))
    return Check(ours, "", seconds, "a longer run", longer.total)


def calibrate(problems: Mapping[int, Sequence[str]], budget: float) -> None:
    """Print each problem's pull, and then their summary."""
    found = in_parallel(check, [(overrides, budget) for overrides in problems.values()])
    done = {number: x for number, x in zip(problems, found, strict=True) if x}
    rows = [
        [
            number,
            *(f"{e.log_z:.2f} ± {e.error:.3f}" if e else "" for e in (x.ours, x.other)),
            x.method,
            f"{x.pull:.1f}",
            f"{x.seconds:.1f}",
            x.unconverged,
        ]
        for number, x in done.items()
    ]
    print_table(["problem", "default", "check", "by", "pull", "CPU s", "not converged"], rows)
    trusted = [x for x in done.values() if not x.unconverged]
    print(f"Refused or excluded: {len(found) - len(done)}.", end=" ")
    print(f"Not converged: {len(done) - len(trusted)}.\n")
    methods = sorted({x.method for x in trusted})
    groups = {method: [x for x in trusted if x.method == method] for method in methods}
    summary = []
    for method, group in [*groups.items(), ("all", trusted)]:
        pulls = np.array([x.pull for x in group])
        numbers = np.sqrt(np.mean(pulls**2)), pulls.mean(), np.abs(pulls).max()
        summary.append([method, len(pulls), *(f"{x:.2f}" for x in numbers)])
    print_table(["checked by", "problems", "RMS pull", "mean", "largest"], summary)


def main() -> None:
    """Calibrate on problems drawn at random."""
    calibrate({number: problem(number) for number in PROBLEMS}, 4e7)
