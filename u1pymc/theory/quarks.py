"""Quarks: their fields, and what is observed."""

import math
from functools import partial

from u1pymc.lanes.rules import rule
from u1pymc.physics import charts
from u1pymc.physics import observables as f
from u1pymc.theory.higgs import HIGGS_DOWN, HIGGS_UP
from u1pymc.theory.types import Chart, Coupling, Field, Mixing, Observable, Sector

QUARK, UP, DOWN = Field("quark", "Q"), Field("up", "u"), Field("down", "d")


def _sector(name: str, coupling: Coupling, particles: str, lower: str, upper: str) -> Sector:
    inputs = f"{lower}.drawn {upper}.drawn"
    masses = rule(f"{name}.masses {name}.ratios.weight", charts.masses_by_steps, inputs)
    return Sector(
        name, (coupling,), tuple(particles.split()), chart=Chart((lower, upper), (masses,))
    )


UPS = _sector(
    "ups",
    Coupling("y_u", "Y_u", QUARK, UP, (HIGGS_UP,)),
    "up charm top",
    "mu_over_mc",
    "mc_over_mt",
)
DOWNS = _sector(
    "downs",
    Coupling("y_d", "Y_d", QUARK, DOWN, (HIGGS_DOWN,)),
    "down strange bottom",
    "md_over_ms",
    "ms_over_mb",
)

MOST_J = 1 / (6 * math.sqrt(3))
ratio = partial(Observable, formula=f.mass_ratio, high=1, resolution=0.01)
modulus = partial(Observable, formula=f.modulus, inputs="ckm", high=1, resolution=0.005)
OBSERVABLES = (
    ratio("mu_over_mc", "m_u/m_c", inputs="ups.masses", settings=(0, 1)),
    ratio("mc_over_mt", "m_c/m_t", inputs="ups.masses", settings=(1, 2)),
    ratio("md_over_ms", "m_d/m_s", inputs="downs.masses", settings=(0, 1)),
    ratio("ms_over_mb", "m_s/m_b", inputs="downs.masses", settings=(1, 2)),
    modulus("v_us", "|V_{us}|", settings=(0, 1)),
    modulus("v_cb", "|V_{cb}|", settings=(1, 2)),
    modulus("v_ub", "|V_{ub}|", settings=(0, 2)),
    Observable("delta_ckm", r"\delta_\mathrm{CKM}", f.ckm_phase, "ckm", high=math.tau, unit="rad"),
    Observable("jarlskog", "J", f.jarlskog, "ckm", low=-MOST_J, high=MOST_J),
    UPS.size("y_t", "y_t"),
    DOWNS.size("y_b", "y_b"),
)

_ANGLES = ("v_us", "v_cb", "v_ub", "delta_ckm")
_ALIGNED = rule("ckm ckm.weight", charts.quark_mixing, " ".join(f"{x}.drawn" for x in _ANGLES))
QUARKS = Mixing(
    "ckm",
    (QUARK, UP, DOWN, HIGGS_UP, HIGGS_DOWN),
    UPS,
    (DOWNS,),
    OBSERVABLES,
    chart=Chart(_ANGLES, (_ALIGNED,)),
    words="quarks",
    unmixed=_ANGLES[:3],
)
