"""The quantities of the lepton sector: what is drawn, what is derived, and what is given."""

from functools import partial

from u1pymc.lanes.program import Parameter, Program, Slot
from u1pymc.spec import FIELDS
from u1pymc.theory.observables import OBSERVABLES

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


class Field:
    """The charges of one field."""

    def __init__(self) -> None:
        self.latent, self.charges, self.weight = real(2), real(3), term()
        self.fixed = parameter(3)
        self.second_map, self.gap_map, self.prior = table(), table(), table()


class Matrix:
    """One matrix of coefficients times powers of ε."""

    def __init__(self, symmetric: bool) -> None:
        self.symmetric = symmetric
        self.latent = complex_(6) if symmetric else complex_(3, 3)
        self.powers, self.scales, self.log_volume = real(3, 3), real(3, 3), real()
        self.coefficients, self.log_prior = complex_(3, 3), term()
        self.right_latent, self.size_latent, self.turn_latent = complex_(5), real(), complex_()
        self.size_law = parameter(2)

    @property
    def texture(self) -> list[Slot | Parameter]:
        """What `frames` needs to turn a mass matrix into coefficients."""
        return [self.scales, self.log_volume, self.size_latent, self.turn_latent, self.size_law]


class Sector:
    """The mass matrix of three particles, and its factors."""

    def __init__(self) -> None:
        self.matrix, self.masses, self.left = complex_(3, 3), real(3), complex_(3, 3)
        self.leaning, self.weight = real(3), term()


FIELD = {name: Field() for name in FIELDS}
YUKAWA = Matrix(symmetric=False)
DIRAC = Matrix(symmetric=False)
MAJORANA = Matrix(symmetric=True)
"""The Weinberg operator, or the see-saw's M_R."""
MATRICES = (YUKAWA, DIRAC, MAJORANA)
CHARGED, NEUTRINO = Sector(), Sector()

EPSILON_LATENT, LOG_EPSILON, EPSILON_WEIGHT = real(), real(), term()
EASE, NEUTRINO_LOG_EPSILON = real(), real()
MIXING, EE_ENTRY, INVERTED = complex_(3, 3), real(), real()
OBSERVED = {name: real() for name in OBSERVABLES}
LOG_LIKELIHOOD = {name: term() for name in OBSERVABLES}
WALL = {name: term() for name, about in OBSERVABLES.items() if not about.periodic}
SCALE_LATENT, SCALE_PULL = real(), real()

RATIO_LATENT, RATIO_WEIGHT = real(2), term()
OSCILLATION_LATENT, OSCILLATION, OSCILLATION_WEIGHT = real(4), real(4), term()
PHASE_LATENT, PHASES, PHASE_WEIGHT = real(3), real(3), term()
LIGHTEST_LATENT, LIGHTEST, LIGHTEST_WEIGHT = real(), real(), term()
FRAME_LATENT, SIDE_LATENT, ROW_LATENT, FRAME_WEIGHT = complex_(2, 3), real(), complex_(3), term()
HEAVY_ROOT, HEAVY_LOG_DET, HAAR_WEIGHT = complex_(3, 3), real(), term()
ORTHOGONAL_LATENT, ORTHOGONAL, ORTHOGONAL_WEIGHT = real(7), complex_(3, 3), term()
LOG_WEIGHT = real()

HOLOMORPHIC, ASSUMED_ORDERING, DM2_3L = parameter(), parameter(), parameter(2)
FIXED_LOG_EPSILON, EPSILON_LAW, EPSILON_HINTS = parameter(), parameter(3), parameter(3, 2)
EPSILON_MAP, MODULUS_MAP, MODULUS_LAW = table(), table(), parameter(2)
LOG_CONSTANT, DM2_3L_SPREAD = parameter(), parameter(2)
EDGES = {name: parameter(2) for name in WALL}
CURVE = {name: table() for name in OBSERVABLES}
RATIO_MAP = {name: table() for name in ("mmu_over_me", "mtau_over_me")}
OSCILLATION_MAP = {name: table() for name in ("r", "sin2_theta12", "sin2_theta23", "sin2_theta13")}
PHASE_MAP = {name: table() for name in ("delta_cp", "alpha21", "alpha31")}
