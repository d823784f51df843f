"""Why an override has no effect."""

from collections.abc import Iterator, Sequence
from typing import Any

from u1pymc.config import schema
from u1pymc.config.overrides import Setting
from u1pymc.data.building import uses_files
from u1pymc.spec import FIELDS, Model

_CHARGE_KEYS = {"charges": None, "lambda": "geometric", "n_min": "uniform", "n_max": "uniform"}


def _idle_charge_keys(prior: schema.Prior, model: Model) -> Iterator[tuple[str, str]]:
    for key, kind in _CHARGE_KEYS.items():
        users = [name for name, free in model.free.items() if kind in (None, free.kind)]
        wrong_kind = f"unless prior.charges={kind}"
        for field in set(FIELDS) - set(users):
            reason = wrong_kind if field in model.free else f"with fixed {field} charges"
            yield f"prior.{field}.{key}", reason
        own = [n for n in users if getattr(prior, n).model_dump(by_alias=True)[key] is not None]
        if own:
            yield f"prior.{key}", f"on the {' or '.join(own)} charges, whose own prior sets {key}"
        elif not users:
            yield f"prior.{key}", wrong_kind if model.free else "with fixed charges"


def _idle_keys(config: schema.Config, model: Model) -> dict[str, str]:
    prior = config.prior
    idle = dict(_idle_charge_keys(prior, model))
    if prior.epsilon is not None:
        idle |= dict.fromkeys(("prior.eps0", "prior.eps_max"), "with a fixed prior.epsilon")
    for key, kind in (("modulus_range", "uniform"), ("log_sigma", "lognormal")):
        if prior.coefficients != kind:
            idle[f"prior.{key}"] = f"unless prior.coefficients={kind}"
    if model.mechanism == "weinberg":
        idle["model.charges.neutrino"] = "unless model.mechanism is seesaw or dirac"
    if model.negative_powers is None and config.scan.file is None:
        idle["model.negative_powers"] = "where no power is negative"
    if not uses_files(config.data):
        idle["data.files"] = "unless data=nufit_table"
    if config.scan.file is not None:
        idle |= dict.fromkeys(("scan.n_min", "scan.n_max"), "with scan.file")
    return idle


def _leaves(key: str, value: Any) -> Iterator[str]:
    yield key
    if isinstance(value, dict):
        for name, inner in value.items():
            yield from _leaves(f"{key}.{name}", inner)


def notes(settings: Sequence[Setting], config: schema.Config, model: Model) -> tuple[str, ...]:
    """Give one line for each override that has no effect."""
    idle = _idle_keys(config, model)
    keys = [key for s in settings if s.value is not None for key in _leaves(s.key, s.value)]
    return tuple(f"{key} has no effect {idle[key]}." for key in dict.fromkeys(keys) if key in idle)
