"""A run's model, priors and data as text, without sampling."""

import math
import re
from collections.abc import Iterator
from textwrap import indent

from tabulate import tabulate

from u1pymc.data.curve import Curve
from u1pymc.results.pulls import SHOWN, basin, minima
from u1pymc.spec import Spec
from u1pymc.text import triple
from u1pymc.theory.entries import LATEX, entries, massless
from u1pymc.theory.model import Model
from u1pymc.theory.priors import Prior
from u1pymc.theory.types import Field

NEGATIVE_POWERS = {
    "conjugate": ("A negative power n gives ε^|n|.", "Conjugate flavons, marked *, are let in."),
    "zero": ("A negative power gives a zero.", "Conjugate flavons are not let in."),
}


def _columns(rows: list[list[str]]) -> str:
    return indent(tabulate(rows, tablefmt="plain", disable_numparse=True), "  ")


def _charges(model: Model, field: Field) -> str:
    if (charges := model.free.get(field.name)) is None:
        return model.written(field.name)
    form, order, zero = ("n", "n", "") if field.is_scalar else ("(n1, n2, 0)", "n1 ≥ n2", "all ")
    if charges.kind == "geometric":
        prior = f"{order} ≥ 0, geometric with λ = {charges.mean:g}"
    else:
        prior = f"{charges.n_max} ≥ {order} ≥ {charges.n_min}, uniform"
    return f"free {form}: {prior}" + f", not {zero}zero" * charges.nonzero


def _remarks(model: Model) -> Iterator[str]:
    if model.negative_powers:
        yield NEGATIVE_POWERS[model.negative_powers][not model.symmetry.is_usual]
    if model.free and not model.symmetry.is_usual:
        yield "[n] is the largest product of flavons that cancels the charge n."
    yield from massless(model)


def _model(model: Model) -> Iterator[str]:
    theory, symmetry = model.theory, model.symmetry
    name = "" if model.label == model.name else f" ({model.name})"
    words = "; ".join(x.second.words or x.words for x in theory.mixings)
    yield f"Model {model.label}{name}: {words}"
    rows = [[x.name, x.symbol, _charges(model, x)] for x in theory.fields.values()]
    if rows and not symmetry.is_usual:
        charges = (triple(x if x[1:] else x[0]) for x in symmetry.flavons)
        flavons = (["flavon", x.symbol, q] for x, q in zip(theory.flavons, charges, strict=True))
        rows = [["symmetry", "", symmetry.words], *flavons, *rows]
    yield from [_columns(rows)] if rows else []
    for y in theory.couplings:
        yield "\n" + _columns([[y.symbol * (not k), *x] for k, x in enumerate(entries(model, y))])
    yield from (f"\n  {remark}" for remark in _remarks(model))


def show_latex(model: Model) -> str:
    """Write each matrix as an equation, for a document that uses amsmath."""
    equations = []
    for y in model.theory.couplings:
        rows = " \\\\\n".join("  " + " & ".join(row) for row in entries(model, y, LATEX))
        symbol = y.symbol.replace("ν", r"\nu").replace("μ", r"\mu")
        equations.append(f"\\[ {symbol} \\sim \\begin{{pmatrix}}\n{rows}\n\\end{{pmatrix}} \\]")
    return "\n".join([*equations, *(f"% {remark}" for remark in _remarks(model))])


def _ratio(prior: Prior) -> str:
    if prior.epsilon is not None:
        return f"fixed at {prior.epsilon:g}"
    shape = "flat" if math.isinf(prior.eps0) else f"∝ 1/(1 + ε/ε0) with ε0 = {prior.eps0:g},"
    return f"{shape} from 0 to {prior.eps_max:g}"


def _priors(model: Model, prior: Prior) -> Iterator[str]:
    low, high = prior.modulus_range
    coefficients = {
        "gaussian": "complex Gaussian",
        "uniform": f"modulus uniform from {low:g} to {high:g}, phase uniform",
        "lognormal": f"modulus log-normal with σ = {prior.log_sigma:g}, phase uniform",
    }[prior.coefficients]
    ratios = ([x.symbol, _ratio(prior.of(x.name))] for x in model.theory.flavons)
    yield "Priors"
    yield _columns([*ratios, ["coefficients", coefficients]])


def _other_minima(curve: Curve) -> Iterator[str]:
    found = minima(curve)
    del found[basin(found, curve.best, curve.periodic)]
    for (_, x, _), chi2, _ in found:
        if chi2 < SHOWN:
            place = f"{math.degrees(x):.0f} deg" if curve.periodic else f"{x:.3g}"
            yield f", and {place} at Δχ² = {chi2:z.2f}"


def _data(spec: Spec) -> Iterator[str]:
    data, theory, rows = spec.data, spec.model.theory, []
    yield f"Data {data.name}{spec.ordering_words}"
    for name, text in data.description.items():
        if not (theory.has_ordering or name in theory.observables):
            continue
        # Each ordering that differs has a line. A table's words hold only its best value.
        lines = zip(text.split("; "), data.likelihoods.values(), strict=False)
        for k, (words, side) in enumerate(lines):
            others = _other_minima(side.curves[name]) if "table" in words else ()
            if words.endswith(" deg"):
                words = re.sub(r"\d+\.\d{7,}", lambda x: f"{float(x[0]):.6g}", words)
            rows.append(["" if k else name, words + "".join(others)])
    yield _columns(rows)
    if data.references:
        yield "\nReferences"
        yield from (f"  {reference}" for reference in data.references)


def show(spec: Spec) -> str:
    """Describe the charges, textures, priors and data of a run."""
    parts = (_model(spec.model), _priors(spec.model, spec.prior), _data(spec))
    return "\n\n".join("\n".join(lines) for lines in parts)
