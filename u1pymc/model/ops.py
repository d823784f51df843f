"""PyTensor Ops over the compiled steps. Leading axes count particles; the graph stays real."""

import warnings
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import pytensor.tensor as pt
from numpy.typing import NDArray
from pytensor.graph import Apply, Op
from pytensor.graph.replace import _vectorize_node

from u1pymc.lanes.flow import upstream
from u1pymc.lanes.program import Slot, Step, listing
from u1pymc.model import machine, steps
from u1pymc.model.slots import CHARGED, PROGRAM

# PyTensor's Numba backend takes `perform` for slow Python, where it is one call to compiled code.
warnings.filterwarnings(
    "ignore",
    "Numba will use object mode to run "
    "(Coordinates|MassMatrices|Diagonalise|Observables|LogLikelihood|CustomDist_epsilon)",
)


class Compiled(Op):
    """Some of the compiled steps, from the `sources` slots to the `targets` slots.

    A complex quantity has a last axis of length two: its real and imaginary parts.
    """

    def __init__(
        self,
        name: str,
        chosen: Iterable[Step],
        sources: Sequence[Slot],
        targets: Sequence[Slot],
        constants: NDArray[np.float64],
    ) -> None:
        self.name, self.order = name, listing(upstream(chosen, targets))
        self.sources, self.targets, self.constants = sources, targets, constants

    def __str__(self) -> str:
        return self.name

    def __call__(self, *inputs: Any, **options: Any) -> Any:
        """Give the targets as a list, even if there is one."""
        return super().__call__(*inputs, return_list=True, **options)

    def make_node(self, *inputs: Any) -> Apply:
        """Give each output the leading axes of the inputs."""
        tensors = [pt.as_tensor(x).astype("float64") for x in inputs]
        depth = max(x.ndim - slot.rows.ndim for x, slot in zip(tensors, self.sources, strict=True))
        shapes = [(None,) * depth + slot.rows.shape for slot in self.targets]
        return Apply(self, tensors, [pt.tensor(dtype="float64", shape=shape) for shape in shapes])

    def perform(self, node: Apply, inputs: Sequence[Any], storage: Sequence[list[Any]]) -> None:
        """Run the whole population in one call."""
        given = dict(zip(self.sources, inputs, strict=True))
        results = machine.evaluate(self.order, self.constants, given, self.targets)
        for cell, result in zip(storage, results, strict=True):
            cell[0] = result


@_vectorize_node.register(Compiled)
def _vectorize(op: Compiled, node: Apply, *inputs: Any) -> Apply:
    return op.make_node(*inputs)


class Diagonalise(Compiled):
    """From matrices Y = U D V†, shaped (..., 3, 3, 2), to rising singular values and U."""

    def __init__(self) -> None:
        factors = [CHARGED.masses, CHARGED.left]
        chosen = [steps.DIAGONALISE[CHARGED]]
        super().__init__("Diagonalise", chosen, [CHARGED.matrix], factors, PROGRAM.pack({}))
