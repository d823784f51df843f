"""Formulas in plain Python, compiled by Numba to vector instructions across particles.

A formula is run once on symbolic numbers, each standing for `LANES` particles, and the operations
that it performs become the body of a Numba intrinsic. Numba's own loop vectoriser gives up on
code that calls `exp` or `log`, or that is as long as a diagonalisation. No physics lives here.
"""

import sys

from u1pymc.environment import require_memory

LIBRARIES_MB = 500
"""A little less than Numba, SciPy and PyMC map. They can hang or crash if it runs out."""

if "numba" not in sys.modules:
    require_memory(LIBRARIES_MB)
