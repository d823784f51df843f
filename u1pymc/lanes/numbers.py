"""Symbolic real and complex numbers. Arithmetic on them emits LLVM vector instructions."""

from __future__ import annotations

from collections.abc import Callable
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any

import numpy as np
from llvmlite import ir
from numba.core.cgutils import get_or_insert_function
from numpy.typing import NDArray

LANES = 16
REALS = ir.VectorType(ir.DoubleType(), LANES)
WORDS = ir.VectorType(ir.IntType(64), LANES)

builder: ContextVar[ir.IRBuilder] = ContextVar("builder")
"""Where instructions go while a formula is traced."""

Array = NDArray[Any]
"""A NumPy array of `Real` or `Complex` objects, so that `@` and broadcasting work."""


def lift(number: Real | float) -> ir.Value:
    """Give the LLVM vector for a symbolic number or a constant."""
    return number.value if isinstance(number, Real) else ir.Constant(REALS, [float(number)] * LANES)


def _arithmetic(instruction: str, reflected: bool = False) -> Callable[[Real, Any], Any]:
    def method(self: Real, other: Any) -> Any:
        if isinstance(other, Complex | np.ndarray):
            return NotImplemented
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

    def __neg__(self) -> Real:
        return Real(builder.get().fneg(self.value))

    def __abs__(self) -> Real:
        return self.apply("fabs")

    def apply(self, name: str) -> Real:
        """Call the LLVM intrinsic of one argument with that name."""
        code = builder.get()
        kind = ir.FunctionType(REALS, [REALS])
        function = get_or_insert_function(code.module, kind, f"llvm.{name}.v{LANES}f64")
        return Real(code.call(function, [self.value]))


@dataclass(frozen=True, eq=False)
class Complex:
    """One complex number per lane."""

    re: Any
    im: Any

    def __add__(self, other: Any) -> Complex:
        if isinstance(other, Complex):
            return Complex(self.re + other.re, self.im + other.im)
        return Complex(self.re + other, self.im)

    def __sub__(self, other: Complex) -> Complex:
        return Complex(self.re - other.re, self.im - other.im)

    def __mul__(self, other: Any) -> Any:
        if isinstance(other, np.ndarray):
            return NotImplemented
        if isinstance(other, Complex):
            re = self.re * other.re - self.im * other.im
            return Complex(re, self.re * other.im + self.im * other.re)
        return Complex(self.re * other, self.im * other)

    def __neg__(self) -> Complex:
        return Complex(-self.re, -self.im)

    def conjugate(self) -> Complex:
        """Give the complex conjugate. NumPy's `conj` calls this."""
        return Complex(self.re, -self.im)

    __radd__ = __add__
    __rmul__ = __mul__


def array(items: Any) -> Array:
    """Collect nested lists of symbolic numbers."""
    return np.array(items, dtype=object)


def where(mask: Mask, yes: Any, no: Any) -> Any:
    """Choose lane by lane between two numbers, or two arrays of them."""
    if isinstance(yes, np.ndarray) or isinstance(no, np.ndarray):
        return np.frompyfunc(lambda a, b: where(mask, a, b), 2, 1)(yes, no)
    if isinstance(yes, Complex):
        return Complex(where(mask, yes.re, no.re), where(mask, yes.im, no.im))
    return Real(builder.get().select(mask.value, lift(yes), lift(no)))
