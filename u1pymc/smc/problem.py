"""A PyMC model as parts for the sampler.

A model's builder may offer a shortcut: compiled parts that integrate the model as it then stood.
Whatever has been added since, or the whole model if there is no shortcut, is read off its graph.
"""

import math
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any, NoReturn, Protocol

import numpy as np
import pymc as pm
from numpy.typing import NDArray
from pytensor.tensor import TensorVariable

from u1pymc.errors import InputError
from u1pymc.lanes.tables import IMPOSSIBLE
from u1pymc.smc.additions import Additions
from u1pymc.smc.axes import Axes
from u1pymc.smc.callback import extend
from u1pymc.smc.parts import Part
from u1pymc.smc.target import Target

_PRIOR_DRAWS = 2000


def refuse_unreached() -> NoReturn:
    """Say that a search has failed."""
    raise InputError(
        "The sampler found no evidence: the likelihood was zero, NaN or below e^-100000 wherever "
        "it tried, which does not prove that it is so everywhere. Check the data and the priors."
    )


class Shortcut(Protocol):
    """Compiled parts whose evidences add up to that of some of a model's terms."""

    @property
    def covered(self) -> Collection[TensorVariable]:
        """Those terms: free variables, observed ones and potentials."""

    def parts(self) -> Sequence[Part]:
        """Give the parts."""

    def values(self, way: Any, particles: NDArray[np.float64]) -> list[NDArray]:
        """Give the value variables of the covered free variables, in the model's order."""


def offer(model: pm.Model, shortcut: Shortcut) -> None:
    """Attach a shortcut to a model."""
    model.smc_shortcut = shortcut


@dataclass(frozen=True)
class Course:
    """A way of the shortcut, if there is one, followed by latents for the added variables."""

    target: Target
    base: Any
    axes: Axes | None = None


class Problem:
    """A model's shortcut and additions, joined."""

    def __init__(self, model: pm.Model, rng: np.random.Generator) -> None:
        self.shortcut: Shortcut | None = getattr(model, "smc_shortcut", None)
        self.additions, self.rng = (
            Additions(model, self.shortcut.covered if self.shortcut else ()),
            rng,
        )

    def parts(self) -> list[Part[Course]]:
        """Give the parts whose evidences add up to the model's."""
        if self.shortcut is None:
            return [Part(partial(self._courses, lambda: [None]))]
        return [self._part(part) for part in self.shortcut.parts()]

    def values(self, course: Course, particles: NDArray[np.float64]) -> list[NDArray]:
        """Give a value for each of the additions' `inputs`."""
        known, latents = self._split(course.base, particles)
        return self.additions.arguments(
            known, course.axes.values(latents) if course.axes else latents
        )

    def _part(self, part: Part) -> Part[Course]:
        def divide(course: Course, particles: NDArray[np.float64]) -> list[Part[Course]]:
            own = particles[:, : len(course.base.target.latents)]
            return [self._part(x) for x in part.divide(course.base, own)] if part.divide else []

        ceiling = part.ceiling + self._peak
        return Part(partial(self._courses, part.ways), ceiling, part.suspect, divide)

    def _courses(self, ways: Callable[[], Iterable[Any]]) -> Iterator[Course]:
        """Start the added variables from their prior and, as a check, from a broad reference.

        The second finds what is too rare under the prior to be drawn.
        """
        if not self.additions:
            yield from (Course(way.target, way) for way in ways())
            return
        first, *others = ways()
        yield from (self._course(way, broad=False) for way in (first, *others))
        if self.additions.free:
            yield self._course(first, broad=True)

    def _course(self, way: Any, broad: bool) -> Course:
        draws = self._with_rare_values() if broad else self._draws[1]
        axes, sizes = Axes.about(draws, self.additions.discrete, broad), self.additions.sizes
        blocks = [size for size in (sizes.count(1), *(n for n in sizes if n > 1)) if size]
        # A model with no free variable still needs something to move.
        blocks = blocks if blocks or way else [1]
        target = extend(way and way.target, blocks, partial(self._density, way, axes, broad))
        start = None if broad or not sizes else partial(self._start, way, axes)
        return Course(replace(target, start=start), way, axes)

    def _split(self, way: Any, particles: NDArray[np.float64]) -> tuple[list[NDArray], NDArray]:
        size = len(way.target.latents) if way else 0
        known = self.shortcut.values(way, particles[:, :size]) if self.shortcut else []
        return known, particles[:, size : size + len(self.additions.discrete)]

    def _density(
        self, way: Any, axes: Axes, broad: bool, particles: NDArray
    ) -> tuple[NDArray, NDArray]:
        known, latents = self._split(way, particles)
        with np.errstate(all="ignore"):
            likelihood, prior = self.additions.densities(known, axes.values(latents))
            prior = prior + axes.log_jacobian(latents)
        return (likelihood + prior, np.zeros(len(prior))) if broad else (likelihood, prior)

    def _start(
        self, way: Any, axes: Axes, particles: NDArray, rng: np.random.Generator
    ) -> tuple[NDArray[np.float64], float]:
        known, latents = self._split(way, particles)
        drawn = axes.latents(self.additions.draw(known, len(particles), rng), rng)
        valid = np.flatnonzero(np.isfinite(drawn).all(axis=1))
        if not len(valid):
            return particles, IMPOSSIBLE
        whole = np.hstack([particles[:, : -latents.shape[1]], drawn])
        return whole[np.resize(valid, len(whole))], math.log(len(valid) / len(whole))

    def _with_rare_values(self) -> NDArray[np.float64]:
        """Add to the prior's draws the far values that each discrete variable can take."""
        known, draws = self._draws
        found = [draws]
        for column in np.flatnonzero(self.additions.discrete):
            trials = draws[:1].repeat(201, axis=0)
            trials[:, column] += np.arange(-100, 101)
            _, prior = self.additions.densities([x[:1].repeat(201, axis=0) for x in known], trials)
            found.append(trials[prior > prior.max() - 40])
        return np.vstack(found)

    @cached_property
    def _draws(self) -> tuple[list[NDArray], NDArray[np.float64]]:
        return self.additions.draw_all(_PRIOR_DRAWS, self.rng)

    @cached_property
    def _peak(self) -> float:
        """Judge the most that the added terms can raise log Z."""
        if not self.additions.terms:
            return 0.0
        likelihood, _ = self.additions.densities(*self._draws)
        peak = np.nanmax(likelihood, initial=-math.inf)
        # Where draws of the prior come nowhere near, they tell nothing of the peak.
        return float(peak) + 5 if (likelihood > peak - 5).sum() >= 5 else math.inf
