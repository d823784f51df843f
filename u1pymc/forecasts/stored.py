"""What a result's own draws say of one observable."""

import json
import math
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from u1pymc.data.likelihood import ORDERINGS
from u1pymc.errors import InputError
from u1pymc.forecasts.floors import OSCILLATIONS, SPECTRUM, floor
from u1pymc.forecasts.measurement import Measurement, kind_of
from u1pymc.forecasts.predictive import Estimate, Predictive, likelihood
from u1pymc.inputs.library import suggest
from u1pymc.results.reading import Header, Source, read_attrs, read_draws
from u1pymc.results.scale import MASSES
from u1pymc.theory.catalogue import MIXINGS, OBSERVABLES


class Stored:
    """One result, and the observable that is to be measured."""

    def __init__(self, source: Source, run: Header, name: str) -> None:
        if not math.isfinite(run.log_evidence):
            fault = "is excluded already" if run.excluded else "has no evidence"
            raise InputError(f"{run.origin} {fault}, so there is nothing to forecast.")
        draws = read_draws(source, [name, "inverted", *OSCILLATIONS, *SPECTRUM])
        if name not in draws or draws[name].ndim > 2:
            remedy = (
                "Choose another observable." if name in OBSERVABLES else suggest(name, OBSERVABLES)
            )
            raise InputError(f"{run.origin} does not predict {name}. {remedy}")
        self.source, self.run, self.name, self.kind = source, run, name, kind_of(name)
        attrs = read_attrs(source)
        orderings = ORDERINGS if attrs["ordering"] == "both" else [attrs["ordering"]]
        self.vanishes = not draws[name].any() and _is_forbidden(name, run, attrs)
        """Whether the observable is zero all over the prior."""
        self.floor = 0.0 if self.vanishes else floor(name, draws, orderings, run.description)
        """The least value that the data allow."""
        self.least = floor(name, draws, orderings, ())
        """The least value that the ordering allows."""
        evidence, inverted = Estimate(run.log_evidence, run.error), draws.get("inverted", 0)
        self.predictive = Predictive(draws[name], self.kind, evidence, self.floor, None, inverted)
        blurred = is_blurred(name, draws[name], attrs["sampler_coordinates"])
        self.trusted = not (run.unconverged or blurred)

    def estimate(self, result: Measurement) -> Estimate | None:
        """Give the log evidence after a result, if that needs no run."""
        if result.upper and self.predictive.draws.min() < 0:
            raise InputError(f"{self.name} can be negative, so it takes no limit. Give a value.")
        if self.vanishes and not result.is_exact:
            density = likelihood(result)
            update = density.log_peak - float(density.curve.chi2(0.0)) / 2
            return Estimate(self.run.log_evidence + update, self.run.error)
        if result.is_exact and result.centre == 0 and not self.predictive.draws.all():
            return Estimate(math.inf, 0.0)
        below = self.misses(result, 0) and result.centre < self.least
        if self.vanishes or (below and not result.width):
            return Estimate(-math.inf, 0.0)
        return self.predictive.estimate(result) if self.trusted else None

    def bounds(self, result: Measurement, sigmas: float = 2) -> tuple[float, float]:
        """Bound the log evidence after a result. Draws put no bound on a density."""
        if self.trusted and not result.is_exact:
            return self.predictive.bounds(likelihood(result), sigmas, self.least)
        return -math.inf, math.inf

    def misses(self, result: Measurement, sigmas: float) -> bool:
        """Say whether a mass lies below the floor, by more than so many of its errors."""
        return self.name in MASSES and result.centre + sigmas * result.width < self.floor


def is_blurred(name: str, draws: NDArray, coordinates: str) -> bool:
    """Say whether these may be draws of a quantity whose error the sampler widened."""
    narrow = np.std(draws) < 1.2 * kind_of(name).resolution * np.mean(draws)
    return bool(narrow) and coordinates != "aligned"


def _is_forbidden(name: str, run: Header, attrs: Mapping[str, Any]) -> bool:
    """Say whether a run's mechanism or zeros keep an observable at zero, whatever the charges."""
    if name in ("m_lightest", *SPECTRUM):
        if not any(str(value).startswith("free") for value in run.settings.values()):
            return True
        from u1pymc.config.compose import restore

        config = json.loads(attrs["config"]) | {"data": {"name": run.data}}
        config["model"].pop("graph", None)
        return any(sector.is_massless for sector in restore(config).model.theory.sectors)
    return any(
        (limit.name, limit.low, limit.high) == (name, 0, 0)
        for mixing in MIXINGS
        for sector in mixing.seconds
        if mixing.limits and sector.mechanism in ("", run.settings.get("model.mechanism"))
        for limit in mixing.limits(sector, 3, False, 1.0)
    )
