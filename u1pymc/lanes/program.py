"""Programs: formulas wired to named slots, compiled once, and run in any combination."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
from llvmlite import ir
from numpy.typing import ArrayLike, NDArray

from u1pymc.lanes.cache import compiled
from u1pymc.lanes.memory import EVALUATE, Constants, Index, Rows, call, tracing
from u1pymc.lanes.numbers import LANES, Complex, builder


@dataclass(frozen=True, eq=False)
class Slot:
    """Rows of the workspace that hold one quantity for each particle."""

    rows: NDArray[np.int64]
    """In the quantity's shape, with a last axis for the real and imaginary parts if complex."""
    is_complex: bool

    def __eq__(self, other: object) -> bool:
        # By value, so that a slot that has been pickled is still the one that steps write.
        return isinstance(other, Slot) and self._key == other._key

    def __hash__(self) -> int:
        return hash(self._key)

    @cached_property
    def _key(self) -> bytes:
        return self.rows.tobytes()

    def load(self, work: Rows, constants: Constants) -> Any:
        """Read the quantity."""
        parts: Any = np.frompyfunc(work.__getitem__, 1, 1)(self.rows)
        return (
            np.frompyfunc(Complex, 2, 1)(*np.moveaxis(parts, -1, 0)) if self.is_complex else parts
        )

    def store(self, work: Rows, value: Any) -> None:
        """Write the quantity."""
        parts = np.ravel(np.array(value, dtype=object))
        if self.is_complex:
            parts = np.array([(z.re, z.im) for z in parts], dtype=object)
        for row, part in zip(self.rows.flat, parts.flat, strict=True):
            work[int(row)] = part


@dataclass(frozen=True, eq=False)
class Parameter:
    """Numbers that all particles share: an array of fixed shape, or a table of any length."""

    places: NDArray[np.int64]
    is_table: bool

    def load(self, work: Rows, constants: Constants) -> Any:
        """Read the numbers. A table comes as `Constants`."""
        if self.is_table:
            return constants.follow(int(self.places))
        return np.frompyfunc(constants.__getitem__, 1, 1)(self.places)


@dataclass(frozen=True, eq=False)
class Step:
    """A formula, with where its arguments come from and where its results go."""

    number: int
    formula: Callable[..., Any]
    inputs: tuple[Slot | Parameter, ...]
    outputs: tuple[Slot, ...]


@dataclass
class Program:
    """A layout of slots and parameters, and steps that run in the order of their declaration."""

    rows: int = 0
    places: int = 0
    steps: list[Step] = field(default_factory=list)

    def slot(self, *shape: int, is_complex: bool = False) -> Slot:
        """Reserve rows."""
        shape = (*shape, 2) if is_complex else shape
        start, self.rows = self.rows, self.rows + math.prod(shape)
        return Slot(np.arange(start, self.rows).reshape(shape), is_complex)

    def parameter(self, *shape: int, is_table: bool = False) -> Parameter:
        """Reserve places among the parameters."""
        start, self.places = self.places, self.places + math.prod(shape)
        return Parameter(np.arange(start, self.places).reshape(shape), is_table)

    def step(
        self, formula: Callable[..., Any], inputs: Sequence[Slot | Parameter], *outputs: Slot
    ) -> Step:
        """Declare a step. A formula with several outputs returns a tuple."""
        self.steps.append(Step(len(self.steps), formula, tuple(inputs), outputs))
        return self.steps[-1]

    def pack(self, values: Mapping[Parameter, ArrayLike]) -> NDArray[np.float64]:
        """Lay parameters out in one array, with the tables at its end."""
        parts = [np.zeros(self.places)]
        for parameter, value in values.items():
            if parameter.is_table:
                parts[0][parameter.places] = sum(map(len, parts))
                parts.append(np.ravel(value))
            else:
                parts[0][parameter.places] = value
        return np.concatenate(parts)

    def emit(self, order: Index, work: Index, constants: Index) -> None:
        """Trace every step, then a loop that runs those listed at `order`, up to a -1."""
        code = builder.get()
        bodies = [_define(step, code.module) for step in self.steps]
        before = code.block
        head, done = code.append_basic_block(), code.append_basic_block()
        code.branch(head)
        code.position_at_end(head)
        address = code.phi(order.value.type)
        address.add_incoming(order.value, before)
        following = (Index(address) + 8).value
        switch = code.switch(code.load(code.inttoptr(address, address.type.as_pointer())), done)
        for step, body in zip(self.steps, bodies, strict=True):
            code.position_at_end(code.append_basic_block())
            switch.add_case(step.number, code.block)
            code.call(body, [address, work.value, constants.value])
            address.add_incoming(following, code.block)
            code.branch(head)
        code.position_at_end(done)


def _define(step: Step, module: ir.Module) -> ir.Function:
    function = ir.Function(module, EVALUATE, f"step{step.number}")
    function.linkage = "internal"
    function.attributes.add("noinline")
    code = ir.IRBuilder(function.append_basic_block())
    work, constants = Rows(Index(function.args[1])), Constants(Index(function.args[2]))
    with tracing(code):
        results = step.formula(*(source.load(work, constants) for source in step.inputs))
        for slot, result in zip(
            step.outputs, results if len(step.outputs) > 1 else [results], strict=True
        ):
            slot.store(work, result)
    code.ret_void()
    return function


def listing(steps: Iterable[Step]) -> NDArray[np.int64]:
    """List steps as a compiled program expects them."""
    return np.array([*sorted(step.number for step in steps), -1])


def rows_of(slots: Iterable[Slot]) -> NDArray[np.int64]:
    """Give the rows of several slots, one after the other."""
    return np.concatenate([np.empty(0, dtype=np.int64), *(slot.rows.ravel() for slot in slots)])


def workspace(rows: int) -> NDArray[np.float64]:
    """Allocate zeroed rows that start on a cache line."""
    spare = np.zeros(rows * LANES + 8)
    start = -spare.ctypes.data % 64 // 8
    return spare[start : start + rows * LANES].reshape(rows, LANES)


@compiled
def run_rows(
    program: int,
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
        call(program, order.ctypes.data, work.ctypes.data, constants.ctypes.data)
        for lane in range(count):
            for k in range(len(targets)):
                outputs[start + lane, k] = work[targets[k], lane]
