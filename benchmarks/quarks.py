"""Calibration on quark and SU(5) problems: any charges, any subset of the data, and sizes."""

import numpy as np

from benchmarks.calibration import calibrate
from benchmarks.problems import PRIORS, charges

PROBLEMS = range(2000, 2060)
_SET = "data.measurements"
_TODAY = {"mu_over_mc": 1.978e-3, "mc_over_mt": 3.681e-3, "md_over_ms": 0.05033}
_TODAY |= {"ms_over_mb": 0.01877, "v_us": 0.2251, "v_cb": 0.04193, "v_ub": 0.0037}


def _data(rng: np.random.Generator, kind: str) -> list[str]:
    if kind == "sizes":
        return ["data.sizes=true", f"model.charges.higgs_down={rng.integers(0, 4)}"]
    if kind == "whole":
        return []
    # A check in other coordinates needs errors that direct ones resolve quickly.
    kept = {
        name: x for name, x in _TODAY.items() if rng.random() < (0.8 if kind == "wide" else 0.4)
    }
    lines = [f"{_SET}.{name}=null" for name in (*_TODAY, "delta_ckm") if name not in kept]
    if rng.random() < 0.4:
        kept["jarlskog"] = 3.1e-5 * rng.choice([1, 1, -1])
    if rng.random() < 0.3:
        kept["y_b"] = 0.2
    for name, value in kept.items():
        error = rng.choice([0.1, 0.22, 0.28, 0.5] if kind == "wide" else [0.02, 0.1])
        lines.append(f"{_SET}.{name}={{value:{value},sigma:{abs(error * value):.3g}}}")
    return lines


def problem(number: int) -> list[str]:
    """Give the overrides of one problem. The same number always gives the same one."""
    rng = np.random.default_rng([2510, number])
    data = ("whole", "sizes", "wide", "subset")[number % 4]
    texture = ("fixed", "fixed", "free", "signed", "su5")[number % 5]
    fields = {"quark": charges(rng, 0, 6), "up": charges(rng, 0, 7), "down": charges(rng, 0, 4)}
    lines = ["model=QG", *_data(rng, data)]
    if texture == "su5":
        fields = {"ten": charges(rng, 0, 6), "fivebar": charges(rng, 0, 2)}
        lines[:1] = ["model=SU5_G", "data=[paper,quarks]"]
    elif texture == "free":
        fields["higgs_down" if data == "sizes" else str(rng.choice(list(fields)))] = "free"
        lines += ["prior.charges=uniform", "prior.n_max=4"]
    elif texture == "signed":
        fields[str(rng.choice(list(fields)))] = f"[{-rng.integers(1, 9)},{rng.integers(-1, 3)},0]"
        lines.append(f"model.negative_powers={rng.choice(['conjugate', 'zero'], p=[0.75, 0.25])}")
    lines += [f"model.charges.{name}={value}" for name, value in fields.items()]
    return [*lines, *PRIORS[rng.integers(len(PRIORS))], "sampler.budget=6e7"]


def main() -> None:
    """Calibrate on them."""
    calibrate({number: problem(number) for number in PROBLEMS}, 1e7)
