"""Posteriors that the data press against an edge of the prior, so that the edge sets the result."""

import math
from collections.abc import Iterator, Mapping

import numpy as np
from numpy.typing import NDArray

from u1pymc.results.modes import modes
from u1pymc.spec import Spec
from u1pymc.theory.priors import ChargePrior

PILED = "piled against"
HEIGHT = 0.6
"""The least height of the posterior at an edge, over its peak. A Gaussian has this at 1σ."""
EXCESS = 1.15
"""The least ratio of posterior to prior there. Where the data are silent, an edge does no harm."""


def edge_notes(spec: Spec, posterior: Mapping[str, NDArray]) -> Iterator[str]:
    """Say which edges the draws, of shape (chain, draw, ...), are piled against."""
    if not posterior:
        return
    for name, symbol, _ in spec.model.theory.flavons:
        prior = spec.prior.of(name)
        is_free = prior.epsilon is None and name in posterior
        if is_free and is_piled(posterior[name].ravel(), prior.eps0, prior.eps_max):
            yield (
                f"{symbol} is {PILED} {spec.prior.key(name, 'eps_max')}={prior.eps_max:g}, "
                f"so {symbol} and log Z depend on that edge. Raise it (below 1), or choose "
                "smaller charges."
            )
    for field, free in spec.model.free.items():
        for edge, remedy in _charge_edges(posterior, field, free):
            key = f"prior.{field}.{edge}" if spec.own_prior(field, edge) else f"prior.{edge}"
            yield (
                f"The {field} charges are {PILED} {key}={getattr(free, edge)}, so they and "
                f"log Z depend on that edge. {remedy} it."
            )


def is_piled(epsilon: NDArray, eps0: float, eps_max: float) -> bool:
    """Say whether the draws of ε, or a mode with a tenth of them, are piled against `eps_max`."""
    top = np.sort(modes(epsilon)[-1])
    if len(top) < 0.1 * len(epsilon):
        return False
    near, bulk = math.ceil(0.1 * len(top)), len(top) // 3
    reach, shortest = eps_max - top[-near], (top[bulk:] - top[: len(top) - bulk]).min()
    expected = reach / eps_max
    if math.isfinite(eps0):
        expected = -math.log1p(-reach / (eps0 + eps_max)) / math.log1p(eps_max / eps0)
    return near * shortest >= HEIGHT * bulk * reach and _exceeds(near, expected * len(epsilon))


def _charge_edges(
    posterior: Mapping[str, NDArray], field: str, prior: ChargePrior
) -> Iterator[tuple[str, str]]:
    """Give the keys of the edges that are reached. One at zero is natural."""
    if prior.kind != "uniform" or f"{field}_charges" not in posterior:
        return
    charges = posterior[f"{field}_charges"]
    charges = (
        charges.reshape(-1, 1).repeat(2, axis=1) if prior.is_scalar else charges.reshape(-1, 3)
    )
    pairs = np.mgrid[prior.n_min : prior.n_max + 1, prior.n_min : prior.n_max + 1]
    for generation, (key, remedy) in enumerate((("n_max", "Raise"), ("n_min", "Lower"))):
        edge, drawn = getattr(prior, key), charges[:, generation]
        count, most = (drawn == edge).sum(), np.unique(drawn, return_counts=True)[1].max()
        expected = prior.probability(*pairs)[pairs[generation] == edge].sum()
        if edge and count >= HEIGHT * most and _exceeds(count, expected * len(drawn)):
            yield key, remedy


def _exceeds(count: float, expected: float) -> bool:
    return bool(count > max(EXCESS * expected, expected + 4 * math.sqrt(expected)))
