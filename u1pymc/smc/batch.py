"""Evaluating a PyTensor graph for a whole population in one call."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
import pymc as pm
import pytensor
import pytensor.tensor as pt
from numpy.typing import NDArray
from pymc.distributions.shape_utils import change_dist_size
from pymc.logprob.utils import local_check_parameter_to_ninf_switch
from pymc.pytensorf import compile as compile_random
from pytensor.compile import SharedVariable
from pytensor.compile.mode import Mode
from pytensor.compile.ops import ViewOp
from pytensor.graph import (
    Apply,
    FunctionGraph,
    Variable,
    ancestors,
    graph_replace,
    node_rewriter,
    vectorize_graph,
)
from pytensor.graph.rewriting.basic import MergeOptimizer, in2out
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
    """Give a function of the inputs, each with a leading axis of particles, as its outputs have.

    With no inputs, the function needs the `count` of particles.
    """
    shared = [x for x in ancestors(outputs, blockers=inputs) if isinstance(x, SharedVariable)]
    graph = FunctionGraph([*inputs, *shared], list(outputs), clone=True)
    # An invalid parameter must give -inf, not an error that stops the whole population.
    in2out(_skip_copy, local_check_parameter_to_ninf_switch).rewrite(graph)
    MergeOptimizer().rewrite(graph)
    stacks = [pt.tensor(dtype=x.dtype, shape=(None, *x.type.shape)) for x in inputs]
    vectorised = vectorize_graph(
        graph.outputs, dict(zip(graph.inputs, [*stacks, *shared], strict=True))
    )
    function = pytensor.function(stacks, vectorised, mode=NUMPY, on_unused_input="ignore")

    def evaluate(*values: NDArray, count: int = 0) -> list[NDArray]:
        with np.errstate(all="ignore"):
            results = function(*values)
        return [
            np.broadcast_to(x, (count or len(values[0]), *x.shape[x.ndim - output.ndim :]))
            for x, output in zip(results, outputs, strict=True)
        ]

    return evaluate


def to_value(model: pm.Model, rv: TensorVariable, x: TensorVariable) -> TensorVariable:
    """Put a free variable on the unconstrained scale of its value variable."""
    transform = model.rvs_to_transforms[rv]
    return x if transform is None else transform.forward(x, *rv.owner.inputs)


def draw_prior(
    model: pm.Model,
    outputs: Sequence[TensorVariable],
    count: int,
    rng: np.random.Generator,
    given: Mapping[TensorVariable, NDArray] | None = None,
) -> list[NDArray]:
    """Draw quantities under a model's prior, `given` the values of some free variables."""
    given, needed = (
        given or {},
        set(ancestors(outputs, blockers=[*(given or ()), *model.observed_RVs])),
    )
    drawn = [rv for rv in model.basic_RVs if rv in needed]
    if any(rv in given or set(ancestors(rv.owner.inputs)).intersection(drawn) for rv in drawn):
        return _draw_in_turn(model, outputs, count, rng, given)
    stacks = [change_dist_size(rv, count, expand=True) for rv in drawn]
    values = pm.draw(stacks, random_seed=rng, mode=NUMPY) if drawn else []
    if set(outputs) <= set(drawn):
        return [values[drawn.index(x)] for x in outputs]
    return batched(drawn, outputs)(*values, count=count)


def _draw_in_turn(
    model: pm.Model,
    outputs: Sequence[TensorVariable],
    count: int,
    rng: np.random.Generator,
    given: Mapping[TensorVariable, NDArray],
) -> list[NDArray]:
    """Draw one particle at a time, as variables that depend on others need."""
    fixed = [*given, *model.observed_RVs]
    values = model.replace_rvs_by_values(fixed)
    changes = {rv: rv.type.filter_variable(x) for rv, x in zip(fixed, values, strict=True)}
    graph: Any = graph_replace([x.copy() for x in outputs], changes, strict=False)
    inputs = [model.rvs_to_values[rv] for rv in given]
    seed = int(rng.integers(2**63))
    function = compile_random(inputs, graph, random_seed=seed, mode=NUMPY, on_unused_input="ignore")
    with np.errstate(all="ignore"):
        draws = [function(*(x[k] for x in given.values())) for k in range(count)]
    return [np.array(column) for column in zip(*draws, strict=True)]
