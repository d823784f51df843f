"""Which sectors to sample in aligned coordinates, and which in direct ones."""

import math
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from u1pymc.data.curve import Curve
from u1pymc.data.likelihood import Likelihood
from u1pymc.model.references import histogram
from u1pymc.model.regions import BARRIER, Region
from u1pymc.model.slots import OSCILLATION_MAP, RATIO_MAP
from u1pymc.physics.charges import powers
from u1pymc.spec import Model
from u1pymc.theory.observables import OBSERVABLES, RESOLUTION


class Coordinates(NamedTuple):
    """Whether each sector is aligned."""

    charged: bool
    neutrino: bool

    def __str__(self) -> str:
        return ("direct", "mixed", "aligned")[sum(self)]


DIRECT = Coordinates(False, False)


def negative(model: Model) -> Coordinates:
    """Say of each sector whether it can have a negative power."""
    least = model.fixed | {name: (min(q.span[0], 0), 0, 0) for name, q in model.free.items()}
    charged, *neutrino = (x.min() < 0 for x in powers(least, model.mechanism).values())
    return Coordinates(bool(charged), any(neutrino))


def _anarchic(model: Model) -> bool:
    _, *neutrino = powers(model.fixed, model.mechanism).values()
    return model.free.keys() <= {"singlet"} and not any(np.ptp(x) for x in neutrino)


def alignable(model: Model, likelihood: Likelihood) -> Coordinates:
    """Say which sectors can be aligned. A matrix with a zero has no density to weight by."""
    charged, neutrino = (not (x and model.negative_powers == "zero") for x in negative(model))
    # With no mass ratio measured, the charged leptons' prior is their posterior.
    return Coordinates(charged and bool(RATIO_MAP.keys() & likelihood.curves.keys()), neutrino)


def choices(model: Model, likelihood: Likelihood, region: Region, wish: str) -> list[Coordinates]:
    """Give the coordinates to use in a region, and after them those to check them with."""
    able, signed = alignable(model, likelihood), negative(model)
    curves = likelihood.curves
    # Aligning gains where the likelihood is thin, and loses where the prior has a spike.
    off_zero = [region.span(name)[0] > 0 for name in OSCILLATION_MAP]
    neutrino = any(off_zero) if _anarchic(model) else all(off_zero) and not region.spike
    # A see-saw whose heavy charges do not cancel has modes that aligning hardly finds.
    neutrino &= not (model.mechanism == "seesaw" and signed.neutrino)
    neutrino |= resolvable(likelihood, Coordinates(True, False)).curves != curves
    usual = Coordinates(able.charged, able.neutrino and neutrino)
    first = {"auto": usual, "aligned": usual if region.spike else able, "direct": DIRECT}[wish]
    # Aligned, an anarchic matrix has a smooth weight with no mode to lose.
    flipped = able.neutrino and (not usual.neutrino or _anarchic(model))
    others = [usual, Coordinates(able.charged, flipped)]
    loose = all(curves[name].chi2(1) <= BARRIER for name in RATIO_MAP if name in curves)
    return list(dict.fromkeys([first, *others, *([DIRECT] if loose or signed.charged else [])]))


def is_suspect(model: Model, likelihood: Likelihood, region: Region, wish: str) -> bool:
    """Say whether the first of the `choices` may lose a mode though its runs agree well."""
    spiky = not all(region.span(name)[0] > 0 for name in OSCILLATION_MAP) and not _anarchic(model)
    return any(negative(model)) or (spiky and choices(model, likelihood, region, wish)[0].neutrino)


def resolvable(likelihood: Likelihood, coordinates: Coordinates) -> Likelihood:
    """Widen measurements that are too precise for these coordinates, keeping their integrals.

    The prior is smooth on that scale, so log Z changes by about (resolution × its log slope)² / 2.
    """
    curves, constant = dict(likelihood.curves), likelihood.log_constant
    for names, aligned in zip((RATIO_MAP, OSCILLATION_MAP), coordinates, strict=True):
        for name in names:
            if name in curves and not aligned:
                curves[name], change = _widened(name, curves[name])
                constant += change
    return replace(likelihood, curves=curves, log_constant=constant)


@lru_cache(maxsize=32)
def _widened(name: str, curve: Curve) -> tuple[Curve, float]:
    edges, masses = histogram(name, curve)
    points = (edges[1:] + edges[:-1]) / 2
    mean = np.average(points, weights=masses)
    sigma = RESOLUTION[name] * min(mean, OBSERVABLES[name].high - mean)
    if np.average((points - mean) ** 2, weights=masses) > sigma**2:
        return curve, 0.0
    return Curve.gaussian(mean, sigma, sigma), math.log(masses.sum() / sigma / math.sqrt(math.tau))
