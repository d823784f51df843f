"""The Op that gives a built model's observables, and the compiled form of that model."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pymc as pm
from numpy.typing import NDArray
from pytensor.graph import Apply, Variable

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
        super().__init__(
            "Observables", whole, sources, [*spec.model.theory.observables, "inverted"]
        )
        self.spec, self.way = spec, way
        self.built: Mapping[str, str] = {}
        """The fingerprints of the graph around it, as it was built."""

    def fast_form(self, model: pm.Model, node: Apply) -> "DirectForm":
        """Give the compiled form of the model that the graph now is."""
        reading = Reading(model, node, is_rigid=bool(self.way))
        return AlignedForm(reading, self.way) if self.way else DirectForm(reading)


class DirectForm:
    """For a model whose free variables are the theory's parameters."""

    potentials: Sequence[str] = (REST,)

    def __init__(self, reading: Reading) -> None:
        self.reading, self.spec = reading, reading.spec
        self.parameters = [x for x in parameters(self.spec) if reading.free.get(x.name)]
        free = [rv for own in reading.free.values() for rv in own]
        self.covered: list[Variable] = []
        if free and reading.is_known and reading.intact >= set(self.potentials):
            self.covered = [
                *free,
                *reading.observed,
                *map(reading.found.__getitem__, self.potentials),
            ]

    def branches(self) -> Sequence[Branch[Integrand]]:
        """Give the orderings."""
        return branches(self.spec)

    def draws(self, way: Integrand, particles: NDArray[np.float64]) -> dict[str, NDArray]:
        """Give the free variables."""
        values = zip(
            self.parameters, way.read(particles, *(x.name for x in self.parameters)), strict=True
        )
        return {name: x for each, value in values for name, x in each.variables(value).items()}

    def densities(self, way: Integrand, particles: NDArray[np.float64]) -> Densities:
        """Give the sampled log density of each prior and of each observable's measurements."""
        data, norms = self.spec.data.likelihoods[way.ordering], self.reading.log_norms[way.ordering]
        found = self._priors(way, particles)
        found[(REST,)] = _checked(np.full(len(particles), data.log_constant - sum(norms.values())))
        values = way.read(
            particles, "log_constant", *(y for x in data.curves for y in (x, f"{x}.likelihood"))
        )[1:]
        for (name, curve), value, logs in zip(
            data.curves.items(), values[::2], values[1::2], strict=True
        ):
            # Where the error was widened, the graph must still agree on the observable itself.
            logs = logs if way.likelihood.curves[name] is curve else -curve.chi2(value) / 2
            error = ROUNDING * abs(value) / (min(curve.minus, curve.plus) or np.inf)
            slack = error * (np.sqrt(2 * abs(logs)) + error)
            found[tuple(str(x.name) for x in self.reading.terms[name])] = _checked(
                logs + norms[name], slack
            )
        return found

    def _priors(self, way: Integrand, particles: NDArray[np.float64]) -> Densities:
        values = way.read(
            particles, *(y for x in self.parameters for y in (x.name, f"{x.name}.prior"))
        )
        return {
            tuple(str(rv.name) for rv in self.reading.free[x.name]): _checked(
                logs + x.log_jacobian(value)
            )
            for x, value, logs in zip(self.parameters, values[::2], values[1::2], strict=True)
        }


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


def _checked(logs: NDArray, slack: Any = 0.0) -> NDArray:
    return np.column_stack(np.broadcast_arrays(logs, TOLERANCE + slack))
