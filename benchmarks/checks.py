"""Estimates of an evidence that get there another way than a default run."""

import math
from dataclasses import replace
from itertools import islice, product

import numpy as np

from benchmarks import closed_form
from benchmarks.common import solution
from u1pymc.model.coordinates import DIRECT, Coordinates, alignable, resolvable
from u1pymc.model.exclusion import proof
from u1pymc.model.integrand import WEIGHT, integrand
from u1pymc.model.places import regions
from u1pymc.smc.estimates import Estimate, add
from u1pymc.smc.evidence import estimate
from u1pymc.smc.parts import Part
from u1pymc.smc.tempering import log_mean_exp
from u1pymc.spec import Spec
from u1pymc.theory.priors import Prior


def prior_average(spec: Spec, draws: int = 2**22) -> Estimate | None:
    """Average the likelihood over draws of the prior, with no sampler and no regions.

    It gives nothing where one more draw, at the best fit, would outweigh all that were made.
    """
    rng, parts = np.random.default_rng(spec.seed), []
    for ordering in spec.orderings:
        way = integrand(spec.model, spec.prior, spec.data.likelihoods[ordering], ordering, DIRECT)
        shape, means = (draws // 16, len(way.target.latents)), []
        for _ in range(16):
            (logs,) = way.read(rng.standard_normal(shape), WEIGHT)
            if not means and np.exp(logs - logs.max()).sum() < 5:
                return None
            means.append(log_mean_exp(logs))
        parts.append(Estimate(np.array(means)))
    peak = max(spec.data.likelihoods[x].log_constant for x in spec.orderings)
    return add(parts) if add(parts).log_z > peak - math.log(draws) else None


def in_closed_form(spec: Spec) -> Estimate | None:
    """Integrate quarks alone with NumPy, if the closed form covers them."""
    model, curves = spec.model, spec.sides[0].curves
    is_usual = replace(spec.prior, epsilon=None) == Prior() and "jarlskog" not in curves
    if model.theory.has_ordering or model.free or model.negative_powers or not is_usual:
        return None
    if len(curves.keys() - {"y_t", "y_b"}) < 8:
        return None
    higgs = {name: model.fixed.get(f"higgs_{name}", 0) for name in ("quark", "up", "down")}
    charges = [np.add(model.fixed[name], shift) for name, shift in higgs.items()]
    data = {name: (curve.best, curve.plus) for name, curve in curves.items()}
    return Estimate(closed_form.log_evidences(charges, data, spec.prior.epsilon))


def in_coordinates(spec: Spec, coordinates: Coordinates) -> Estimate | None:
    """Integrate in one system of coordinates alone, with free charges all together."""
    parts = []
    for ordering in (x for x in spec.orderings if not proof(spec, x)):
        data = spec.data.likelihoods[ordering]
        given = (
            spec.model,
            spec.prior,
            resolvable(spec.model, data, coordinates),
            ordering,
            coordinates,
        )
        for region in islice(regions(spec, ordering), 1000):
            parts.append(Part(lambda x=(*given, region): [integrand(*x)], region.ceiling))
    parts.sort(key=lambda part: -part.ceiling)
    integral = estimate(parts, spec.sampler, np.random.SeedSequence(spec.seed))
    return integral and integral.total


def other_coordinates(spec: Spec, used: Coordinates) -> list[Coordinates]:
    """List the systems that a model allows, but the one used, the most direct first."""
    able = alignable(spec.model, spec.data.likelihoods[spec.orderings[0]])
    seconds = [mixing.second.name for mixing in spec.model.theory.mixings]
    systems = DIRECT, able - set(seconds), *(able - {name} for name in seconds), able
    return [x for x in dict.fromkeys(systems) if x != used]


def over_charges(spec: Spec) -> Estimate | None:
    """Add the evidences of every assignment of a few free charges, each fixed in a run."""
    ranges = [range(low, high + 1) for low, high in (x.span for x in spec.model.free.values())]
    if not ranges or math.prod(len(x) ** 2 for x in ranges) > 50:
        return None
    terms = []
    for pairs in product(*(product(x, x) for x in ranges)):
        fields = dict(zip(spec.model.free, pairs, strict=True))
        prior = math.prod(float(spec.model.free[x].probability(*n)) for x, n in fields.items())
        fixed = {k: (*x, x[0] * spec.model.free[k].is_scalar) for k, x in fields.items()}
        model = replace(spec.model, charges={**spec.model.charges, **fixed})
        quick = replace(spec.sampler, particles=32, budget=1)
        term = replace(spec, model=model, seed=spec.seed + len(terms), sampler=quick)
        if prior and (found := solution(term)).integrals:
            terms.append((term, math.log(prior), found.total))
    total = add([Estimate(x.run_log_z + log_prior) for _, log_prior, x in terms])
    parts = []
    for term, log_prior, found in terms:
        share = math.exp(min(found.log_z + 3 * found.error + log_prior - total.log_z, 0))
        if share > 0.03:
            precision = spec.sampler.precision / math.sqrt(share)
            found = solution(
                replace(term, sampler=replace(spec.sampler, precision=precision))
            ).total
        parts.append(Estimate(found.run_log_z + log_prior))
    return add(parts)
