"""What inference hands to the result file."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

MATRIX_DIMS = ("row", "column", "part")
DIMS = {
    **dict.fromkeys(("y_e", "y_nu", "y_dirac", "y_majorana"), MATRIX_DIMS),
    **dict.fromkeys(("singlet_charges", "doublet_charges", "neutrino_charges"), ("generation",)),
}
"""The dimensions, after chain and draw, of the variables that are not scalars."""
COORDS = {"row": [1, 2, 3], "column": [1, 2, 3], "part": ["re", "im"], "generation": [1, 2, 3]}


@dataclass(frozen=True)
class Outcome:
    """An evidence and its draws.

    Draws have shape (chain, draw, ...). They hold `epsilon`, every observable (Dirac neutrinos
    have no Majorana phases), `inverted` (0 or 1; in the posterior only with both orderings), the
    coefficients, and the charges of each free field.
    """

    log_evidence: float
    """-inf for an excluded model."""
    log_evidence_error: float
    run_log_evidences: NDArray[np.float64]
    posterior: Mapping[str, NDArray]
    """Empty for an excluded model."""
    prior: Mapping[str, NDArray]
    coordinates: str
    """`aligned`, `direct`, or `mixed` where only one sector is aligned."""
    moves: int
    """Particle moves spent."""
    orderings: Mapping[str, tuple[float, float]] = field(default_factory=dict)
    """log Z and its error for each ordering."""
    excluded: str = ""
    """Why the model cannot produce the data, if it cannot."""
    unconverged: str = ""
    """Why the evidence is not to be trusted, if it is not."""
    notes: tuple[str, ...] = ()
