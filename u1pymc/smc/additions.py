"""The variables and terms of a PyMC model that no compiled target covers, read off its graph."""

import math
from collections.abc import Callable, Collection, Mapping, Sequence
from functools import cached_property
from typing import Any

import numpy as np
import pymc as pm
import pytensor.tensor as pt
from numpy.typing import NDArray
from pymc.distributions.transforms import circular
from pytensor.graph import ancestors, graph_replace
from pytensor.tensor import TensorVariable

from u1pymc.errors import InputError
from u1pymc.smc.batch import batched, draw_prior, to_value
from u1pymc.smc.graphs import free_ancestors

_PRIOR_DRAWS = 2000


class Additions:
    """Their values are the columns of one array. `known` are the other free variables' values."""

    def __init__(self, model: pm.Model, covered: Collection[TensorVariable]) -> None:
        self.model = model
        self.given = [rv for rv in model.free_RVs if rv in covered]
        self.terms = [x for x in (*model.observed_RVs, *model.potentials) if x not in covered]
        free = [rv for rv in model.free_RVs if rv not in covered]
        for rv in free:
            _check_proper(model, rv)
        shapes = [x.shape[1:] for x in self._draw(free, None, 1, np.random.default_rng(0))]
        # Scalars come first, to share one block and so move along their correlations.
        self.shapes = dict(
            sorted(zip(free, shapes, strict=True), key=lambda x: math.prod(x[1]) > 1)
        )
        self.free, self.sizes = list(self.shapes), [math.prod(x) for x in self.shapes.values()]
        self.discrete = np.repeat([rv.dtype[0] != "f" for rv in self.free], self.sizes).astype(bool)
        self.inputs = [model.rvs_to_values[rv] for rv in (*self.given, *self.free)]

    @cached_property
    def are_inert(self) -> bool:
        """Whether they only multiply the evidence by a number, so that they need no sampling."""
        sources = [x for term in self.terms for x in (term.owner.inputs if term.owner else ())]
        if free_ancestors(self.model, sources):
            return False
        return not self.free or bool(np.isfinite(self.draws[1]).all())

    @property
    def are_normalised(self) -> bool:
        """Whether their densities integrate to one. LKJ's do not, and a user's own need not."""
        kinds = (type(rv.owner.op).__name__ for rv in self.free)
        return not any("LKJ" in kind or kind.startswith("CustomDist") for kind in kinds)

    @cached_property
    def draws(self) -> tuple[list[NDArray], NDArray[np.float64]]:
        """Draws from the prior, of the known values too."""
        rng = np.random.default_rng(0)
        known = self._draw(self.given, None, _PRIOR_DRAWS, rng)
        return known, self.draw(known, _PRIOR_DRAWS, rng)

    def known(self, draws: Mapping[str, NDArray]) -> list[NDArray]:
        """Put the covered free variables on the scale of their value variables."""
        return self._to_values(*(draws[rv.name] for rv in self.given))

    def natural(self, known: Sequence[NDArray], columns: NDArray[np.float64]) -> dict[str, NDArray]:
        """Give the added free variables by name, on their own scale."""
        values = self._from_values(*self.arguments(known, columns))
        return {rv.name: x for rv, x in zip(self.free, values, strict=True)}

    @cached_property
    def _to_values(self) -> Callable[..., list[NDArray]]:
        return batched(self.given, [to_value(self.model, rv, rv) for rv in self.given])

    @cached_property
    def _from_values(self) -> Callable[..., list[NDArray]]:
        return batched(self.inputs, self.model.replace_rvs_by_values(self.free))

    @cached_property
    def _densities(self) -> Callable[..., list[NDArray]]:
        try:
            return batched(self.inputs, self._log_densities())
        except NotImplementedError:
            names = ", ".join(str(x.name) for x in self.terms)
            raise InputError(
                f"PyMC has no density for one of {names}. Observe a random variable, such as a "
                "Normal about the quantity, and not the quantity itself."
            ) from None

    def arguments(self, known: Sequence[NDArray], columns: NDArray[np.float64]) -> list[NDArray]:
        """Give a value for each of `inputs`."""
        parts = np.split(columns, np.cumsum(self.sizes), axis=1)[:-1]
        own = (
            x.reshape(len(x), *shape) for x, shape in zip(parts, self.shapes.values(), strict=True)
        )
        return [x.astype(v.dtype) for x, v in zip((*known, *own), self.inputs, strict=True)]

    def densities(self, known: Sequence[NDArray], columns: NDArray[np.float64]) -> list[NDArray]:
        """Give the log likelihood and log prior."""
        likelihood, prior = self._densities(*self.arguments(known, columns), count=len(columns))
        possible = np.isfinite(prior) & np.isfinite(columns).all(axis=1)
        if (possible & (likelihood == np.inf)).any() and self._is_unbounded:
            names = ", ".join(str(x.name) for x in self.terms)
            raise InputError(
                f"The log likelihood is +inf at some points, so there is no evidence. "
                f"Keep these terms finite: {names}."
            )
        possible &= likelihood != np.inf
        return [np.where(possible, x, -np.inf) for x in (likelihood, prior)]

    @cached_property
    def _is_unbounded(self) -> bool:
        """Whether +inf is met under the prior, and not just by rounding far out in its tails."""
        likelihood, _ = self._densities(*self.arguments(*self.draws), count=_PRIOR_DRAWS)
        return bool((likelihood == np.inf).any())

    def draw(self, known: Sequence[NDArray], count: int, rng: np.random.Generator) -> NDArray:
        """Draw from the prior. A value that its transform rules out, as `ordered` may, is NaN."""
        given = dict(zip(self.given, known, strict=True))
        parts = [x.reshape(count, -1) for x in self._draw(self.free, given, count, rng)]
        columns = np.hstack([np.empty((count, 0)), *parts])
        # Rounding puts some draws of a sharply peaked prior on its very edge.
        finite = np.where(np.isfinite(columns), columns, 0)
        return np.clip(columns, finite.min(axis=0), finite.max(axis=0))

    def _draw(
        self, free: Sequence[TensorVariable], given: Any, count: int, rng: np.random.Generator
    ) -> list[NDArray]:
        outputs = [to_value(self.model, rv, rv) for rv in free]
        return draw_prior(self.model, outputs, count, rng, given) if free else []

    def _log_densities(self) -> list[Any]:
        model, prior = self.model, pt.constant(0.0, dtype="float64")
        valid: dict[Any, Any] = {}
        draws = self._draw(self.free, None, 1, np.random.default_rng(0))
        for rv, (example,) in zip(self.free, draws, strict=True):
            value = model.rvs_to_values[rv]
            logp = graph_replace(model.logp([rv]), valid, strict=False)
            prior += logp
            if rv.dtype[0] != "f":
                # Outside its support a discrete variable could fail as an index.
                chosen = pt.switch(logp > -np.inf, value, example).astype(value.dtype)
                valid[value] = value.type.filter_variable(chosen)
            elif isinstance(model.rvs_to_transforms[rv], type(circular)):
                prior += pt.switch(pt.all(abs(value) <= math.pi), 0, -np.inf)
        likelihood = model.logp(self.terms) if self.terms else pt.constant(0.0, dtype="float64")
        return [graph_replace(likelihood, valid, strict=False), prior]


def _check_proper(model: pm.Model, rv: TensorVariable) -> None:
    parts = ancestors([rv], [x for x in model.basic_RVs if x is not rv])
    kinds = {type(x.owner.op).__name__ for x in parts if x.owner and (x is rv or not x.name)}
    if rv.dtype[0] == "f" and kinds & {"CensoredRV", "DiracDeltaRV", "_HurdleRV"}:
        raise InputError(
            f"The prior of {rv.name} has a point mass, which the sampler cannot weigh. Write it as "
            "a Deterministic of a continuous variable, with pt.clip or a Bernoulli switch."
        )
    try:
        draw_prior(model, [rv], 1, np.random.default_rng(0))
    except NotImplementedError:
        raise InputError(
            f"{rv.name} cannot be drawn from its prior, and an evidence is an average over such "
            "draws. Give it a proper prior in place of a flat one, or a CustomDist its random=."
        ) from None
