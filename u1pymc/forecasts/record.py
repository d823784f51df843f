"""A forecast, and its text."""

import math
from dataclasses import dataclass

from u1pymc.results.comparison import jeffreys
from u1pymc.text import plain, with_error


@dataclass(frozen=True)
class Forecast:
    """The log Bayes factor of `model` against `reference`, after a measurement."""

    model: str
    reference: str
    measurement: str
    value: float
    log_bayes_factor: float
    """NaN where neither the draws nor a run can tell. `note` then says why."""
    log_bayes_factor_error: float
    lower: float
    """With `upper`, what is allowed at about 95% confidence. Either may be infinite."""
    upper: float
    log_update: float
    """The part of the log Bayes factor that the measurement brings."""
    current: float
    """The log Bayes factor today."""
    current_error: float
    note: str
    log_update_error: float
    unit: str
    """That of `value`."""
    sampled: tuple[str, ...]
    """Those of `model` and `reference` that were sampled with the measurement added."""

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
        sides = ((">", math.floor, self.lower), ("<", math.ceil, self.upper))
        bounds = [f"log B {sign} {out(10 * x) / 10}" for sign, out, x in sides if math.isfinite(x)]
        return " and ".join(bounds) or "cannot tell"

    def _judged(self, log_b: float, error: float) -> str:
        verdict, winner = jeffreys(log_b), self.model if log_b > 0 else self.reference
        words = verdict if verdict == "inconclusive" else f"{verdict} evidence for {winner}"
        return f"{with_error(log_b, error)}, {words}"
