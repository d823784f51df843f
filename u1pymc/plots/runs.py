"""The results that a figure shows, whichever way they are given."""

import json
import os
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from u1pymc.errors import InputError
from u1pymc.plots.labels import aside, data_labels, doubt, run_labels
from u1pymc.results.gathering import gather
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
from u1pymc.theory.catalogue import EPSILON

MOST_CURVES = 20
MOST_RUNS = 200


@dataclass(frozen=True, eq=False)
class Run(Header):
    """A result's header, with the way to its draws."""

    source: Source
    title: str = ""
    """Ready for matplotlib. It tells the run from the others on the same data."""

    @cached_property
    def config(self) -> dict[str, Any]:
        """The resolved config. That of a plain PyMC model has no priors and no data."""
        return json.loads(read_attrs(self.source)["config"])

    @property
    def has_fixed_epsilon(self) -> bool:
        """Whether the run sets `prior.epsilon`."""
        return self.settings.get("prior.epsilon", "null") != "null"

    @property
    def flavons(self) -> list[str]:
        """The names of the flavons' ratios."""
        return list(self.config["model"].get("flavons") or [EPSILON.name])

    @cached_property
    def has_exact_scale(self) -> bool:
        """Whether the stored masses lack the error of their unit."""
        return not self.draws("mass_scale_pull")

    def draws(self, *names: str, group: str = "posterior") -> dict[str, NDArray]:
        """Give those of the variables that the run holds, with the chains joined."""
        found = read_draws(self.source, names, group)
        return {name: values.reshape(-1, *values.shape[2:]) for name, values in found.items()}

    def by_ordering(self, *names: str, sharp: Sequence[str] = ()) -> list[NDArray]:
        """Give posterior draws of shape (name, draw) for each ordering that has any.

        The `sharp` masses get the error of the mass scale, if they lack it.
        """
        found = self.draws(*names, "inverted")
        if not all(name in found for name in names):
            return []
        values = np.stack([found[name] for name in names])
        inverted = found.get("inverted", np.zeros(values.shape[1]))
        parts = [values[:, inverted == side] for side in np.unique(inverted)]
        for part in parts if sharp and self.has_exact_scale else ():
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
        runs = [_named(_run(source), str(name)) for name, source in results.items()]
    else:
        found = [_run(source) for item in results for source in _sources(item)]
        runs = list({(run.model, run.run_hash): run for run in found}.values())
    if not 0 < len(runs) <= MOST_RUNS:
        raise InputError(f"A figure takes 1 to {MOST_RUNS} results, and was given {len(runs)}.")
    seen: Counter[tuple[str, str]] = Counter()
    for k, (run, label) in enumerate(zip(runs, run_labels(runs), strict=True)):
        seen[label, run.data_hash] += 1
        number = seen[label, run.data_hash]
        runs[k] = replace(run, title=f"{label} {number}" if number > 1 else label)
    return runs


def curves(results: Any) -> list[Run]:
    """Collect runs that are drawn over each other, with all that a legend must say of them."""
    runs = collect(results)
    if len(runs) > MOST_CURVES:
        raise InputError(f"{len(runs)} curves cannot be told apart. Give at most {MOST_CURVES}.")
    names = data_labels(runs)
    data = {key: f", {name}" if len(names) > 1 else "" for key, name in names.items()}
    return [replace(run, title=run.title + data[run.data_hash] + aside(doubt(run))) for run in runs]


def _ends(best: NDArray, errors: Mapping[str, Any]) -> NDArray:
    return np.stack([best - errors["minus"], best, best + errors["plus"]], axis=1)


def _sources(item: Any) -> list[Source]:
    is_folder = is_path(item) and os.path.isdir(Path(item).expanduser())
    return [header.path for header in gather(item)[0]] if is_folder else [item]


def _run(source: Any) -> Run:
    return source if isinstance(source, Run) else Run(**vars(read_header(source)), source=source)


def _named(run: Run, name: str) -> Run:
    return replace(run, model=name, label=name, changes={**run.changes, "model.label": name})
