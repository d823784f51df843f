"""Bayes factors and model probabilities."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from u1pymc.results.edges import PILED
from u1pymc.results.grouping import Group, Setting, group
from u1pymc.results.identity import assignments
from u1pymc.results.labels import data_label, model_changes, own_settings, qualified, run_label
from u1pymc.results.naming import named, unknown, weights
from u1pymc.results.reading import Header

if TYPE_CHECKING:
    import pandas as pd

JEFFREYS = {"inconclusive": 0.0, "weak": 1.0, "moderate": 2.5, "strong": 5.0}
"""The least |log B| for each verdict (Table 1 of the paper)."""


@dataclass(frozen=True)
class Table:
    """Runs set against each other, best first."""

    setting: Setting
    data: str
    rows: Sequence[Mapping[str, Any]]
    labels: Mapping[str, str]
    """What readers see for each row's `name`."""
    runs: Mapping[str, Header]
    own: Mapping[str, Setting]
    """The settings in each of the `labels`."""


@dataclass(frozen=True)
class Comparison:
    """One table for each setting."""

    tables: Sequence[Table]
    keys: Sequence[str]
    """The config keys that tell runs of one model apart. Each is a column."""
    notes: Sequence[str]

    @property
    def rows(self) -> list[Mapping[str, Any]]:
        """The rows of every table."""
        return [row for table in self.tables for row in table.rows]

    def to_frame(self) -> "pd.DataFrame":
        """Give the rows, indexed by model and by each key that varies."""
        import pandas as pd

        rows = [{**row, **{k: "n/a" for k in self.keys if row[k] is None}} for row in self.rows]
        return pd.DataFrame(rows).set_index(["model", *self.keys])


def tabulate(
    runs: Sequence[Header],
    reference: str | None = None,
    prior_odds: Mapping[str, float] | None = None,
    by_data: bool = False,
) -> Comparison:
    """Compare runs, as `compare` does."""
    groups = group(runs, by_data)
    keys = list(dict.fromkeys(key for g in groups for key in (*g.setting, *g.varied)))
    odds = weights(prior_odds or {}, runs)
    if reference is not None and not any(named(reference, g) for g in groups):
        raise unknown("The reference", reference, (run.model for run in runs))
    tables = [_table(g, keys, reference, odds) for g in groups]
    notes = [note for g in groups for note in _notes(g, reference)]
    notes += _run_notes(runs)
    if len({run.code_hash for run in runs}) > 1:
        notes.append("These results come from different versions of u1pymc.")
    return Comparison(tables, keys, list(dict.fromkeys(notes)))


def jeffreys(log_b: float) -> str:
    """Name the strength of a log Bayes factor, whichever its sign."""
    reached = [verdict for verdict, least in JEFFREYS.items() if abs(log_b) >= least]
    return reached[-1] if reached else "undefined"


def bayes_factor(run: Header, base: Header) -> tuple[float, float]:
    """Give log B and its error. A run has none against itself."""
    log_b = run.log_evidence - base.log_evidence
    exact = run.run_hash == base.run_hash or not math.isfinite(log_b)
    return log_b, 0.0 if exact else math.hypot(run.error, base.error)


def _table(g: Group, keys: Sequence[str], reference: str | None, odds: dict[str, float]) -> Table:
    runs = sorted(g.runs, key=_height, reverse=True)
    base = max(_bases(g, reference) or runs, key=_height)
    said = {item for item in g.setting.items() if not item[0].startswith("model.")}
    by_name = {g.name(run): run for run in runs}
    own = {
        name: {k: v for k, v in own_settings(run, runs, g.own(run)).items() if (k, v) not in said}
        for name, run in by_name.items()
    }
    rows = []
    for run, probability in zip(runs, _probabilities(runs, odds), strict=True):
        log_b, error = bayes_factor(run, base)
        rows.append(
            {
                "model": run.model,
                **{key: g.setting.get(key, run.settings.get(key)) for key in keys},
                "log_evidence": run.log_evidence,
                "log_evidence_error": run.error,
                "log_bayes_factor": log_b,
                "log_bayes_factor_error": error,
                "probability": probability,
                "jeffreys": "excluded" if run.excluded else jeffreys(log_b),
                "converged": not run.unconverged,
                "name": g.name(run),
                "label": qualified(run.label, model_changes(run.changes)),
                "reference": g.name(base),
                "warning": run.excluded or run.unconverged,
                "path": run.path,
                "data_label": data_label(run.data, run.changes),
                "mechanism": run.settings.get("model.mechanism"),
                "ordering": run.settings.get("ordering"),
                "changes": assignments(run.changes),
            }
        )
    owners = Counter(label for label, _ in {(run.label, run.model) for run in runs})
    labels = {
        name: qualified(run.label if owners[run.label] == 1 else run.model, own[name])
        for name, run in by_name.items()
    }
    return Table(g.setting, runs[0].data, rows, labels, by_name, own)


def _probabilities(runs: Sequence[Header], odds: Mapping[str, float]) -> list[float]:
    """Repeats of one problem, with another seed or sampler, share its prior probability."""
    repeats = Counter(map(_problem, runs))
    logs = [r.log_evidence + math.log(odds.get(r.model, 1) / repeats[_problem(r)]) for r in runs]
    top = max(filter(math.isfinite, logs), default=math.nan)
    shares = [math.exp(log - top) for log in logs]
    total = sum(filter(math.isfinite, shares)) or math.nan
    return [share / total for share in shares]


def _height(run: Header) -> float:
    return -math.inf if math.isnan(run.log_evidence) else run.log_evidence


def _problem(run: Header) -> tuple[str, frozenset]:
    numerical = ("seed", "sampler.", "file")
    return run.model, frozenset(s for s in run.settings.items() if not s[0].startswith(numerical))


def _notes(g: Group, reference: str | None) -> Iterable[str]:
    if reference is not None and not _bases(g, reference):
        yield f"Where {reference} is missing or has no evidence, the best model is the reference."
    for key in dict.fromkeys(key for run in g.runs for key in run.settings):
        if key not in g.varied and key.startswith(("prior.", "ordering", "model.mechanism")):
            values = {run.model: run.settings[key] for run in g.runs if key in run.settings}
            if len(set(values.values())) > 1:
                listed = ", ".join(f"{value} for {model}" for model, value in values.items())
                yield f"The models differ in {key}: {listed}."
    for run in g.runs:
        if run.unconverged:
            yield f"{Path(run.path).name or run.model} did not converge: {run.unconverged}."


def _run_notes(runs: Sequence[Header]) -> Iterable[str]:
    """Repeat what the runs' own summaries say of their priors' edges, each once."""
    for note in dict.fromkeys(note for run in runs for note in run.notes if PILED in note):
        first, *others = (run for run in runs if note in run.notes)
        yield f"{run_label(first)}{f' and {len(others)} more' * bool(others)}: {note}"


def _bases(g: Group, reference: str | None) -> list[Header]:
    found = named(reference, g) if reference else []
    return [run for run in found if math.isfinite(run.log_evidence)]
