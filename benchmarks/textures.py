"""Calibration on other symmetries, on zeros and on two right-handed neutrinos."""

import numpy as np

from benchmarks.calibration import calibrate
from benchmarks.problems import PRIORS, charges

PROBLEMS = range(3000, 3060)
_TODAY = {"r": 0.0303, "sin2_theta12": 0.302, "sin2_theta23": 0.413, "sin2_theta13": 0.0227}
_DIAGONAL = "[[6,zero,zero],[zero,2,zero],[zero,zero,0]]"


def _matrix(rng: np.random.Generator, width: int, zeros: int, symmetric: bool) -> str:
    """Draw powers up to 2, with some zeros."""
    powers = rng.integers(0, rng.choice([1, 3]), (3, width)).astype(object)
    places = [(i, j) for i, j in np.ndindex(powers.shape) if i <= j or not symmetric]
    for place in rng.permutation(places)[:zeros]:
        powers[tuple(place)] = "zero"
    if symmetric:
        powers = np.where(np.tri(3, dtype=bool), powers.T, powers)
    return str(powers.tolist()).replace("'", "").replace(" ", "")


def _model(rng: np.random.Generator, kind: int) -> list[str]:
    diagonal = [f"model.powers.y_e={_DIAGONAL}"] * int(rng.random() < 0.5)
    signed = f"model.charges.doublet=[{rng.integers(0, 3)},{rng.integers(-1, 2)},0]"
    rule = f"model.negative_powers={rng.choice(['conjugate', 'zero'])}"
    if kind < 2:
        return [*diagonal, f"model.powers.y_nu={_matrix(rng, 3, kind + 1, True)}"]
    if kind == 2:
        lines = [
            f"model.mechanism={rng.choice(['seesaw', 'dirac'])}",
            "model.charges.neutrino=[1,0]",
        ]
        return [
            *lines,
            *diagonal,
            f"model.powers.y_dirac={_matrix(rng, 2, rng.integers(2), False)}",
        ]
    if kind == 3:
        return [f"model.flavons={{a:-1,b:{rng.choice([1, 2, -2, -3])}}}", signed, rule]
    if kind == 4:
        free = ["model.charges.singlet=free", "prior.charges=uniform", "prior.n_max=4"]
        return [
            f"model.symmetry=[Z{rng.integers(5, 12)}]",
            signed,
            rule,
            *free * int(rng.random() < 0.4),
        ]
    fields = (
        f"model.charges.{name}={[*rng.integers(0, top, (2, 2)).tolist(), 0]}".replace(" ", "")
        for name, top in (("singlet", 4), ("doublet", 2))
    )
    return ["model.symmetry=[U1,Z3]", "model.flavons={a:[-1,0],b:[0,-1]}", *fields, rule]


def problem(number: int) -> list[str]:
    """Give the overrides of one problem. The same number always gives the same one."""
    rng = np.random.default_rng([2002, number])
    lines = [
        f"model.charges.singlet={charges(rng, 1, 7)}",
        f"model.charges.doublet={charges(rng, 0, 1)}",
    ]
    lines += [*_model(rng, number % 6), *PRIORS[rng.choice([0, 0, 2, 3, 4, 6])]]
    if rng.random() < 0.6:
        lines += [f"data.measurements.{name}.sigma={0.12 * x:.3g}" for name, x in _TODAY.items()]
    ordering = rng.choice(["normal", "inverted"], p=[0.7, 0.3])
    return [*lines, f"ordering={ordering}", "sampler.budget=6e7"]


def main() -> None:
    """Calibrate on them."""
    calibrate({number: problem(number) for number in PROBLEMS}, 1e7)
