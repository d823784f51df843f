"""From a validated config to the model: its charges, their priors and their powers."""

import math
from dataclasses import replace
from typing import Any

import numpy as np

from u1pymc.config import schema
from u1pymc.errors import InputError
from u1pymc.physics.charges import effective, powers
from u1pymc.physics.ranks import light_rank
from u1pymc.spec import FIELDS, ChargePrior, Model, Prior, Triple

SMALLEST_ENTRY = 1e-60


def charge_prior(prior: schema.Prior, field: str, nonzero: bool) -> ChargePrior:
    """Give a free field's prior, in which its own keys win."""
    own = getattr(prior, field).model_dump(exclude_none=True)
    values = prior.model_dump() | own
    if values["charges"] == "geometric":
        return ChargePrior("geometric", values["mean"], nonzero=nonzero)
    low, high = values["n_min"], values["n_max"]
    if low > high or (nonzero and low == high == 0):
        key = f"prior.{field}.n_max" if "n_max" in own else "prior.n_max"
        raise InputError(f"{key}={high} with n_min={low} leaves no {field} charges. Raise it.")
    return ChargePrior("uniform", n_min=low, n_max=high, nonzero=nonzero)


def _charges(config: schema.Config, field: str) -> Triple | ChargePrior:
    given = getattr(config.model.charges, field)
    if field == "neutrino" and config.model.mechanism == "weinberg":
        return (0.0, 0.0, 0.0)
    if given in schema.FREE:
        return charge_prior(config.prior, field, given == "free_nonzero")
    return tuple(given)


def _signed_powers(model: Model, floor: int) -> dict[str, Any]:
    """The powers, with every free charge at its lowest, or at `floor` if that is lower."""
    lowest = {name: (min(prior.span[0], floor), 0, 0) for name, prior in model.free.items()}
    return powers(model.fixed | lowest, model.mechanism)


def _negative_powers(model: Model, config: schema.Config) -> Any:
    for matrix, signed in _signed_powers(model, config.scan.n_min).items():
        if signed.min() >= 0:
            continue
        if config.model.negative_powers is None:
            raise InputError(
                f"model.negative_powers is needed, since {matrix} can hold ε^{signed.min():g}. "
                "Set it to conjugate (ε^|n|) or zero (a holomorphic zero)."
            )
        return config.model.negative_powers
    return None


def check_size(model: Model, prior: schema.Prior | Prior) -> None:
    """Refuse powers of ε too small to compute with."""
    key, epsilon = ("epsilon", prior.epsilon) if prior.epsilon else ("eps_max", prior.eps_max)
    sizes = effective(list(powers(model.fixed, model.mechanism).values()), model.negative_powers)
    largest = sizes[np.isfinite(sizes)].max(initial=0)
    if largest * math.log(epsilon) < math.log(SMALLEST_ENTRY) - 1e-9:
        raise InputError(
            f"model.charges give ε^{largest:g}, which is below {SMALLEST_ENTRY:g} at "
            f"prior.{key}={epsilon:g}. Lower the charges or raise prior.{key}."
        )


def check_heavy(model: Model) -> None:
    """Refuse a see-saw whose M_R has no inverse, unless its heavy charges are free."""
    if "neutrino" not in model.free and light_rank(model.patterns) is None:
        charges = ",".join(f"{charge:g}" for charge in model.fixed["neutrino"])
        raise InputError(
            f"model.charges.neutrino=[{charges}] with model.negative_powers=zero makes M_R "
            "singular: a right-handed neutrino couples but is not heavy, so there is no see-saw. "
            "Change the charges, or set model.negative_powers=conjugate."
        )


def build_model(config: schema.Config) -> Model:
    """Build the model, and check that its powers of ε are usable."""
    given = config.model
    fields: dict[str, Any] = {field: _charges(config, field) for field in FIELDS}
    fields["mechanism"] = given.mechanism
    model = Model(given.name, given.label or given.name, **fields)
    model = replace(model, negative_powers=_negative_powers(model, config))
    check_size(model, config.prior)
    if config.scan.file is None:
        check_heavy(model)
    return model
