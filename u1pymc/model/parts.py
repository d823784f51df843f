"""A model as the sampler takes it: orderings, their regions, and each in rival coordinates."""

import math
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import chain, takewhile

import numpy as np
from numpy.typing import NDArray

from u1pymc.data.likelihood import ORDERINGS, Ordering
from u1pymc.model.coordinates import choices, is_suspect, measured, resolvable
from u1pymc.model.exclusion import proof
from u1pymc.model.integrand import Integrand, compile_for, integrand
from u1pymc.model.places import regions
from u1pymc.model.regions import COMMON, Region, by_charges
from u1pymc.smc.parts import DEEP, Part
from u1pymc.smc.pilot import HOPELESS
from u1pymc.smc.solving import Branch
from u1pymc.spec import Spec

_PLAIN = 3
"""How much deeper unsigned quarks are trusted, since their references hold every mode."""
_WIDENING = 10.0
"""The handicap of coordinates that cannot keep the measured errors."""
_UNWISHED = {"auto": 1.0, "aligned": 10.0, "direct": math.inf}
"""That of coordinates which the user did not ask for. Direct ones are slow by nature."""


def branches(spec: Spec) -> list[Branch[Integrand]]:
    """Give each ordering's parts, or the reason that it has no evidence."""
    if spec.model.is_usual:
        compile_for(spec.model.theory, spec.prior.coefficients)
    return [
        Branch(x, f"the {x} ordering", ORDERINGS.index(x), [] if reason else parts(spec, x), reason)
        for x, reason in ((x, proof(spec, x)) for x in spec.orderings)
    ]


def parts(spec: Spec, ordering: Ordering) -> Iterator[Part[Integrand]]:
    """Give the parts whose evidences add up to that of one ordering, the highest ceiling first."""
    likelihood = spec.data.likelihoods[ordering]
    rest = regions(spec, ordering)
    main = next(rest)
    suspect = is_suspect(spec.model, likelihood, main, spec.sampler.coordinates)
    for region in takewhile(lambda x: x.ceiling > HOPELESS, chain([main], rest)):
        yield _part(spec, ordering, region, suspect)


def _part(spec: Spec, ordering: Ordering, region: Region, suspect: bool) -> Part[Integrand]:
    divide = partial(_divide, spec, ordering, region, suspect) if spec.model.free else None
    mixings = measured(spec.model.theory, spec.data.likelihoods[ordering])
    has_funnels = suspect or any(mixing.second.has_ordering for mixing in mixings)
    depth = DEEP * (max(len(mixings), 1) if has_funnels else _PLAIN)
    return Part(partial(_ways, spec, ordering, region), region.ceiling, suspect, divide, depth)


def _ways(spec: Spec, ordering: Ordering, region: Region) -> Iterator[Integrand]:
    likelihood, wish = spec.data.likelihoods[ordering], spec.sampler.coordinates
    for number, aligned in enumerate(choices(spec.model, likelihood, region, wish)):
        resolved = resolvable(spec.model, likelihood, aligned)
        way = integrand(spec.model, spec.prior, resolved, ordering, aligned, region)
        handicap = 1.0 if resolved.curves == likelihood.curves else _WIDENING
        handicap *= _UNWISHED[wish] if number else 1
        yield replace(way, target=replace(way.target, handicap=handicap))


def _divide(
    spec: Spec,
    ordering: Ordering,
    region: Region,
    suspect: bool,
    way: Integrand,
    particles: NDArray[np.float64],
) -> list[Part[Integrand]]:
    """Divide by the charges that can make funnels: the neutrinos', or if irregular the leptons'."""
    model = spec.model
    mixings = [x for x in model.theory.mixings if x.second.has_ordering]
    leptons = [sector for x in mixings for sector in (x.first, x.second)]
    is_irregular = any(map(model.is_irregular, leptons))
    sectors = [sector for sector in leptons if is_irregular or sector.has_ordering]
    risky = {field for sector in sectors for y in sector.couplings for field in y.fields}
    if not is_irregular:
        risky = {x for x in risky if not x.is_scalar and x.name not in model.theory.cancelling}
    fields = [x for x in map(model.theory.fields.__getitem__, model.free) if x in risky]
    draws = {field.name: way.read(particles, f"{field.charges}.pair")[0] for field in fields}
    common, *rests = (
        _part(spec, ordering, x, suspect)
        for x in by_charges(region, model.free, draws, 1 if is_irregular else COMMON)
    )
    return [replace(common, divide=None), *rests] if rests else []
