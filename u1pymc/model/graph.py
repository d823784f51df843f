"""The graph that both coordinate systems share: from parameters to observables."""

from collections.abc import Mapping

import pymc as pm
from pytensor.tensor import TensorVariable

from u1pymc.lanes.program import Slot
from u1pymc.model import recipe, steps
from u1pymc.model import slots as s
from u1pymc.model.mechanisms import MECHANISMS
from u1pymc.model.ops import Compiled, Diagonalise
from u1pymc.spec import Spec
from u1pymc.theory.observables import MAJORANA_PHASES


def predict(spec: Spec, parameters: Mapping[Slot, TensorVariable]) -> dict[str, TensorVariable]:
    """Declare the observables and `inverted`, given the value of each parameter's slot."""
    mechanism = MECHANISMS[spec.model.mechanism]
    holomorphic = spec.model.negative_powers == "zero"
    constants = s.PROGRAM.pack(
        {
            s.HOLOMORPHIC: holomorphic,
            s.ASSUMED_ORDERING: -1,
            s.DM2_3L: [side.dm2_3l for side in spec.sides],
            s.DM2_3L_SPREAD: [side.dm2_3l_error / side.dm2_3l for side in spec.sides],
        }
    )

    building = [
        *recipe.texture_steps(mechanism),
        steps.MASS_MATRIX[s.YUKAWA],
        mechanism.mass_matrix,
    ]
    targets = [s.CHARGED.matrix, s.NEUTRINO.matrix]
    theory = {slot: x for slot, x in parameters.items() if slot != s.SCALE_PULL}
    matrices = Compiled("MassMatrices", building, list(theory), targets, constants)
    charged, neutrino = matrices(*theory.values())

    factors = [s.CHARGED.masses, s.CHARGED.left, s.NEUTRINO.masses, s.NEUTRINO.left]
    outputs = {**s.OBSERVED, "inverted": s.INVERTED}
    outputs = {k: v for k, v in outputs.items() if mechanism.majorana or k not in MAJORANA_PHASES}
    observing, sources = (
        recipe.observing_steps(mechanism),
        [*factors, s.NEUTRINO.matrix, s.SCALE_PULL],
    )
    observe = Compiled("Observables", observing, sources, list(outputs.values()), constants)
    pull = parameters.get(s.SCALE_PULL, 0.0)
    values = observe(*Diagonalise()(charged), *Diagonalise()(neutrino), neutrino, pull)
    return {name: pm.Deterministic(name, x) for name, x in zip(outputs, values, strict=True)}
