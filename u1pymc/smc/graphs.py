"""Reading a PyMC graph: what a variable is made of, and whether it is a constant."""

import hashlib
from collections.abc import Mapping, Sequence
from graphlib import TopologicalSorter
from typing import Any

import numpy as np
import pymc as pm
from pytensor.compile import SharedVariable
from pytensor.compile.ops import ViewOp
from pytensor.graph import Constant, Variable, ancestors
from pytensor.tensor.basic import tensor_copy
from pytensor.tensor.random.type import RandomType

from u1pymc.smc.batch import batched


def bare(x: Variable) -> Variable:
    """See through the copies that give a quantity its name."""
    while x.owner and (isinstance(x.owner.op, ViewOp) or x.owner.op == tensor_copy):
        x = x.owner.inputs[0]
    return x


def free_ancestors(model: pm.Model, outputs: Sequence[Variable]) -> list[Variable]:
    """Give the free variables on which some quantities depend."""
    found = set(ancestors(outputs, model.observed_RVs))
    return [rv for rv in model.free_RVs if rv in found]


def constant(model: pm.Model, x: Variable) -> Any:
    """Give a quantity's present value, or None if it depends on a free variable."""
    if isinstance(x, Constant):
        return np.asarray(x.data)
    if free_ancestors(model, [x]):
        return None
    return batched([], model.replace_rvs_by_values([x]))(count=1)[0][0]


def fingerprint(model: pm.Model, output: Variable, leaves: Mapping[Variable, str]) -> str:
    """Hash how a quantity follows from numbers, random variables and the named `leaves`.

    Copying or pickling a model keeps it. An observed variable's own data are left out.
    """
    sources: dict[Variable, Sequence[Variable]] = {
        x: x.owner.inputs if x.owner and x not in leaves else []
        for x in ancestors([output], leaves)
    }
    prints: dict[Variable, str] = {}
    for x in TopologicalSorter(sources).static_order():
        words = leaves.get(x) or _own_words(model, x)
        content = " ".join([words, *(prints[source] for source in sources[x])]).encode()
        is_copy = sources[x] and bare(x) is not x
        prints[x] = prints[sources[x][0]] if is_copy else hashlib.sha256(content).hexdigest()[:12]
    return prints[output]


def _own_words(model: pm.Model, x: Variable) -> str:
    if x.owner:
        role = f"{x.name} {x in model.free_RVs}" if x in model.rvs_to_values else ""
        inner = [fingerprint(model, y, {}) for y in getattr(x.owner.op, "inner_outputs", ())]
        return f"{x.owner.op} {x.index} {role} {inner}"
    if isinstance(x.type, RandomType) or not isinstance(x, Constant | SharedVariable):
        return ""
    value = x.data if isinstance(x, Constant) else x.get_value()
    return value.tobytes().hex() if isinstance(value, np.ndarray | np.generic) else repr(value)
