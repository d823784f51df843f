"""How hard the sampler works."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Sampler:
    """How hard to work."""

    precision: float = 0.05
    coordinates: Literal["auto", "aligned", "direct"] = "auto"
    runs: int = 16
    particles: int = 512
    """In each run, to begin with."""
    draws: int = 500
    """Posterior draws stored for each run."""
    budget: float = 5e8
    """The most particle moves to spend. It is no time limit, so it ends alike on any machine."""
    cores: int | None = None
    """None means all that the process may use."""
