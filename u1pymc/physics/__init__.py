"""Formulas for 3×3 mass matrices. Each runs on NumPy numbers, and compiles through `lanes`."""
