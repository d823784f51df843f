"""The results that a figure shows, whichever way they are given."""

import json
import os
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from u1pymc.errors import InputError
from u1pymc.plots.labels import circumstance, data_words, model_label, setting_label
from u1pymc.results.gathering import gather
from u1pymc.results.labels import own_settings, shared_settings
from u1pymc.results.reading import (
    Header,
    Source,
    is_path,
    opened,
    read_attrs,
    read_draws,
    read_header,
)
from u1pymc.results.scale import widened

MOST_CURVES = 20
MOST_RUNS = 200


@dataclass(frozen=True, eq=False)
class Run:
    """One result."""

    source: Source
    header: Header
    label: str
    """Ready for matplotlib. It tells the run from the others on the same data."""

    @cached_property
    def config(self) -> dict[str, Any]:
        """The resolved config."""
        return json.loads(read_attrs(self.source)["config"])

    @property
    def data_hash(self) -> str:
        """What runs on the same data share."""
        return self.header.data_hash

    @property
    def caveat(self) -> str:
        """What a reader must know about the run, to append to its label."""
        if self.header.excluded:
            return " (excluded)"
        return " (not converged)" if self.header.unconverged else ""

    def draws(self, *names: str, group: str = "posterior") -> dict[str, NDArray]:
        """Give those of the variables that the run holds, with the chains joined."""
        found = read_draws(self.source, names, group)
        return {name: values.reshape(-1, *values.shape[2:]) for name, values in found.items()}

    def by_ordering(self, *names: str) -> list[NDArray]:
        """Give posterior draws of shape (name, draw) for each ordering that has any."""
        found = self.draws(*names, "inverted")
        if not all(name in found for name in names):
            return []
        values = np.stack([found[name] for name in names])
        inverted = found.get("inverted", np.zeros(values.shape[1]))
        return [values[:, inverted == side] for side in np.unique(inverted)]

    @cached_property
    def has_exact_scale(self) -> bool:
        """Whether the stored masses lack the error of their unit."""
        return not self.draws("mass_scale_pull")

    def shown(self, names: Sequence[str], sharp: Sequence[str]) -> list[NDArray]:
        """Give `by_ordering`, with the error of the mass scale added to the `sharp` masses."""
        parts = self.by_ordering(*names)
        for part in parts if self.has_exact_scale else ():
            part[np.isin(names, sharp)] = widened(part[np.isin(names, sharp)])
        return parts

    @cached_property
    def measured(self) -> dict[str, NDArray]:
        """Each measurement's lower end, best value and upper end, of shape (ordering, 3)."""
        if not is_path(self.source):
            held = self.source["observed_data"].data_vars
            return {name: _ends(x.values, x.attrs) for name, x in held.items() if "plus" in x.attrs}
        with opened(self.source) as root:
            held = root["observed_data"].variables
            return {n: _ends(x[...], x.__dict__) for n, x in held.items() if "plus" in x.__dict__}


def collect(results: Any) -> list[Run]:
    """Take a result, a file, a folder, a list of those, or a dict whose keys are the labels."""
    if is_path(results) or hasattr(results, "attrs") or isinstance(results, Run):
        results = [results]
    if isinstance(results, Mapping):
        runs = [_run(source, str(name)) for name, source in results.items()]
    else:
        found = [_run(source) for item in results for source in _sources(item)]
        runs = list({r.header.run_hash: r for r in found}.values())
    if not 0 < len(runs) <= MOST_RUNS:
        raise InputError(f"A figure takes 1 to {MOST_RUNS} results, and was given {len(runs)}.")
    return _told_apart(runs)


def curves(results: Any) -> list[Run]:
    """Collect runs that are drawn over each other, with all that a legend must say of them."""
    runs = collect(results)
    if len(runs) > MOST_CURVES:
        raise InputError(f"{len(runs)} curves cannot be told apart. Give at most {MOST_CURVES}.")
    names = data_labels(runs)
    told = [f", {names[run.data_hash]}" * (len(names) > 1) for run in runs]
    return [replace(r, label=r.label + data + r.caveat) for r, data in zip(runs, told, strict=True)]


def circumstances(runs: Sequence[Run]) -> str:
    """Say what the runs share, and their labels therefore leave out: data, ordering and priors."""
    data, *others = data_labels(runs, 200).values()
    words = circumstance("" if others else data, shared_settings(headers(runs)))
    return words and f"Run with {words}"


def headers(runs: Sequence[Run]) -> list[Header]:
    """Give the runs' headers."""
    return [run.header for run in runs]


def data_labels(runs: Sequence[Run], width: int = 60) -> dict[str, str]:
    """Name each data set, under its hash."""
    first = {run.data_hash: run.header for run in reversed(runs)}
    names = {key: data_words(h.data, h.changes, width) for key, h in first.items()}
    labels = {}
    for key, header in first.items():
        kin = [other.description for k, other in first.items() if names[k] == names[key]]
        own = {k: v for k, v in header.description.items() if any(d.get(k) != v for d in kin)}
        labels[key] = names[key] + f", {setting_label(own)}" * bool(own)
    return labels


def _ends(best: NDArray, errors: Mapping[str, Any]) -> NDArray:
    return np.stack([best - errors["minus"], best, best + errors["plus"]], axis=1)


def _sources(item: Any) -> Iterator[Source]:
    if is_path(item) and os.path.isdir(Path(item).expanduser()):
        yield from (header.path for header in gather(item)[0])
    else:
        yield item


def _run(source: Any, name: str | None = None) -> Run:
    if isinstance(source, Run):
        source = source.source
    header = read_header(source)
    if name is not None:
        header = replace(
            header, model=name, label=name, changes={**header.changes, "model.label": name}
        )
    return Run(source, header, model_label(header.model, header.label))


def _told_apart(runs: Sequence[Run]) -> list[Run]:
    """Add what was changed, and how runs of one model differ, and number any that remain alike."""
    told, seen = [], []
    for run in runs:
        kin = [r.header for r in runs if (r.label, r.data_hash) == (run.label, run.data_hash)]
        differing = {
            key: value
            for key, value in {"model": run.header.model, **run.header.settings}.items()
            if len({{"model": h.model, **h.settings}.get(key, value) for h in kin}) > 1
        }
        own = own_settings(run.header, headers(runs), differing)
        label = run.label + (f" ({setting_label(own)})" if own else "")
        seen.append((label, run.data_hash))
        number = seen.count(seen[-1])
        told.append(replace(run, label=f"{label} {number}" if number > 1 else label))
    return told
