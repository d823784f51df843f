"""The least that oscillations allow of each mass."""

import math
from collections.abc import Mapping, Sequence

from numpy.typing import NDArray

from u1pymc.config.observables import OBSERVABLES

OSCILLATIONS = ("r", "sin2_theta12", "sin2_theta13")
MASSES = ("m1", "m2", "m3")
REACH = 6
"""How many standard deviations a measured quantity is allowed to stray."""


def floor(name: str, draws: Mapping[str, NDArray], orderings: Sequence[str], held: set) -> float:
    """Bound an observable from below, for any model.

    The `held` quantities stay near their draws, and the others may take any value.
    """
    if OBSERVABLES[name].unit != "eV":
        return OBSERVABLES[name].low
    ranges = [_range(x, draws[x]) if x in held else OBSERVABLES[x][:2] for x in OSCILLATIONS]
    first, second, third = (draws[mass] ** 2 for mass in MASSES)
    splitting = float(abs(third - first).clip(abs(third - second)).min())
    return math.sqrt(splitting) * min(_floors(x, *ranges).get(name, 0.0) for x in orderings)


def _range(name: str, draws: NDArray) -> tuple[float, float]:
    margin = REACH * draws.std()
    low, high = min(draws.mean() - margin, draws.min()), max(draws.mean() + margin, draws.max())
    return max(low, OBSERVABLES[name].low), min(high, OBSERVABLES[name].high)


def _floors(
    ordering: str, r: Sequence[float], solar: Sequence[float], reactor: Sequence[float]
) -> dict[str, float]:
    """Give the floors in units of √|Δm²3l|, over these ranges of r, sin²θ12 and sin²θ13."""
    if ordering == "normal":
        m_beta = math.sqrt(solar[0] * (1 - reactor[0]) * r[0] + reactor[0])
        return {"m2": math.sqrt(r[0]), "m3": 1, "sum_m": 1 + math.sqrt(r[0]), "m_beta": m_beta}
    m1 = math.sqrt(1 - r[1])
    m_ee = max((1 - reactor[1]) * ((1 - solar[1]) * m1 - solar[1]) - reactor[1], 0)
    m_beta = m1 * math.sqrt(1 - reactor[1])
    return {"m1": m1, "m2": 1, "sum_m": 1 + m1, "m_beta": m_beta, "m_ee": m_ee}
