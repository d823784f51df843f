"""Proofs that a model cannot produce the data. A search that fails is no such proof."""

import math
from collections.abc import Iterator

import numpy as np

from u1pymc.data.curve import Curve
from u1pymc.data.likelihood import Likelihood, Ordering
from u1pymc.physics.charges import effective, powers
from u1pymc.physics.ranks import light_rank, rank
from u1pymc.smc.pilot import HOPELESS
from u1pymc.spec import Spec

SIGMAS = 10.0
"""How far r must lie from zero to rule out two massless neutrinos, and how far Δm²3l may stray."""


def proof(spec: Spec, ordering: Ordering) -> str:
    """Say why every point of the model contradicts the data, or give nothing."""
    likelihood = spec.data.likelihoods[ordering]
    return next(_proofs(spec, ordering, likelihood), "")


def floors(likelihood: Likelihood, ordering: Ordering) -> dict[str, float]:
    """Give the least value, where not zero, that the best Δm²3l leaves to each mass."""
    unit, half = math.sqrt(likelihood.dm2_3l), math.sqrt(0.5)
    if ordering == "normal":
        return {"m3": unit, "sum_m": unit}
    return {"m1": half * unit, "m2": unit, "sum_m": (1 + half) * unit}


def _proofs(spec: Spec, ordering: Ordering, likelihood: Likelihood) -> Iterator[str]:
    curves, model = likelihood.curves, spec.model
    muon, tau = curves.get("mmu_over_me"), curves.get("mtau_over_me")
    if rank(model.patterns["Y_e"]) < 3 and (muon or tau):
        yield "the texture's zeros leave the electron massless"
    yield from _by_massless(light_rank(model.patterns), ordering, likelihood)
    if model.mechanism == "dirac" and _forbids(curves.get("m_ee"), 0, 0):
        yield "Dirac neutrinos have m_ee = 0"
    slack = math.exp(-SIGMAS / 2 * likelihood.dm2_3l_error / likelihood.dm2_3l)
    for name, least in floors(likelihood, ordering).items():
        if _forbids(curves.get(name), least * slack):
            yield f"Δm²3l makes {name} at least {least:.2g} eV in the {ordering} ordering"
    if muon and _forbids(tau, muon.low):
        yield "the data make the muon heavier than the tau"
    if spec.prior.coefficients == "uniform" and _forbids(tau, ratio := _least_ratio(spec)):
        low, high = spec.prior.modulus_range
        yield f"with moduli from {low:.3g} to {high:.3g}, mtau_over_me is at least {ratio:.2g}"


def _by_massless(massive: int | None, ordering: Ordering, likelihood: Likelihood) -> Iterator[str]:
    if massive in (None, 3):
        return
    curves = likelihood.curves
    if massive == 0:
        yield "the texture's zeros leave all neutrinos massless"
    if massive == 1 and (
        ordering == "inverted" or ("r" in curves and curves["r"].chi2(0) > SIGMAS**2)
    ):
        yield "the texture's zeros leave two neutrinos massless, and so equal in mass"
    for name in ("m_lightest", "m1" if ordering == "normal" else "m3"):
        if _forbids(curves.get(name), 0, 0):
            yield f"the texture's zeros leave {name} at zero"


def _forbids(curve: Curve | None, low: float, high: float = math.inf) -> bool:
    """Whether a range lies beyond a measurement's hard edge, or over 400σ from it."""
    if curve is None or low <= curve.best <= high:
        return False
    knots = curve.start + curve.step * np.arange(len(curve.pieces))
    least = curve.chi2(np.clip([*knots, curve.best], low, high)).min()
    return low > curve.high or high < curve.low or least > -2 * HOPELESS


def _least_ratio(spec: Spec) -> float:
    """Bound m_τ/m_e: no entry exceeds m_τ, and no row or column is shorter than m_e."""
    if spec.model.free.keys() & {"singlet", "doublet"}:
        return 1.0
    power = effective(powers(spec.model.fixed, "weinberg")["Y_e"], spec.model.negative_powers)
    gap = max(power.min(axis=0).max(), power.min(axis=1).max()) - power.min()
    low, high = spec.prior.modulus_range
    return low / (math.sqrt(3) * high) * (spec.prior.epsilon or spec.prior.eps_max) ** -gap
