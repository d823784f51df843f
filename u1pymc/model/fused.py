"""A model as the sampler runs it: one compiled function from latent numbers to a log weight."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from u1pymc.data.likelihood import Likelihood, Ordering
from u1pymc.lanes.flow import upstream
from u1pymc.lanes.program import Slot, Step, listing
from u1pymc.model import machine, recipe, steps
from u1pymc.model import slots as s
from u1pymc.model.coordinates import Coordinates
from u1pymc.model.mechanisms import MECHANISMS
from u1pymc.model.regions import WHOLE, Region
from u1pymc.smc.target import Block, Target, plan_blocks
from u1pymc.spec import Model, Prior
from u1pymc.theory.observables import MAJORANA_PHASES


@dataclass(frozen=True)
class Fused:
    """One ordering of a model, in given coordinates."""

    target: Target
    ordering: Ordering
    coordinates: Coordinates
    drawing: tuple[Step, ...]
    predicting: tuple[Step, ...]
    """On from `drawing` to each term of the likelihood, and every observable but unmeasured α's."""

    @property
    def latent(self) -> Slot:
        """The columns of a population, as one slot."""
        return Slot(self.target.latents, is_complex=False)

    def read(self, particles: NDArray[np.float64], *slots: Slot) -> list[NDArray[np.float64]]:
        """Compute any quantities of some particles."""
        order = _order((*self.drawing, *self.predicting, steps.TOTAL), slots)
        return machine.evaluate(order, self.target.constants, {self.latent: particles}, slots)


def fuse(
    model: Model,
    prior: Prior,
    likelihood: Likelihood,
    ordering: Ordering,
    coordinates: Coordinates,
    region: Region = WHOLE,
) -> Fused:
    """Put a model together. Nothing is compiled for it: it only chooses among compiled steps."""
    drawing = recipe.drawing_steps(model, prior, coordinates)
    drawing += [steps.FREE_SCALE] if likelihood.dm2_3l_error else []
    predicting = recipe.predicting_steps(model, coordinates)
    if not likelihood.curves.keys() & MAJORANA_PHASES:
        predicting = [step for step in predicting if step is not steps.TAKAGI]
    predicting += recipe.likelihood_steps(likelihood.curves) + recipe.wall_steps(
        region, coordinates
    )
    values = recipe.prior_values(model, prior, region) | recipe.data_values(likelihood, ordering)
    values |= recipe.reference_values(likelihood, region)
    order, blocks = _plan((*drawing, *predicting, steps.TOTAL), model.mechanism)
    constants, weight_row = s.PROGRAM.pack(values), int(s.LOG_WEIGHT.rows)
    target = Target(
        machine.address,
        constants,
        s.PROGRAM.rows,
        weight_row,
        order,
        blocks,
        ease_row=int(s.EASE.rows) if coordinates.neutrino else None,
        sign_row=int(s.SIDE_LATENT.rows) if all(coordinates) else None,
    )
    return Fused(target, ordering, coordinates, tuple(drawing), tuple(predicting))


@lru_cache(maxsize=128)
def _order(chosen: tuple[Step, ...], slots: tuple[Slot, ...]) -> NDArray[np.int64]:
    return listing(upstream(chosen, slots))


@lru_cache(maxsize=128)
def _plan(chosen: tuple[Step, ...], mechanism: str) -> tuple[NDArray[np.int64], tuple[Block, ...]]:
    # Latents that the weight ignores must still move, since they are stored.
    stored = [m.coefficients for m in MECHANISMS[mechanism].all_matrices.values()]
    needed = upstream(chosen, [s.LOG_WEIGHT, s.LOG_EPSILON, s.SCALE_PULL, *stored])
    return listing(needed), plan_blocks(needed, _groups())


def _groups() -> list[tuple[list[Slot], bool]]:
    """Group the latents into blocks, saying of each whether its members are correlated."""

    def own(m: s.Matrix) -> list[Slot]:
        return [m.latent, m.right_latent, m.size_latent, m.turn_latent]

    charges = [field.latent for field in s.FIELD.values()]
    return [
        (charges, True),
        ([s.EPSILON_LATENT], True),
        ([s.RATIO_LATENT, s.OSCILLATION_LATENT], False),
        ([s.LIGHTEST_LATENT, s.PHASE_LATENT, s.SCALE_LATENT], True),
        ([s.FRAME_LATENT, s.ROW_LATENT], False),
        ([s.SIDE_LATENT], False),
        (own(s.YUKAWA), False),
        ([*own(s.DIRAC), s.ORTHOGONAL_LATENT], False),
        (own(s.MAJORANA), False),
    ]
