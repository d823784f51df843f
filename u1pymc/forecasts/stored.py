"""What a result's own draws say of one observable."""

import math

import numpy as np
from numpy.typing import NDArray

from u1pymc.errors import InputError
from u1pymc.forecasts.floors import MASSES, OSCILLATIONS, floor
from u1pymc.forecasts.measurement import Measurement, kind_of
from u1pymc.forecasts.predictive import Estimate, Predictive, likelihood
from u1pymc.inputs.library import suggest
from u1pymc.results.reading import Header, Source, read_attrs, read_draws
from u1pymc.theory.catalogue import OBSERVABLES


class Stored:
    """One result, and the observable that is to be measured."""

    def __init__(self, source: Source, run: Header, name: str) -> None:
        if run.excluded:
            raise InputError(f"{run.path} is excluded already, so there is nothing to forecast.")
        if math.isnan(run.log_evidence):
            raise InputError(f"{run.path} has no evidence, so there is nothing to forecast.")
        draws = read_draws(source, [name, "inverted", *OSCILLATIONS, *MASSES])
        if name not in draws or draws[name].ndim > 2:
            remedy = (
                "Choose another observable." if name in OBSERVABLES else suggest(name, OBSERVABLES)
            )
            raise InputError(f"{run.path or run.label} does not predict {name}. {remedy}")
        self.source, self.run, self.name, self.kind = source, run, name, kind_of(name)
        attrs, dirac = read_attrs(source), run.settings.get("model.mechanism") == "dirac"
        orderings = ("normal", "inverted") if attrs["ordering"] == "both" else [attrs["ordering"]]
        free = any(str(value).startswith("free") for value in run.settings.values())
        self.vanishes = not draws[name].any() and (not free or (dirac and name == "m_ee"))
        """Whether the observable is zero all over the prior."""
        self.floor = 0.0 if self.vanishes else floor(name, draws, orderings, run.description)
        """The least value that the data allow."""
        self.least = floor(name, draws, orderings, ())
        """The least value that the ordering allows."""
        self.evidence = Estimate(run.log_evidence, run.error)
        self.predictive = Predictive(
            draws[name], self.kind, self.evidence, self.floor, inverted=draws.get("inverted", 0)
        )
        blurred = is_blurred(name, draws[name], attrs["sampler_coordinates"])
        self.trusted = not (run.unconverged or blurred)

    def estimate(self, result: Measurement) -> Estimate | None:
        """Give the log evidence after a result, if that needs no run."""
        exact = not (result.width or result.is_cut)
        if self.vanishes and not exact:
            density = likelihood(result)
            update = density.log_peak - float(density.curve.chi2(0.0)) / 2
            return Estimate(self.evidence.log + update, self.evidence.error)
        if exact and result.centre == 0 and not self.predictive.draws.all():
            return Estimate(math.inf, 0.0)
        below = self.misses(result, 0) and result.centre < self.least
        if self.vanishes or (below and not result.width):
            return Estimate(-math.inf, 0.0)
        return self.predictive.estimate(result) if self.trusted else None

    def bounds(self, result: Measurement, sigmas: float = 2) -> tuple[float, float]:
        """Bound the log evidence after a result. Draws put no bound on a density."""
        if self.trusted and (result.width or result.is_cut):
            return self.predictive.bounds(likelihood(result), sigmas, self.least)
        return -math.inf, math.inf

    def misses(self, result: Measurement, sigmas: float) -> bool:
        """Say whether a mass lies below the floor, by more than so many of its errors."""
        return self.kind.unit == "eV" and result.centre + sigmas * result.width < self.floor


def is_blurred(name: str, draws: NDArray, coordinates: str) -> bool:
    """Say whether these may be draws of a quantity whose error the sampler widened."""
    narrow = np.std(draws) < 1.2 * kind_of(name).resolution * np.mean(draws)
    return bool(narrow) and coordinates != "aligned"
