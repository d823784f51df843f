"""What a model predicts, and so what a data set may measure."""

import math
from typing import NamedTuple


class Observable(NamedTuple):
    """An observable's physical range, unit and LaTeX symbol."""

    low: float
    high: float
    unit: str
    latex: str

    @property
    def periodic(self) -> bool:
        """Whether this is a phase."""
        return self.unit == "rad"


OBSERVABLES = {
    "r": Observable(0, 0.5, "", "r"),
    "sin2_theta12": Observable(0, 1, "", r"\sin^2\theta_{12}"),
    "sin2_theta23": Observable(0, 1, "", r"\sin^2\theta_{23}"),
    "sin2_theta13": Observable(0, 1, "", r"\sin^2\theta_{13}"),
    "delta_cp": Observable(0, math.tau, "rad", r"\delta"),
    "mmu_over_me": Observable(1, math.inf, "", r"m_\mu/m_e"),
    "mtau_over_me": Observable(1, math.inf, "", r"m_\tau/m_e"),
    "m1": Observable(0, math.inf, "eV", "m_1"),
    "m2": Observable(0, math.inf, "eV", "m_2"),
    "m3": Observable(0, math.inf, "eV", "m_3"),
    "m_lightest": Observable(0, math.inf, "eV", r"m_\mathrm{lightest}"),
    "m_ee": Observable(0, math.inf, "eV", "m_{ee}"),
    "m_beta": Observable(0, math.inf, "eV", r"m_\beta"),
    "sum_m": Observable(0, math.inf, "eV", r"\Sigma"),
    "alpha21": Observable(0, math.tau, "rad", r"\alpha_{21}"),
    "alpha31": Observable(0, math.tau, "rad", r"\alpha_{31}"),
}

MAJORANA_PHASES = ("alpha21", "alpha31")
RESOLUTION = {
    **dict.fromkeys(("r", "sin2_theta12", "sin2_theta23", "sin2_theta13"), 0.005),
    **dict.fromkeys(("mmu_over_me", "mtau_over_me"), 0.01),
}
"""The smallest relative errors that direct coordinates resolve. Aligned ones resolve any."""
