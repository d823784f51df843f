"""Rules with their constants, and a way to run them on arrays."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from u1pymc.lanes.cache import compiled
from u1pymc.lanes.memory import call
from u1pymc.lanes.numbers import LANES
from u1pymc.lanes.program import Program, listing, program, workspace
from u1pymc.lanes.rules import Kind, Rule


@dataclass(eq=False)
class Calculation:
    """Named quantities: each is an input, a constant, a table or the output of a rule."""

    rules: list[Rule] = field(default_factory=list)
    inputs: dict[str, Kind] = field(default_factory=dict)
    constants: dict[str, Any] = field(default_factory=dict)
    tables: dict[str, NDArray[np.float64]] = field(default_factory=dict)

    def program(self, wanted: Iterable[str]) -> Program:
        """Give the program for some quantities. The constants' values make no difference to it."""
        given = {
            x: Kind(np.shape(c), np.iscomplexobj(c), "shared") for x, c in self.constants.items()
        }
        given |= dict.fromkeys(self.tables, Kind(home="table")) | self.inputs
        return program(tuple(self.rules), tuple(given.items()), tuple(wanted))

    def pack(self, made: Program) -> NDArray[np.float64]:
        """Lay the constants out as a program reads them, with the tables at the end."""
        parts = [np.zeros(made.shared)]
        for name, kind in made.kinds.items():
            if kind.home == "table":
                parts[0][made.places[name]] = sum(map(len, parts))
                parts.append(self.tables[name])
            elif kind.home == "shared":
                value = np.array(self.constants[name], complex if kind.is_complex else float)
                numbers = value.ravel().view(float)
                parts[0][made.places[name] :][: len(numbers)] = numbers
        return np.concatenate(parts)

    def evaluate(self, inputs: Mapping[str, ArrayLike], wanted: Sequence[str]) -> list[NDArray]:
        """Run on inputs whose leading axes, which broadcast, count particles. The rest are zero.

        A complex quantity has a last axis for its real and imaginary parts.
        """
        made, arrays = self.program(wanted), {x: np.asarray(inputs[x], float) for x in inputs}
        shapes = {name: self.inputs[name].real_shape for name in arrays}
        batch = np.broadcast_shapes(
            *(x.shape[: x.ndim - len(shapes[k])] for k, x in arrays.items())
        )
        count, used = int(np.prod(batch)), [name for name in arrays if name in made.kinds]
        columns = [np.broadcast_to(arrays[x], batch + shapes[x]).reshape(count, -1) for x in used]
        lines = np.empty((count, len(made.rows_of(wanted))))
        run_rows(
            made.address(),
            listing(made.steps),
            self.pack(made),
            workspace(made.rows),
            made.rows_of(used),
            np.ascontiguousarray(np.hstack([np.empty((count, 0)), *columns])),
            made.rows_of(wanted),
            lines,
        )
        parts = np.split(lines, np.cumsum([len(made.rows_of([x])) for x in wanted])[:-1], axis=1)
        kinds = (made.kinds[name] for name in wanted)
        return [x.reshape(batch + kind.real_shape) for x, kind in zip(parts, kinds, strict=True)]


@compiled
def run_rows(
    kernels: int,
    order: NDArray,
    constants: NDArray,
    work: NDArray,
    sources: NDArray,
    inputs: NDArray,
    targets: NDArray,
    outputs: NDArray,
) -> None:
    """Run steps on each line of `inputs`, put in the rows `sources`, and output `targets`."""
    for start in range(0, len(inputs), LANES):
        count = min(LANES, len(inputs) - start)
        for lane in range(count):
            for k in range(len(sources)):
                work[sources[k], lane] = inputs[start + lane, k]
        call(kernels, order.ctypes.data, work.ctypes.data, constants.ctypes.data)
        for lane in range(count):
            for k in range(len(targets)):
                outputs[start + lane, k] = work[targets[k], lane]
