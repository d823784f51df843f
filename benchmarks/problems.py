"""Problems drawn at random: charges good and terrible, every mechanism, prior and kind of data."""

import numpy as np

_SET = "data.measurements"
_OCTANTS = "[[0.35,25],[0.42,4],[0.47,0],[0.51,2],[0.56,0.5],[0.6,6],[0.66,30]]"
DATA = {
    "paper": ["data=paper"],
    "neutrino": ["data=paper_neutrino"],
    "nufit": ["data=nufit61"],
    "bound": ["data=nufit60", "data.bounds=[desi]"],
    "sum": ["data=paper", f"{_SET}.sum_m={{value:0.11,sigma:0.01}}"],
    "range": ["data=paper", f"{_SET}.m_beta={{upper:0.06}}", f"{_SET}.sin2_theta23=null"],
    "reactor_limit": ["data=paper", f"{_SET}.sin2_theta13={{upper:0.05,cl:0.9}}"],
    "muon_only": ["data=paper", f"{_SET}.mtau_over_me=null"],
    "table": ["data=paper", f"{_SET}.sin2_theta23={{table:{_OCTANTS}}}"],
}
PRIORS = (
    [],
    [],
    ["prior.eps0=inf"],
    ["prior.eps0=1e-4"],
    ["prior.epsilon=0.3"],
    ["prior.coefficients=uniform"],
    ["prior.coefficients=lognormal"],
)


def charges(rng: np.random.Generator, low: int, high: int) -> str:
    """Draw (n1, n2, 0), as an override's value."""
    second, first = sorted(rng.integers(low, high + 1, 2))
    return f"[{first},{second},0]"


def assignment(rng: np.random.Generator, singlets: int = 10, doublets: int = 3) -> list[str]:
    """Draw fixed charges for the singlets and doublets."""
    return [
        f"model.charges.singlet={charges(rng, 0, singlets)}",
        f"model.charges.doublet={charges(rng, 0, doublets)}",
    ]


def problem(number: int) -> list[str]:
    """Give the overrides of one problem. The same number always gives the same one."""
    rng = np.random.default_rng([2014, number])
    mechanism = ("weinberg", "seesaw", "dirac")[number % 3]
    kind = rng.choice(["fixed", "terrible", "free", "signed"], p=[0.4, 0.2, 0.2, 0.2])
    overrides = [f"model.mechanism={mechanism}"]
    if kind == "free":
        overrides += [f"model={rng.choice(['AG', 'HG'])}"]
        options = ["prior.lambda=1", "prior.lambda=4", "prior.charges=uniform"]
        overrides.append(str(rng.choice(options)))
    else:
        overrides += ["model=H", *assignment(rng, doublets=7 if kind == "terrible" else 2)]
    if kind == "signed":
        field = "doublet" if mechanism == "weinberg" else "neutrino"
        overrides = [line for line in overrides if f"charges.{field}" not in line]
        overrides.append(f"model.charges.{field}=[{rng.integers(1, 3)},0,-1]")
        overrides.append(f"model.negative_powers={rng.choice(['conjugate', 'zero'], p=[0.7, 0.3])}")
    elif mechanism != "weinberg":
        overrides.append(f"model.charges.neutrino={charges(rng, 0, 3)}")
    overrides += PRIORS[rng.integers(len(PRIORS))]
    overrides += DATA[rng.choice(list(DATA))]
    ordering = rng.choice(["normal", "inverted", "both"], p=[0.7, 0.15, 0.15])
    return [*overrides, f"ordering={ordering}"]
