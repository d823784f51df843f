"""Leptons: their fields, the mechanisms for neutrino mass, and what is observed."""

import math
from collections.abc import Iterator
from functools import partial

from u1pymc.lanes.maths import same, total
from u1pymc.lanes.rules import rule
from u1pymc.physics import charts, seesaw
from u1pymc.physics import observables as f
from u1pymc.physics.diagonalise import takagi
from u1pymc.physics.ranks import seesaw_rank
from u1pymc.physics.textures import decoupled
from u1pymc.theory.higgs import HIGGS_DOWN, HIGGS_UP
from u1pymc.theory.types import Chart, Coupling, Field, Limit, Mixing, Observable, Sector

SINGLET, DOUBLET = Field("singlet", "R"), Field("doublet", "L")
NEUTRINO = Field("neutrino", "N", default=(0.0, 0.0, 0.0))

CHARGED = Sector(
    "charged",
    (Coupling("y_e", "Y_e", DOUBLET, SINGLET, (HIGGS_DOWN,)),),
    particles=("electron", "muon", "tau"),
    chart=Chart(
        ("mmu_over_me", "mtau_over_me"),
        (
            rule(
                "charged.masses ratios.weight",
                charts.masses_over_lightest,
                "mmu_over_me.drawn mtau_over_me.drawn",
            ),
        ),
    ),
)

_SPECTRUM = rule(
    "light.masses spectrum.weight", charts.spectrum, "lightest.latent r.drawn light.rows inverted"
)
_LIGHT = Chart(("r",), (_SPECTRUM,), (("lightest.latent", ()),))
neutrinos = partial(Sector, "light", chart=_LIGHT, has_ordering=True)
_CASAS_IBARRA = (
    rule("heavy.root heavy.log_det", seesaw.heavy_root, "y_majorana.matrix"),
    rule("orthogonal orthogonal.weight", seesaw.orthogonal, "orthogonal.latent"),
    rule(
        "y_dirac light.weight",
        seesaw.dirac_matrix,
        "light.masses light.left orthogonal heavy.root heavy.log_det "
        "y_dirac.scales y_dirac.log_volume y_dirac.size y_dirac.turn y_dirac.size_law",
    ),
)
MECHANISMS = (
    neutrinos(
        (Coupling("y_nu", "Y_ν", DOUBLET, DOUBLET, (HIGGS_UP, HIGGS_UP)),),
        mechanism="weinberg",
        words="Majorana neutrinos from the Weinberg operator",
        majorana=True,
    ),
    neutrinos(
        (
            Coupling("y_dirac", "Y_D", DOUBLET, NEUTRINO, (HIGGS_UP,)),
            Coupling("y_majorana", "M_R", NEUTRINO, NEUTRINO),
        ),
        mechanism="seesaw",
        words="Majorana neutrinos from the type-I see-saw, m_ν = Y_D M_R⁻¹ Y_Dᵀ",
        majorana=True,
        rules=(
            rule("light.matrix", seesaw.light_matrix, "y_dirac.matrix y_majorana.matrix"),
            rule("y_majorana.powers", decoupled, "y_dirac.given y_majorana.given"),
        ),
        inverse=Chart((), _CASAS_IBARRA, (("orthogonal.latent", (7,)),)),
        rank=seesaw_rank,
        cancelling=NEUTRINO,
    ),
    neutrinos(
        (Coupling("y_nu", "Y_D", DOUBLET, NEUTRINO, (HIGGS_UP,), alias="y_dirac"),),
        mechanism="dirac",
        words="Dirac neutrinos",
    ),
)

angle = partial(Observable, high=1, resolution=0.005)
phase = partial(Observable, high=math.tau, unit="rad")
ratio = partial(Observable, formula=f.mass_ratio, inputs="charged.masses", low=1, resolution=0.01)
mass = partial(Observable, unit="eV")
_PHASED = "pmns.phased inverted delta_cp light.massless"
OBSERVABLES = (
    angle("r", "r", f.splitting, "light.masses inverted", high=0.5, walled=True),
    angle("sin2_theta12", r"\sin^2\theta_{12}", f.sin2_12, "pmns.squares"),
    angle("sin2_theta23", r"\sin^2\theta_{23}", f.sin2_23, "pmns.squares"),
    angle("sin2_theta13", r"\sin^2\theta_{13}", f.entry, "pmns.squares", ((0, 2),)),
    phase("delta_cp", r"\delta", f.dirac_phase, "pmns inverted sin2_theta23"),
    ratio("mmu_over_me", r"m_\mu/m_e", settings=(1, 0)),
    ratio("mtau_over_me", r"m_\tau/m_e", settings=(2, 0)),
    CHARGED.size("y_tau", r"y_\tau"),
    *(mass(f"m{k + 1}", f"m_{k + 1}", f.entry, "light.ev", ((k,),)) for k in range(3)),
    mass("m_lightest", r"m_\mathrm{lightest}", f.lightest, "light.ev"),
    mass("m_ee", "m_{ee}", f.product, "light.ee light.unit light.majorana"),
    mass("m_beta", r"m_\beta", f.incoherent_sum, "light.ev pmns.squares"),
    mass("sum_m", r"\Sigma", total, "light.ev"),
    phase("alpha21", r"\alpha_{21}", f.majorana_phase, _PHASED, (2,), majorana=True),
    phase(
        "alpha31",
        r"\alpha_{31}",
        f.majorana_phase,
        _PHASED,
        (3,),
        majorana=True,
        needs_lightest=True,
    ),
)

_RULES = (
    rule("inverted", f.is_inverted, "light.masses"),
    rule("pmns.squares", f.squared_moduli, "pmns inverted"),
    rule("light.takagi", takagi, "light.matrix light.left"),
    rule("pmns.phased", f.mixing_matrix, "charged.left light.takagi"),
    rule("light.ee", f.first_entry, "light.matrix charged.left"),
    rule(
        "light.ev light.unit",
        f.absolute_masses,
        "light.masses light.massless inverted dm2_3l dm2_3l.spread mass_scale_pull",
    ),
)
_ANGLES = ("sin2_theta12", "sin2_theta23", "sin2_theta13", "delta_cp", "alpha21", "alpha31")
_ALIGNED = (
    rule("pmns pmns.weight", charts.standard_mixing, f"inverted {'.drawn '.join(_ANGLES)}.drawn"),
    rule("pmns.phased", same, "pmns"),
    rule("light.ee", f.coherent_sum, "light.masses pmns"),
)
_DRAWN = " ".join(f"{name}.drawn" for name in _ANGLES[:4])
_UNPHASED = rule("pmns pmns.weight", charts.unphased_mixing, f"inverted {_DRAWN}")


def limits(sector: Sector, rank: int, inverted: bool, unit: float) -> Iterator[Limit]:
    """Say what massless neutrinos, the mechanism and Δm²3l leave of the observables."""
    if rank == 0:
        yield Limit("the texture's zeros leave all neutrinos massless")
    if rank == 1:
        reason = "the texture's zeros leave two neutrinos massless, and so equal in mass"
        yield Limit(reason, "" if inverted else "r", chi2=100)
    for name in ("m_lightest", "m3" if inverted else "m1") if rank < 3 else ():
        yield Limit(f"the texture's zeros leave {name} at zero", name)
    if not sector.majorana:
        yield Limit("Dirac neutrinos have m_ee = 0", "m_ee")
    half, ordering = math.sqrt(0.5), "inverted" if inverted else "normal"
    floors = {"m1": half, "m2": 1, "sum_m": 1 + half} if inverted else {"m3": 1, "sum_m": 1}
    for name, floor in floors.items():
        reason = f"Δm²3l makes {name} at least {floor * unit:.2g} eV in the {ordering} ordering"
        yield Limit(reason, name, floor * unit, math.inf)


LEPTONS = Mixing(
    "pmns",
    (SINGLET, DOUBLET, NEUTRINO, HIGGS_UP, HIGGS_DOWN),
    CHARGED,
    MECHANISMS,
    OBSERVABLES,
    _RULES,
    Chart(_ANGLES, _ALIGNED),
    limits,
    "leptons",
    Chart(_ANGLES[:4], (_UNPHASED,)),
    ("sin2_theta12", "sin2_theta13"),
)
