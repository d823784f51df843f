"""From a validated config to the model: its charges, their priors and their powers."""

import math
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from u1pymc.config import schema
from u1pymc.data.likelihood import Data
from u1pymc.errors import InputError
from u1pymc.theory.catalogue import FIELDS, MIXINGS, OBSERVABLES
from u1pymc.theory.model import Model, effective, signed_powers
from u1pymc.theory.priors import ChargePrior, Prior
from u1pymc.theory.types import Triple

SMALLEST_ENTRY = 1e-60


def charge_prior(prior: schema.Prior, field: str, nonzero: bool) -> ChargePrior:
    """Give a free field's prior, in which its own keys win."""
    own = getattr(prior, field).model_dump(exclude_none=True)
    values = prior.model_dump() | own
    made = partial(ChargePrior, nonzero=nonzero, is_scalar=FIELDS[field].is_scalar)
    if values["charges"] == "geometric":
        return made("geometric", values["mean"])
    low, high = values["n_min"], values["n_max"]
    if low > high or (nonzero and low == high == 0):
        key = f"prior.{field}.n_max" if "n_max" in own else "prior.n_max"
        raise InputError(f"{key}={high} with n_min={low} leaves no {field} charges. Raise it.")
    return made("uniform", n_min=low, n_max=high)


def _charges(config: schema.Config, field: str) -> Triple | ChargePrior:
    given = getattr(config.model.charges, field)
    if given in schema.FREE:
        return charge_prior(config.prior, field, given == "free_nonzero")
    return (given,) * 3 if FIELDS[field].is_scalar else tuple(given)


def _negative_powers(model: Model, config: schema.Config) -> Any:
    for coupling in model.theory.couplings:
        if (least := model.least_power(coupling, config.scan.n_min)) >= 0:
            continue
        if config.model.negative_powers is None:
            raise InputError(
                f"model.negative_powers is needed, since {coupling.symbol} can hold ε^{least:g}. "
                "Set it to conjugate (ε^|n|) or zero (a holomorphic zero)."
            )
        return config.model.negative_powers
    return None


def check_size(model: Model, prior: schema.Prior | Prior) -> None:
    """Refuse powers of ε too small to compute with."""
    key, epsilon = ("epsilon", prior.epsilon) if prior.epsilon else ("eps_max", prior.eps_max)
    signed = [signed_powers(coupling, model.fixed) for coupling in model.theory.couplings]
    sizes = effective(signed, model.negative_powers)
    largest = sizes[np.isfinite(sizes)].max(initial=0)
    if largest * math.log(epsilon) < math.log(SMALLEST_ENTRY) - 1e-9:
        raise InputError(
            f"model.charges give ε^{largest:g}, which is below {SMALLEST_ENTRY:g} at "
            f"prior.{key}={epsilon:g}. Lower the charges or raise prior.{key}."
        )


def check_heavy(model: Model) -> None:
    """Refuse a see-saw whose heavy matrix has no inverse, unless its heavy charges are free."""
    for sector in model.theory.sectors:
        heavy = sector.couplings[-1]
        if (name := heavy.columns.name) not in model.free and model.rank(sector) is None:
            charges = ",".join(f"{charge:g}" for charge in model.fixed[name])
            raise InputError(
                f"model.charges.{name}=[{charges}] with model.negative_powers=zero makes "
                f"{heavy.symbol} singular: a state couples but is not heavy, so there is no "
                "see-saw. Change the charges, or set model.negative_powers=conjugate."
            )


def check_data(model: Model, data: Data) -> None:
    """Refuse a measurement of what the model does not predict."""
    lacking = [
        x for x in OBSERVABLES if x in data.description.keys() - model.theory.observables.keys()
    ]
    own = [mixing.name for mixing in model.theory.mixings]
    for mixing in (x for x in MIXINGS if x.name not in own):
        if names := [x.name for x in mixing.observables if x.name in lacking]:
            fields = [x.name for x in mixing.fields if not (x.default or x.is_scalar)]
            raise InputError(
                f"data={data.name} measures {', '.join(names)}, which model={model.name} does not "
                f"predict, since it has no {mixing.words}. Choose other data, or give the model "
                f"{', '.join(fields[:-1])} and {fields[-1]} charges."
            )
    for name in lacking:
        has = " and ".join(sector.words for sector in model.theory.sectors if sector.words)
        raise InputError(
            f"The data measure {name}, which a model of {has or model.name} does not predict. "
            f"Set data.measurements.{name}=null, or choose another model or model.mechanism."
        )


def read_model(config: schema.Config) -> Model:
    """Give the model, having checked that its powers of ε are usable."""
    given, theory = config.model, config.model.theory()
    charges = {field: _charges(config, field) for field in theory.fields}
    model = Model(given.name, given.label or given.name, theory, charges)
    model = replace(model, negative_powers=_negative_powers(model, config))
    check_size(model, config.prior)
    if config.scan.file is None:
        check_heavy(model)
    return model
