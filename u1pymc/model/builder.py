"""From a spec to a PyMC model."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
import pymc as pm
import pytensor.tensor as pt
from pytensor.tensor import TensorVariable

from u1pymc.config.compose import resolve
from u1pymc.config.overrides import as_lines
from u1pymc.errors import InputError
from u1pymc.lanes.program import Slot
from u1pymc.model import graph, measured, steps, variables
from u1pymc.model import slots as s
from u1pymc.model.fused import Fused
from u1pymc.model.mechanisms import MECHANISMS
from u1pymc.model.ops import Compiled
from u1pymc.model.parts import parts
from u1pymc.model.shortcuts import AlignedShortcut, DirectShortcut
from u1pymc.model.solving import solve
from u1pymc.results.outcome import COORDS, MATRIX_DIMS
from u1pymc.smc.evidence import estimate
from u1pymc.smc.parts import Part
from u1pymc.smc.problem import offer
from u1pymc.spec import Spec


def build_model(
    model: str = "Hprime", overrides: Sequence[str] = (), coordinates: str = "direct"
) -> pm.Model:
    """Give a model as a plain `pymc.Model`, to inspect, extend or pass to `u1pymc.sample`.

    In `direct` coordinates it is the paper's model as written. In `aligned` ones its only free
    variable is a vector of standard normal numbers. Both have the same named quantities and the
    same evidence, and an aligned model that would not is refused. Which of them the sampler works
    in for a direct model is the key `sampler.coordinates`.
    """
    spec = resolve(as_lines(model, overrides))
    if coordinates == "direct":
        return direct_model(spec)
    if coordinates != "aligned":
        raise InputError(f"coordinates={coordinates!r} is unknown. Use 'direct' or 'aligned'.")
    if spec.ordering == "both":
        raise InputError("An aligned model has one ordering. Build ordering=normal and inverted.")
    return aligned_model(spec, _faithful(spec))


def parameter_slots(spec: Spec) -> dict[str, Slot]:
    """Give the slot of each named parameter that is not fixed. That of `epsilon` holds log ε."""
    matrices = MECHANISMS[spec.model.mechanism].all_matrices
    uncertain = any(spec.data.likelihoods[x].dm2_3l_error for x in spec.orderings)
    return {
        **({"epsilon": s.LOG_EPSILON} if spec.prior.epsilon is None else {}),
        **{f"{name}_charges": s.FIELD[name].charges for name in spec.model.free},
        **{name: matrix.coefficients for name, matrix in matrices.items()},
        **({"mass_scale_pull": s.SCALE_PULL} if uncertain else {}),
    }


def direct_model(spec: Spec) -> pm.Model:
    """Build the paper's model, and offer it to the sampler in compiled form."""
    with pm.Model(coords=COORDS, model=None) as model:
        declared = {"epsilon": variables.epsilon(spec.prior)} if spec.prior.epsilon is None else {}
        for name, prior in spec.model.free.items():
            declared[f"{name}_charges"] = variables.charges(name, prior)
        for name, matrix in MECHANISMS[spec.model.mechanism].all_matrices.items():
            declared[name] = variables.coefficients(name, matrix.symmetric, spec.prior)
        if "mass_scale_pull" in (slots := parameter_slots(spec)):
            declared["mass_scale_pull"] = variables.pull("mass_scale_pull")
        _finish(spec, {name: item.quantity for name, item in declared.items()})
    offer(model, DirectShortcut(model, spec, {slots[name]: x for name, x in declared.items()}))
    return model


def aligned_model(spec: Spec, fused: Fused) -> pm.Model:
    """Build the model over the latent numbers of `fused`."""
    with pm.Model(coords=COORDS, model=None) as model:
        latent = pm.Normal("latent", shape=len(fused.target.latents))
        drawn, weight = _draw(spec, fused, latent)
        pm.Potential("change_of_variables", weight)
        dims = {0: None, 1: "generation", 3: MATRIX_DIMS}
        _finish(spec, {k: pm.Deterministic(k, v, dims=dims[v.ndim]) for k, v in drawn.items()})
    offer(model, AlignedShortcut(model, fused))
    return model


def _faithful(spec: Spec) -> Fused:
    """Give one set of aligned coordinates, having checked that they alone find the evidence."""
    solution = solve(spec)
    for reason in solution.exclusions.values():
        raise InputError(f"The model is excluded: {reason}.")
    wished = replace(spec, sampler=replace(spec.sampler, coordinates="aligned"))
    fused, *_ = parts(wished, spec.orderings[0])[0].ways()
    alone = estimate([Part(lambda: [fused])], spec.sampler, np.random.SeedSequence(spec.seed))
    if not (alone and solution.integrals) or solution.total.lead(alone.total) > 3.5:
        found = f"{alone.total.log_z if alone else -math.inf:.2f}"
        raise InputError(
            f"coordinates='aligned' would lose a mode of this model, and give log Z = {found}. "
            "Use coordinates='direct', which the sampler aligns wherever that is safe."
        )
    return fused


def _draw(
    spec: Spec, fused: Fused, latent: TensorVariable
) -> tuple[dict[str, TensorVariable], TensorVariable]:
    """Give the named parameters at a latent point, and the log of their prior over its density."""
    slots, constants = parameter_slots(spec), fused.target.constants.copy()
    constants[s.LOG_CONSTANT.places] = 0
    chosen, targets = [*fused.drawing, steps.TOTAL], [s.LOG_WEIGHT, *slots.values()]
    weight, *values = Compiled("Coordinates", chosen, [fused.latent], targets, constants)(latent)
    drawn = dict(zip(slots, values, strict=True))
    return drawn | {name: pt.exp(drawn[name]) for name in drawn.keys() & {"epsilon"}}, weight


def _finish(spec: Spec, named: Mapping[str, TensorVariable]) -> None:
    """Declare everything from the mass matrices on."""
    given = {field.charges: getattr(spec.model, name) for name, field in s.FIELD.items()}
    given |= {slot: named[name] for name, slot in parameter_slots(spec).items()}
    if spec.prior.epsilon is not None:
        given[s.LOG_EPSILON] = pm.Deterministic(
            "epsilon", pt.constant(np.float64(spec.prior.epsilon))
        )
    given[s.LOG_EPSILON] = pt.log(given[s.LOG_EPSILON])
    parameters = {
        slot: pt.as_tensor(np.array(x) if isinstance(x, tuple) else x) for slot, x in given.items()
    }
    measured.observe(spec, graph.predict(spec, parameters))
