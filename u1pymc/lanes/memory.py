"""Symbolic memory and loops, and the bridge from a traced function to Numba."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from u1pymc.lanes.numbers import LANES, REALS, Real, builder, lift

WORD = ir.IntType(64)
KERNEL = ir.FunctionType(WORD, [WORD, WORD, WORD])
"""From the addresses of its arguments' places, the workspace and the constants, to what follows."""


@dataclass(frozen=True)
class Index:
    """An integer that all lanes share."""

    value: ir.Value

    def __add__(self, other: "Index | int") -> "Index":
        return Index(builder.get().add(self.value, _word(other)))

    def __mul__(self, other: "Index | int") -> "Index":
        return Index(builder.get().mul(self.value, _word(other)))


def _word(index: Index | int) -> ir.Value:
    return index.value if isinstance(index, Index) else ir.Constant(WORD, int(index))


def broadcast(scalar: ir.Value) -> Real:
    """Put one double in every lane."""
    code = builder.get()
    first = code.insert_element(ir.Constant(REALS, None), scalar, ir.IntType(32)(0))
    zeros = ir.Constant(ir.VectorType(ir.IntType(32), LANES), None)
    return Real(code.shuffle_vector(first, first, zeros))


@dataclass(frozen=True)
class Memory:
    """An array at a known address. Subclasses say what an item is."""

    address: Index

    def _pointer(self, index: Index | int, kind: ir.Type) -> ir.Value:
        code = builder.get()
        return code.gep(code.inttoptr(self.address.value, kind.as_pointer()), [_word(index)])


class Rows(Memory):
    """Rows of one double per lane."""

    def __getitem__(self, row: Index | int) -> Real:
        return Real(builder.get().load(self._pointer(row, REALS), align=8))

    def __setitem__(self, row: Index | int, number: Real | float) -> None:
        builder.get().store(lift(number), self._pointer(row, REALS), align=8)

    def after(self, row: Index | int) -> "Rows":
        """Give the rows from `row` on."""
        return Rows(self.address + row * (8 * LANES))


class Indices(Memory):
    """64-bit integers that all lanes share."""

    def __getitem__(self, index: Index | int) -> Index:
        return Index(builder.get().load(self._pointer(index, WORD)))


class Constants(Memory):
    """Doubles that all lanes share."""

    def __getitem__(self, index: Index | int) -> Real:
        return broadcast(self._load(index))

    def _load(self, index: Index | int) -> ir.Value:
        return builder.get().load(self._pointer(index, ir.DoubleType()))

    def follow(self, index: Index) -> "Constants":
        """Give the doubles that start at the offset stored at `index`."""
        return Constants(self.address + Index(builder.get().fptosi(self._load(index), WORD)) * 8)

    def gather(self, position: Real, count: int) -> list[Real]:
        """Read, for each lane, `count` doubles from its own position, which must be in range."""
        code = builder.get()
        positions = code.fptosi(position.value, ir.VectorType(ir.IntType(32), LANES))
        columns = [ir.Constant(REALS, None)] * count
        for lane in map(ir.IntType(32), range(LANES)):
            start = Index(code.sext(code.extract_element(positions, lane), WORD))
            columns = [
                code.insert_element(column, self._load(start + k), lane)
                for k, column in enumerate(columns)
            ]
        return [Real(column) for column in columns]


def loop(start: Index | int, stop: Index | int, step: int = 1) -> Iterator[Index]:
    """Emit a loop: the body of a `for` over this is traced once."""
    with cgutils.for_range_slice(builder.get(), _word(start), _word(stop), WORD(step)) as (i, _):
        yield Index(i)


def variable(start: Real | float) -> Rows:
    """Make one local row, which unlike a Python name can carry a value round a `loop`."""
    code = builder.get()
    row = Rows(Index(code.ptrtoint(cgutils.alloca_once(code, REALS), WORD)))
    row[0] = start
    return row


@contextmanager
def tracing(code: ir.IRBuilder) -> Iterator[None]:
    """Send the instructions of symbolic numbers to `code`."""
    token = builder.set(code)
    try:
        yield
    finally:
        builder.reset(token)


def traced(function: Callable[..., None]) -> Callable[..., None]:
    """Let Numba code call a function of symbolic numbers.

    The annotations say what each argument becomes: a float a `Real`, an integer an `Index`, and
    an address some `Memory`.
    """
    kinds = [kind for name, kind in function.__annotations__.items() if name != "return"]

    def convert(kind: type, value: ir.Value) -> Any:
        if kind is Real:
            return broadcast(value)
        return Index(value) if kind is Index else kind(Index(value))

    def emit(context: Any, code: ir.IRBuilder, signature: Any, packed: Any) -> Any:
        with tracing(code):
            function(*map(convert, kinds, cgutils.unpack_tuple(code, packed[0])))
        return context.get_dummy_value()

    def declare(context: Any, *arguments: Any) -> Any:
        return types.none(types.StarArgTuple.from_types(arguments)), emit

    declare.__name__ = function.__name__
    return intrinsic(declare)


@traced
def call(kernels: Indices, listing: Index, rows: Index, constants: Index) -> None:
    """Run the steps of a listing: each a kernel's number and its arguments' places, up to a -1."""
    code = builder.get()
    place = cgutils.alloca_once_value(code, listing.value)
    head, body, done = (code.append_basic_block() for _ in range(3))
    code.branch(head)
    with code.goto_block(head):
        step = Index(code.load(place))
        number = Indices(step)[0]
        code.cbranch(code.icmp_signed("<", number.value, WORD(0)), done, body)
    with code.goto_block(body):
        kernel = code.inttoptr(kernels[number].value, KERNEL.as_pointer())
        code.store(code.call(kernel, [(step + 8).value, rows.value, constants.value]), place)
        code.branch(head)
    code.position_at_end(done)
