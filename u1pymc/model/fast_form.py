"""The Op that gives a built model's observables, and the compiled form of that model."""

from collections.abc import Mapping, Sequence
from itertools import chain
from typing import Any

import numpy as np
import pymc as pm
from numpy.typing import NDArray
from pytensor.graph import Apply, Variable

from u1pymc.errors import InputError
from u1pymc.lanes.calculation import Calculation
from u1pymc.lanes.rules import Kind
from u1pymc.model.integrand import PRIOR_WEIGHT, Integrand
from u1pymc.model.measured import REST
from u1pymc.model.ops import Compiled
from u1pymc.model.parameters import parameters
from u1pymc.model.parts import branches
from u1pymc.model.reading import Reading
from u1pymc.smc.parts import Part
from u1pymc.smc.solving import Branch
from u1pymc.spec import Spec

TOLERANCE = 0.01
"""On a log density."""
ROUNDING = 1e-10
"""Of an observable that goes from a chart to coefficients and back."""

Densities = dict[tuple[str, ...], NDArray]


class Observables(Compiled):
    """From each sector's matrix and factors to all that a spec's model predicts."""

    def __init__(
        self, spec: Spec, whole: Calculation, sources: Mapping[str, Kind], way: Integrand | None
    ) -> None:
        targets = [*spec.model.theory.observables, "inverted"]
        super().__init__("Observables", whole, sources, targets)
        self.spec, self.way = spec, way
        self.built: Mapping[str, str] = {}
        """The fingerprints of the graph around it, as it was built."""

    def fast_form(self, model: pm.Model, node: Apply) -> "DirectForm":
        """Give the compiled form of the model that the graph now is."""
        reading = Reading(model, node, is_rigid=bool(self.way))
        if self.way and (changed := self.built.keys() - (reading.intact - reading.moved)):
            raise InputError(
                f"Aligned coordinates hold only for the model as built, and {min(changed)} has "
                "changed. Build it with coordinates='direct', which the sampler aligns by itself."
            )
        return AlignedForm(reading, self.way) if self.way else DirectForm(reading)


class DirectForm:
    """For a model whose free variables are the theory's parameters."""

    potentials: Sequence[str] = (REST,)

    def __init__(self, reading: Reading) -> None:
        self.reading, self.spec = reading, reading.spec
        self.parameters = [x for x in parameters(self.spec) if reading.free.get(x.name)]
        free = list(chain(*reading.free.values()))
        is_usable = free and reading.is_known and reading.intact >= set(self.potentials)
        terms = [*free, *reading.observed, *map(reading.found.get, self.potentials)]
        self.covered = terms if is_usable else []

    def branches(self) -> Sequence[Branch[Integrand]]:
        """Give the orderings."""
        return branches(self.spec)

    def draws(self, way: Integrand, particles: NDArray[np.float64]) -> dict[str, NDArray]:
        """Give the free variables."""
        values = _read(way, particles, [x.name for x in self.parameters])
        return {k: y for x in self.parameters for k, y in x.variables(values[x.name]).items()}

    def densities(self, way: Integrand, particles: NDArray[np.float64]) -> Densities:
        """Give the sampled log density of each prior and of each observable's measurements."""
        data, norms = self.spec.data.likelihoods[way.ordering], self.reading.log_norms[way.ordering]
        values = _read(way, particles, list(data.curves), "likelihood")
        rest = np.full(len(particles), data.log_constant - sum(norms.values()))
        found = self._priors(way, particles) | {(REST,): _checked(rest)}
        for name, curve in data.curves.items():
            # Where the error was widened, the graph must still agree on the observable itself.
            is_exact = way.likelihood.curves[name] is curve
            logs = values[f"{name}.likelihood"] if is_exact else -curve.chi2(values[name]) / 2
            error = ROUNDING * abs(values[name]) / (min(curve.minus, curve.plus) or np.inf)
            slack = error * (np.sqrt(2 * abs(logs)) + error)
            found[_names(self.reading.terms[name])] = _checked(logs + norms[name], slack)
        return found

    def _priors(self, way: Integrand, particles: NDArray[np.float64]) -> Densities:
        values = _read(way, particles, [x.name for x in self.parameters], "prior")
        logs = {
            x.name: values[f"{x.name}.prior"] + x.log_jacobian(values[x.name])
            for x in self.parameters
        }
        return {_names(self.reading.free[name]): _checked(x) for name, x in logs.items()}


class AlignedForm(DirectForm):
    """For a model whose one free variable is the latent point of one integrand."""

    potentials = (REST, PRIOR_WEIGHT)

    def __init__(self, reading: Reading, way: Integrand) -> None:
        super().__init__(reading)
        self.way = way

    def branches(self) -> Sequence[Branch[Integrand]]:
        """Give the one part, in its one way."""
        ordering = self.way.ordering
        return [Branch(ordering, f"the {ordering} ordering", 0, [Part(lambda: [self.way])])]

    def draws(self, way: Integrand, particles: NDArray[np.float64]) -> dict[str, NDArray]:
        """Give the free variable."""
        return {"latent": particles}

    def _priors(self, way: Integrand, particles: NDArray[np.float64]) -> Densities:
        return {(PRIOR_WEIGHT,): _checked(*way.read(particles, PRIOR_WEIGHT))}


def _read(
    way: Integrand, particles: NDArray, names: list[str], part: str = ""
) -> dict[str, NDArray]:
    """Give some quantities and, of each, `NAME.part`."""
    names = names + [f"{name}.{part}" for name in names if part]
    return dict(zip(names, way.read(particles, *names), strict=True)) if names else {}


def _names(terms: Sequence[Variable]) -> tuple[str, ...]:
    return tuple(str(x.name) for x in terms)


def _checked(logs: NDArray, slack: Any = 0.0) -> NDArray:
    return np.column_stack(np.broadcast_arrays(logs, TOLERANCE + slack))
