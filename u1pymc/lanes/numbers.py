"""Symbolic real and complex numbers, whose arithmetic emits LLVM vector instructions."""

from __future__ import annotations

import operator
from collections.abc import Callable
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any

import numpy as np
from llvmlite import ir
from numpy.typing import NDArray

LANES = 16
REALS = ir.VectorType(ir.DoubleType(), LANES)
WORDS = ir.VectorType(ir.IntType(64), LANES)

builder: ContextVar[ir.IRBuilder] = ContextVar("builder")
"""Where instructions go while a formula is traced."""

Array = NDArray[Any]
"""A NumPy array of plain or symbolic numbers, so that `@` and broadcasting work on both."""


def lift(number: Real | float) -> ir.Value:
    """Give the LLVM vector for a symbolic number or a constant."""
    return number.value if isinstance(number, Real) else ir.Constant(REALS, [float(number)] * LANES)


def _arithmetic(instruction: str, reflected: bool = False) -> Callable[[Real, Any], Any]:
    def method(self: Real, other: Any) -> Any:
        if isinstance(other, Complex | np.ndarray):
            return NotImplemented
        if isinstance(other, complex):
            pair = Complex(self, 0), Complex(other.real, other.imag)
            return getattr(operator, instruction[1:])(*pair[:: -1 if reflected else 1])
        operands = (lift(other), self.value) if reflected else (self.value, lift(other))
        return Real(getattr(builder.get(), instruction)(*operands, flags=["contract"]))

    return method


def _comparison(sign: str) -> Callable[[Real, Any], Mask]:
    return lambda self, other: Mask(builder.get().fcmp_ordered(sign, self.value, lift(other)))


@dataclass(frozen=True, eq=False)
class Mask:
    """One truth value per lane. Any comparison with NaN is false."""

    value: ir.Value

    def __and__(self, other: Mask) -> Mask:
        return Mask(builder.get().and_(self.value, other.value))

    def __or__(self, other: Mask) -> Mask:
        return Mask(builder.get().or_(self.value, other.value))

    def __bool__(self) -> bool:
        raise TypeError("lanes may disagree: choose with `where`")


@dataclass(frozen=True, eq=False)
class Real:
    """One double per lane."""

    value: ir.Value

    __add__ = __radd__ = _arithmetic("fadd")
    __mul__ = __rmul__ = _arithmetic("fmul")
    __sub__, __rsub__ = _arithmetic("fsub"), _arithmetic("fsub", reflected=True)
    __truediv__, __rtruediv__ = _arithmetic("fdiv"), _arithmetic("fdiv", reflected=True)
    __lt__, __le__ = _comparison("<"), _comparison("<=")
    __gt__, __ge__ = _comparison(">"), _comparison(">=")

    imag = 0.0

    @property
    def real(self) -> Real:
        """The number itself."""
        return self

    def __neg__(self) -> Real:
        return Real(builder.get().fneg(self.value))

    def __abs__(self) -> Real:
        return self.apply("fabs")

    def apply(self, name: str) -> Real:
        """Call the LLVM intrinsic of one argument with that name."""
        code, name = builder.get(), f"llvm.{name}.v{LANES}f64"
        kind = ir.FunctionType(REALS, [REALS])
        function = code.module.globals.get(name) or ir.Function(code.module, kind, name)
        return Real(code.call(function, [self.value]))


@dataclass(frozen=True, eq=False)
class Complex:
    """One complex number per lane."""

    real: Any
    imag: Any

    def __add__(self, other: Any) -> Complex:
        if is_complex(other):
            return Complex(self.real + other.real, self.imag + other.imag)
        return Complex(self.real + other, self.imag)

    def __sub__(self, other: Any) -> Complex:
        return Complex(self.real - other.real, self.imag - other.imag)

    def __rsub__(self, other: Any) -> Complex:
        return -self + other

    def __mul__(self, other: Any) -> Any:
        if isinstance(other, np.ndarray):
            return NotImplemented
        if is_complex(other):
            real = self.real * other.real - self.imag * other.imag
            return Complex(real, self.real * other.imag + self.imag * other.real)
        return Complex(self.real * other, self.imag * other)

    def __neg__(self) -> Complex:
        return Complex(-self.real, -self.imag)

    def conjugate(self) -> Complex:
        """Give the complex conjugate. NumPy's `conj` calls this."""
        return Complex(self.real, -self.imag)

    __radd__ = __add__
    __rmul__ = __mul__


def is_complex(number: Any) -> bool:
    """Tell a complex number, plain or symbolic, from a real one."""
    return isinstance(number, Complex | complex)


def cartesian(real: Any, imag: Any) -> Any:
    """Make a complex number, symbolic if either part is."""
    is_symbolic = isinstance(real, Real) or isinstance(imag, Real)
    return Complex(real, imag) if is_symbolic else complex(real, imag)


def array(items: Any) -> Array:
    """Collect nested lists of numbers."""
    return np.array(items)


def where(mask: Any, yes: Any, no: Any) -> Any:
    """Choose between two numbers, or two arrays of them, by one comparison for each particle."""
    if not isinstance(mask, Mask):
        return np.where(mask, yes, no)[()]
    if isinstance(yes, np.ndarray) or isinstance(no, np.ndarray):
        return np.frompyfunc(lambda a, b: where(mask, a, b), 2, 1)(yes, no)
    if is_complex(yes) or is_complex(no):
        return Complex(where(mask, yes.real, no.real), where(mask, yes.imag, no.imag))
    return Real(builder.get().select(mask.value, lift(yes), lift(no)))
