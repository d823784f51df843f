"""Formulas in plain Python that run on NumPy numbers, or compile to vector instructions.

To compile it, a formula is run once on symbolic numbers, each standing for `LANES` particles, and
the operations that it performs are recorded. Numba's own loop vectoriser gives up on code that
calls `exp` or `log`, or that is as long as a diagonalisation. No physics lives here, and what
formulas import (`numbers`, `maths`, `tables`, `rules`) loads no compiler.
"""
