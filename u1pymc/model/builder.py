"""From a spec to a PyMC model."""

from collections.abc import Mapping, Sequence
from functools import partial

import numpy as np
import pymc as pm
import pytensor.tensor as pt
from pytensor.tensor import TensorVariable

from u1pymc.config.compose import resolve
from u1pymc.config.overrides import as_lines
from u1pymc.config.spec import Spec
from u1pymc.errors import InputError
from u1pymc.lanes.program import Slot
from u1pymc.model import graph, steps, variables
from u1pymc.model import slots as s
from u1pymc.model.exclusion import by_texture
from u1pymc.model.fused import Fused, fuse_orderings
from u1pymc.model.mechanisms import MECHANISMS
from u1pymc.model.ops import Compiled
from u1pymc.results.outcome import COORDS, DIMS
from u1pymc.smc.problem import Shortcut, offer


def build_model(
    model: str = "Hprime", overrides: Sequence[str] = (), coordinates: str = "direct"
) -> pm.Model:
    """Give a model as a plain `pymc.Model`, to inspect, extend or pass to `u1pymc.sample`.

    In `direct` coordinates it is the paper's model as written. In `aligned` ones its only free
    variable is a vector of standard normal numbers. Both have the same named quantities and the
    same evidence; which one the sampler works in is the key `sampler.coordinates`.
    """
    spec = resolve(as_lines(model, overrides))
    if coordinates == "direct":
        return direct_model(spec, fuse_orderings(spec))
    if coordinates != "aligned":
        raise InputError(f"coordinates={coordinates!r} is unknown. Use 'direct' or 'aligned'.")
    if spec.ordering == "both":
        raise InputError("An aligned model has one ordering. Build ordering=normal and inverted.")
    return aligned_model(spec, fuse_orderings(spec, "aligned")[0])


def parameter_slots(spec: Spec) -> dict[str, Slot]:
    """Give the slot of each named parameter that is not fixed. That of `epsilon` holds log ε."""
    matrices = MECHANISMS[spec.model.mechanism].all_matrices
    return {
        **({"epsilon": s.LOG_EPSILON} if spec.prior.epsilon is None else {}),
        **{f"{name}_charges": s.FIELD[name].charges for name in spec.model.free},
        **{name: matrix.coefficients for name, matrix in matrices.items()},
    }


def direct_model(spec: Spec, fused: Sequence[Fused]) -> pm.Model:
    """Build the paper's model, and offer the sampler each ordering of it in compiled form."""
    with pm.Model(coords=COORDS, model=None) as model:
        declared = {"epsilon": variables.epsilon(spec.prior)} if spec.prior.epsilon is None else {}
        for name, prior in spec.model.free.items():
            declared[f"{name}_charges"] = variables.charges(name, prior)
        for name, matrix in MECHANISMS[spec.model.mechanism].all_matrices.items():
            declared[name] = variables.coefficients(name, matrix.symmetric, spec.prior)
        _finish(spec, {name: item.quantity for name, item in declared.items()})

    def values(part: Fused, latent: TensorVariable) -> dict[TensorVariable, TensorVariable]:
        drawn, _ = _draw(spec, part, latent)
        return {
            k: v for name, item in declared.items() for k, v in item.invert(drawn[name]).items()
        }

    possible = (
        part for x, part in zip(spec.orderings, fused, strict=True) if not by_texture(spec, x)
    )
    offer(model, [Shortcut(part.target, partial(values, part)) for part in possible])
    return model


def aligned_model(spec: Spec, fused: Fused) -> pm.Model:
    """Build the model over the latent numbers of `fused`."""
    with pm.Model(coords=COORDS, model=None) as model:
        latent = pm.Normal("latent", shape=len(fused.target.latents))
        drawn, weight = _draw(spec, fused, latent)
        pm.Potential("change_of_variables", weight)
        _finish(spec, {k: pm.Deterministic(k, v, dims=DIMS.get(k)) for k, v in drawn.items()})
    shortcut = Shortcut(fused.target, lambda value: {latent: value})
    offer(model, [] if by_texture(spec, spec.orderings[0]) else [shortcut])
    return model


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
    graph.observe(spec, graph.predict(spec, parameters))
