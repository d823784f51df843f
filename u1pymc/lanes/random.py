"""Random numbers, one stream per lane. NumPy's generators give one number at a time."""

import math

from u1pymc.lanes.maths import log, phase, sqrt, words
from u1pymc.lanes.memory import Rows
from u1pymc.lanes.numbers import REALS, WORDS, Complex, Real, builder


def uniforms(state: Rows) -> tuple[Real, Real]:
    """Draw two numbers in (0, 1), of 32 bits each, with SplitMix64 on the first row's bits."""
    code = builder.get()
    bits = code.add(code.bitcast(state[0].value, WORDS), words(0x9E3779B97F4A7C15))
    state[0] = Real(code.bitcast(bits, REALS))
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB), (31, 1)):
        bits = code.mul(code.xor(bits, code.lshr(bits, words(shift))), words(factor))
    halves = code.lshr(bits, words(32)), code.and_(bits, words(2**32 - 1))
    # With the exponent bits of 2^20, the low 32 bits of the mantissa are the fraction.
    high, low = (Real(code.bitcast(code.or_(half, words(1043 << 52)), REALS)) for half in halves)
    return high - (2.0**20 - 2.0**-33), low - (2.0**20 - 2.0**-33)


def normals(state: Rows) -> Complex:
    """Draw two standard normal numbers by the Box-Muller transform."""
    radius, turns = uniforms(state)
    return phase(math.tau * turns) * sqrt(-2 * log(radius))
