"""A run, fully resolved: what every later stage reads."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, Literal

from u1pymc.data.likelihood import ORDERINGS, Data, Likelihood, Ordering
from u1pymc.smc.settings import Sampler
from u1pymc.theory.catalogue import FIELDS, MATRICES, MULTIPLETS
from u1pymc.theory.model import Model
from u1pymc.theory.priors import Prior

CHARGE_KEYS = {"charges": None, "lambda": "geometric", "n_min": "uniform", "n_max": "uniform"}
"""The kind of charge prior that each key acts on."""


def _unfree(model: Model, name: str) -> str:
    for whole, parts in MULTIPLETS.items():
        if whole.name in model.free and FIELDS[name] in parts:
            return f"where {whole.name} gives the charges. Use prior.{whole.name}"
    return f"with fixed {name} charges"


@dataclass(frozen=True)
class Scan:
    """Which charge assignments a scan covers, and how it is split."""

    n_max: int = 10
    n_min: int = 0
    file: Path | None = None
    """A CSV of assignments, in place of all those from n_min to n_max."""
    shards: int | None = None
    shard: int | None = None
    """The one shard to compute, counted from 0."""


@dataclass(frozen=True)
class Spec:
    """Everything about one run."""

    model: Model
    prior: Prior
    data: Data
    ordering: Literal["normal", "inverted", "both"] = "normal"
    sampler: Sampler = field(default_factory=Sampler)
    scan: Scan = Scan()
    seed: int = 0
    output: Path | None = None
    folder: Path = Path("outputs")
    """Where the result goes if there is no `output`."""
    force: bool = False
    config: Mapping[str, Any] = field(default_factory=dict)
    """The resolved config as nested plain values, under the keys that users type."""
    originals: Mapping[str, Any] = field(default_factory=dict)
    """The `model` and `data` of `config` as their own files have them, where known."""
    notes: tuple[str, ...] = ()
    """One line for each override that has no effect."""

    @property
    def orderings(self) -> tuple[Ordering, ...]:
        """The orderings whose evidences are added."""
        return ORDERINGS if self.ordering == "both" else (self.ordering,)

    @property
    def sides(self) -> list[Likelihood]:
        """The data under the normal and the inverted ordering. One that is missing is the other."""
        given = self.data.likelihoods
        return [given.get(x, given[self.orderings[0]]) for x in ORDERINGS]

    @property
    def ordering_words(self) -> str:
        """The ordering, to follow the name of the data."""
        words = ", both orderings" if self.ordering == "both" else f", {self.ordering} ordering"
        return words * self.model.theory.has_ordering

    @cached_property
    def idle(self) -> dict[str, str]:
        """Each key of the model and its priors that has no effect, and the reason."""
        model, prior, idle = self.model, self.prior, {}
        for key, kind in CHARGE_KEYS.items():
            users = [name for name, free in model.free.items() if kind in (None, free.kind)]
            wrong_kind = f"unless prior.charges={kind}"
            for name in FIELDS.keys() - users:
                reason = wrong_kind if name in model.free else _unfree(model, name)
                idle[f"prior.{name}.{key}"] = reason
            if not users:
                idle[f"prior.{key}"] = wrong_kind if model.free else "with fixed charges"
            elif all(self.own_prior(name, key) for name in users):
                idle[f"prior.{key}"] = f"where each field's own prior sets {key}"
        if prior.epsilon is not None and not prior.flavons:
            idle |= dict.fromkeys(("prior.eps0", "prior.eps_max"), "with a fixed prior.epsilon")
        for key, kind in (("modulus_range", "uniform"), ("log_sigma", "lognormal")):
            if prior.coefficients != kind:
                idle[f"prior.{key}"] = f"unless prior.coefficients={kind}"
        given = [y for y in model.theory.couplings if y.is_given]
        mechanism = f"with model.mechanism={model.mechanism}"
        for name in FIELDS.keys() - model.charges:
            is_given = any(name in (x.name for x in (y.rows, y.columns, *y.higgs)) for y in given)
            idle[f"model.charges.{name}"] = "beside model.powers" if is_given else mechanism
        idle |= {f"model.powers.{key}": mechanism for key in set(MATRICES) - {y.key for y in given}}
        if not model.charges:
            idle["model.symmetry"] = "where model.powers gives every matrix"
        if not model.theory.has_ordering:
            keys = "ordering", "model.mechanism", "model.charges.neutrino"
            idle |= dict.fromkeys(keys, "in a model without leptons")
        if model.negative_powers is None:
            idle["model.negative_powers"] = (
                "where no power is negative" if model.symmetry.is_usual else "on these textures"
            )
        return idle

    def own_prior(self, name: str, key: str) -> bool:
        """Say whether a field has its own value of one of the `CHARGE_KEYS`."""
        return self.config["prior"].get(name, {}).get(key) is not None
