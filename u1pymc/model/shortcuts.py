"""What a built model offers the sampler: compiled parts, and its variables at their particles."""

from collections.abc import Callable, Mapping
from functools import cached_property
from typing import Any

import numpy as np
import pymc as pm
import pytensor.tensor as pt
from numpy.typing import NDArray
from pytensor.tensor import TensorVariable

from u1pymc.errors import InputError
from u1pymc.lanes.program import Slot
from u1pymc.model.exclusion import proof
from u1pymc.model.fused import Fused
from u1pymc.model.parts import parts
from u1pymc.model.variables import Declared
from u1pymc.smc.batch import batched, to_value
from u1pymc.smc.parts import Part
from u1pymc.spec import Spec


class DirectShortcut:
    """For a model whose free variables are the paper's parameters."""

    def __init__(self, model: pm.Model, spec: Spec, declared: Mapping[Slot, Declared]) -> None:
        self.spec, self.covered = spec, (*model.basic_RVs, *model.potentials)
        self.inputs = {slot: pt.tensor(shape=slot.rows.shape) for slot in declared}
        free: dict[TensorVariable, TensorVariable] = {}
        for slot, item in declared.items():
            free |= item.invert(self.inputs[slot])
        self.outputs = [to_value(model, rv, free[rv]) for rv in model.free_RVs]

    def __getstate__(self) -> dict[str, Any]:
        return {name: x for name, x in vars(self).items() if name != "_invert"}

    def parts(self) -> list[Part[Fused]]:
        """Give the parts of every ordering that is not excluded."""
        proofs = {ordering: proof(self.spec, ordering) for ordering in self.spec.orderings}
        if all(proofs.values()):
            raise InputError(f"The model is excluded: {next(iter(proofs.values()))}.")
        return [part for x, reason in proofs.items() if not reason for part in parts(self.spec, x)]

    def values(self, way: Fused, particles: NDArray[np.float64]) -> list[NDArray]:
        """Give the value variables."""
        return self._invert(*way.read(particles, *self.inputs))

    @cached_property
    def _invert(self) -> Callable[..., list[NDArray]]:
        return batched(list(self.inputs.values()), self.outputs)


class AlignedShortcut:
    """For a model whose one free variable is the latent point of `fused`."""

    def __init__(self, model: pm.Model, fused: Fused) -> None:
        self.fused, self.covered = fused, (*model.basic_RVs, *model.potentials)

    def parts(self) -> list[Part[Fused]]:
        """Give the one part, in its one way."""
        return [Part(lambda: [self.fused])]

    def values(self, way: Fused, particles: NDArray[np.float64]) -> list[NDArray]:
        """Give the value variable."""
        return [particles]
