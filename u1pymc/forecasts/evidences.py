"""One result's evidence after each of some measurements: from its draws, or from new runs."""

import math
from collections.abc import Sequence
from itertools import dropwhile, takewhile
from typing import NamedTuple

import numpy as np

from u1pymc.data import densities
from u1pymc.data.densities import Density
from u1pymc.errors import InputError
from u1pymc.forecasts.measurement import Measurement
from u1pymc.forecasts.predictive import Estimate, Predictive, likelihood
from u1pymc.forecasts.stored import Stored, is_blurred

WINDOWS = np.array([3e-2, 4e-3, 5e-4])
"""The Gaussians that stand for an exact value in turn, as shares of the density's likely scale."""
FEWEST_SHARING = 5
ANCHORS = 12
"""The most Gaussians that make up the likelihood of a shared run."""
FARTHEST = 30
"""How many errors below a mass's floor a run is still tried."""
PATIENCE = 2
"""How many runs may fail, each at the cost of its whole budget, before no more are tried."""


class After(NamedTuple):
    """A log evidence after a measurement, or the cause of there being none."""

    estimate: Estimate | None
    sampled: bool = False
    cause: str = ""


class Evidences:
    """The evidences of one result. A run made for one measurement serves any that it can."""

    def __init__(self, stored: Stored, results: Sequence[Measurement]) -> None:
        self.stored = stored
        self.results = sorted(set(results), key=lambda result: result.value)
        self.found = {x: after for x in self.results if (after := self._without_runs(x))}
        self.samples = [stored.predictive]
        self.runs = 0
        self.failures: list[str] = []

    def complete(self) -> dict[Measurement, After]:
        """Sample until each measurement has an evidence, or a cause of having none."""
        most = len(self.results)
        while group := self._next_group()[:most]:
            known = len(self.found)
            if len(self.failures) >= PATIENCE:
                self.found |= dict.fromkeys(group, After(None, cause=self.failures[0]))
            elif group[0].upper or len(group) < FEWEST_SHARING:
                # The run for the weakest limit holds the draws of the stronger ones.
                self._alone(group[-1])
            else:
                self._run(self._envelope(group))
                most = len(self.results) if len(self.found) > known else len(group) // 2
        return self.found

    def _without_runs(self, result: Measurement) -> After | None:
        if estimate := self.stored.estimate(result):
            return After(estimate)
        if self.stored.misses(result, FARTHEST):
            return After(None, cause="the value lies far below what its ordering allows.")
        if result.is_exact and self._room(result) <= 0:
            return After(None, cause="an exact value at the end of the range needs a sigma.")
        return None

    def _next_group(self) -> list[Measurement]:
        """Give the first stretch of neighbours that are still open."""
        rest = dropwhile(self.found.__contains__, self.results)
        return list(takewhile(lambda result: result not in self.found, rest))

    def _run(self, added: Density) -> Predictive | None:
        """Sample with a likelihood added, and reweight the draws for each open measurement."""
        from u1pymc.forecasts.reruns import rerun

        stored, self.runs = self.stored, self.runs + 1
        try:
            outcome = rerun(stored.source, stored.name, added, self.runs)
        except InputError as error:
            self.failures.append(str(error))
            return None
        draws, inverted = outcome.posterior[stored.name], outcome.posterior.get("inverted", 0)
        evidence = Estimate(outcome.log_evidence, outcome.log_evidence_error)
        sample = Predictive(draws, stored.kind, evidence, stored.floor, added, inverted)
        if not is_blurred(stored.name, draws, outcome.coordinates):
            self.samples.append(sample)
            for result in self.results:
                if result not in self.found and (estimate := sample.estimate(result)):
                    self._accept(result, estimate)
        return sample

    def _accept(self, result: Measurement, estimate: Estimate) -> None:
        """Take a run's evidence, unless the stored draws show that one of them lost a mode."""
        lower, upper = self.stored.bounds(result, sigmas=5)
        if lower - 5 * estimate.error <= estimate.log <= upper + 5 * estimate.error:
            self.found[result] = After(estimate, sampled=True)
        else:
            cause = "a run with the measurement contradicts its stored draws. Run it again."
            self.found[result] = After(None, sampled=True, cause=cause)

    def _alone(self, result: Measurement) -> None:
        """Sample with the measurement itself, or with ever narrower stand-ins for a narrow one."""
        # The sampler resolves these to any precision, or widens them by itself.
        at_once = result.upper or result.kind.resolution
        for width in [1e-10 * result.centre] if at_once else WINDOWS * self._scale(result):
            if not (sample := self._run(likelihood(result, width))):
                self.found[result] = After(None, cause=self.failures[-1])
            elif at_once or width <= result.width:
                self._accept(result, sample.evidence)
            if result in self.found:
                return
        cause = "its density is not smooth at the value. Give the measurement a larger sigma."
        self.found[result] = After(None, sampled=True, cause=cause)

    def _room(self, result: Measurement) -> float:
        low, high = result.kind.span
        return math.pi if result.kind.periodic else min(result.centre - low, high - result.centre)

    def _scale(self, result: Measurement) -> float:
        """Guess over what distance the density changes."""
        distance = float(np.median(abs(self.stored.predictive.offsets(result.centre))))
        return min(distance, self._room(result))

    def _envelope(self, group: Sequence[Measurement]) -> Density:
        """Give a likelihood under which each of some neighbours gets a like share of the draws.

        It is the highest of some Gaussians, each over the most that its evidence can be. Where
        that is too much, the run tightens the bound for the next.
        """
        centres = np.array([result.centre for result in group])
        centres = np.interp(np.linspace(0, len(group) - 1, ANCHORS), range(len(group)), centres)
        periodic, peaks = self.stored.kind.periodic, []
        for centre, spacing in zip(centres, np.gradient(centres), strict=True):
            width = max(spacing, 1.2 * group[0].width)
            anchor = densities.gaussian(centre, width, width, periodic)
            most = min(sample.bounds(anchor, 1, sample.floor)[1] for sample in self.samples)
            peaks.append((centre, width, width, 2 * (most - anchor.log_peak)))
        return densities.minima(peaks, periodic)
