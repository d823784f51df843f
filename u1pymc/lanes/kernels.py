"""A formula as machine code. It is told where its arguments lie, so any program can call it."""

import threading
from collections.abc import Callable, Iterable
from functools import cache
from typing import Any, NamedTuple

import llvmlite.binding as llvm
import numpy as np
from llvmlite import ir
from numpy.typing import NDArray

from u1pymc import caches, interrupts, sources
from u1pymc.environment import require_memory
from u1pymc.lanes.cache import COMPILING_MB, digest, folder, host, keep
from u1pymc.lanes.memory import KERNEL, Constants, Index, Indices, Rows, tracing
from u1pymc.lanes.numbers import Complex
from u1pymc.lanes.rules import Kind


class Kernel(NamedTuple):
    """A formula with its settings, for inputs of given kinds."""

    formula: Callable[..., Any]
    settings: tuple[Any, ...]
    inputs: tuple[Kind, ...]
    outputs: int
    """How many there are."""

    def apply(self, arguments: Iterable[Any]) -> list[NDArray]:
        """Call the formula, on plain or symbolic numbers."""
        results = self.formula(*self.settings, *arguments)
        return [np.array(x) for x in (results if self.outputs > 1 else [results])]


@cache
def output_kinds(kernel: Kernel) -> list[Kind]:
    """Find what a kernel gives, by trying it on plain numbers."""
    trials = (
        np.ones(2**14 if x.home == "table" else x.shape, complex if x.is_complex else float)[()]
        for x in kernel.inputs
    )
    with np.errstate(all="ignore"):
        return [Kind(x.shape, np.iscomplexobj(x)) for x in kernel.apply(trials)]


_lock = threading.RLock()
_addresses: dict[Kernel, int] = {}
_tables: dict[tuple[Kernel, ...], NDArray[np.int64]] = {}


def addresses(kernels: tuple[Kernel, ...]) -> NDArray[np.int64]:
    """Give each kernel's address, having loaded or compiled those that are new to this process."""
    with _lock:
        if kernels in _tables:
            return _tables[kernels]
        missing = [kernel for kernel in dict.fromkeys(kernels) if kernel not in _addresses]
        place = folder() if missing else None
        for kernel in missing:
            with interrupts.held():
                _addresses[kernel] = _load(kernel, place)
        return _tables.setdefault(kernels, np.array([_addresses[x] for x in kernels], np.int64))


def _load(kernel: Kernel, place: Any) -> int:
    module, name = kernel.formula.__module__, kernel.formula.__qualname__
    # Only the package's source names the cache, and only a formula with a name of its own is known.
    is_ours = module in sources.snapshot().texts and name.isidentifier()
    symbol = f"kernel_{digest((module, name, kernel[1:], is_ours or len(_addresses)))}"
    if not (code := caches.fetch(place / f"{symbol}.o") if is_ours else None):
        require_memory(COMPILING_MB)
        code = _machine().emit_object(llvm.parse_assembly(str(_trace(kernel, symbol))))
        if is_ours:
            keep(place / f"{symbol}.o", code)
    _engine().add_object_file(llvm.ObjectFileRef.from_data(code))
    _engine().finalize_object()
    return _engine().get_function_address(symbol)


def _machine() -> llvm.TargetMachine:
    target = llvm.Target.from_triple(llvm.get_process_triple())
    return target.create_target_machine(*host(), opt=3, codemodel="jitdefault", jit=True)


@cache
def _engine() -> llvm.ExecutionEngine:
    return llvm.create_mcjit_compiler(llvm.parse_assembly(""), _machine())


def _trace(kernel: Kernel, symbol: str) -> ir.Module:
    function = ir.Function(ir.Module(), KERNEL, symbol)
    code = ir.IRBuilder(function.append_basic_block())
    start, work, constants = map(Index, function.args)
    with tracing(code):
        places = Indices(start)
        arguments = [
            _read(kind, places[k], Rows(work), Constants(constants))
            for k, kind in enumerate(kernel.inputs)
        ]
        outputs = zip(kernel.apply(arguments), output_kinds(kernel), strict=True)
        for k, (value, kind) in enumerate(outputs, len(arguments)):
            parts = [(z.real, z.imag)[: 1 + kind.is_complex] for z in value.flat]
            rows = Rows(work).after(places[k])
            for row, part in enumerate(x for pair in parts for x in pair):
                rows[row] = part
        code.ret((start + 8 * (len(arguments) + kernel.outputs)).value)
    return function.module


def _read(kind: Kind, place: Index, work: Rows, constants: Constants) -> Any:
    if kind.home == "table":
        return constants.follow(place)
    is_own = kind.home == "particle"
    memory = work.after(place) if is_own else Constants(constants.address + place * 8)
    parts = [memory[k] for k in range(np.prod(kind.real_shape, dtype=int))]
    numbers = list(map(Complex, parts[::2], parts[1::2])) if kind.is_complex else parts
    return np.array(numbers).reshape(kind.shape)[()]
