"""Deciding which runs are set against each other."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from u1pymc.results.gathering import different_data
from u1pymc.results.identity import Value, assignments
from u1pymc.results.reading import Header

Setting = Mapping[str, Value]


@dataclass(frozen=True)
class Group:
    """The runs of one table."""

    setting: Setting
    """What sets this table apart from the others."""
    runs: Sequence[Header]
    varied: Sequence[str]
    """The keys in which runs of one model on these data differ."""

    def suffix(self, run: Header) -> str:
        """Give what a run's name needs besides its model's, to be told from the others."""
        own = {key: run.settings[key] for key in self.varied if key in run.settings}
        own = {key: value for key, value in own.items() if value != self.setting.get(key)}
        return f" ({assignments(own)})" if own else ""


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
    names = [same[0].data for same in sets.values()]
    groups = []
    for name, (digest, same) in zip(names, sets.items(), strict=True):
        data = {"data": f"{name}#{digest[:6]}" if names.count(name) > 1 else name} if others else {}
        groups += [replace(g, setting={**data, **g.setting}) for g in _by_setting(_distinct(same))]
    return groups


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
