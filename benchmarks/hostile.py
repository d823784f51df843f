"""Calibration on problems that are drawn to lose a mode.

Their errors lie just to each side of the switches that the data set in the sampler: 4σ from an
end, where a spike gets a region, and the resolutions of 0.5% and 1%. The switches that act on a
run's own scatter and depth are straddled by the range of textures and of ε.
"""

import numpy as np

from benchmarks.calibration import calibrate
from benchmarks.problems import charges

PROBLEMS = range(1000, 1220)
BUDGET = 6e7
"""An eighth of the default, so rivals check less. Beyond it no independent check is in reach."""
_SET = "data.measurements"
_TODAY = {"r": 0.0303, "sin2_theta12": 0.302, "sin2_theta23": 0.413, "sin2_theta13": 0.0227}
_RATIOS = {"mmu_over_me": 207, "mtau_over_me": 3477}
_USUAL = dict(zip([*_TODAY, *_RATIOS], (0.036, 0.041, 0.075, 0.1, 0.04, 0.04), strict=True))
"""Relative errors."""
_EXTRA = (
    "m_ee={value:0.03,sigma:0.005}",
    "m_ee={upper:0.0005,cl:0.9}",
    "sum_m={value:0.2,sigma:0.02}",
    "m_lightest={upper:0.0001}",
    "delta_cp={value:270,sigma:15,unit:deg}",
)


def _near(rng: np.random.Generator, threshold: float) -> float:
    """Draw a number just to one side of a threshold."""
    return threshold * float(rng.choice([0.8, 0.97, 1.03, 1.25]))


def _hostile_errors(rng: np.random.Generator, kind: str) -> dict[str, float | None]:
    """Draw relative errors, with None for an observable that is not measured."""
    errors: dict[str, float | None] = dict(_USUAL)
    some = [name for name in _TODAY if rng.random() < 0.4] or ["r"]
    if kind == "spike":
        errors |= {name: _near(rng, rng.choice([0.3, 0.25, 0.15])) for name in some}
    elif kind == "wide":
        errors = {name: rng.uniform(0.2, 0.7) for name in errors}
    elif kind == "missing":
        errors |= dict.fromkeys(some if rng.random() < 0.7 else _TODAY)
    elif kind == "precise":
        errors |= {name: _near(rng, rng.choice([0.005, 0.005, 1e-4])) for name in some}
    elif kind == "ratios":
        errors |= {name: _near(rng, rng.choice([0.25, 0.25, 0.01])) for name in _RATIOS}
    if kind != "ratios" and rng.random() < 0.3:
        errors |= dict.fromkeys(list(_RATIOS)[rng.choice([0, 0, 0, 1]) :])
    return errors


def hostile(number: int) -> list[str]:
    """Give a problem drawn to lose a mode, with data on either side of the sampler's switches."""
    rng = np.random.default_rng([2027, number])
    mechanism = ("weinberg", "seesaw", "dirac")[number % 3]
    texture = ("steep", "signed", "free", "mild", "signed")[number % 5]
    data = ("usual", "spike", "wide", "missing", "precise", "ratios", "extra")[number % 7]
    heavy = mechanism != "weinberg"
    fields = {"singlet": charges(rng, 0, 9), "doublet": charges(rng, 0, 2), "neutrino": "[0,0,0]"}
    lines = [f"model.mechanism={mechanism}"]
    if texture == "steep":
        steep = "neutrino" if mechanism == "dirac" and rng.random() < 0.7 else "doublet"
        fields[steep] = charges(rng, 0, 10 if steep == "neutrino" else 6)
    elif texture != "mild":
        signed = str(rng.choice(["doublet", "neutrino"])) if heavy else "doublet"
        rule = rng.choice(["conjugate", "zero"], p=[0.75, 0.25])
        lines.append(f"model.negative_powers={rule}")
        fields[signed] = f"[{rng.integers(1, 4)},{rng.integers(-2, 2)},{-rng.integers(0, 3)}]"
        if texture == "free":
            fields[signed] = "free"
            lines += ["prior.charges=uniform", f"prior.n_min={-rng.integers(1, 3)}"]
            lines.append(f"prior.n_max={rng.integers(2, 4)}")
    lines += [f"model.charges.{name}={value}" for name, value in fields.items()]
    if rng.random() < 0.5:
        lines.append(f"prior.epsilon={rng.choice([0.1, 0.17, 0.22, 0.3, 0.45])}")
    else:
        lines.append(f"prior.eps0={rng.choice(['1e-4', '0.01', 'inf'])}")
    lines += ["prior.coefficients=lognormal"] if rng.random() < 0.1 else []
    for name, error in _hostile_errors(rng, data).items():
        value = (_TODAY | _RATIOS)[name]
        written = "null" if error is None else f"{{value:{value},sigma:{error * value:.4g}}}"
        lines += [] if error == _USUAL[name] else [f"{_SET}.{name}={written}"]
    if data == "extra":
        lines.append(f"{_SET}.{rng.choice(_EXTRA[2 * (mechanism == 'dirac') :])}")
    lines += ["sampler.coordinates=aligned"] * (number % 11 == 0)
    lines.append(f"sampler.budget={BUDGET}")
    return [*lines, f"ordering={rng.choice(['normal', 'inverted'], p=[0.7, 0.3])}"]


def main() -> None:
    """Calibrate on them."""
    calibrate({number: hostile(number) for number in PROBLEMS}, 3e7)
