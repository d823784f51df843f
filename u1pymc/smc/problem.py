"""A PyMC model as branches for the sampler.

An Op in its graph may know a fast form: compiled parts that integrate some of the model's terms.
The other terms, or the whole model if there is no such Op, are evaluated from the graph.
"""

import math
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any, NoReturn, Protocol

import numpy as np
import pymc as pm
from numpy.typing import NDArray
from pytensor.graph import ancestors
from pytensor.tensor import TensorVariable

from u1pymc.errors import InputError
from u1pymc.lanes.tables import IMPOSSIBLE
from u1pymc.smc.additions import Additions
from u1pymc.smc.axes import Axes
from u1pymc.smc.callback import extend
from u1pymc.smc.parts import Part
from u1pymc.smc.solving import Branch
from u1pymc.smc.target import Target


def refuse_unreached() -> NoReturn:
    """Say that a search has failed."""
    raise InputError(
        "The sampler found no evidence: the likelihood was zero, NaN or below e^-100000 wherever "
        "it tried, which does not prove that it is so everywhere. Check the data and the priors."
    )


class FastForm(Protocol):
    """What an Op's method `fast_form(model, node)` gives."""

    @property
    def covered(self) -> Collection[TensorVariable]:
        """The free variables, observed ones and potentials that it integrates. It may be none."""

    def branches(self) -> Sequence[Branch]:
        """Give the branches whose evidences add up to that of those terms."""

    def draws(self, way: Any, particles: NDArray[np.float64]) -> dict[str, NDArray]:
        """Give the covered free variables by name."""

    def densities(self, way: Any, particles: NDArray[np.float64]) -> dict[tuple[str, ...], NDArray]:
        """Give the sampled log density of groups of terms, and beside it a tolerance."""


def find_fast_form(model: pm.Model) -> Any:
    """Give the fast form of the first Op in the graph that has one, or None."""
    named = [*model.basic_RVs, *model.potentials, *model.deterministics]
    nodes = (x.owner for x in ancestors(named) if x.owner and hasattr(x.owner.op, "fast_form"))
    return next((node.op.fast_form(model, node) for node in nodes), None)


@dataclass(frozen=True)
class Extended:
    """A way of the fast form, if there is one, followed by latents for the added variables."""

    target: Target
    base: Any
    axes: Axes | None = None


class Problem:
    """A model's fast form and the additions to it, joined."""

    def __init__(self, model: pm.Model, form: FastForm | None, rng: np.random.Generator) -> None:
        self.form, self.rng = form if form and form.covered else None, rng
        self.additions = Additions(model, self.form.covered if self.form else ())
        self.is_compiled = bool(self.form) and self.additions.are_inert

    def branches(self) -> list[Branch[Extended]]:
        """Give the branches whose evidences add up to the model's."""
        if self.form is None:
            return [Branch("", "the model", 0, [Part(partial(self._ways, lambda: [None]))])]
        return [x._replace(parts=map(self._part, x.parts)) for x in self.form.branches()]

    def draws(self, way: Extended, particles: NDArray[np.float64]) -> dict[str, NDArray]:
        """Give every free variable by name."""
        found = self.form.draws(way.base, self.own(way.base, particles)) if self.form else {}
        if not self.additions.free:
            return found
        known, latents = self._split(way.base, particles)
        if way.axes:
            return found | self.additions.natural(known, way.axes.values(latents))
        drawn = self.additions.draw(known, len(particles), self.rng)
        return found | self.additions.natural(known, drawn)

    @staticmethod
    def own(base: Any, particles: NDArray[np.float64]) -> NDArray[np.float64]:
        """Give the columns that belong to the fast form."""
        return particles[:, : len(base.target.latents) if base else 0]

    def _part(self, part: Part) -> Part[Extended]:
        def divide(way: Extended, particles: NDArray[np.float64]) -> list[Part[Extended]]:
            smaller = part.divide(way.base, self.own(way.base, particles)) if part.divide else []
            return list(map(self._part, smaller))

        ways, ceiling = partial(self._ways, part.ways), part.ceiling + self._peak
        return Part(ways, ceiling, part.suspect, part.divide and divide, part.depth)

    def _ways(self, ways: Callable[[], Iterable[Any]]) -> Iterator[Extended]:
        """Start the added variables from their prior and, as a check, from a broad reference.

        The second finds what is too rare under the prior to be drawn.
        """
        if self.is_compiled:
            start = partial(_scaled, self._peak) if self._peak else None
            yield from (Extended(replace(way.target, start=start), way) for way in ways())
            return
        first, *others = ways()
        yield from (self._extended(way, broad=False) for way in (first, *others))
        if self.additions.free and self.additions.are_normalised:
            yield self._extended(first, broad=True)

    def _extended(self, way: Any, broad: bool) -> Extended:
        draws = self._with_rare_values() if broad else self.additions.draws[1]
        axes, sizes = Axes.about(draws, self.additions.discrete, broad), self.additions.sizes
        blocks = [size for size in (sizes.count(1), *(n for n in sizes if n > 1)) if size]
        # A model with no free variable still needs something to move.
        blocks = blocks if blocks or way else [1]
        target = extend(way and way.target, blocks, partial(self._density, way, axes, broad))
        start = None if broad or not sizes else partial(self._start, way, axes)
        return Extended(replace(target, start=start), way, axes)

    def _split(self, way: Any, particles: NDArray[np.float64]) -> tuple[list[NDArray], NDArray]:
        own = self.own(way, particles)
        known = self.additions.known(self.form.draws(way, own)) if self.form else []
        return known, particles[:, own.shape[1] :][:, : len(self.additions.discrete)]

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
        known, draws = self.additions.draws
        found = [draws]
        for column in np.flatnonzero(self.additions.discrete):
            trials = draws[:1].repeat(201, axis=0)
            trials[:, column] += np.arange(-100, 101)
            _, prior = self.additions.densities([x[:1].repeat(201, axis=0) for x in known], trials)
            found.append(trials[prior > prior.max() - 40])
        return np.vstack(found)

    @cached_property
    def _peak(self) -> float:
        """Judge the most that the added terms can raise log Z."""
        if not self.additions.terms:
            return 0.0
        likelihood, _ = self.additions.densities(*self.additions.draws)
        peak = np.nanmax(likelihood, initial=-math.inf)
        if self.is_compiled:
            return float(peak)
        # Where draws of the prior come nowhere near, they tell nothing of the peak.
        return float(peak) + 5 if (likelihood > peak - 5).sum() >= 5 else math.inf


def _scaled(log_z: float, particles: NDArray, rng: np.random.Generator) -> tuple[NDArray, float]:
    return particles, log_z
