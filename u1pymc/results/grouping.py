"""Deciding which runs are set against each other."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

from u1pymc.results.gathering import different_data
from u1pymc.results.identity import Value, assignments
from u1pymc.results.labels import Setting, qualified
from u1pymc.results.reading import Header


@dataclass(frozen=True)
class Group:
    """The runs of one table."""

    setting: Setting
    """What sets this table apart from the others."""
    runs: Sequence[Header]
    varied: Sequence[str]
    """The keys in which runs of one model on these data differ."""

    def name(self, run: Header) -> str:
        """Give a run's model, with what it needs to be told from the others."""
        return qualified(run.model, self.own(run))

    def own(self, run: Header) -> dict[str, Value]:
        """Give the settings that tell a run from the others of its model."""
        kin = [other for other in self.runs if other.model == run.model]
        return {
            key: run.settings[key]
            for key in self.varied
            if key in run.settings and run.settings[key] != self.setting.get(key)
            if not key.startswith("model.") or len({r.settings.get(key) for r in kin}) > 1
        }


def group(runs: Sequence[Header], by_data: bool = False) -> list[Group]:
    """Split runs into tables, by data set and then by setting.

    Unless `by_data`, a run that no other shares its data with is refused.
    """
    sets = defaultdict(list)
    for run in runs:
        sets[run.data_hash].append(run)
    smallest, *others = sorted(sets.values(), key=len)
    if others and len(smallest) == 1 and not by_data:
        remedy = "Run them on the same data, or ask for one table per data set with --by-data."
        raise different_data(smallest[0], others[-1][0], remedy)
    names = _data_settings(list(sets.values()))
    return [
        replace(g, setting={**{k: v for k, v in name.items() if k not in g.varied}, **g.setting})
        for name, same in zip(names, sets.values(), strict=True)
        for g in _by_setting(_distinct(_with_unset(same)))
    ]


def _data_settings(sets: Sequence[Sequence[Header]]) -> list[dict[str, Value]]:
    """Tell data sets apart by their config keys or, failing that, by their measurements."""
    runs = [same[0] for same in sets]
    keys = [{k: v for k, v in run.settings.items() if k.startswith("data.")} for run in runs]
    names = _differing([{"data": run.data, **own} for run, own in zip(runs, keys, strict=True)])
    if len({assignments(name) for name in names}) == len(names):
        return names
    measured = _differing([{f"data.{k}": v for k, v in r.description.items()} for r in runs])
    return [name | extra for name, extra in zip(names, measured, strict=True)]


def _differing(tables: Sequence[Setting]) -> list[dict[str, Value]]:
    keys = dict.fromkeys(key for table in tables for key in table)
    differing = [key for key in keys if len({table.get(key) for table in tables}) > 1]
    return [{key: table.get(key, "null") for key in differing} for table in tables]


def _with_unset(runs: Sequence[Header]) -> list[Header]:
    """Give a run null for each part of its model that it lacks and a namesake has."""
    implied = "model.charges.neutrino", "model.negative_powers"
    unset: dict[str, dict[str, Value]] = defaultdict(dict)
    for run in runs:
        keys = (key for key in run.settings if key.startswith(("model.", "prior.flavons")))
        unset[run.model] |= {key: "null" for key in keys if key not in implied}
    return [
        replace(run, settings={**run.settings, **unset[run.model], **run.settings}) for run in runs
    ]


def _distinct(runs: Sequence[Header]) -> list[Header]:
    """Tell apart, by their files, runs that nothing else tells apart."""
    alike = defaultdict(list)
    for run in runs:
        alike[run.model, frozenset(run.settings.items())].append(run)
    return [
        replace(run, settings={**run.settings, "file": run.path or run.run_hash})
        if len(twins) > 1
        else run
        for twins in alike.values()
        for run in twins
    ]


def _by_setting(runs: Sequence[Header]) -> list[Group]:
    """Split where that gives at least two tables of rival models; otherwise keep one."""
    varied = _varied(runs)
    swept = {
        key: set().union(*by_model)
        for key, by_model in varied.items()
        if len(by_model) > 1 or not (key.startswith("model.") or key == "file")
    }
    # A run has no place along a key that does not act on it, or that its model sets for itself.
    places = [
        frozenset((k, v) for k, v in run.settings.items() if v in swept.get(k, ())) for run in runs
    ]
    distinct = dict.fromkeys(places)
    groups = [
        Group(
            {key: dict(place)[key] for key in swept if key in dict(place)},
            [run for run, own in zip(runs, places, strict=True) if own <= place],
            list(varied),
        )
        for place in distinct
        if not any(place < other for other in distinct)
    ]
    if sum(len({run.model for run in g.runs}) > 1 for g in groups) < 2:
        return [Group({}, runs, list(varied))]
    return sorted(groups, key=lambda g: [(isinstance(v, str), v) for v in g.setting.values()])


def _varied(runs: Sequence[Header]) -> dict[str, list[set[Value]]]:
    """For each key, the values that it takes in each model where it takes several."""
    values = defaultdict(set)
    for run in runs:
        for key, value in run.settings.items():
            values[key, run.model].add(value)
    varied = defaultdict(list)
    for (key, _), taken in values.items():
        if len(taken) > 1:
            varied[key].append(taken)
    return varied
