"""The Bayes factor after a future measurement (Section V of the paper)."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import asdict
from typing import TYPE_CHECKING

from u1pymc.errors import InputError
from u1pymc.forecasts.evidences import After, Evidences
from u1pymc.forecasts.measurement import Measurement
from u1pymc.forecasts.record import Forecast
from u1pymc.forecasts.stored import Stored
from u1pymc.results.comparison import bayes_factor
from u1pymc.results.gathering import different_data
from u1pymc.results.labels import run_label
from u1pymc.results.reading import Source, read_header

if TYPE_CHECKING:
    import pandas as pd


def forecast(
    model: Source,
    reference: Source,
    observable: str,
    value: float,
    sigma: float | None = None,
    upper: bool = False,
    cl: float | None = None,
    unit: str | None = None,
) -> Forecast:
    """Give the Bayes factor of one result against another, once `observable` is measured.

    The measurement is exact (Eq. 25), or Gaussian with `sigma` (Eq. 24). With `upper` it is a
    limit: a half-Gaussian at zero that holds `cl` below `value`, or without `cl` a hard cut.
    `value` and `sigma` are in `unit`: eV or meV, rad or deg, by default the first. A result whose
    draws cannot give the number reliably is sampled again with the measurement added.
    """
    result = Measurement(observable, value, sigma, upper, cl, unit)
    return Pair(model, reference, observable).forecasts([result])[0]


def forecast_curve(
    model: Source,
    reference: Source,
    observable: str,
    values: Iterable[float],
    sigma: float | None = None,
    upper: bool = False,
    cl: float | None = None,
    unit: str | None = None,
) -> "pd.DataFrame":
    """Give a `forecast` for each measured value, as a table indexed by the value."""
    import pandas as pd

    results = [Measurement(observable, float(x), sigma, upper, cl, unit) for x in values]
    if not results:
        raise InputError("There are no values to forecast. Give at least one.")
    forecasts = Pair(model, reference, observable).forecasts(results)
    return pd.DataFrame(map(asdict, forecasts)).set_index("value")


class Pair:
    """Two results on the same data, and the observable that is to be measured."""

    def __init__(self, model: Source, reference: Source, observable: str) -> None:
        runs = read_header(model), read_header(reference)
        if runs[0].data_hash != runs[1].data_hash:
            raise different_data(*runs, "Run both on the same data.")
        self.sides = Stored(model, runs[0], observable), Stored(reference, runs[1], observable)
        labels = [run_label(run, runs) for run in runs]
        files = [run.path or f"{run.label} (run {run.run_hash})" for run in runs]
        self.names = labels if labels[0] != labels[1] else files
        self.current, self.current_error = bayes_factor(*runs)

    def forecasts(self, results: Sequence[Measurement]) -> list[Forecast]:
        """Forecast some results of one kind. Refuse them if neither model reaches any."""
        reached = [x for x in results if not all(side.misses(x, 5) for side in self.sides)]
        if not reached:
            raise InputError(self._unreached(results[-1]))
        if self.sides[0].run.run_hash == self.sides[1].run.run_hash:
            return [self._record(result, 0.0, 0.0, 0.0) for result in results]
        first, second = (Evidences(side, reached).complete() for side in self.sides)
        return [
            self._combine(x, first[x], second[x])
            if x in first
            else self._record(x, notes=[self._unreached(x)])
            for x in results
        ]

    def _unreached(self, result: Measurement) -> str:
        floor = min(side.floor for side in self.sides) / result.size
        return (
            f"Neither model reaches {result}: under their ordering, oscillations keep it above "
            f"{floor:.3g} {result.shown_unit}. Check the value and its unit."
        )

    def _combine(self, result: Measurement, *parts: After) -> Forecast:
        named = list(zip(self.names, parts, strict=True))
        sides = list(zip(self.sides, parts, strict=True))
        sampled = tuple(name for name, part in named if part.sampled)
        notes = [f"No number for {name}: {part.cause}" for name, part in named if part.cause]
        one, other = (part.estimate for part in parts)
        if one and other:
            log_b, error = one.log - other.log, math.hypot(one.error, other.error)
            if math.isnan(log_b):
                notes.append(f"Both models fix {result.observable}, so it cannot tell them apart.")
            # Stored draws share today's error, and a new run does not.
            shared = sum((1 if part.sampled else -1) * side.run.error**2 for side, part in sides)
            update_error = math.sqrt(max(error**2 + shared, 0))
            return self._record(result, log_b, error, update_error, sampled, notes)
        for sign, estimate in ((1, one), (-1, other)):
            if estimate and estimate.log == math.inf:
                return self._record(result, sign * math.inf, sampled=sampled)
        ours, theirs = (_span(side, part, result) for side, part in sides)
        span = max(-math.inf, ours[0] - theirs[1]), min(math.inf, ours[1] - theirs[0])
        return self._record(result, sampled=sampled, notes=notes, span=span)

    def _record(
        self,
        result: Measurement,
        log_b: float = math.nan,
        error: float = math.nan,
        update_error: float = math.nan,
        sampled: tuple[str, ...] = (),
        notes: Sequence[str] = (),
        span: tuple[float, float] = (-math.inf, math.inf),
    ) -> Forecast:
        if not math.isfinite(log_b):
            error = update_error = math.nan if math.isnan(log_b) else 0.0
        lower, upper = span if math.isnan(log_b) else (log_b - 2 * error, log_b + 2 * error)
        named = zip(self.names, self.sides, strict=True)
        doubts = [f"{name} did not converge today." for name, x in named if x.run.unconverged]
        if sampled:
            doubts.append(
                f"Sampled {' and '.join(sampled)} with the measurement added, "
                "since the stored draws cannot give this reliably."
            )
        return Forecast(
            model=self.names[0],
            reference=self.names[1],
            measurement=str(result),
            value=result.value,
            log_bayes_factor=log_b,
            log_bayes_factor_error=error,
            lower=lower,
            upper=upper,
            log_update=log_b - self.current,
            current=self.current,
            current_error=self.current_error,
            note=" ".join([*doubts, *notes]),
            log_update_error=update_error,
            unit=result.shown_unit,
            sampled=sampled,
        )


def _span(side: Stored, part: After, result: Measurement) -> tuple[float, float]:
    """Give the range that holds a log evidence with about 95% confidence or more."""
    if part.estimate:
        log, error = part.estimate
        return log - 2 * error, log + 2 * error
    return (-math.inf, math.inf) if part.sampled else side.bounds(result)
