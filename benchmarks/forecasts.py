"""Are forecasts honest? Random ones, against runs with the measurement in their data."""

import json
import math
import tempfile
from contextlib import suppress
from functools import partial
from typing import Any, NamedTuple

import numpy as np

import u1pymc
from benchmarks.common import MODELS, cpu_timed, in_parallel, outcome, print_table
from u1pymc.config.compose import restore
from u1pymc.inputs.fields import listed
from u1pymc.theory.catalogue import OBSERVABLES

PAIRS = range(12)
KINDS = ("gaussian", "gaussian", "exact", "limit", "cut", "narrow", "curve")
DATA = (
    ["data=paper"],
    ["data=paper_neutrino"],
    ["data=nufit61"],
    ["data=nufit60", "data.bounds=[planck]"],
)
MASSES = ("m_lightest", "m_ee", "m_ee", "m_beta", "sum_m", "sum_m")
OTHERS = ("delta_cp", "delta_cp", "alpha21", "sin2_theta23", "sin2_theta13", "r", "mtau_over_me")


class Check(NamedTuple):
    """A forecast, and the log Bayes factor of the full runs."""

    pair: str
    kind: str
    found: Any
    full: float
    full_error: float
    seconds: float

    @property
    def pull(self) -> float:
        """Their difference, in standard errors."""
        error = math.hypot(self.found.log_bayes_factor_error, self.full_error)
        return (self.found.log_bayes_factor - self.full) / error


def draw_pair(rng: np.random.Generator, number: int, folder: str) -> tuple[str, list[Any]]:
    """Run two different models on one data set."""
    ordering = ("normal", "both", "inverted", "normal", "normal")[number % 5]
    shared, pair, words = [*DATA[number % len(DATA)], f"ordering={ordering}"], [], []
    # Hierarchical doublets all but exclude the inverted ordering, and are slow there.
    choices = [*MODELS, "AG"] if ordering == "normal" else ["A", "Aprime", "Hprime", "AG"]
    for model in rng.choice(choices, 2, replace=False):
        mechanism = rng.choice(["weinberg", "seesaw", "dirac"], p=[0.6, 0.2, 0.2])
        own = [f"model.mechanism={mechanism}", f"seed={number}", f"output={folder}/"]
        pair.append(u1pymc.run(str(model), [*shared, *own, "sampler.cores=1"]))
        words.append(f"{model} {mechanism}")
    return f"{' / '.join(words)}, {' '.join(shared)}", pair


def draw_measurement(rng: np.random.Generator, pair: list[Any], kind: str) -> dict[str, Any]:
    """Draw the arguments of a forecast, in one model's bulk or beyond the draws of both."""
    names = MASSES if kind in ("limit", "cut") else MASSES + OTHERS
    held = [x for x in names if all(x in result.posterior for result in pair)]
    if kind in ("exact", "narrow", "curve"):  # A Dirac m_ee has no density.
        held = [x for x in held if all(result.posterior[x].values.any() for result in pair)]
    name = str(rng.choice([x for x in held if any(r.posterior[x].values.any() for r in pair)]))
    each = [result.posterior[name].values for result in pair]
    draws = rng.permutation([x.ravel() for x in each if x.any()])[0]
    low, value, high = np.quantile(draws, [0.002, rng.uniform(0.05, 0.95), 0.998])
    if OBSERVABLES[name].periodic:
        value = rng.uniform(0, math.tau)
    elif rng.random() < 0.4 and name != "mtau_over_me":
        value = low if kind in ("limit", "cut") else high + rng.uniform(0, 0.3) * (high - low)
        value = min(value, 0.4) if name in MASSES else value
    sigma = draws.std() * 10 ** (
        rng.uniform(-2, -1) if kind == "narrow" else rng.uniform(-0.5, 0.5)
    )
    options: dict[str, dict[str, Any]] = {
        "exact": {},
        "limit": {"upper": True, "cl": float(rng.choice([0.9, 0.95]))},
        "cut": {"upper": True},
        "curve": {} if rng.random() < 0.5 else {"sigma": sigma / 3},
    }
    arguments = {"observable": name, "value": float(value), "unit": OBSERVABLES[name].unit}
    return arguments | options.get(kind, {"sigma": sigma})


def as_data(pair: list[Any], arguments: dict[str, Any]) -> dict[str, Any]:
    """Write a forecast's measurement as a data set would. An exact one is a narrow Gaussian."""
    name, value = arguments["observable"], arguments["value"]
    if arguments.get("upper"):
        return {"upper": value, "cl": arguments.get("cl")}
    scale = min(np.median(abs(result.posterior[name].values - value)) for result in pair)
    sigma = arguments.get("sigma") or 0.005 * min(scale, value)
    return {"value": value, "sigma": float(sigma), "unit": arguments["unit"] or None}


def full_run(result: Any, name: str, measurement: dict[str, Any], seed: int) -> tuple[float, float]:
    """Give log Z and its error, with a measurement added under each ordering."""
    config = json.loads(result.attrs["config"]) | {"seed": seed}
    for ordering in ("normal", "inverted"):
        own = config["data"][ordering]["measurements"]
        present = (config["data"]["measurements"] | own).get(name, [])
        own[name] = [*listed(present), measurement]
    config["sampler"]["budget"], parts = 5e7, []
    for ordering in restore(config).orderings:
        # The sampler may never reach a mass that is far below one ordering's floor.
        with suppress(u1pymc.InputError):
            parts.append(outcome(restore(config | {"ordering": ordering})))
    total = np.logaddexp.reduce([x.log_evidence for x in parts])
    parts = [x for x in parts if x.log_evidence > total - 20]
    errors = [x.log_evidence_error * math.exp(x.log_evidence - total) for x in parts]
    return math.nan if any(x.unconverged for x in parts) else total, math.hypot(*errors)


def on_curve(pair: list[Any], observable: str, value: float, **options: Any) -> Any:
    """Forecast a value as one of many, on a curve that starts from the first model's median."""
    start = float(np.median(pair[0].posterior[observable]))
    values = np.linspace(value, start, 21)
    return u1pymc.forecast_curve(*pair, observable, values, **options).iloc[0]


def check(number: int) -> list[Check]:
    """Check one forecast of each kind on one pair. The same number always gives the same ones."""
    rng, checks = np.random.default_rng([1403, number]), []
    with tempfile.TemporaryDirectory() as folder:
        words, pair = draw_pair(rng, number, folder)
    for kind in KINDS:
        arguments = draw_measurement(rng, pair, kind)
        call = partial(on_curve, pair) if kind == "curve" else partial(u1pymc.forecast, *pair)
        found, seconds = cpu_timed(partial(call, **arguments))
        name, data = arguments["observable"], as_data(pair, arguments)
        one, other = (full_run(x, name, data, int(rng.integers(1e3, 1e9))) for x in pair)
        error = math.hypot(one[1], other[1])
        checks.append(Check(words, kind, found, one[0] - other[0], error, seconds))
    return checks


def report(checks: list[Check]) -> None:
    """Print each forecast's pull, and then their summary."""
    rows = [
        [
            x.pair,
            x.found.measurement + ", on a curve" * (x.kind == "curve"),
            f"{x.found.log_bayes_factor:.2f} ± {x.found.log_bayes_factor_error:.3f}",
            f"{x.full:.2f} ± {x.full_error:.3f}",
            len(x.found.sampled),
            f"{x.pull:.1f}",
            f"{x.seconds:.1f}",
        ]
        for x in checks
    ]
    print_table(["pair", "measurement", "forecast", "full runs", "sampled", "pull", "CPU s"], rows)
    bounds = sum(math.isnan(x.found.log_bayes_factor) for x in checks)
    done = [x for x in checks if math.isfinite(x.pull)]
    print(f"Only a bound: {bounds}. No full run to check by: {len(checks) - len(done) - bounds}.\n")
    groups = {
        "stored draws alone": [x for x in done if not x.found.sampled],
        "sampled": [x for x in done if x.found.sampled],
        "all": done,
    }
    summary = []
    for route, group in groups.items():
        pulls = np.array([x.pull for x in group])
        numbers = np.sqrt(np.mean(pulls**2)), pulls.mean(), np.abs(pulls).max()
        summary.append([route, len(pulls), *(f"{x:.2f}" for x in numbers)])
    print_table(["answered by", "forecasts", "RMS pull", "mean", "largest"], summary)


def main() -> None:
    """Check every pair."""
    report([x for checks in in_parallel(check, [(number,) for number in PAIRS]) for x in checks])
