"""What inference hands to the result file."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray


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
    posterior: Mapping[str, NDArray] = field(default_factory=dict)
    """Empty where log Z is not finite."""
    prior: Mapping[str, NDArray] = field(default_factory=dict)
    coordinates: str = "direct"
    """`aligned`, `direct`, or `mixed` where only some sectors are aligned."""
    moves: int = 0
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
    observed: Mapping[str, Any] = field(default_factory=dict)
    """The values of observed variables that are not the spec's."""
    coords: Mapping[str, Any] = field(default_factory=dict)
    dims: Mapping[str, Sequence[str | None]] = field(default_factory=dict)
    """The dimensions, after chain and draw, of the variables that are not scalars."""
