"""The quantities of the lepton sector: what is drawn, what is derived, and what is given."""

from dataclasses import dataclass, field
from functools import partial
from typing import Any

from u1pymc.config.observables import OBSERVABLES
from u1pymc.config.spec import FIELDS
from u1pymc.lanes.program import Parameter, Program, Slot

PROGRAM = Program()
real, parameter = PROGRAM.slot, PROGRAM.parameter
complex_ = partial(PROGRAM.slot, is_complex=True)
table = partial(PROGRAM.parameter, is_table=True)

TERMS: list[Slot] = []
"""The terms of the log weight. One that no step in use writes stays zero."""


def term() -> Slot:
    """Reserve a term of the log weight."""
    TERMS.append(real())
    return TERMS[-1]


def _new(kind: Any, *shape: int) -> Any:
    return field(default_factory=lambda: kind(*shape))


@dataclass(frozen=True, eq=False)
class Field:
    """The charges of one field."""

    latent: Slot = _new(real, 2)
    charges: Slot = _new(real, 3)
    weight: Slot = _new(term)
    fixed: Parameter = _new(parameter, 3)
    second_map: Parameter = _new(table)
    gap_map: Parameter = _new(table)
    prior: Parameter = _new(table)


@dataclass(frozen=True, eq=False)
class Matrix:
    """One matrix of coefficients times powers of ε."""

    symmetric: bool
    latent: Slot
    powers: Slot = _new(real, 3, 3)
    scales: Slot = _new(real, 3, 3)
    log_volume: Slot = _new(real)
    coefficients: Slot = _new(complex_, 3, 3)
    log_prior: Slot = _new(term)
    right_latent: Slot = _new(complex_, 2, 3)
    right_leaning: Slot = _new(real, 3)
    size_latent: Slot = _new(real)
    turn_latent: Slot = _new(complex_)
    size_law: Parameter = _new(parameter, 2)

    @property
    def texture(self) -> list[Slot | Parameter]:
        """What `frames` needs to turn a mass matrix into coefficients."""
        return [self.scales, self.log_volume, self.size_latent, self.turn_latent, self.size_law]


@dataclass(frozen=True, eq=False)
class Sector:
    """The mass matrix of three particles, and its factors."""

    matrix: Slot = _new(complex_, 3, 3)
    masses: Slot = _new(real, 3)
    left: Slot = _new(complex_, 3, 3)
    leaning: Slot = _new(real, 3)
    weight: Slot = _new(term)


FIELD = {name: Field() for name in FIELDS}
YUKAWA = Matrix(False, complex_(3, 3))
DIRAC = Matrix(False, complex_(3, 3))
MAJORANA = Matrix(True, complex_(6))
"""The Weinberg operator, or the see-saw's M_R."""
MATRICES = (YUKAWA, DIRAC, MAJORANA)
CHARGED, NEUTRINO = Sector(), Sector()

EPSILON_LATENT, LOG_EPSILON, EPSILON_WEIGHT = real(), real(), term()
MIXING, EE_ENTRY, INVERTED = complex_(3, 3), real(), real()
OBSERVED = {name: real() for name in OBSERVABLES}
LOG_LIKELIHOOD = {name: term() for name in (*OBSERVABLES, "ordering")}

RATIO_LATENT, RATIO_WEIGHT = real(2), term()
OSCILLATION_LATENT, OSCILLATION, OSCILLATION_WEIGHT = real(4), real(4), term()
PHASE_LATENT, PHASES, PHASE_WEIGHT = real(3), real(3), term()
LIGHTEST_LATENT, LIGHTEST, LIGHTEST_WEIGHT = real(), real(), term()
FRAME_LATENT, SIDE_LATENT, ROW_LATENT, FRAME_WEIGHT = complex_(2, 3), real(), complex_(3), term()
HAAR_WEIGHT = term()
LOG_WEIGHT = real()

HOLOMORPHIC, ASSUMED_ORDERING, DM2_3L = parameter(), parameter(), parameter(2)
FIXED_LOG_EPSILON, EPSILON_LAW, EPSILON_HINTS = parameter(), parameter(3), parameter(3, 2)
EPSILON_MAP, MODULUS_MAP, MODULUS_LAW = table(), table(), parameter(2)
LEFT_STRENGTH, RIGHT_STRENGTH, FULL_STRENGTH = parameter(), parameter(), parameter()
LOG_CONSTANT = parameter()
CURVE = {name: table() for name in OBSERVABLES}
RATIO_MAP = {name: table() for name in ("mmu_over_me", "mtau_over_me")}
OSCILLATION_MAP = {name: table() for name in ("r", "sin2_theta12", "sin2_theta23", "sin2_theta13")}
PHASE_MAP = {name: table() for name in ("delta_cp", "alpha21", "alpha31")}
