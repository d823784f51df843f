"""Finding the runs that a user means by a name."""

import math
import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from u1pymc.errors import InputError
from u1pymc.results.grouping import Group
from u1pymc.results.identity import assignments
from u1pymc.results.labels import run_label
from u1pymc.results.reading import Header


def named(name: str, g: Group) -> list[Header]:
    """Find runs by model, label, row name, distinguishing setting or file."""
    exact = [run for run in g.runs if run.model == name]
    return exact or [run for run in g.runs if fold(name) in _aliases(run, g)]


def fold(name: str) -> str:
    """Spell a model's name so that H′, h' and Hprime agree."""
    spelt = name.casefold().replace("μ", "mu").replace("τ", "tau")
    return re.sub(r"[\s_]", "", re.sub("['′’]", "prime", spelt))


def weights(prior_odds: Mapping[str, float], runs: Sequence[Header]) -> dict[str, float]:
    """Check prior odds, and give them under the models' own names."""
    odds: dict[str, float] = {}
    for name, weight in prior_odds.items():
        found = named(name, Group({}, runs, ()))
        if not found:
            raise unknown("The prior odds' model", name, (run.model for run in runs))
        if not 0 < weight < math.inf:
            raise InputError(f"The prior odds of {name} are {weight}. Give a positive number.")
        odds |= {run.model: weight for run in found}
    return odds


def unknown(role: str, name: str, choices: Iterable[str]) -> InputError:
    """Build the refusal of a name that fits no model."""
    models = ", ".join(dict.fromkeys(choices))
    return InputError(f"{role} {name!r} is not among the results. Choose from: {models}.")


def _aliases(run: Header, g: Group) -> set[str]:
    file = Path(run.path)
    names = run.model, run.label, run_label(run), g.name(run), assignments(g.own(run))
    return {fold(name) for name in (*names, run.path, file.name, file.stem) if name}
