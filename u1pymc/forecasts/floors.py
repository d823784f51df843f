"""The least that oscillations allow of each mass."""

import math
from collections.abc import Container, Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from u1pymc.data.curve import Curve
from u1pymc.data.likelihood import Likelihood
from u1pymc.forecasts.measurement import kind_of
from u1pymc.results.scale import MASSES
from u1pymc.theory.catalogue import OBSERVABLES

OSCILLATIONS = ("r", "sin2_theta12", "sin2_theta13")
SPECTRUM = ("m1", "m2", "m3")
REACH = 6
"""How many standard deviations a measured quantity may stray from its draws."""
HOPELESS = 150
"""The Δχ² beyond which an ordering adds nothing to the other's evidence."""
Range = tuple[float, float]


def floor(
    name: str, draws: Mapping[str, NDArray], orderings: Sequence[str], held: Container[str]
) -> float:
    """Bound an observable from below, with the `held` quantities near their draws."""
    if name not in MASSES or not draws.keys() >= {*OSCILLATIONS, *SPECTRUM}:
        return kind_of(name).low
    ranges = [_near(x, draws[x]) if x in held else OBSERVABLES[x].span for x in OSCILLATIONS]
    first, second, third = (draws[mass] ** 2 for mass in SPECTRUM)
    splitting = float(np.maximum(abs(third - first), abs(third - second)).min())
    return math.sqrt(splitting) * min(_floors(x, *ranges).get(name, 0.0) for x in orderings)


def is_hopeless(name: str, added: Curve, ordering: str, data: Likelihood) -> bool:
    """Say whether a measurement lies far below all that one ordering's data allow."""
    if name not in MASSES:
        return False
    ranges = [_allowed(x, data.curves.get(x)) for x in OSCILLATIONS]
    least = math.sqrt(data.dm2_3l) * _floors(ordering, *ranges).get(name, 0.0)
    above = least * np.geomspace(1, 100, 1000)
    return added.best < least > 0 and bool(added.chi2(above).min() > HOPELESS)


def _near(name: str, draws: NDArray) -> Range:
    margin = REACH * draws.std()
    low, high = min(draws.mean() - margin, draws.min()), max(draws.mean() + margin, draws.max())
    return max(low, OBSERVABLES[name].low), min(high, OBSERVABLES[name].high)


def _allowed(name: str, curve: Curve | None) -> Range:
    low, high = OBSERVABLES[name].span
    grid, step = np.linspace(low, high, 10_001, retstep=True)
    kept = np.append(grid[curve.chi2(grid) < HOPELESS], curve.best) if curve else grid
    return max(kept.min() - step, low), min(kept.max() + step, high)


def _floors(ordering: str, r: Range, solar: Range, reactor: Range) -> dict[str, float]:
    """Give the floors in units of √|Δm²3l|, over these ranges of r, sin²θ12 and sin²θ13."""
    if ordering == "normal":
        m_beta = math.sqrt(solar[0] * (1 - reactor[0]) * r[0] + reactor[0])
        return {"m2": math.sqrt(r[0]), "m3": 1, "sum_m": 1 + math.sqrt(r[0]), "m_beta": m_beta}
    m1 = math.sqrt(1 - r[1])
    m_ee = max((1 - reactor[1]) * ((1 - solar[1]) * m1 - solar[1]) - reactor[1], 0)
    m_beta = m1 * math.sqrt(1 - reactor[1])
    return {"m1": m1, "m2": 1, "sum_m": 1 + m1, "m_beta": m_beta, "m_ee": m_ee}
