"""A run in words and figures."""

import math
from collections.abc import Mapping
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from u1pymc.results.identity import assignments
from u1pymc.results.labels import data_label, model_changes, prior_changes, qualified
from u1pymc.results.modes import modes
from u1pymc.results.quantities import Row, measured, mode_texts, predicted
from u1pymc.results.reading import Header, read_draws, read_header
from u1pymc.results.scale import MASSES, SCALE_ERROR, widened
from u1pymc.results.tables import render
from u1pymc.spec import Spec
from u1pymc.text import Figure, plain, triple, with_error
from u1pymc.theory.catalogue import OBSERVABLES
from u1pymc.theory.model import Model
from u1pymc.theory.types import Flavon

PAPER = "Bergström, Meloni and Merlo, arXiv:1403.4528"
SEVERAL = "Each mode has a row, with its share. The best-fitting main mode has the pull."
EXACT = f"The data give no error on Δm²3l, so NuFIT 6.1's is added: {SCALE_ERROR:.2%} of each mass."

Draws = Mapping[str, NDArray]


def summary(spec: Spec, path: Path) -> str:
    """Describe the result of `spec` that is stored at `path`."""
    header = read_header(path)
    theory = spec.model.theory
    charges = {name: field.charges for name, field in theory.fields.items()}
    scalars = "inverted", *(flavon.name for flavon in theory.flavons), *theory.observables
    stored = read_draws(path, (*scalars, *charges.values()))
    draws = {name: values.reshape(-1, *values.shape[2:]) for name, values in stored.items()}
    parts = [_verdict(spec, header)]
    if draws:
        parts += [_orderings(header), *(_flavon(spec, flavon, draws) for flavon in theory.flavons)]
        parts += _charges({field: draws[name] for field, name in charges.items() if name in draws})
        parts += _observables(spec, draws)
    closing = [f"Note: {note}" for note in (*spec.notes, *header.notes)]
    works = dict.fromkeys((PAPER, *header.references))
    closing += ["Please cite:", *(f"  {work}" for work in works)]
    parts += ["\n".join(map(plain, closing)), plain(f"Result: {path}")]
    return "\n\n".join(filter(None, parts))


def most_probable(charges: NDArray, count: int = 5) -> list[tuple[NDArray, float]]:
    """Give the commonest entries of `charges`, whose first axis is the draw, and their shares."""
    values, counts = np.unique(charges, axis=0, return_counts=True)
    order = np.argsort(-counts, kind="stable")[:count]
    return [(values[k], counts[k] / len(charges)) for k in order]


def _verdict(spec: Spec, header: Header) -> str:
    changed = model_changes(header.changes)
    plainly = f"{header.label} ({header.model})" if header.model != header.label else header.label
    model = qualified(header.label, changed) if changed else plainly
    data = data_label(header.data, header.changes)
    lines = [f"Model {model}, data {data}{spec.ordering_words}", _declaration(spec.model)]
    if priors := prior_changes(header.changes):
        lines += [f"Priors: {assignments(priors)}"]
    if header.excluded:
        lines += ["log Z = -inf", f"EXCLUDED: this model cannot give the data: {header.excluded}."]
    elif math.isnan(header.log_evidence):
        lines += ["log Z is unknown"]
    else:
        lines += [f"log Z = {with_error(header.log_evidence, header.error)}"]
    if header.unconverged:
        lines += [f"NOT CONVERGED: do not trust this evidence: {header.unconverged}."]
    return "\n".join(map(plain, lines))


def _declaration(model: Model) -> str:
    """Say what was run, since overrides can make a model differ from its name."""
    charges = (f"{x} {'free' if x in model.free else model.written(x)}" for x in model.charges)
    given = [y.symbol for y in model.theory.couplings if y.is_given]
    flavons = [flavon.name for flavon in model.theory.flavons]
    parts = [
        f"mechanism {model.mechanism}" * bool(model.mechanism),
        f"symmetry {model.symmetry.words}" * (model.symmetry.orders != (0,)),
        f"flavons {', '.join(flavons)}" * (flavons != ["epsilon"]),
        f"charges: {', '.join(charges)}" * bool(model.charges),
        f"powers given for {', '.join(given)}" * bool(given),
    ]
    text = "; ".join(filter(None, parts))
    return text[:1].upper() + text[1:]


def _orderings(header: Header) -> str:
    if len(header.orderings) < 2:
        return ""
    with np.errstate(invalid="ignore"):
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


def _flavon(spec: Spec, flavon: Flavon, draws: Draws) -> str:
    if (fixed := spec.prior.of(flavon.name).epsilon) is not None:
        return f"{flavon.symbol} = {fixed:g} (fixed)"
    texts = mode_texts(modes(draws[flavon.name])).values()
    each = " of each mode, and its share" * (len(texts) > 1)
    return f"{flavon.symbol} = {' or '.join(texts)} (median and central 68%{each}, as below)"


def _charges(free: Draws) -> list[str]:
    tables = [_assignments(free, "Most probable charges")] if free else []
    if len(free) > 1:
        tables += [_assignments({f: free[f]}, f"Most probable {f} charges") for f in free]
    return tables


def _assignments(fields: Draws, title: str) -> str:
    ends = np.cumsum([x[0].size for x in fields.values()])[:-1]
    rows = [
        dict(zip(fields, (triple(x.squeeze()) for x in np.split(row, ends)), strict=True))
        | {"probability": Figure(f"{share:.3f}")}
        for row, share in most_probable(np.column_stack(list(fields.values())))
    ]
    return render(rows, title=title)


def _observables(spec: Spec, draws: Draws) -> list[str]:
    """Tabulate each ordering apart: a median across the two would describe neither."""
    tables, remarks = [], []
    for ordering in spec.orderings:
        chosen, suffix = np.ones(len(next(iter(draws.values()))), bool), ""
        if spec.ordering == "both":
            chosen, suffix = draws["inverted"] == (ordering == "inverted"), f", {ordering} ordering"
        if chosen.mean() < 0.02:
            continue
        likelihood = spec.data.likelihoods[ordering]
        exact = not likelihood.dm2_3l_error and any(name in draws for name in MASSES)
        rows: dict[str, list[Row]] = {"Measured": [], "Predicted": []}
        # Unless the data hold a size, each matrix may have a free factor that nothing feels.
        is_sized = any(OBSERVABLES[name].is_size for name in likelihood.curves)
        for name in (
            k for k, x in OBSERVABLES.items() if k in draws and (is_sized or not x.is_size)
        ):
            values = draws[name][chosen]
            shown = widened(values) if exact and name in MASSES else values
            if curve := likelihood.curves.get(name):
                words = spec.data.description.get(name, "")
                rows["Measured"] += measured(name, values, shown, curve, words)
            else:
                rows["Predicted"] += predicted(name, shown)
        tables += [render(own, title=title + suffix) for title, own in rows.items() if own]
        names = [row["observable"].strip() for own in rows.values() for row in own]
        remarks += [SEVERAL] * ("or" in names) + [EXACT] * exact
    return [*tables, "\n".join(dict.fromkeys(remarks))]
