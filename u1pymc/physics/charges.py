"""The power of ε in each entry of each matrix."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import ArrayLike, NDArray

CHARGED = {"Y_e": ("doublet", "singlet")}
MATRICES = {
    "weinberg": CHARGED | {"Y_ν": ("doublet", "doublet")},
    "dirac": CHARGED | {"Y_D": ("doublet", "neutrino")},
    "seesaw": CHARGED | {"Y_D": ("doublet", "neutrino"), "M_R": ("neutrino", "neutrino")},
}
"""For each mechanism, the fields on the rows and on the columns of each matrix."""


def powers(charges: Mapping[str, ArrayLike], mechanism: str) -> dict[str, NDArray[np.float64]]:
    """Give each matrix's signed powers, from each field's charges along the last axis."""
    arrays = {name: np.asarray(values, dtype=float) for name, values in charges.items()}
    return {
        matrix: arrays[rows][..., :, None] + arrays[columns][..., None, :]
        for matrix, (rows, columns) in MATRICES[mechanism].items()
    }


def effective(signed: ArrayLike, negative_powers: str | None) -> NDArray[np.float64]:
    """Apply the rule for negative powers. A holomorphic zero is an infinite power."""
    values = np.asarray(signed, dtype=float)
    return np.where(values < 0, np.inf if negative_powers == "zero" else -values, values)
