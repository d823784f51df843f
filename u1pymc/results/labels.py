"""Names that say what was run."""

from collections.abc import Mapping, Sequence

from u1pymc.results.identity import Value, assignments
from u1pymc.results.reading import Header

LISTS = ("measurements", "bounds", "files")
MOST_VALUES = 4
"""With more measurements changed, a label names them without their values."""

Setting = Mapping[str, Value]


def run_label(run: Header, among: Sequence[Header] = ()) -> str:
    """Name a run, as in `H′ (model.mechanism=dirac ordering=inverted)`. `data_label` does its data.

    Given the runs `among` which it stands, this leaves out what `shared_settings` says of them all.
    """
    return qualified(run.label, own_settings(run, among))


def qualified(label: str, setting: Setting) -> str:
    """Put settings after a label."""
    return f"{label} ({assignments(setting)})" if setting else label


def data_label(name: str, changes: Setting) -> str:
    """Name a data set with all that was added to it, changed or removed."""
    edits = {_last(key): str(value) for key, value in changes.items() if key.startswith("data.")}
    given = {part: words for part, words in edits.items() if part not in LISTS and words != "null"}
    parts = [
        f"with {part} {'' if words.startswith(('<', 'from')) else '= '}{words}"
        for part, words in given.items()
    ]
    parts = parts if len(given) <= MOST_VALUES else [f"with other values of {', '.join(given)}"]
    parts += [f"without {part}" for part, words in edits.items() if words == "null"]
    parts += [f"{k}: {edits[k][1:-1].replace(',', ', ') or 'none'}" for k in LISTS if k in edits]
    return f"{name} ({'; '.join(parts)})" if parts else name


def untold(setting: Setting, changes: Setting) -> dict[str, Value]:
    """Leave out of a table's setting what its `data_label` says."""
    said = data_label("", changes)
    told = {_last(k) for k, v in changes.items() if k.startswith("data.") and str(v) in said}
    return {
        key: value
        for key, value in setting.items()
        if key not in ("data", "data.bounds")
        if not (key.startswith("data.") and told & set(key.split(".")))
    }


def model_changes(changes: Setting) -> dict[str, Value]:
    """Give what a model's label would hide. One that the user gave it stands for its charges."""
    hidden = "model.mechanism" if "model.label" in changes else "model."
    return {key: value for key, value in changes.items() if key.startswith(hidden)}


def prior_changes(changes: Setting) -> dict[str, Value]:
    """Give the priors that are not the default ones."""
    return {key: value for key, value in changes.items() if key.startswith("prior.")}


def own_settings(
    run: Header, among: Sequence[Header] = (), also: Setting | None = None
) -> dict[str, Value]:
    """Give how a run's model was changed, and what else is unusual but for `shared_settings`."""
    shared = shared_settings(among)
    keys = {key for key in ("model.mechanism", "ordering") if len(_values(key, among)) > 1}
    keys |= {*model_changes(run.changes), *(also or ()), *(_unusual(run) - shared.keys())}
    known = {**run.settings, **{k: x for k, x in model_changes(run.changes).items() if x == "null"}}
    return {key: value for key, value in known.items() if key in keys} | dict(also or {})


def shared_settings(runs: Sequence[Header]) -> dict[str, Value]:
    """Give the ordering and the unusual priors, where all the runs that they act on agree."""
    keys = dict.fromkeys(["ordering", *(key for run in runs for key in _unusual(run))])
    return {key: values.pop() for key in keys if len(values := _values(key, runs)) == 1}


def _last(key: str) -> str:
    return key.rpartition(".")[2]


def _unusual(run: Header) -> list[str]:
    return [key for key in run.changes if key.startswith(("ordering", "prior."))]


def _values(key: str, runs: Sequence[Header]) -> set[Value]:
    everyone = key.startswith("prior.flavons")
    return {run.settings.get(key, "null") for run in runs if everyone or key in run.settings}
