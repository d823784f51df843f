"""Proofs that a model cannot produce the data. A search that fails is no such proof."""

import math
from collections.abc import Iterator
from itertools import permutations

import numpy as np

from u1pymc.data.curve import Curve
from u1pymc.data.likelihood import Likelihood, Ordering
from u1pymc.spec import Spec
from u1pymc.theory.model import Model
from u1pymc.theory.types import Limit, Mixing, Sector

SIGMAS = 10.0
"""How far the unit of the masses may stray, and a measurement lie from a value that zeros fix."""


def proof(spec: Spec, ordering: Ordering) -> str:
    """Say why every point of the model contradicts the data, or give nothing."""
    likelihood = spec.data.likelihoods[ordering]
    limits = [x for sector in spec.model.theory.sectors for x in _ratios(spec, sector, likelihood)]
    limits += _declared(spec.model, ordering, likelihood.unit(-SIGMAS))
    limits += [x for m in spec.model.theory.mixings for x in _unmixed(spec.model, m, likelihood)]
    broken = (x for x in limits if not x.name or _forbids(likelihood.curves.get(x.name), x))
    return next((limit.reason for limit in broken), "")


def floors(model: Model, likelihood: Likelihood, ordering: Ordering) -> dict[str, float]:
    """Give the least value, where not zero, that the best unit leaves to each mass."""
    return {x.name: x.low for x in _declared(model, ordering, likelihood.unit(0)) if x.low}


def _declared(model: Model, ordering: Ordering, unit: float) -> Iterator[Limit]:
    for mixing in model.theory.mixings:
        if mixing.limits:
            rank = model.rank(mixing.second)
            yield from mixing.limits(
                mixing.second, 3 if rank is None else rank, ordering == "inverted", unit
            )


def _unmixed(model: Model, mixing: Mixing, likelihood: Likelihood) -> Iterator[Limit]:
    """Exclude a state that mixes in neither sector, if the data show that all three mix."""
    sectors = mixing.first, mixing.second
    if not mixing.unmixed or any(x.rules or model.rank(x) != 3 for x in sectors):
        return
    first, second = (set(model.textures[x.couplings[0].name].lone_rows) for x in sectors)
    spans = (0.0, 0.0), (0.7, 1.0)
    ends = (Limit("", name, *span, SIGMAS**2) for name in mixing.unmixed for span in spans)
    if first & second and all(_forbids(likelihood.curves.get(x.name), x) for x in ends):
        yield Limit(f"the zeros keep one generation of the {mixing.words} from mixing")


def _ratios(spec: Spec, sector: Sector, likelihood: Likelihood) -> Iterator[Limit]:
    """Confine a sector's mass ratios."""
    observables, names = spec.model.theory.observables.values(), sector.particles
    ratios = {x.name: x.settings for x in observables if x.is_ratio_in(sector)}
    rank = spec.model.rank(sector)
    for name, (top, bottom) in ratios.items():
        if rank is not None and (state := min(top, bottom)) < 3 - rank:
            reason = f"the texture's zeros leave the {names[state]} massless"
            yield Limit(reason, name, *((1e100, 1e100) if top > bottom else (0, 0, SIGMAS**2)))
    for (one, (low, base)), (other, (high, same)) in permutations(ratios.items(), 2):
        if base == same and low < high and one in likelihood.curves:
            reason = f"the data make the {names[low]} heavier than the {names[high]}"
            yield Limit(reason, other, likelihood.curves[one].low, math.inf)
    for name in (name for name, pair in ratios.items() if pair == (2, 0)):
        if spec.prior.coefficients == "uniform" and (ratio := _least_ratio(spec, sector)) > 1:
            moduli = "with moduli from {:.3g} to {:.3g}".format(*spec.prior.modulus_range)
            yield Limit(f"{moduli}, {name} is at least {ratio:.2g}", name, ratio, math.inf)


def _forbids(curve: Curve | None, limit: Limit) -> bool:
    """Whether a range lies beyond a measurement's hard edge, or hopelessly far from it."""
    if curve is None or limit.low <= curve.best <= limit.high:
        return False
    knots = curve.start + curve.step * np.arange(len(curve.pieces))
    least = curve.chi2(np.clip([*knots, curve.best], limit.low, limit.high)).min()
    return limit.low > curve.high or limit.high < curve.low or least > limit.chi2


def _least_ratio(spec: Spec, sector: Sector) -> float:
    """Bound m3/m1: no entry exceeds m3, and no row or column is shorter than m1."""
    model, (y, *others) = spec.model, sector.couplings
    (flavon, *more), texture = model.theory.flavons, model.textures[y.name]
    if others or more or y.name in model.held or not texture.is_fixed or model.rank(sector) != 3:
        return 1.0
    power, prior = texture.degrees[:, :, 0], spec.prior.of(flavon.name)
    gap = max(power.min(axis=0).max(), power.min(axis=1).max()) - power.min()
    low, high = spec.prior.modulus_range
    return low / (math.sqrt(3) * high) * (prior.epsilon or prior.eps_max) ** -gap
