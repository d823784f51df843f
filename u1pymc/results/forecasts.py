"""The Bayes factor after a future measurement (Section V of the paper)."""

import math
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from statistics import NormalDist
from typing import TYPE_CHECKING

from u1pymc.config.library import suggest
from u1pymc.config.observables import OBSERVABLES
from u1pymc.errors import InputError
from u1pymc.results.comparison import bayes_factor, jeffreys
from u1pymc.results.gathering import different_data
from u1pymc.results.predictive import Estimate, Predictive
from u1pymc.results.reading import Header, Source, read_draws, read_header
from u1pymc.results.text import plain, with_error

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True)
class Measurement:
    """A future result: exact, Gaussian with `sigma`, or an `upper` limit at confidence `cl`."""

    observable: str
    value: float
    sigma: float | None = None
    upper: bool = False
    cl: float | None = None

    def __post_init__(self) -> None:
        if self.observable not in OBSERVABLES:
            remedy = suggest(self.observable, OBSERVABLES)
            raise InputError(f"{self.observable!r} is not an observable. {remedy}")
        if fault := self._fault():
            raise InputError(f"{self.observable}={self.value:g}: {fault}")

    def __str__(self) -> str:
        unit = f" {OBSERVABLES[self.observable].unit}".rstrip()
        if self.upper:
            level = f"at {100 * self.cl:g}% CL" if self.cl else "(a hard cut)"
            return f"{self.observable} < {self.value:g}{unit} {level}"
        rest = f" ± {self.sigma:g}{unit}" if self.sigma else f"{unit} exactly"
        return f"{self.observable} = {self.value:g}{rest}"

    def under(self, predictive: Predictive) -> Estimate:
        """Give this result's probability, up to a constant that all models share."""
        if self.cl:
            return predictive.gaussian(0, self.value / NormalDist().inv_cdf((1 + self.cl) / 2))
        if self.upper:
            return predictive.below(self.value)
        if self.sigma:
            return predictive.gaussian(self.value, self.sigma)
        return predictive.exact(self.value)

    def _fault(self) -> str:
        kind, value, slack = OBSERVABLES[self.observable], self.value, 5 * (self.sigma or 0)
        if self.sigma is not None and not 0 < self.sigma < math.inf:
            return f"sigma is {self.sigma}. Make it positive, or omit it for an exact measurement."
        if self.upper and (self.sigma or kind.periodic or value <= kind.low):
            return f"an upper limit is above {kind.low:g}, has no sigma, and is not on a phase."
        if self.cl is not None and not (self.upper and 0 < self.cl < 1):
            return f"cl is {self.cl}. It goes with an upper limit, as a fraction such as 0.95."
        if kind.periodic:
            return "" if abs(value) <= 1.001 * math.tau else "give a phase in radians, up to 2π."
        if not (math.isfinite(value) and kind.low - slack <= value <= kind.high + slack):
            return f"give a value in the physical range, {kind.low:g} to {kind.high:g}."
        return ""


@dataclass(frozen=True)
class Forecast:
    """The log Bayes factor of `model` against `reference`, after a measurement."""

    model: str
    reference: str
    measurement: str
    value: float
    log_bayes_factor: float
    """NaN where the draws are too few to tell."""
    log_bayes_factor_error: float
    lower: float
    """With `upper`, what the draws allow at about 95% confidence. Either may be infinite."""
    upper: float
    log_update: float
    """The part of the log Bayes factor that the measurement brings."""
    current: float
    """The log Bayes factor today."""
    current_error: float
    note: str

    def __str__(self) -> str:
        lines = [
            f"{self.model} against {self.reference}, given {self.measurement}",
            f"  today:  log B = {self._judged(self.current, self.current_error)}",
            f"  after:  {self._after()}",
            self.note,
        ]
        return "\n".join(map(plain, filter(None, lines)))

    def _after(self) -> str:
        if not math.isnan(self.log_bayes_factor):
            return f"log B = {self._judged(self.log_bayes_factor, self.log_bayes_factor_error)}"
        if math.isfinite(self.lower):
            return f"log B > {math.floor(10 * self.lower) / 10}"
        if math.isfinite(self.upper):
            return f"log B < {math.ceil(10 * self.upper) / 10}"
        return "cannot tell"

    def _judged(self, log_b: float, error: float) -> str:
        verdict, winner = jeffreys(log_b), self.model if log_b > 0 else self.reference
        words = verdict if verdict == "inconclusive" else f"{verdict} evidence for {winner}"
        return f"{with_error(log_b, error)}, {words}"


def forecast(
    model: Source,
    reference: Source,
    observable: str,
    value: float,
    sigma: float | None = None,
    upper: bool = False,
    cl: float | None = None,
) -> Forecast:
    """Give the Bayes factor of one result against another, once `observable` is measured.

    The measurement is exact (Eq. 25), or Gaussian with `sigma` (Eq. 24). With `upper` it is a
    limit: a half-Gaussian at zero that holds `cl` below `value`, or without `cl` a hard cut.
    """
    return _forecasts(model, reference, [Measurement(observable, value, sigma, upper, cl)])[0]


def forecast_curve(
    model: Source,
    reference: Source,
    observable: str,
    values: Iterable[float],
    sigma: float | None = None,
    upper: bool = False,
    cl: float | None = None,
) -> "pd.DataFrame":
    """Give a `forecast` for each measured value, as a table indexed by the value."""
    import pandas as pd

    measurements = [Measurement(observable, float(value), sigma, upper, cl) for value in values]
    if not measurements:
        raise InputError("There are no values to forecast. Give at least one.")
    return pd.DataFrame(map(asdict, _forecasts(model, reference, measurements))).set_index("value")


def _forecasts(model: Source, reference: Source, results: list[Measurement]) -> list[Forecast]:
    runs = read_header(model), read_header(reference)
    if runs[0].data_hash != runs[1].data_hash:
        raise different_data(*runs, "Run both on the same data.")
    name = results[0].observable
    first, second = _predictive(model, runs[0], name), _predictive(reference, runs[1], name)
    return [_combine(runs, m, m.under(first), m.under(second)) for m in results]


def _predictive(source: Source, run: Header, name: str) -> Predictive:
    if run.excluded:
        raise InputError(f"{run.path} is excluded already, so there is nothing to forecast.")
    draws = read_draws(source, [name])
    if name not in draws:
        raise InputError(f"{run.path} does not predict {name}. Choose another observable.")
    return Predictive(draws[name], OBSERVABLES[name])


def _combine(
    runs: tuple[Header, Header], result: Measurement, one: Estimate, other: Estimate
) -> Forecast:
    names = [run.label if runs[0].label != runs[1].label else run.path for run in runs]
    current, current_error = bayes_factor(*runs)
    update = one.log - other.log
    error = math.hypot(current_error, one.error, other.error)
    error = math.nan if math.isnan(update) else error if math.isfinite(update) else 0.0
    lower, upper = current + update - 2 * error, current + update + 2 * error
    if math.isnan(update):
        lower = max(-math.inf, current - 2 * current_error + one.span[0] - other.span[1])
        upper = min(math.inf, current + 2 * current_error + one.span[1] - other.span[0])
    notes = [f"{n} did not converge." for n, r in zip(names, runs, strict=True) if r.unconverged]
    if few := [name for name, part in zip(names, (one, other), strict=True) if not part.known]:
        notes.append(
            f"Too few draws of {' and of '.join(few)} lie there to give a number. "
            "Run again with the measurement in the data."
        )
    elif math.isnan(update):
        notes.append(f"Both models fix {result.observable}, so it cannot tell them apart.")
    return Forecast(
        model=names[0],
        reference=names[1],
        measurement=str(result),
        value=result.value,
        log_bayes_factor=current + update,
        log_bayes_factor_error=error,
        lower=lower,
        upper=upper,
        log_update=update,
        current=current,
        current_error=current_error,
        note=" ".join(notes),
    )
