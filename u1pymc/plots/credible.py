"""Regions of high density that hold a given share of the draws, free of specks of noise."""

import math
from bisect import bisect_left
from collections.abc import Sequence
from functools import cache

import numpy as np
from numpy.typing import NDArray
from scipy.ndimage import label

from u1pymc.plots.surfaces import Surface, sampled

SIGMAS = (math.erf(1 / math.sqrt(2)), math.erf(2 / math.sqrt(2)))
"""The probabilities inside the 1σ and 2σ regions."""
SPECK = 0.02
"""An island with a smaller share is dropped, and a hole that would hold less is filled."""


def region(
    surfaces: Sequence[Surface], draws: NDArray, share: float
) -> tuple[list[NDArray], float]:
    """Give a field on each surface, and the level above which they hold `share` of the draws."""
    places = [s.mesh.places(*draws) for s in surfaces]

    def heights(fields: Sequence[NDArray]) -> NDArray:
        return np.max([sampled(f, p) for f, p in zip(fields, places, strict=True)], axis=0)

    def tidied(level: float) -> list[NDArray]:
        spare = (1 - share) / 2 / len(surfaces)
        return [_tidied(s, p, level, spare) for s, p in zip(surfaces, places, strict=True)]

    @cache
    def excess(rank: int) -> float:
        return np.mean(heights(tidied(levels[rank])) >= levels[rank]) - share

    levels = np.unique(heights([s.density for s in surfaces]))
    first = bisect_left(range(len(levels)), True, 1, len(levels) - 1, key=lambda k: excess(k) < 0)
    level = levels[min(first - 1, first, key=lambda k: abs(excess(k)))]
    return tidied(level), float(level)


def _tidied(surface: Surface, places: NDArray, level: float, spare: float) -> NDArray:
    """Fill small holes, and drop the smallest islands up to a share of `spare` in all."""
    field, draws = surface.density.copy(), places.shape[1]
    holes = _parts(field < level, surface.periodic)
    small = np.bincount(holes.ravel(), surface.area.ravel()) * level < SPECK * draws
    for axis in np.flatnonzero(np.logical_not(surface.periodic)):
        small[holes.take([0, -1], axis)] = False
    field[small[holes] & (holes > 0)] = 2 * level
    islands = _parts(field >= level, surface.periodic)
    inside = np.rint(places[:, sampled(field, places) >= level]).astype(int)
    held = np.bincount(islands[tuple(inside)], minlength=islands.max() + 1)[1:] / draws
    order = np.argsort(held)
    specks = order[(held[order] < SPECK) & (np.cumsum(held[order]) <= spare)]
    field[np.isin(islands, specks + 1)] = 0
    return field


def _parts(mask: NDArray, periodic: Sequence[bool]) -> NDArray:
    """Number the connected parts of a mask from 1, joined across each phase's seam."""
    parts = label(mask)[0]
    for axis in np.flatnonzero(periodic):
        while (apart := parts.take(0, axis) != parts.take(-1, axis)).any():
            first, last = parts.take([0, -1], axis).take(apart.argmax(), 1 - axis)
            parts[parts == max(first, last)] = min(first, last)
    return parts
