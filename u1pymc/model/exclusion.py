"""Why a model cannot produce the data, where it cannot."""

import numpy as np
from numpy.typing import NDArray

from u1pymc.config.spec import Ordering, Prior, Spec
from u1pymc.errors import InputError
from u1pymc.lanes.tables import IMPOSSIBLE
from u1pymc.model import slots as s
from u1pymc.model.coordinates import DIRECT
from u1pymc.model.fused import Fused, fuse

_FORCED = {
    "mmu_over_me": "the electron massless",
    "mtau_over_me": "the electron massless",
    "r": "two neutrinos equal in mass",
}


def by_texture(spec: Spec, ordering: Ordering) -> str:
    """Say how the texture's zeros pin an observable, far from its measurement, at every point."""
    if spec.model.negative_powers != "zero":
        return ""
    likelihood = spec.data.likelihoods[ordering]
    # With ε near one, only a zero can make anything vanish.
    fused = fuse(spec.model, Prior(epsilon=0.999), likelihood, ordering, DIRECT)
    fused.target.constants[s.ASSUMED_ORDERING.places] = -1
    points = 2.5 * np.random.default_rng(0).standard_normal((4096, len(fused.target.latents)))
    weights = fused.read(points, *(field.weight for field in s.FIELD.values()))
    points = points[sum(weights) > IMPOSSIBLE / 2]
    broken = {}
    for name, curve in likelihood.curves.items():
        if not curve.periodic and (name != "m_ee" or spec.model.mechanism != "dirac"):
            (x,) = fused.read(points, s.OBSERVED[name])
            pinned = (x < 1e-12) | (x > 1e12) | (np.abs(x - 1) < 1e-12)
            broken[name] = pinned & (curve.chi2(x) > 25)
    if not broken or not np.any(list(broken.values()), axis=0).all():
        return ""
    for name, where in broken.items():
        if where.all():
            return f"the texture's zeros leave {_FORCED.get(name, f'{name} at zero or one')}"
    names = " or ".join(name for name, where in broken.items() if where.any())
    return f"the texture's zeros leave {names} at the end of its range"


def by_search(spec: Spec, ordering: Ordering, fused: Fused, particles: NDArray[np.float64]) -> str:
    """Say what stood in the way of a pilot that found no posterior."""
    terms = {
        **s.LOG_LIKELIHOOD,
        **{f"coefficients {k}": m.log_prior for k, m in enumerate(s.MATRICES)},
    }
    values = fused.read(particles, *terms.values())
    worst = min(zip((np.median(x) for x in values), terms, strict=True))[1]
    if worst == "ordering":
        return f"no point was found with the {ordering} ordering"
    if spec.prior.coefficients == "uniform":
        low, high = spec.prior.modulus_range
        return f"no coefficients with moduli from {low:.3g} to {high:.3g} come near the data"
    curve = spec.data.likelihoods[ordering].curves.get(worst)
    if curve and (
        spec.model.negative_powers == "zero" or (curve.low, curve.high) != (-np.inf, np.inf)
    ):
        return f"no point was found with {worst} near its measurement"
    raise InputError(
        f"The sampler could not reach the data ({worst} stayed hundreds of σ away), so there is no "
        "evidence to report. Check the measurements and charges, or try sampler.coordinates=auto."
    )
