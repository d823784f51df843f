"""PyTensor Ops over compiled rules. Leading axes count particles, and the graph stays real."""

import warnings
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import pytensor.tensor as pt
from pytensor.graph import Apply, Op
from pytensor.graph.replace import _vectorize_node

from u1pymc.lanes.calculation import Calculation
from u1pymc.lanes.rules import Kind, rule
from u1pymc.physics.diagonalise import diagonalise

MATRIX = Kind((3, 3), is_complex=True)

# PyTensor's Numba backend takes `perform` for slow Python, where it is one call to compiled code.
warnings.filterwarnings(
    "ignore",
    "Numba will use object mode to run "
    "(Coordinates|MassMatrices|Diagonalise|Observables|LogLikelihood|CustomDist_)",
)


class Compiled(Op):
    """Part of a calculation. A complex quantity has a last axis for its two parts."""

    def __init__(
        self, name: str, whole: Calculation, sources: Mapping[str, Kind], targets: Sequence[str]
    ) -> None:
        self.name, self.sources, self.targets = name, dict(sources), list(targets)
        self.calculation = replace(whole, inputs=whole.inputs | self.sources)

    def __str__(self) -> str:
        return self.name

    def __call__(self, *inputs: Any, **options: Any) -> Any:
        """Give the targets as a list, even if there is one."""
        return super().__call__(*inputs, return_list=True, **options)

    def make_node(self, *inputs: Any) -> Apply:
        """Give each output the leading axes of the inputs."""
        tensors = [pt.as_tensor(x).astype("float64") for x in inputs]
        pairs = zip(tensors, self.sources.values(), strict=True)
        depth = max(x.ndim - len(kind.real_shape) for x, kind in pairs)
        kinds = self.calculation.program(self.targets).kinds
        shapes = [(None,) * depth + kinds[name].real_shape for name in self.targets]
        return Apply(self, tensors, [pt.tensor(dtype="float64", shape=shape) for shape in shapes])

    def perform(self, node: Apply, inputs: Sequence[Any], storage: Sequence[list[Any]]) -> None:
        """Run the whole population in one call."""
        given = dict(zip(self.sources, inputs, strict=True))
        for cell, x in zip(storage, self.calculation.evaluate(given, self.targets), strict=True):
            cell[0] = x


@_vectorize_node.register(Compiled)
def _vectorize(op: Compiled, node: Apply, *inputs: Any) -> Apply:
    return op.make_node(*inputs)


class Diagonalise(Compiled):
    """From matrices Y = U D V†, shaped (..., 3, 3, 2), to rising singular values and U."""

    def __init__(self) -> None:
        whole = Calculation([rule("masses left", diagonalise, "matrix")])
        super().__init__("Diagonalise", whole, {"matrix": MATRIX}, ["masses", "left"])
