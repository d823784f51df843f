"""Our side of each of the paper's statements. `published.yaml` names these functions."""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.interpolate import CubicSpline

import u1pymc
from u1pymc.paper.study import EARLIER, FIXED, GRID, Study
from u1pymc.plots.densities import smooth
from u1pymc.plots.expansion import coefficient_spread, naive_epsilon
from u1pymc.plots.runs import collect
from u1pymc.results.reading import read_draws
from u1pymc.results.summary import most_probable

PEAK = 0.02
"""The least probability of charges that count as a peak in ε."""


class Number(NamedTuple):
    """A value and its standard error."""

    value: float
    error: float = 0.0


def log_b(study: Study, *names: str) -> Number:
    """Give log Z of the first run, less the second's, plus the third's, and so on."""
    runs = [study[name] for name in names]
    value = sum((-1) ** k * run.log_evidence for k, run in enumerate(runs))
    return Number(value, math.hypot(*(run.error for run in runs)))


def class_log_b(study: Study, first: Sequence[str], second: Sequence[str]) -> Number:
    """Set two classes of equally probable models against each other."""
    sides = []
    for names in (first, second):
        z = np.exp([study[name].log_evidence for name in names])
        errors = z * [study[name].error for name in names]
        sides.append(Number(math.log(z.mean()), np.linalg.norm(errors) / z.sum()))
    return _difference(*sides)


def best(study: Study, *names: str) -> str:
    """Name the model with the highest evidence."""
    return max((study[name] for name in names), key=lambda run: run.log_evidence).label


def best_by_cuts(study: Study, low: float, high: float) -> str:
    """Name the models that pass the cuts most often, at each ε of the grid in a range."""
    winners = [best(study, *_cut(EARLIER, x)) for x in GRID if low <= x <= high]
    return ", then ".join(dict.fromkeys(winners))


def crossing(study: Study) -> Number:
    """Find the ε above which H passes the cuts more often than Aμτ, by interpolation."""
    logs, errors = np.transpose([log_b(study, *_cut(("H", "Amutau"), x)) for x in GRID])
    k = int(np.clip(np.argmax(logs > 0), 1, None))
    slope = (logs[k] - logs[k - 1]) / (GRID[k] - GRID[k - 1])
    straight, roots = GRID[k] - logs[k] / slope, CubicSpline(GRID, logs).roots()
    curved = roots[abs(roots - straight).argmin()]
    return Number(curved, math.hypot(errors[k - 1 : k + 1].mean() / slope, curved - straight))


def beaten_by_cuts(study: Study, label: str) -> Number:
    """Give the share of the grid at which another model passes the cuts more often."""
    return Number(float(np.mean([best(study, *_cut(EARLIER, x)) != label for x in GRID])))


def spread(study: Study) -> Number:
    """Give the prior's standard deviation of log q."""
    return Number(coefficient_spread(collect(study["A"].path)[0]))


def tension(study: Study, name: str) -> Number:
    """Give the distance in σ between the two naive estimates of log ε."""
    gap = _difference(*(Number(*estimate) for estimate in naive_epsilon(study[name].path)))
    return Number(abs(gap.value) / gap.error)


def most_tension(study: Study) -> str:
    """Name the model whose naive estimates agree least."""
    return study[max(FIXED, key=lambda name: tension(study, name))].label


def above_partial_estimates(study: Study, name: str) -> Number:
    """Give the posterior mean of ε, less the lowest of its three partial estimates."""
    naive = [Number(math.exp(log)) for log, _ in naive_epsilon(study[name].path)]
    lowest = min(*naive, mean(study, f"{name} neutrino", "epsilon"))
    return _difference(mean(study, name, "epsilon"), lowest)


def mean(study: Study, name: str, quantity: str) -> Number:
    """Give a posterior mean, with its error from the scatter between chains."""
    return _over_chains(_draws(study, name, quantity), np.mean)


def mean_gap(study: Study, first: str, second: str, quantity: str) -> Number:
    """Give the difference of two posterior means."""
    return _difference(mean(study, first, quantity), mean(study, second, quantity))


def probability(study: Study, name: str, quantity: str, low: float, high: float) -> Number:
    """Give the posterior probability of a range, ends included."""
    values = _draws(study, name, quantity)
    return _over_chains((low <= values) & (values <= high), np.mean)


def charge_ratio(study: Study, name: str) -> Number:
    """Give the ratio of the posterior means of the two singlet charges."""
    charges = _draws(study, name, "singlet_charges")
    return _over_chains(charges, lambda n: n[..., 0].mean() / n[..., 1].mean())


def top_charges(study: Study, name: str, fields: Sequence[str], count: int) -> str:
    """List the most probable charges, in numerical order."""
    charges = np.stack([_draws(study, name, f"{field}_charges") for field in fields], axis=2)
    top = most_probable(charges.reshape(-1, len(fields), 3), count)
    return ", ".join(sorted(" with ".join(map(_pair, triples)) for triples, _ in top))


def doublets_share(study: Study, name: str, pairs: Sequence[Sequence[int]]) -> Number:
    """Give the posterior probability of some doublet charges."""
    return _over_chains(_has_doublets(study, name, pairs), np.mean)


def epsilon_peak(study: Study, name: str, pairs: Sequence[Sequence[int]]) -> Number:
    """Find the mode of ε among the draws with some doublet charges."""

    def mode(values: NDArray) -> float:
        points, density = smooth(values[np.isfinite(values)], 0, 1)
        return points[density.argmax()]

    epsilon = _draws(study, name, "epsilon")
    return _over_chains(np.where(_has_doublets(study, name, pairs), epsilon, np.nan), mode)


def first_peaks(study: Study, name: str) -> str:
    """List the three probable singlet charges with the smallest ε."""
    return ", ".join(_pair(triple) for triple, _ in _peaks(study, name)[:3])


def later_peaks(study: Study, name: str) -> str:
    """Give the second singlet charge that carries most of the other peaks."""
    rest = _peaks(study, name)[3:]
    shares = np.bincount([triple[1] for triple, _ in rest], [share for _, share in rest])
    return str(shares.argmax())


def update(study: Study, observable: str, values: Sequence[float], upper: bool = False) -> Number:
    """Give the largest change that one of these measurements makes to log B of H′ against A′."""
    model, reference = study.paths("Hprime", "Aprime")
    curve = u1pymc.forecast_curve(model, reference, observable, values, upper=upper)
    row = curve.iloc[int(np.argmax(curve["log_update"].abs().to_numpy()))]
    return Number(row.log_update, row.log_update_error)


def _cut(models: Sequence[str], epsilon: float) -> list[str]:
    return [f"{model} cuts eps{epsilon}" for model in models]


def _difference(first: Number, second: Number) -> Number:
    return Number(first.value - second.value, math.hypot(first.error, second.error))


def _draws(study: Study, name: str, quantity: str) -> NDArray:
    """Read a variable, or one charge such as `singlet 1`."""
    field, _, generation = quantity.partition(" ")
    if generation:
        return _draws(study, name, f"{field}_charges")[..., int(generation) - 1]
    return read_draws(study[name].path, [quantity])[quantity]


def _over_chains(draws: NDArray, statistic: Callable[[NDArray], float]) -> Number:
    each = [statistic(chain) for chain in draws]
    return Number(float(statistic(draws)), float(np.std(each, ddof=1) / math.sqrt(len(each))))


def _has_doublets(study: Study, name: str, pairs: Sequence[Sequence[int]]) -> NDArray:
    charges = _draws(study, name, "doublet_charges")[..., None, :2]
    return (charges == np.array(pairs)).all(axis=-1).any(axis=-1)


def _peaks(study: Study, name: str) -> list[tuple[NDArray, float]]:
    charges = _draws(study, name, "singlet_charges").reshape(-1, 3)
    epsilon = _draws(study, name, "epsilon").ravel()
    probable = [pair for pair in most_probable(charges, 50) if pair[1] >= PEAK]
    return sorted(probable, key=lambda pair: np.median(epsilon[(charges == pair[0]).all(axis=1)]))


def _pair(triple: NDArray) -> str:
    return f"({triple[0]:g}, {triple[1]:g})"
