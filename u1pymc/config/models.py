"""From a validated config to the model: its charges, their priors and their powers."""

import math
from dataclasses import fields, replace
from functools import partial
from typing import Any

import numpy as np

from u1pymc.config import schema
from u1pymc.config.symmetries import FREE, held_charges, held_powers, read_symmetry
from u1pymc.data.likelihood import Data
from u1pymc.errors import InputError
from u1pymc.inputs.library import suggest
from u1pymc.theory.catalogue import FIELDS, MIXINGS, OBSERVABLES
from u1pymc.theory.model import Charges, Model
from u1pymc.theory.priors import ChargePrior, Prior
from u1pymc.theory.symmetry import Symmetry
from u1pymc.theory.types import Coupling

SMALLEST_ENTRY = 1e-60
MOST_PRODUCTS = 24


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


def check_size(model: Model, prior: Prior) -> None:
    """Refuse powers of ε too small to compute with."""
    priors = {x.name: prior.of(x.name) for x in model.theory.flavons}
    name, own = max(priors.items(), key=lambda item: item[1].epsilon or item[1].eps_max)
    key, epsilon = (
        prior.key(name, "epsilon" if own.epsilon else "eps_max"),
        own.epsilon or own.eps_max,
    )
    for coupling in model.theory.couplings:
        sizes = model.textures[coupling.name].degrees.min(axis=2)
        largest, source = (
            sizes[np.isfinite(sizes)].max(initial=0),
            "powers" if coupling.is_given else "charges",
        )
        if largest * math.log(epsilon) < math.log(SMALLEST_ENTRY) - 1e-9:
            raise InputError(
                f"model.{source} give ε^{largest:g}, which is below {SMALLEST_ENTRY:g} at "
                f"{key}={epsilon:g}. Lower the {source} or raise {key}."
            )


def check_heavy(model: Model) -> None:
    """Refuse a see-saw whose heavy matrix has no inverse, unless its heavy charges are free."""
    for sector in model.theory.sectors:
        heavy = sector.couplings[-1]
        if (name := heavy.columns.name) in model.free or model.rank(sector) is not None:
            continue
        cause, remedy = f"model.powers.{heavy.key}", "Fill one of its zeros"
        if not heavy.is_given:
            charges = model.written(name).replace(" ", "").translate(str.maketrans("()", "[]"))
            cause, remedy = f"model.charges.{name}={charges}", "Change the charges"
        if model.negative_powers == "zero" and not heavy.is_given:
            cause += " with model.negative_powers=zero"
            remedy += ", or set model.negative_powers=conjugate"
        raise InputError(
            f"{cause} makes {heavy.symbol} singular: a state couples but is not heavy, so there "
            f"is no see-saw. {remedy}."
        )


def _key(coupling: Coupling, field: str = "") -> str:
    return f"model.powers.{coupling.key}" if coupling.is_given else f"model.charges{field}"


def _check_texture(model: Model, y: Coupling) -> None:
    """Refuse a matrix with no entry, or with more products than can be searched or compared."""
    texture = model.textures[y.name]
    sums = () if y.is_given or model.symmetry.is_usual else model.sums(y).reshape(9, -1)
    most = max(len(products) for entry in texture.entries for products in entry)
    if any(model.symmetry.is_beyond(tuple(x)) for x in sums) or most > MOST_PRODUCTS:
        raise InputError(
            f"model.charges are too large for these flavons, in {y.symbol}. Lower them or "
            f"prior.n_max, or give model.powers.{y.key}."
        )
    if y.is_given and not texture.pattern.any():
        raise InputError(f"{_key(y)} is all zeros. Give an entry a power, which may be 0.")
    if not texture.pattern.any():
        raise InputError(
            f"model.charges leave {y.symbol} with no invariant: no product of the flavons cancels "
            "the charge of any entry. Check the signs, model.flavons and model.negative_powers."
        )


def _check_generations(model: Model) -> None:
    heavy = [y for y in model.theory.couplings if y.columns.default]
    counts = {_key(y, f".{y.columns.name}"): model.generations(y) for y in heavy}
    if len(set(counts.values())) > 1:
        each = " and ".join(f"{key} has {count}" for key, count in counts.items())
        raise InputError(f"{each} right-handed neutrinos. Give both the same number.")


def check_data(model: Model, data: Data) -> None:
    """Refuse a measurement of what the model does not predict."""
    lacking = [
        x for x in OBSERVABLES if x in data.description.keys() - model.theory.observables.keys()
    ]
    own = [mixing.name for mixing in model.theory.mixings]
    for mixing in (x for x in MIXINGS if x.name not in own):
        if names := [x.name for x in mixing.observables if x.name in lacking]:
            needed = [x.name for x in mixing.fields if not (x.default or x.is_scalar)]
            raise InputError(
                f"data={data.name} measures {', '.join(names)}, which model={model.name} does not "
                f"predict, since it has no {mixing.words}. Choose other data, or give the model "
                f"{', '.join(needed[:-1])} and {needed[-1]} charges."
            )
    for name in (
        x
        for x in lacking
        if OBSERVABLES[x].needs_lightest and any(s.is_massless for s in model.theory.sectors)
    ):
        raise InputError(
            f"The data measure {name}, but with a massless neutrino there is at most one Majorana "
            f"phase, alpha21. Set data.measurements.{name}=null."
        )
    for name in lacking:
        has = " and ".join(sector.words for sector in model.theory.sectors if sector.words)
        raise InputError(
            f"The data measure {name}, which a model of {has or model.name} does not predict. "
            f"Set data.measurements.{name}=null, or choose another model or model.mechanism."
        )


def read_prior(config: schema.Config) -> Prior:
    """Give the priors of the ratios and the coefficients."""
    names, own = [flavon.name for flavon in config.model.theory().flavons], []
    for name, given in config.prior.flavons.items():
        if given and name not in names:
            raise InputError(f"prior.flavons.{name}: no such flavon. {suggest(name, names)}")
        own += (
            [(name, *item) for item in given.model_dump(exclude_none=True).items()] if given else []
        )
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
    return (
        model
        if mixings == model.theory.mixings
        else replace(model, theory=model.theory._replace(mixings=mixings))
    )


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
    _check_generations(model)
    for coupling in (y for y in theory.couplings if not model.is_summed(y)):
        _check_texture(model, coupling)
    check_size(model, read_prior(config))
    if config.scan.file is not None:
        return model
    check_heavy(model)
    return _with_massless(model)
