"""The rules that lead from a theory's parameters to its observables."""

from collections.abc import Iterator, Sequence

from numpy.typing import ArrayLike

from u1pymc.data.curve import Curve
from u1pymc.data.likelihood import Likelihood
from u1pymc.lanes.calculation import Calculation
from u1pymc.lanes.maths import log, same
from u1pymc.lanes.rules import Kind, Rule, rule
from u1pymc.model.sizes import add_powers
from u1pymc.physics import textures
from u1pymc.physics.diagonalise import diagonalise
from u1pymc.physics.likelihood import log_likelihood
from u1pymc.physics.observables import mixing_matrix
from u1pymc.theory.model import Model
from u1pymc.theory.types import Sector, Theory

SOFTNESS = "softness"
"""The input with which the sampler flattens the neutrinos' texture. At zero it is exact."""


def forward(model: Model, sides: Sequence[Likelihood]) -> Calculation:
    """Wire a model, whose parameters remain to be given, with the data under both orderings."""
    made = Calculation(inputs={SOFTNESS: Kind()})
    fix(made, "inverted", 0)
    for sector in model.theory.sectors:
        add_powers(made, model, sector)
        made.constants[f"{sector.name}.majorana"] = sector.majorana
        made.constants[f"{sector.name}.massless"] = sector.is_massless
    made.rules += _rules(model.theory)
    made.constants["holomorphic"] = model.negative_powers == "zero"
    made.constants |= {x: [side.constants[x] for side in sides] for x in sides[0].constants}
    return made


def fix(calculation: Calculation, name: str, value: ArrayLike) -> None:
    """Give every particle one value, where kernels expect each to have its own."""
    calculation.constants[f"{name}.value"] = value
    calculation.rules.append(rule(name, same, f"{name}.value"))


def measure(calculation: Calculation, name: str, curve: Curve) -> str:
    """Add -Δχ²/2 of an observable, and give its name."""
    calculation.tables[f"{name}.curve"] = curve.packed()
    inputs, settings = f"{name} {name}.curve", (curve.periodic, len(curve.pieces) == 2)
    calculation.rules.append(rule(term := f"{name}.likelihood", log_likelihood, inputs, *settings))
    return term


def _rules(theory: Theory) -> Iterator[Rule]:
    yield from (rule(f"{x.name}.log", log, x.name) for x in theory.flavons)
    for mixing in theory.mixings:
        first, second = mixing.first, mixing.second
        for sector in (first, second):
            yield from _sector(sector, f"{theory.flavons[0].name}.log")
        yield rule(mixing.name, mixing_matrix, f"{first.name}.left {second.name}.left")
        yield from mixing.rules
    yield from (observable.rule for observable in theory.observables.values())


def _sector(sector: Sector, depth: str) -> Iterator[Rule]:
    softened = f"{sector.name}.log" if sector.has_ordering else depth
    if sector.has_ordering:
        inputs = f"{sector.couplings[0].name}.powers {depth} {SOFTNESS}"
        yield rule(softened, textures.softened, inputs)
    for coupling in sector.couplings:
        y = coupling.name
        scales = textures.symmetric_scales if coupling.symmetric else textures.scales
        yield rule(f"{y}.unit", textures.raised, f"{y}.least {depth}")
        yield rule(f"{y}.scales {y}.log_volume", scales, f"{y}.powers {softened}")
        yield rule(f"{y}.matrix", textures.matrix, f"{y} {y}.scales")
    s, y = sector.name, sector.couplings[0].name
    yield rule(f"{s}.matrix", textures.matrix, f"{y} {y}.scales")
    yield rule(f"{s}.masses {s}.left", diagonalise, f"{s}.matrix")
    yield rule(f"{s}.rows", textures.row_scales, f"{y}.powers {depth}")
    yield from sector.rules
