"""Which sectors to sample in aligned coordinates, and which in direct ones."""

import math
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache

import numpy as np

from u1pymc.data.curve import Curve
from u1pymc.data.likelihood import Likelihood
from u1pymc.model.references import histogram
from u1pymc.model.regions import BARRIER, Region
from u1pymc.theory.model import Model
from u1pymc.theory.types import Chart, Mixing, Observable, Sector, Theory

Coordinates = frozenset[str]
"""The names of the aligned sectors."""
DIRECT: Coordinates = frozenset()
NEAR_ZERO = 4
"""The powers of ε by which an entry may fall below its row and column, with no rival.

At three times as many, its matrix is not aligned at all.
"""


def describe(theory: Theory, aligned: Coordinates) -> str:
    """Name some coordinates."""
    return "aligned" if len(aligned) == len(theory.sectors) else "mixed" if aligned else "direct"


def charts(model: Model, mixing: Mixing, sector: Sector) -> list[Chart]:
    """Give those of a sector's aligned coordinates, or none if it has no density to weight by."""
    y, *others = sector.couplings
    texture, is_second = model.textures[y.name], sector is mixing.second
    found = [sector.chart, mixing.chart][: 1 + is_second]
    if any(x.name in model.held for x in sector.couplings) or (others and not sector.inverse):
        return []
    if texture.is_fixed and texture.excess > 3 * NEAR_ZERO:
        return []
    if model.has_zeros(sector) and (is_second or not texture.is_diagonal):
        is_solvable = y.symmetric and not others and texture.is_fixed and len(texture.zeros) < 3
        found = [mixing.chart_with_zeros if is_solvable and not texture.lone_rows else None]
    return list(filter(None, found)) if all(found) else []


def _charted(model: Model, mixing: Mixing) -> dict[str, tuple[str, ...]]:
    """Give the sectors that have aligned coordinates, with the observables that those draw."""
    found = {}
    for sector in (mixing.first, mixing.second):
        if own := charts(model, mixing, sector):
            sizes = [x.name for x in mixing.observables if x.is_size_of(sector)]
            names = (name for chart in own for name in chart.drawn)
            found[sector.name] = *names, *sizes * (not model.has_zeros(sector))
    return found


def drawn(model: Model, aligned: Coordinates) -> set[str]:
    """Name the observables that are drawn near their measurements."""
    charted = (item for x in model.theory.mixings for item in _charted(model, x).items())
    return {name for sector, names in charted if sector in aligned for name in names}


def measured(theory: Theory, likelihood: Likelihood) -> list[Mixing]:
    """Give the mixings of which anything is measured."""
    return [m for m in theory.mixings if any(x.name in likelihood.curves for x in m.observables)]


def every_system(model: Model) -> Iterator[Coordinates]:
    """Give all the ways to align one mixing."""
    for names in (_charted(model, mixing) for mixing in model.theory.mixings):
        yield from (frozenset(names), *(frozenset([name]) for name in names))
    yield DIRECT


def alignable(model: Model, likelihood: Likelihood) -> Coordinates:
    """Say which sectors can be aligned. With no mass measured, a first sector gains nothing."""
    return frozenset(
        sector
        for mixing in model.theory.mixings
        for sector, names in _charted(model, mixing).items()
        if sector == mixing.second.name or likelihood.curves.keys() & names
    )


def _is_diagonal(model: Model, mixing: Mixing) -> bool:
    return model.textures[mixing.first.couplings[0].name].is_diagonal


def _is_anarchic(model: Model, mixing: Mixing) -> bool:
    """Beside a diagonal first sector, zeros leave no more modes than the observables show."""
    is_flat = all(model.textures[x.name].is_flat for x in mixing.second.couplings)
    return is_flat and (_is_diagonal(model, mixing) or not model.has_zeros(mixing.second))


def _off_zero(model: Model, mixing: Mixing, region: Region) -> list[bool]:
    """Say of each observable that the second sector draws whether the region keeps it from zero."""
    names = _charted(model, mixing).get(mixing.second.name, ())
    return [region.span(x)[0] > 0 for x in mixing.observables if x.name in names and not x.periodic]


def _has_near_zeros(model: Model, sector: Sector) -> bool:
    """Say whether an entry is so small that an aligned matrix must cancel finely to make it."""
    if model.has_zeros(sector) or not model.is_irregular(sector):
        return False
    texture = model.textures[sector.couplings[0].name]
    return texture.excess > NEAR_ZERO if texture.is_fixed else not model.symmetry.is_usual


def _plain_options(
    model: Model, mixing: Mixing, likelihood: Likelihood, able: Coordinates, wish: str
) -> list[Coordinates]:
    """With no ordering, the references hold every mode. Only near-zeros call for a rival."""
    first, second = (able & {sector.name} for sector in (mixing.first, mixing.second))
    firsts = _charted(model, mixing).get(mixing.first.name, ())
    others = (x.name for x in mixing.observables if x.name not in firsts)
    usual = first | second if likelihood.curves.keys() & others else first
    safe = usual - {x.name for x in (mixing.first, mixing.second) if _has_near_zeros(model, x)}
    return [DIRECT] if wish == "direct" else [usual, safe]


def _options(
    model: Model, mixing: Mixing, likelihood: Likelihood, region: Region, wish: str
) -> list[Coordinates]:
    able, curves = alignable(model, likelihood), likelihood.curves
    if not mixing.second.has_ordering:
        return _plain_options(model, mixing, likelihood, able, wish)
    first, second = (able & {sector.name} for sector in (mixing.first, mixing.second))
    is_anarchic, off_zero = _is_anarchic(model, mixing), _off_zero(model, mixing, region)
    has_spike = any(x.name in region.spikes for x in mixing.observables)
    # Aligning gains where the likelihood is thin, and loses where the prior has a spike.
    gains = any(off_zero) if is_anarchic else all(off_zero) and not has_spike
    # Where several couplings have charges that do not cancel, aligning hardly finds some modes.
    gains &= not (mixing.second.inverse and model.is_irregular(mixing.second))
    coarse = resolvable(model, likelihood, DIRECT).curves
    gains |= any(coarse.get(name) is not curves.get(name) for name in drawn(model, second))
    usual = first | second if gains else first
    wished = {"auto": usual, "aligned": usual if has_spike else first | second, "direct": DIRECT}
    # Aligned, an anarchic matrix has a smooth weight with no mode to lose.
    other = first | second if is_anarchic or not gains else first
    ratios = {x.name for x in mixing.observables if x.is_ratio_in(mixing.first)} & curves.keys()
    is_loose = all(curves[name].chi2(1) <= BARRIER for name in ratios)
    is_doubtful = (is_loose or model.is_irregular(mixing.first)) and not _is_diagonal(model, mixing)
    options = [wished[wish], usual, other, *[DIRECT] * is_doubtful]
    # With the second sector alone aligned, the mode in which the first pays for the mixing is lost.
    if second and usual == second and not is_anarchic and charts(model, mixing, mixing.first):
        options.append(second | {mixing.first.name})
    return options


def choices(model: Model, likelihood: Likelihood, region: Region, wish: str) -> list[Coordinates]:
    """Give the coordinates to use in a region, and then rivals that differ in one mixing."""
    options = [_options(model, x, likelihood, region, wish) for x in model.theory.mixings]
    preferred = DIRECT.union(*(own[0] for own in options))
    return list(dict.fromkeys(preferred - own[0] | x for own in options for x in own))


def is_suspect(model: Model, likelihood: Likelihood, region: Region, wish: str) -> bool:
    """Say whether the first of the `choices` may lose a mode though its runs agree well."""
    aligned = choices(model, likelihood, region, wish)[0]
    return any(map(model.is_irregular, model.theory.sectors)) or any(
        x.second.name in aligned
        and not all(_off_zero(model, x, region))
        and not _is_anarchic(model, x)
        for x in model.theory.mixings
        if x.second.has_ordering
    )


def resolvable(model: Model, likelihood: Likelihood, aligned: Coordinates) -> Likelihood:
    """Widen measurements that are too precise for these coordinates, keeping their integrals.

    The prior is smooth on that scale, so log Z changes by about (resolution × its log slope)² / 2.
    That fails where coefficients are held.
    """
    curves, constant = dict(likelihood.curves), likelihood.log_constant
    observables, exact = model.theory.observables, drawn(model, aligned)
    for name in () if model.holds_coefficients else curves:
        if observables[name].resolution and name not in exact:
            curves[name], change = _widened(observables[name], curves[name])
            constant += change
    return replace(likelihood, curves=curves, log_constant=constant)


@lru_cache(maxsize=32)
def _widened(about: Observable, curve: Curve) -> tuple[Curve, float]:
    edges, masses = histogram(about, curve)
    points = (edges[1:] + edges[:-1]) / 2
    mean = np.average(points, weights=masses)
    sigma = about.resolution * min(mean, about.high - mean)
    if np.average((points - mean) ** 2, weights=masses) > sigma**2:
        return curve, 0.0
    return Curve.gaussian(mean, sigma, sigma), math.log(masses.sum() / sigma / math.sqrt(math.tau))
