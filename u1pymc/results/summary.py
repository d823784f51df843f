"""A run in words and figures."""

import math
from collections.abc import Mapping
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from u1pymc.config.curve import Curve
from u1pymc.config.observables import OBSERVABLES
from u1pymc.config.spec import FIELDS, Model, Spec
from u1pymc.results.reading import Header, read_draws, read_header
from u1pymc.results.tables import render
from u1pymc.results.text import Figure, plain, triple, with_error

PAPER = "Bergström, Meloni and Merlo, arXiv:1403.4528"
CHARGES = {field: f"{field}_charges" for field in FIELDS}
ONE_SIGMA = (0.158655, 0.5, 0.841345)

Draws = Mapping[str, NDArray]


def summary(spec: Spec, path: Path) -> str:
    """Describe the result of `spec` that is stored at `path`."""
    header = read_header(path)
    stored = read_draws(path, ("epsilon", "inverted", *OBSERVABLES, *CHARGES.values()))
    draws = {name: values.reshape(-1, *values.shape[2:]) for name, values in stored.items()}
    parts = [_verdict(spec, header)]
    if draws:
        parts += [_orderings(header), _epsilon(spec, draws), *_charges(draws)]
        parts += _observables(spec, draws)
    closing = [f"Note: {note}" for note in (*spec.notes, *header.notes)]
    works = dict.fromkeys((PAPER, *header.references))
    closing += ["Please cite:", *(f"  {work}" for work in works)]
    parts += ["\n".join(map(plain, closing)), plain(f"Result: {path}")]
    return "\n\n".join(filter(None, parts))


def interval(values: NDArray, periodic: bool = False) -> tuple[float, float, float]:
    """Give the lower end, median and upper end of the central 68%.

    A phase is cut open opposite its circular mean, so the ends may lie outside 0 to 2π.
    """
    if periodic:
        centre = np.angle(np.exp(1j * values).mean())
        values = (values - centre + math.pi) % math.tau + centre - math.pi
        values = values - math.tau * (np.median(values) // math.tau)
    low, median, high = np.quantile(values, ONE_SIGMA)
    return float(low), float(median), float(high)


def most_probable(charges: NDArray, count: int = 5) -> list[tuple[NDArray, float]]:
    """Give the commonest entries of `charges`, whose first axis is the draw, and their shares."""
    values, counts = np.unique(charges, axis=0, return_counts=True)
    order = np.argsort(-counts, kind="stable")[:count]
    return [(values[k], counts[k] / len(charges)) for k in order]


def _verdict(spec: Spec, header: Header) -> str:
    model = header.label + (f" ({header.model})" if header.model != header.label else "")
    ordering = "both orderings" if spec.ordering == "both" else f"{spec.ordering} ordering"
    lines = [f"Model {model}, data {header.data}, {ordering}", _declaration(spec.model)]
    if header.excluded:
        lines += ["log Z = -inf", f"EXCLUDED: this model cannot give the data: {header.excluded}."]
    else:
        lines += [f"log Z = {with_error(header.log_evidence, header.error)}"]
    if header.unconverged:
        lines += [f"NOT CONVERGED: do not trust this evidence: {header.unconverged}."]
    return "\n".join(map(plain, lines))


def _declaration(model: Model) -> str:
    """Say what was run, since overrides can make a model differ from its name."""
    charges = (
        f"{field} {'free' if field in model.free else triple(model.fixed[field])}"
        for field in FIELDS
        if field != "neutrino" or model.mechanism != "weinberg"
    )
    return f"Mechanism {model.mechanism}; charges: {', '.join(charges)}"


def _orderings(header: Header) -> str:
    if len(header.orderings) < 2:
        return ""
    total = np.logaddexp.reduce([log_z for log_z, _ in header.orderings.values()])
    rows = [
        {
            "ordering": name,
            "log Z": with_error(log_z, error),
            "probability": Figure(f"{math.exp(log_z - total):.3g}"),
        }
        for name, (log_z, error) in header.orderings.items()
    ]
    return render(rows, title="Mass ordering")


def _epsilon(spec: Spec, draws: Draws) -> str:
    if spec.prior.epsilon is not None:
        return f"ε = {spec.prior.epsilon:g} (fixed)"
    return f"ε = {_spread(*interval(draws['epsilon']))} (median and central 68%, as below)"


def _charges(draws: Draws) -> list[str]:
    free = {field: draws[name] for field, name in CHARGES.items() if name in draws}
    if not free:
        return []
    tables = [_assignments(free, "Most probable charges")]
    if len(free) > 1:
        tables += [_assignments({f: free[f]}, f"Most probable {f} charges") for f in free]
    return tables


def _assignments(fields: Draws, title: str) -> str:
    rows = [
        dict(zip(fields, map(triple, triples), strict=True))
        | {"probability": Figure(f"{share:.3f}")}
        for triples, share in most_probable(np.stack(list(fields.values()), axis=1))
    ]
    return render(rows, title=title)


def _observables(spec: Spec, draws: Draws) -> list[str]:
    """Tabulate each ordering apart: a median across the two would describe neither."""
    tables = []
    for ordering in spec.orderings:
        chosen, suffix = np.ones(len(draws["epsilon"]), bool), ""
        if spec.ordering == "both":
            chosen, suffix = draws["inverted"] == (ordering == "inverted"), f", {ordering} ordering"
        if chosen.mean() < 0.02:
            continue
        curves = spec.data.likelihoods[ordering].curves
        values = {name: draws[name][chosen] for name in OBSERVABLES if name in draws}
        words = spec.data.description
        measured = [_measured(n, v, curves[n], words) for n, v in values.items() if n in curves]
        predicted = [_predicted(n, v) for n, v in values.items() if n not in curves]
        for title, rows in (("Measured", measured), ("Predicted", predicted)):
            tables += [render(rows, title=title + suffix)] if rows else []
    return tables


def _measured(name: str, values: NDArray, curve: Curve, words: Mapping[str, str]) -> dict[str, str]:
    ends = curve.best - curve.minus, curve.best, curve.best + curve.plus
    is_limit = math.isclose(ends[0], curve.low)
    low, median, high = interval(values, curve.periodic)
    offset = median - curve.best
    side = math.remainder(offset, math.tau) if curve.periodic else offset
    pull = math.copysign(math.sqrt(max(float(curve.chi2(median)), 0)), side)
    return {
        "observable": _heading(name),
        "data": words[name] if is_limit and name in words else _spread(*ends),
        "posterior": _spread(low, median, high),
        "pull": Figure(f"{pull:+z.2f}"),
    }


def _predicted(name: str, values: NDArray) -> dict[str, str]:
    periodic = OBSERVABLES[name].periodic
    flat = periodic and max(abs(np.exp(1j * k * values).mean()) for k in (1, 2)) < 0.05
    posterior = "no preferred value" if flat else _spread(*interval(values, periodic))
    return {"observable": _heading(name), "posterior": posterior}


def _heading(name: str) -> str:
    return f"{name} [{OBSERVABLES[name].unit}]" if OBSERVABLES[name].unit else name


def _spread(low: float, centre: float, high: float) -> str:
    """Write a value and its errors, to the smaller error's second digit."""
    below, above = centre - low, high - centre
    width = min((error for error in (below, above) if 0 < error < math.inf), default=0)
    if not width or not math.isfinite(centre):
        return f"{centre:.4g}"
    decimals = 1 - math.floor(math.log10(width))
    value, minus, plus = (_rounded(x, decimals) for x in (centre, below, above))
    return f"{value} ± {plus}" if plus == minus else f"{value} +{plus} -{minus}"


def _rounded(number: float, decimals: int) -> str:
    if -4 < decimals < 9:
        return f"{round(number, decimals):z.{max(decimals, 0)}f}"
    return f"{round(number, decimals):z.12g}"
