"""What inference hands to the result file."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

MATRIX_DIMS = ("row", "column", "part")
COORDS = {
    **{name: [1, 2, 3] for name in ("row", "column", "generation")},
    "entry": [11, 12, 13, 22, 23, 33],
    "part": ["re", "im"],
}


@dataclass(frozen=True)
class Outcome:
    """An evidence and its draws.

    Draws have shape (chain, draw, ...). They hold every free variable and named quantity of the
    PyMC model, but in the posterior `inverted` only with both orderings.
    """

    log_evidence: float
    """-inf for an excluded model, and NaN where the sampler found nothing."""
    log_evidence_error: float
    run_log_evidences: NDArray[np.float64]
    posterior: Mapping[str, NDArray]
    """Empty where log Z is not finite."""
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
    log_likelihood: Mapping[str, NDArray] = field(default_factory=dict)
    """Each measurement's, at the posterior's draws."""
    dims: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """The dimensions, after chain and draw, of the variables that are not scalars."""
