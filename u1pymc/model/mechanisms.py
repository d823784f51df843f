"""The ways for neutrinos to get their mass."""

from dataclasses import dataclass

from u1pymc.lanes.program import Step
from u1pymc.model import steps
from u1pymc.model.slots import DIRAC, MAJORANA, YUKAWA, Matrix


@dataclass(frozen=True)
class Mechanism:
    """The matrices of one mechanism, and the steps that are its own."""

    matrices: dict[str, Matrix]
    """By the name of their coefficients in a result."""
    powers: Step
    mass_matrix: Step
    """Multiplies the matrices into that of the light neutrinos."""
    align: tuple[Step, ...]
    """Do the reverse, for the first of `matrices`. The others are drawn from their prior."""
    majorana: bool

    @property
    def all_matrices(self) -> dict[str, Matrix]:
        """The charged leptons' matrix too."""
        return {"y_e": YUKAWA, **self.matrices}


MECHANISMS = {
    "weinberg": Mechanism(
        {"y_nu": MAJORANA},
        steps.WEINBERG_POWERS,
        steps.MASS_MATRIX[MAJORANA],
        (steps.LEFT_LEANING[MAJORANA], steps.ALIGN[MAJORANA]),
        majorana=True,
    ),
    "seesaw": Mechanism(
        {"y_dirac": DIRAC, "y_majorana": MAJORANA},
        steps.SEESAW_POWERS,
        steps.SEESAW_MATRIX,
        (steps.LEFT_LEANING[DIRAC], *steps.ALIGN_SEESAW),
        majorana=True,
    ),
    "dirac": Mechanism(
        {"y_nu": DIRAC},
        steps.DIRAC_POWERS,
        steps.MASS_MATRIX[DIRAC],
        (steps.LEFT_LEANING[DIRAC], steps.ALIGN[DIRAC]),
        majorana=False,
    ),
}
