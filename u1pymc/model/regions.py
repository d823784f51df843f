"""Regions of the parameter space, to integrate one by one so that none can crowd out another.

A hierarchical texture can meet a measurement by tuning, or miss it and leave the observable at an
end of its range, where its prior has a spike. Nothing lies between the two to lead a sampler from
one to the other, so each is a region. Free charges are as far apart, and are divided likewise.
"""

import heapq
import math
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from u1pymc.data.curve import Curve
from u1pymc.data.likelihood import Likelihood
from u1pymc.theory.model import Model
from u1pymc.theory.priors import ChargePrior
from u1pymc.theory.types import Observable

BARRIER = 16.0
"""The least Δχ² of a spike that gets a region. Plain tempering crosses a lower barrier."""
COMMON = 0.25
"""Charges stay together if each is at least this probable beside the commonest.

Signed ones never do, since each gives a texture of another kind.
"""

Span = tuple[float, float]
Pairs = frozenset[tuple[int, int]]
Places = tuple[tuple[str, int, int], ...]
"""Each is a sector, a row of it that does not mix, and which state that is, from the lightest."""


@dataclass(frozen=True)
class Region:
    """A range of each observable and a set of each field's charges. What is not named is free."""

    spans: Mapping[str, Span] = field(default_factory=dict)
    charges: Mapping[str, Pairs] = field(default_factory=dict)
    """The (n1, n2) that each field may take."""
    spikes: frozenset[str] = frozenset()
    """The observables whose range leaves out their measurement."""
    ceiling: float = math.inf
    """The most that its log Z can be."""
    places: Places = ()

    def span(self, about: Observable) -> Span:
        """Give an observable's range."""
        return self.spans.get(about.name, about.span)


WHOLE = Region()


def by_spikes(
    model: Model, likelihood: Likelihood, floors: Mapping[str, float]
) -> Iterator[Region]:
    """Divide the whole, the highest ceiling first. `floors` has each mass's least value."""
    curves = {name: curve for name, curve in likelihood.curves.items() if not curve.periodic}
    about, ceiling = model.theory.observables, likelihood.log_constant
    for name, curve in curves.items():
        if about[name].is_mass_ratio and curve.best and not model.holds_coefficients:
            # No prior has a density above 20 in the logarithm of a mass ratio.
            ceiling += min(math.log(25 * (curve.minus + curve.plus) / curve.best), 0)
    options = [_spans(about[x], curve, floors.get(x, about[x].low)) for x, curve in curves.items()]
    # Leptons and quarks together have a million regions, of which a few can matter.
    queue = [(0.0, (0,) * len(options), 0)]
    while queue:
        chi2, places, start = heapq.heappop(queue)
        chosen = {x: own[k] for x, own, k in zip(curves, options, places, strict=True)}
        spikes = frozenset(name for name, (_, least) in chosen.items() if least)
        yield Region({x: span for x, (span, _) in chosen.items()}, {}, spikes, ceiling - chi2 / 2)
        for k in range(start, len(options)):
            for place, (_, least) in list(enumerate(options[k]))[1:]:
                heapq.heappush(queue, (chi2 + least, (*places[:k], place, *places[k + 1 :]), k + 1))


@lru_cache(maxsize=64)
def _spans(about: Observable, curve: Curve, floor: float) -> list[tuple[Span, float]]:
    """Give the ranges of one observable, the measurement's first, each with its least Δχ²."""
    low, high = about.span
    spikes, floor = [], max(floor, 0)
    if low < curve.best < 0 and (cut := _cut(curve, 0)):
        spikes.append(((cut[0], high), cut[1]))
        high = cut[0]
    if curve.best > floor and (cut := _cut(curve, floor)):
        spikes.append(((low, cut[0]), cut[1]))
        low = cut[0]
    # Only a range that ends at one, as that of a sin² does, has a spike at the top.
    if high == 1 and (cut := _cut(curve, high)):
        spikes.append(((cut[0], high), cut[1]))
        high = cut[0]
    return [((low, high), 0.0), *spikes]


def _cut(curve: Curve, end: float) -> tuple[float, float] | None:
    """Give where a spike's range stops, and the least Δχ² within it.

    Nearly halfway to the measurement, no power law of a prior can make a second mode at the cut.
    It stays far enough from the measurement to leave the spike's range nothing but the spike.
    """
    points = np.linspace(end, (end + curve.best) / 2, 200)
    least = np.minimum.accumulate(curve.chi2(points))
    if least[1] <= BARRIER:
        return None
    last = np.flatnonzero(least >= max(0.75 * BARRIER, 0.4 * least[1]))[-1]
    return float(points[last]), float(least[last])


def by_charges(
    region: Region, priors: Mapping[str, ChargePrior], draws: Mapping[str, NDArray], least: float
) -> Iterator[Region]:
    """Divide a region into the (n1, n2) that are common in these draws, first, and the rest."""
    rests = []
    for name, drawn in draws.items():
        counts = Counter(map(tuple, drawn.astype(int).tolist()))
        common = frozenset(
            x for x, count in counts.items() if count >= least * max(counts.values())
        )
        if rest := region.charges.get(name, _pairs(priors[name])) - common:
            rests.append(replace(region, charges={**region.charges, name: rest}))
            region = replace(region, charges={**region.charges, name: common})
    yield region
    yield from rests


@lru_cache(maxsize=8)
def _pairs(prior: ChargePrior) -> Pairs:
    low, high = prior.span
    first, second = (x + low for x in np.tril_indices(high - low + 1))
    allowed = prior.probability(first, second) > 0
    return frozenset(zip(first[allowed].tolist(), second[allowed].tolist(), strict=True))
