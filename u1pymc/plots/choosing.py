"""The figures that suit a set of results."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from u1pymc.plots.corner import charges
from u1pymc.plots.densities import FEWEST
from u1pymc.plots.evidences import bayes_factors, contests, sensitivity
from u1pymc.plots.expansion import epsilon
from u1pymc.plots.predictions import has_leptons, posteriors
from u1pymc.plots.priors import prior_predictive
from u1pymc.plots.profiles import fixed_epsilon
from u1pymc.plots.regions import contours
from u1pymc.plots.runs import Run, collect
from u1pymc.plots.style import Figure
from u1pymc.text import slug
from u1pymc.theory.catalogue import FIELDS

PER_FIGURE = 6
"""The most curves that are drawn over each other."""


def suitable(results: Any, reference: str | None = None) -> Iterator[tuple[str, Figure]]:
    """Give each figure that suits the results, with a distinct name that is fit for a file."""
    used: Counter[str] = Counter()
    for name, figure in _figures(collect(results), reference):
        used[name.casefold()] += 1
        number = used[name.casefold()]
        yield f"{name}-{number}" if number > 1 else name, figure


def _figures(runs: Sequence[Run], reference: str | None) -> Iterator[tuple[str, Figure]]:
    if tables := contests(runs, reference):
        yield "bayes_factors", bayes_factors(runs, reference)
        if len(tables) > len({table.data for table in tables}):
            yield "sensitivity", sensitivity(runs, reference)
    if any(x.min() < x.max() for run in runs for x in run.draws(*run.flavons).values()):
        yield "epsilon", epsilon(runs)
    by_data = defaultdict(list)
    for run in runs:
        by_data[run.data_hash].append(run)
        if run.draws(*(field.charges for field in FIELDS.values())):
            yield f"charges-{slug(run.model)}", charges(run)
    for same in by_data.values():
        suffix = f"-{slug(same[0].data)}" if len(by_data) > 1 else ""
        yield from ((name + suffix, figure) for name, figure in _of_one_data_set(same))


def _of_one_data_set(runs: Sequence[Run]) -> Iterator[tuple[str, Figure]]:
    fixed = [run for run in runs if run.has_fixed_epsilon]
    if len({run.settings["prior.epsilon"] for run in fixed}) > 1:
        yield "fixed_epsilon", fixed_epsilon(fixed)
    for start in range(0, len(runs), PER_FIGURE):
        page = runs[start : start + PER_FIGURE]
        probe = "m_lightest" if has_leptons(page) else "y_t"
        masses = [part[0] for run in page for part in run.by_ordering(probe)]
        if masses:
            yield "posteriors", posteriors(page)
        if any(len(set(values)) >= FEWEST for values in masses):
            yield "contours", contours(page)
        if page[0].measured:
            yield "prior_predictive", prior_predictive(page)
