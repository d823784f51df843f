"""A run's model, priors and data as text, without sampling."""

import math
import re
from collections import Counter
from collections.abc import Iterator
from textwrap import indent

import numpy as np
from tabulate import tabulate

from u1pymc.data.curve import Curve
from u1pymc.results.pulls import SHOWN, basin, minima
from u1pymc.spec import Spec
from u1pymc.text import triple
from u1pymc.theory.model import Model, effective, signed_powers
from u1pymc.theory.priors import ChargePrior, Prior
from u1pymc.theory.types import Field, Triple

NEGATIVE_POWERS = {
    "conjugate": "A negative power n gives ε^|n|.",
    "zero": "A negative power gives a zero.",
}


def _columns(rows: list[list[str]]) -> str:
    return indent(tabulate(rows, tablefmt="plain", disable_numparse=True), "  ")


def _charges(field: Field, charges: Triple | ChargePrior) -> str:
    if not isinstance(charges, ChargePrior):
        return triple(field.shown(charges))
    form, order, zero = ("n", "n", "") if field.is_scalar else ("(n1, n2, 0)", "n1 ≥ n2", "all ")
    if charges.kind == "geometric":
        prior = f"{order} ≥ 0, geometric with λ = {charges.mean:g}"
    else:
        prior = f"{charges.n_max} ≥ {order} ≥ {charges.n_min}, uniform"
    return f"free {form}: {prior}" + f", not {zero}zero" * charges.nonzero


def _entry(model: Model, signed: float, symbols: list[str]) -> str:
    """Write ε to the sum of a fixed power and some free charges."""
    if symbols:
        terms = [f"{n}{x}" if n > 1 else x for x, n in Counter(symbols).items()]
        power = "+".join(terms) + (f"{signed:+g}" if signed else "")
        return f"ε^{power}" if re.fullmatch(r"[A-Za-z]\w", power) else f"ε^({power})"
    size = float(effective(signed, model.negative_powers))
    return {0: "1", 1: "ε", math.inf: "0"}.get(size, f"ε^{size:g}")


def _textures(model: Model) -> Iterator[str]:
    for coupling in model.theory.couplings:
        signed, fields = signed_powers(coupling, model.fixed), (coupling.rows, coupling.columns)
        rows: list[list[str]] = [[coupling.symbol], [""], [""]]
        for place in np.ndindex(3, 3):
            pairs = zip(fields, place, strict=True)
            symbols = sorted(
                f"{x.symbol}{k + 1}" for x, k in pairs if x.name in model.free and k < 2
            )
            symbols += [x.symbol for x in coupling.higgs if x.name in model.free]
            rows[place[0]].append(_entry(model, float(signed[place]), symbols))
        yield "\n" + _columns(rows)


def _model(model: Model) -> Iterator[str]:
    name = "" if model.label == model.name else f" ({model.name})"
    words = "; ".join(x.second.words or x.words for x in model.theory.mixings)
    yield f"Model {model.label}{name}: {words}"
    fields = model.theory.fields.values()
    yield _columns([[x.name, x.symbol, _charges(x, model.charges[x.name])] for x in fields])
    yield from _textures(model)
    if model.negative_powers:
        yield f"\n  {NEGATIVE_POWERS[model.negative_powers]}"


def _priors(prior: Prior) -> Iterator[str]:
    if prior.epsilon is not None:
        epsilon = f"fixed at {prior.epsilon:g}"
    else:
        shape = "flat" if math.isinf(prior.eps0) else f"∝ 1/(1 + ε/ε0) with ε0 = {prior.eps0:g},"
        epsilon = f"{shape} from 0 to {prior.eps_max:g}"
    low, high = prior.modulus_range
    coefficients = {
        "gaussian": "complex Gaussian",
        "uniform": f"modulus uniform from {low:g} to {high:g}, phase uniform",
        "lognormal": f"modulus log-normal with σ = {prior.log_sigma:g}, phase uniform",
    }[prior.coefficients]
    yield "Priors"
    yield _columns([["ε", epsilon], ["coefficients", coefficients]])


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
            rows.append(["" if k else name, words + "".join(others)])
    yield _columns(rows)
    if data.references:
        yield "\nReferences"
        yield from (f"  {reference}" for reference in data.references)


def show(spec: Spec) -> str:
    """Describe the charges, textures, priors and data of a run."""
    parts = (_model(spec.model), _priors(spec.prior), _data(spec))
    return "\n\n".join("\n".join(lines) for lines in parts)
