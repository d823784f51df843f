"""Elementary functions: NumPy's of plain numbers, and our own of symbolic ones.

Ours are good to a few units in the last place. The C library's take one number at a time,
which would undo the vectorisation.
"""

import math
from collections.abc import Callable, Iterable, Sequence
from functools import reduce, wraps
from operator import add
from typing import Any

import numpy as np
from llvmlite import ir

from u1pymc.lanes.numbers import LANES, REALS, WORDS, Complex, Real, builder, is_complex, where

TINY = 1e-300
_LOG2_HIGH, _LOG2_LOW = 0.693147180369123816490, 1.90821492927058770002e-10


def _or_plain(plain: Callable[[Any], Any]) -> Callable[[Any], Callable[[Any], Any]]:
    def decorate(symbolic: Any) -> Callable[[Any], Any]:
        return wraps(symbolic)(lambda x: (symbolic if isinstance(x, Real | Complex) else plain)(x))

    return decorate


def same(value: Any) -> Any:
    """Give a value another name."""
    return value


def words(number: int) -> ir.Constant:
    """Give a 64-bit constant in every lane."""
    return ir.Constant(WORDS, [number] * LANES)


def total(terms: Iterable[Any]) -> Any:
    """Add numbers, or all the entries of an array."""
    return reduce(add, terms.flat if isinstance(terms, np.ndarray) else terms)


def maximum(*numbers: Any) -> Real:
    """Give the largest number. A NaN in the first place is kept."""
    return reduce(lambda a, b: where(a < b, b, a), numbers)


def minimum(*numbers: Any) -> Real:
    """Give the smallest number. A NaN in the first place is kept."""
    return reduce(lambda a, b: where(a > b, b, a), numbers)


def ascending(numbers: Iterable[Real]) -> tuple[Real, Real, Real]:
    """Sort three numbers."""
    a, b, c = numbers
    return minimum(a, b, c), maximum(minimum(a, b), minimum(maximum(a, b), c)), maximum(a, b, c)


def square(number: Any) -> Any:
    """Give |x|² of a number, or of each entry of an array."""
    if isinstance(number, np.ndarray):
        return np.array([square(x) for x in number.flat]).reshape(number.shape)
    if is_complex(number):
        return number.real * number.real + number.imag * number.imag
    return number * number


@_or_plain(np.sqrt)
def sqrt(x: Real) -> Real:
    """Give the square root."""
    return x.apply("sqrt")


@_or_plain(np.floor)
def floor(x: Real) -> Real:
    """Round down."""
    return x.apply("floor")


def _series(x: Real, coefficients: Sequence[float]) -> Real:
    result: Any = coefficients[-1]
    for coefficient in coefficients[-2::-1]:
        result = result * x + coefficient
    return result


@_or_plain(np.exp)
def exp(x: Real) -> Real:
    """Give e^x: zero below -708, and at most e^709."""
    code = builder.get()
    inside = minimum(maximum(x, -708), 709)
    twos = floor(inside * (1 / math.log(2)) + 0.5)
    rest = inside - twos * _LOG2_HIGH - twos * _LOG2_LOW
    # Adding 2^52 leaves the biased exponent in the low bits.
    bits = code.bitcast((twos + (2.0**52 + 1023)).value, WORDS)
    power = Real(code.bitcast(code.shl(bits, words(52)), REALS))
    return where(x < -708, 0, power * _series(rest, [1 / math.factorial(k) for k in range(13)]))


@_or_plain(lambda x: np.log(np.where(x < 0, x, np.maximum(x, TINY))))
def log(x: Real) -> Real:
    """Give the natural logarithm: that of TINY down to zero, and NaN below."""
    code = builder.get()
    bits = code.bitcast(maximum(x, TINY).value, WORDS)
    root_half = int(np.float64(math.sqrt(0.5)).view(np.int64))
    exponent = code.ashr(code.sub(bits, words(root_half)), words(52))
    mantissa = Real(code.bitcast(code.sub(bits, code.shl(exponent, words(52))), REALS))
    twos = Real(code.sitofp(code.trunc(exponent, ir.VectorType(ir.IntType(32), LANES)), REALS))
    s = (mantissa - 1) / (mantissa + 1)
    result = twos * math.log(2) + s * _series(s * s, [2 / k for k in range(1, 20, 2)])
    return result + where(x < 0, math.nan, x - x)


def wrap(angle: Real) -> Real:
    """Bring an angle into [-π, π)."""
    return angle - math.tau * floor(angle * (1 / math.tau) + 0.5)


@_or_plain(lambda angle: np.exp(1j * angle))
def phase(angle: Real) -> Complex:
    """Give e^(i angle)."""
    half = 0.5 * wrap(angle)
    cos = _series(-half * half, [1 / math.factorial(k) for k in range(0, 21, 2)])
    sin = half * _series(-half * half, [1 / math.factorial(k) for k in range(1, 20, 2)])
    return Complex(cos * cos - sin * sin, 2 * sin * cos)


@_or_plain(lambda z: np.angle(z) % math.tau)
def argument(z: Complex) -> Real:
    """Give the argument in [0, 2π]; zero at the origin."""
    x, y = abs(z.real), abs(z.imag)
    t = minimum(x, y) / maximum(x, y, TINY)
    far = t > math.tan(math.pi / 8)
    t = where(far, (t - 1) / (t + 1), t)
    angle = where(far, math.pi / 4, 0) + t * _series(-t * t, [1 / k for k in range(1, 38, 2)])
    angle = where(y > x, math.pi / 2 - angle, angle)
    angle = where(z.real < 0, math.pi - angle, angle)
    return where(z.imag < 0, math.tau - angle, angle)


def direction(z: Complex) -> Complex:
    """Give z / |z|; one at the origin."""
    size = square(z)
    return where(size > TINY, z * (1 / sqrt(size)), 1 + 0j)
