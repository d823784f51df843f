"""Evaluating a PyTensor graph for a whole population in one call."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np
import pymc as pm
import pytensor
import pytensor.tensor as pt
from numpy.typing import NDArray
from pymc.distributions.shape_utils import change_dist_size
from pymc.logprob.utils import local_check_parameter_to_ninf_switch
from pytensor.compile import SharedVariable
from pytensor.compile.mode import Mode
from pytensor.compile.ops import ViewOp
from pytensor.graph import Apply, FunctionGraph, Variable, ancestors, node_rewriter, vectorize_graph
from pytensor.graph.rewriting.basic import in2out
from pytensor.tensor import TensorVariable
from pytensor.tensor.basic import tensor_copy

NUMPY = Mode(linker="py", optimizer="None")
"""Each Op already works on a whole array, so compiling the graph would only cost seconds."""


@node_rewriter([ViewOp, tensor_copy])
def _skip_copy(graph: FunctionGraph, node: Apply) -> list[Variable]:
    """Drop the copies that name a quantity, which NumPy mode would make one number at a time."""
    return [node.inputs[0]]


def batched(
    inputs: Sequence[TensorVariable], outputs: Sequence[TensorVariable]
) -> Callable[..., list[NDArray]]:
    """Give a function of the inputs, each with a leading axis of particles, as its outputs have."""
    shared = [x for x in ancestors(outputs, blockers=inputs) if isinstance(x, SharedVariable)]
    graph = FunctionGraph([*inputs, *shared], list(outputs), clone=True)
    # An invalid parameter must give -inf, not an error that stops the whole population.
    in2out(_skip_copy, local_check_parameter_to_ninf_switch).rewrite(graph)
    stacks = [pt.tensor(dtype=x.dtype, shape=(None, *x.type.shape)) for x in inputs]
    vectorised = vectorize_graph(
        graph.outputs, dict(zip(graph.inputs, [*stacks, *shared], strict=True))
    )
    function = pytensor.function(stacks, vectorised, mode=NUMPY, on_unused_input="ignore")

    def evaluate(*values: NDArray) -> list[NDArray]:
        with np.errstate(all="ignore"):
            results = function(*values)
        return [
            np.broadcast_to(x, (len(values[0]), *x.shape[x.ndim - output.ndim :]))
            for x, output in zip(results, outputs, strict=True)
        ]

    return evaluate


def named_quantities(model: pm.Model) -> Mapping[str, TensorVariable]:
    """Give a model's free variables and deterministics."""
    return {x.name: x for x in (*model.free_RVs, *model.deterministics)}


def draw_prior(
    model: pm.Model, outputs: Sequence[TensorVariable], count: int, rng: np.random.Generator
) -> list[NDArray]:
    """Draw quantities under a model's prior."""
    free = model.free_RVs
    if any(set(ancestors(rv.owner.inputs)).intersection(free) for rv in free):
        return pm.draw(list(outputs), count, random_seed=rng, mode=NUMPY)
    stacks = [change_dist_size(rv, count, expand=True) for rv in free]
    return batched(free, outputs)(*pm.draw(stacks, random_seed=rng, mode=NUMPY))
