"""Rounds of independent runs, each round larger than the last, until log Z is known well enough."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Generic

import numpy as np

from u1pymc.cores import usable_cores
from u1pymc.smc.attempts import Stratum
from u1pymc.smc.contests import Contest
from u1pymc.smc.estimates import Estimate, add
from u1pymc.smc.parts import Part, W
from u1pymc.smc.population import run_all
from u1pymc.smc.settings import Sampler
from u1pymc.smc.survey import survey

RIVALS_SHARE = 1 / 8
"""Of the first round's particles."""
RIVALS_BUDGET = 1 / 25
"""The share of the budget that one rival may spend, unless it is ahead by over its error."""
MINOR = 4.0
"""A part whose pilots all lie this far below the total log Z is run in one way alone."""
Report = Callable[[str], None]


@dataclass(frozen=True)
class Integral(Generic[W]):
    """An evidence, and the particles of each of its parts, in the way that was believed."""

    total: Estimate
    pieces: Sequence[tuple[W, Estimate]]


def estimate(
    parts: Iterable[Part[W]],
    sampler: Sampler,
    seed: np.random.SeedSequence,
    report: Report = lambda line: None,
) -> Integral[W] | None:
    """Integrate some parts, or give None if no pilot reaches any."""
    surveyed = survey(parts, sampler, seed)
    if not (contests := surveyed.contests):
        return None
    due, last = _first_round(contests, sampler, seed), None
    threads = 1 if due[0].target.check else sampler.cores or usable_cores()
    while due:
        runs = [run for stratum in due for run in stratum.runs]
        run_all(runs, threads, _counter(report, last, len(runs)))
        for contest in () if last else contests:
            contest.note_roughness()
        result = add([contest.leader().estimate() for contest in contests])
        doubt = _doubt(result, last, sampler.precision)
        spent = sum(attempt.spent for contest in contests for attempt in contest.attempts)
        tolerance = result.log_z + math.log(2 * sampler.precision)
        growths = _checks(contests, tolerance, sampler.budget) if spent < sampler.budget else {}
        growths |= _refinements(contests, result, sampler, spent) if doubt else {}
        for stratum, growth in growths.items():
            stratum.grow(growth, seed)
        due, last = list(growths), result
    rng, pieces = np.random.default_rng(seed), []
    for contest in contests:
        leader = contest.leader()
        particles = leader.particles(sampler.particles // len(contests), rng)
        pieces.append((leader.way, replace(leader.estimate(), particles=particles)))
    major = (x for x in contests if x.leader().estimate().log_z > result.log_z - MINOR)
    deep = next(filter(None, (x.doubt(tolerance) for x in major)), "")
    doubts = _doubts(doubt, surveyed.is_whole, deep)
    return Integral(replace(result, moves=spent, unconverged="; ".join(doubts)), pieces)


def _doubts(unmet: str, is_whole: bool, deep: str) -> Iterator[str]:
    if unmet:
        yield f"the budget ended while {unmet}"
    if not is_whole:
        yield "the budget ended before every region was tried, so log Z is a lower bound"
    if deep:
        yield deep


def _first_round(
    contests: Sequence[Contest], sampler: Sampler, seed: np.random.SeedSequence
) -> list[Stratum]:
    """Share out the particles by the root of each part's Z, which pilots know only roughly.

    A product of two problems costs too much for that margin: it gets half as many, shared by Z,
    and a minor part of it sweeps no more than its pilot.
    """
    total, due = np.logaddexp.reduce([contest.scouted for contest in contests]), []
    for contest in contests:
        factors = contest.attempts[0].way.target.factors
        count = sampler.particles / factors * math.exp((contest.scouted - total) * factors / 2)
        if is_minor := contest.scouted < total - MINOR:
            contest.settle_by_pilots()
        for number, attempt in enumerate(contest.attempts):
            share = (RIVALS_SHARE if number else 1) / len(attempt.strata)
            for stratum in attempt.strata:
                stratum.patience /= factors**2 if is_minor else 1
                stratum.populate(sampler.runs, max(round(count * share), 16), seed)
                due.append(stratum)
    return due


def _refinements(
    contests: Sequence[Contest], result: Estimate, sampler: Sampler, spent: int
) -> dict[Stratum, float]:
    """Give the growth of each stratum that adds much to the error, as far as the budget goes."""
    due = _noisiest([stratum for contest in contests for stratum in contest.leader().strata])
    growth = 1.4 * (result.error / sampler.precision) ** 2
    growth = min(max(growth, 2), 6 if result.error > 0.1 else 100)
    growth = min(growth, (sampler.budget - spent) / sum(x.estimate().moves for x in due))
    return dict.fromkeys(due, growth) if growth >= 1.5 else {}


def _checks(contests: Sequence[Contest], tolerance: float, budget: float) -> dict[Stratum, float]:
    """Give the growth of each stratum of a rival that may have found more than its leader.

    `tolerance` is the logarithm of the least Z whose loss would matter.
    """
    growths: dict[Stratum, float] = {}
    for contest in contests:
        for rival in contest.challengers(tolerance):
            theirs = rival.estimate()
            share = 1 if theirs.lead(contest.leader().estimate()) > 1 else RIVALS_BUDGET
            if rival.spent + 4 * theirs.moves < share * budget:
                growths |= dict.fromkeys(_noisiest(rival.strata), 4.0)
    return growths


def _noisiest(strata: Sequence[Stratum]) -> list[Stratum]:
    parts = [stratum.estimate() for stratum in strata]
    top = max(part.log_z for part in parts)
    noise = [math.exp(part.log_z - top) * part.error for part in parts]
    return [stratum for stratum, x in zip(strata, noise, strict=True) if x >= 0.1 * max(noise)]


def _counter(report: Report, last: Estimate | None, total: int) -> Callable[[int], None]:
    so_far = f"log Z = {last.log_z:.2f} ± {last.error:.2f} so far; " if last else ""
    return lambda done: report(f"{so_far}run {done} of {total}")


def _doubt(result: Estimate, last: Estimate | None, wanted: float) -> str:
    """Say why a round is not to be trusted, if it is not."""
    if result.error > max(wanted, 0.25):
        return f"the runs disagreed, by up to {np.ptp(result.run_log_z):.3g} in log Z"
    if result.error > wanted:
        return f"the error was {result.error:.2g}, above the {wanted:.2g} asked for"
    if last and abs(result.lead(last)) > 3.5:
        return f"log Z was still moving with more sweeps, from {last.log_z:.2f}"
    return ""
