"""What the sampler is given: parts whose evidences add up, each with rival ways to integrate it.

Every way is unbiased, yet one that loses a mode is low in nearly every run, with a small scatter.
Modes that are known to compete are therefore parts of their own, and ways that lose different
modes check each other.
"""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Generic, Protocol, TypeVar

import numpy as np
from numpy.typing import NDArray

from u1pymc.smc.target import Target


class Way(Protocol):
    """A target, inside whatever its maker needs to read the particles."""

    @property
    def target(self) -> Target:
        """What to integrate."""


DEEP = 70.0
W = TypeVar("W", bound=Way)


@dataclass(frozen=True)
class Part(Generic[W]):
    """One term of the evidence."""

    ways: Callable[[], Iterable[W]]
    """The preferred one first. It is not called for a part that cannot matter."""
    ceiling: float = math.inf
    """The most that its log Z can be."""
    suspect: bool = False
    """Whether it is of a kind whose ways lose modes even where their runs agree well."""
    divide: Callable[[W, NDArray[np.float64]], Sequence["Part[W]"]] | None = None
    """Gives smaller parts, or none, from a rough posterior in one of the ways."""
    depth: float = DEEP
    """The fine-tuning, in log Z below the ceiling, beyond which a rough way needs support."""
