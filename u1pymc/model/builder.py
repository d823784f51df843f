"""From a spec to a PyMC model."""

import math
from collections.abc import Mapping
from dataclasses import replace

import numpy as np
import pymc as pm
import pytensor.tensor as pt
from pytensor.tensor import TensorVariable

from u1pymc.errors import InputError
from u1pymc.model import measured
from u1pymc.model.fast_form import Observables
from u1pymc.model.forward import forward
from u1pymc.model.integrand import PRIOR_WEIGHT, Integrand
from u1pymc.model.ops import Compiled, Diagonalise
from u1pymc.model.parameters import COORDS, Ratio, parameters
from u1pymc.model.parts import branches, parts
from u1pymc.model.reading import fingerprints
from u1pymc.smc.evidence import estimate
from u1pymc.smc.parts import Part
from u1pymc.smc.solving import solve
from u1pymc.spec import Spec


def direct_model(spec: Spec) -> pm.Model:
    """Build the model as the paper writes it."""
    with pm.Model(coords=COORDS, model=None) as model:
        _finish(spec, {x.name: x.declare() for x in parameters(spec) if x.fixed is None})
    return model


def aligned_model(spec: Spec, way: Integrand) -> pm.Model:
    """Build the model over the latent numbers of an integrand."""
    free = [x for x in parameters(spec) if x.fixed is None]
    kinds = {name: way.calculation.inputs[name] for name in way.latents}
    op = Compiled("Coordinates", way.calculation, kinds, [PRIOR_WEIGHT, *(x.name for x in free)])
    with pm.Model(coords=COORDS, model=None) as model:
        latent = pm.Normal("latent", shape=len(way.target.latents))
        columns = way.split(np.arange(len(way.target.latents))).values()
        weight, *values = op(*(latent[x.min() : x.max() + 1].reshape(x.shape) for x in columns))
        pm.Potential(PRIOR_WEIGHT, weight)
        pairs = zip(free, values, strict=True)
        _finish(spec, {x.name: pm.Deterministic(x.name, y, dims=x.dims) for x, y in pairs}, way)
    return model


def faithful(spec: Spec) -> Integrand:
    """Give one set of aligned coordinates, having checked that they alone find the evidence."""
    if spec.ordering == "both":
        raise InputError("An aligned model has one ordering. Build ordering=normal and inverted.")
    solution = solve(branches(spec), spec.sampler, spec.seed)
    for reason in solution.exclusions.values():
        raise InputError(f"The model is excluded: {reason}.")
    wished = replace(spec, sampler=replace(spec.sampler, coordinates="aligned"))
    way, *_ = next(parts(wished, spec.orderings[0])).ways()
    alone = estimate([Part(lambda: [way])], spec.sampler, np.random.SeedSequence(spec.seed))
    if not (alone and solution.integrals) or solution.total.lead(alone.total) > 3.5:
        found = f"{alone.total.log_z if alone else -math.inf:.2f}"
        raise InputError(
            f"coordinates='aligned' would lose a mode of this model, and give log Z = {found}. "
            "Use coordinates='direct', which the sampler aligns wherever that is safe."
        )
    return way


def _finish(spec: Spec, free: Mapping[str, TensorVariable], way: Integrand | None = None) -> None:
    """Declare everything from the mass matrices on."""
    theory, whole, values = spec.model.theory, forward(spec.model, spec.sides), dict(free)
    for x in parameters(spec):
        whole.inputs[x.name] = x.kind
        if x.name not in free:
            fixed = pt.constant(np.array(x.fixed, float))
            values[x.name] = pm.Deterministic(x.name, fixed) if isinstance(x, Ratio) else fixed
    kinds = {name: whole.inputs[name] for name in spec.model.parameters}
    building = Compiled("MassMatrices", whole, kinds, [f"{x.name}.matrix" for x in theory.sectors])
    factors: dict[str, TensorVariable] = {}
    for sector, matrix in zip(theory.sectors, building(*map(values.get, kinds)), strict=True):
        names = (f"{sector.name}.{part}" for part in ("matrix", "masses", "left"))
        factors |= zip(names, [matrix, *Diagonalise()(matrix)], strict=True)
    known = whole.program([*factors, *values]).kinds
    inputs = factors | values
    op = Observables(spec, whole, {name: known[name] for name in inputs}, way)
    outputs = op(*inputs.values())
    measured.observe(
        spec, {k: pm.Deterministic(k, x) for k, x in zip(op.targets, outputs, strict=True)}
    )
    op.built = fingerprints(pm.modelcontext(None), outputs[0].owner)
