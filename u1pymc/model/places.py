"""Regions for the ways to tell which row of a diagonal matrix is the electron.

No path leads from one to another, and the one that the masses favour need not suit the mixing.
"""

import heapq
import math
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, islice, permutations, product

import numpy as np

from u1pymc.data.likelihood import Likelihood, Ordering
from u1pymc.model.coordinates import alignable, measured, resolvable
from u1pymc.model.exclusion import floors
from u1pymc.model.integrand import integrand
from u1pymc.model.regions import Places, Region, by_spikes
from u1pymc.smc.attempts import Attempt
from u1pymc.smc.pilot import HOPELESS
from u1pymc.spec import Spec
from u1pymc.theory.model import Model

MARGIN = 3.0
"""How far a pilot of the masses alone may fall short, in log Z."""
MOST_SPIKES = 500
"""With every place, so many regions are more than a survey's budget can reach."""


def regions(spec: Spec, ordering: Ordering) -> Iterator[Region]:
    """Divide by spikes and by places, the highest ceiling first."""
    model, likelihood = spec.model, spec.data.likelihoods[ordering]
    least, every = floors(model, likelihood, ordering), _places(model, likelihood)
    if every == [()]:
        return by_spikes(model, likelihood, least)
    sectors = [x for x in model.theory.sectors if x.name in {name for name, *_ in every[0]}]
    about = model.theory.observables
    own = {
        k: x for k, x in likelihood.curves.items() if any(about[k].is_ratio_in(s) for s in sectors)
    }
    masses = replace(likelihood, curves=own, log_constant=0.0)
    usual = next(by_spikes(model, masses, least)).ceiling

    def stream(places: Places, has_spike: bool) -> Iterator[Region]:
        # The evidence of the masses alone bounds that of all the data, but a pilot misses spikes.
        change = (
            0.0 if has_spike or not own else min(_bound(spec, masses, ordering, places) - usual, 0)
        )
        for region in islice(by_spikes(model, likelihood, least), MOST_SPIKES):
            if bool(region.spikes & own.keys()) == has_spike:
                yield replace(region, places=places, ceiling=region.ceiling + change)

    streams = (stream(places, has_spike) for has_spike in (False, True) for places in every)
    return heapq.merge(*streams, key=lambda region: -region.ceiling)


def _places(model: Model, likelihood: Likelihood) -> list[Places]:
    """List the places among the masses that the charged fermions which do not mix can have."""
    options = []
    for mixing in measured(model.theory, likelihood):
        for sector in (x for x in (mixing.first, mixing.second) if not (x.has_ordering or x.rules)):
            texture = model.textures[y := sector.couplings[0].name]
            if model.rank(sector) == 3 and y not in model.held:
                rows = sorted(texture.lone_rows, key=lambda k: -texture.degrees[k].min())[:2]
                orders = (zip(rows, x, strict=True) for x in permutations(range(3), len(rows)))
                options.append([[(sector.name, *pair) for pair in order] for order in orders])
    return [tuple(chain(*chosen)) for chosen in product(*options)]


def _bound(spec: Spec, masses: Likelihood, ordering: Ordering, places: Places) -> float:
    model, seed = spec.model, np.random.SeedSequence(spec.seed)
    aligned = alignable(model, masses) - {mixing.second.name for mixing in model.theory.mixings}
    data, region = resolvable(model, masses, aligned), Region(places=places)
    pilot = Attempt(
        integrand(model, spec.prior, data, ordering, aligned, region), 0, HOPELESS, seed
    )
    # One that has to go deep falls short by more.
    return 0.9 * pilot.scouted + MARGIN if pilot.strata else math.inf
