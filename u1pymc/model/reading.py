"""What a built model's graph means now, after whatever PyMC has done to it."""

import math
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pymc as pm
from numpy.typing import NDArray
from pytensor.graph import Apply, Variable

from u1pymc.data.likelihood import Likelihood
from u1pymc.data.measurements import Measurement
from u1pymc.data.terms import term
from u1pymc.errors import InputError
from u1pymc.model.measured import REST, log_area
from u1pymc.model.parameters import Charges, Parameter, Ratio, parameters
from u1pymc.smc.graphs import bare, constant, fingerprint, free_ancestors


def quantities(model: pm.Model, node: Apply) -> dict[str, Variable]:
    """Give a model's observed variables and potentials, and the parameters that the node reads."""
    found = dict(zip(node.op.sources, node.inputs, strict=True))
    names = [parameter.name for parameter in parameters(node.op.spec)]
    terms = {x.name: x for x in (*model.observed_RVs, *model.potentials)}
    return terms | {name: found[name] for name in names}


def fingerprints(model: pm.Model, node: Apply) -> dict[str, str]:
    """Hash each of the `quantities`, from the observables on where it depends on them."""
    leaves = dict(zip(node.outputs, node.op.targets, strict=True))
    return {name: fingerprint(model, x, leaves) for name, x in quantities(model, node).items()}


class Reading:
    """The spec that says as much of a graph as a spec can, and the terms that it covers."""

    def __init__(self, model: pm.Model, node: Apply, is_rigid: bool = False) -> None:
        """If `is_rigid`, no added measurement becomes part of the spec."""
        self.model, self.node, self.spec = model, node, node.op.spec
        self.found, prints = quantities(model, node), fingerprints(model, node)
        self.intact = {x for x, built in node.op.built.items() if prints.get(x) == built}
        self.free: dict[str, list[Variable]] = {}
        """The variables behind each parameter that has kept its prior."""
        self.terms: dict[str, list[Variable]] = {}
        """The observed variables of each observable."""
        self.log_norms: dict[str, dict[str, float]] = {x: {} for x in self.spec.data.likelihoods}
        """By ordering and observable, their log density plus Δχ²/2."""
        self.edits: dict[str, tuple[tuple[str, ...], Any]] = {}
        """The config key and value of each parameter that has been fixed."""
        self.moved: set[str] = set()
        """The spec's own observed variables that have other data."""
        self.added: list[tuple[str, Variable, dict[str, float]]] = []
        """The new Gaussian measurements."""
        self.is_known = all([REST in self.intact, *map(self._parameter, parameters(self.spec))])
        for name in node.op.spec.sides[0].curves:
            self._measurement(name)
        for rv in () if is_rigid else model.observed_RVs:
            if rv.ndim == 0 and isinstance(rv.owner.op, pm.Normal) and rv not in self.observed:
                mean, sigma = rv.owner.op.dist_params(rv.owner)
                if bare(mean).owner is node and node.op.targets[bare(mean).index] != "inverted":
                    self._gaussian(node.op.targets[bare(mean).index], rv, constant(model, sigma))

    @property
    def observed(self) -> list[Variable]:
        """The observed variables that the spec's data stand for."""
        return [rv for own in self.terms.values() for rv in own]

    def value(self, rv: Variable) -> NDArray:
        """Give an observed variable's data."""
        return constant(self.model, self.model.rvs_to_values[rv])

    def _parameter(self, parameter: Parameter) -> bool:
        name, model = parameter.name, self.spec.model
        if name in self.intact:
            self.free[name] = free_ancestors(self.model, [self.found[name]])
            return True
        if (value := constant(self.model, self.found[name])) is None:
            return False
        if isinstance(parameter, Ratio):
            prior = replace(self.spec.prior, epsilon=float(value))
            path: tuple[str, ...] = "prior", "epsilon"
            if model.theory.flavons[1:] or prior.flavons:
                own = (*prior.flavons, (name, "epsilon", float(value)))
                prior, path = (
                    replace(self.spec.prior, flavons=own),
                    ("prior", "flavons", name, "epsilon"),
                )
            self.edits[name], self.spec = (path, float(value)), replace(self.spec, prior=prior)
            return 0 < float(value) < 1
        if isinstance(parameter, Charges):
            field = name.removesuffix("_charges")
            self.edits[name] = ("model", "charges", field), value.tolist()
            triple = tuple(np.broadcast_to(value, 3).tolist())
            model = replace(model, charges={**model.charges, field: triple})
            if model.negative_powers is None and model.needs_rule:
                raise InputError(
                    f"{name}={value.tolist()} gives a negative power, for which this model has no "
                    "rule. Build it with those charges and model.negative_powers."
                )
        else:
            held = value @ [1, 1j] if parameter.kind.is_complex else value
            model = replace(model, held={**model.held, name: held})
        self.spec = replace(self.spec, model=model)
        return True

    def _measurement(self, name: str) -> None:
        """Keep one of the spec's own measurements, move it to its new value, or take it out."""
        rv, sides = self.found.get(f"{name}_measured"), self.spec.data.likelihoods
        about, best = self.spec.model.theory.observables[name], self.spec.sides[0].curves[name].best
        value = float(self.value(rv)) if rv is not None and rv.name in self.intact else math.nan
        areas = {ordering: log_area(name, side.curves[name]) for ordering, side in sides.items()}
        if value == best or about.low < value < about.high:
            self.terms[name] = [self.found[f"{name}_measured"]]
            for ordering, area in areas.items():
                self.log_norms[ordering][name] = -area
        if value != best:
            self.moved.add(f"{name}_measured")
            shift = value - best if name in self.terms else None
            self._revise({x: _moved(side, name, shift, areas[x]) for x, side in sides.items()})

    def _gaussian(self, name: str, rv: Variable, sigma: NDArray | None) -> None:
        if sigma is None or self.spec.model.theory.observables[name].periodic:
            return
        given, sides = (
            {"value": float(self.value(rv)), "sigma": float(sigma)},
            self.spec.data.likelihoods,
        )
        try:
            density = term(name, Measurement.model_validate(given)).density
            revised = {ordering: side.times(name, density) for ordering, side in sides.items()}
        except ValueError:
            return
        for ordering, norms in self.log_norms.items():
            gain = revised[ordering].log_constant - sides[ordering].log_constant
            norms[name] = norms.get(name, 0) + gain
        self.terms.setdefault(name, []).append(rv)
        if rv.name not in self.node.op.built:
            self.added.append((name, rv, given))
        self._revise(revised)

    def _revise(self, sides: Mapping[Any, Likelihood]) -> None:
        self.spec = replace(self.spec, data=replace(self.spec.data, likelihoods=sides))


def _moved(side: Likelihood, name: str, shift: float | None, area: float) -> Likelihood:
    curves, old = dict(side.curves), side.curves[name]
    if shift is None:
        del curves[name]
        return replace(side, curves=curves, log_constant=side.log_constant + area)
    places = {key: getattr(old, key) + shift for key in ("start", "best", "low", "high")}
    return replace(side, curves=curves | {name: replace(old, **places)})
