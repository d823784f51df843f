"""From a validated config to the model: its charges, their priors and their powers."""

from dataclasses import fields, replace
from functools import partial
from typing import Any

from u1pymc.config import schema
from u1pymc.config.checks import check_heavy, check_size, check_textures
from u1pymc.config.symmetries import FREE, held_charges, held_powers, read_symmetry
from u1pymc.errors import InputError
from u1pymc.inputs.library import suggest
from u1pymc.theory.catalogue import FIELDS
from u1pymc.theory.model import Charges, Model
from u1pymc.theory.priors import ChargePrior, Prior
from u1pymc.theory.symmetry import Symmetry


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


def _charges(config: schema.Config, field: str, symmetry: Symmetry) -> Charges | ChargePrior:
    given = getattr(config.model.charges, field)
    if given not in FREE:
        return held_charges(field, given, symmetry)
    if symmetry.orders[1:]:
        raise InputError(
            f"model.charges.{field}={given} is not supported under {symmetry.words}: free charges "
            "need a single U1 or ZN. Fix them, and sweep over the choices with -m."
        )
    return charge_prior(config.prior, field, given == "free_nonzero")


def _negative_powers(model: Model, config: schema.Config) -> Any:
    given, needs = config.model.negative_powers, []
    if model.symmetry.is_usual:
        summed = (y for y in model.theory.couplings if not y.is_given)
        lows = {y.symbol: model.least_power(y, config.scan.n_min) for y in summed}
        needs = [f"{symbol} can hold ε^{n:g}" for symbol, n in lows.items() if n < 0]
    else:
        needs = [f"a flavon's conjugate would change {y.symbol}" for y in model.needs_rule]
    if needs and given is None:
        raise InputError(
            f"model.negative_powers is needed, since {needs[0]}. "
            "Set it to conjugate (ε^|n|) or zero (a holomorphic zero)."
        )
    return given if needs else None


def read_prior(config: schema.Config) -> Prior:
    """Give the priors of the ratios and the coefficients."""
    names, own = [flavon.name for flavon in config.model.theory().flavons], []
    for name, given in config.prior.flavons.items():
        if given and name not in names:
            raise InputError(f"prior.flavons.{name}: no such flavon. {suggest(name, names)}")
        values = given.model_dump(exclude_none=True) if given else {}
        own += [(name, key, value) for key, value in values.items()]
    shared: Any = {field.name: getattr(config.prior, field.name) for field in fields(Prior)}
    return Prior(**shared | {"flavons": tuple(own)})


def _with_massless(model: Model) -> Model:
    """Mark the neutrinos, if zeros leave the lightest with no mass."""
    mixings = tuple(
        x._replace(seconds=(x.second._replace(is_massless=True),))
        if x.second.has_ordering and model.rank(x.second) in (0, 1, 2)
        else x
        for x in model.theory.mixings
    )
    return replace(model, theory=model.theory._replace(mixings=mixings))


def read_model(config: schema.Config) -> Model:
    """Give the model, having checked that its powers of ε are usable."""
    given, theory = config.model, config.model.theory()
    symmetry, count = read_symmetry(given.symmetry, given.flavons), len(theory.flavons)
    charges = {field: _charges(config, field, symmetry) for field in theory.fields}
    powers = {
        y.name: held_powers(y, given.powers[y.key], count) for y in theory.couplings if y.is_given
    }
    model = Model(
        given.name, given.label or given.name, theory, charges, symmetry=symmetry, powers=powers
    )
    model = replace(model, negative_powers=_negative_powers(model, config))
    check_textures(model)
    check_size(model, read_prior(config))
    if config.scan.file is not None:
        return model
    check_heavy(model)
    return _with_massless(model)
