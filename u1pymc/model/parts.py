"""One ordering of a model as the sampler takes it: regions, each in rival coordinates."""

import math
from dataclasses import replace
from functools import partial

import numpy as np
from numpy.typing import NDArray

from u1pymc.data.likelihood import Ordering
from u1pymc.model.coordinates import choices, is_suspect, negative, resolvable
from u1pymc.model.exclusion import floors
from u1pymc.model.fused import Fused, fuse
from u1pymc.model.regions import Region, by_charges, by_spikes
from u1pymc.model.slots import FIELD
from u1pymc.smc.parts import Part
from u1pymc.smc.pilot import HOPELESS
from u1pymc.spec import Spec

_WIDENING = 10.0
"""The handicap of coordinates that cannot keep the measured errors."""


def parts(spec: Spec, ordering: Ordering) -> list[Part[Fused]]:
    """Give the parts whose evidences add up to that of one ordering."""
    likelihood = spec.data.likelihoods[ordering]
    regions = list(by_spikes(likelihood, floors(likelihood, ordering)))
    suspect = is_suspect(spec.model, likelihood, regions[0], spec.sampler.coordinates)
    return [_part(spec, ordering, x, suspect) for x in regions if x.ceiling > HOPELESS]


def _part(spec: Spec, ordering: Ordering, region: Region, suspect: bool) -> Part[Fused]:
    divide = partial(_divide, spec, ordering, region, suspect) if spec.model.free else None
    return Part(partial(_ways, spec, ordering, region), region.ceiling, suspect, divide)


def _ways(spec: Spec, ordering: Ordering, region: Region) -> list[Fused]:
    likelihood, wish, ways = spec.data.likelihoods[ordering], spec.sampler.coordinates, []
    for number, coordinates in enumerate(choices(spec.model, likelihood, region, wish)):
        resolved = resolvable(likelihood, coordinates)
        fused = fuse(spec.model, spec.prior, resolved, ordering, coordinates, region)
        handicap = 1.0 if resolved.curves == likelihood.curves else _WIDENING
        handicap = math.inf if number and wish != "auto" else handicap
        ways.append(replace(fused, target=replace(fused.target, handicap=handicap)))
    return ways


def _divide(
    spec: Spec,
    ordering: Ordering,
    region: Region,
    suspect: bool,
    way: Fused,
    particles: NDArray[np.float64],
) -> list[Part[Fused]]:
    """Divide by the charges that can make funnels: with no negative power, the singlets' cannot."""
    harmless = ("singlet", "neutrino") if spec.model.mechanism == "seesaw" else ("singlet",)
    names = [name for name in spec.model.free if any(negative(spec.model)) or name not in harmless]
    draws = {name: way.read(particles, FIELD[name].charges)[0] for name in names}
    common, *rests = (
        _part(spec, ordering, x, suspect) for x in by_charges(region, spec.model.free, draws)
    )
    return [replace(common, divide=None), *rests] if rests else []
