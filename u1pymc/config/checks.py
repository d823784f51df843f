"""Models that cannot be computed, and data that a model does not predict."""

import math

import numpy as np

from u1pymc.data.likelihood import Data
from u1pymc.errors import InputError
from u1pymc.theory.catalogue import MIXINGS, OBSERVABLES
from u1pymc.theory.model import Model
from u1pymc.theory.priors import Prior
from u1pymc.theory.types import Coupling

SMALLEST_ENTRY = 1e-60
MOST_PRODUCTS = 24


def check_size(model: Model, prior: Prior) -> None:
    """Refuse powers of ε too small to compute with."""
    names = [flavon.name for flavon in model.theory.flavons]
    ratios = np.array([prior.of(name).epsilon or prior.of(name).eps_max for name in names])
    for coupling in model.theory.couplings:
        for entry in filter(any, model.textures[coupling.name].entries):
            depths = np.abs([x for products in entry for x in products]) * -np.log(ratios)
            if (least := depths[depths.sum(axis=1).argmin()]).sum() < 1e-9 - math.log(
                SMALLEST_ENTRY
            ):
                continue
            name, ratio = names[least.argmax()], ratios[least.argmax()]
            key = prior.key(name, "epsilon" if prior.of(name).epsilon else "eps_max")
            source = "powers" if coupling.is_given else "charges"
            power = least.sum() / -math.log(ratio)
            raise InputError(
                f"model.{source} give ε^{power:g}, which is below {SMALLEST_ENTRY:g} at "
                f"{key}={ratio:g}. Lower the {source} or raise {key}."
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


def check_textures(model: Model) -> None:
    """Refuse matrices that are empty, too intricate, or of sizes that do not match."""
    heavy = [y for y in model.theory.couplings if y.columns.default]
    counts = {_key(y, f".{y.columns.name}"): model.generations(y) for y in heavy}
    if len(set(counts.values())) > 1:
        each = " and ".join(f"{key} has {count}" for key, count in counts.items())
        raise InputError(f"{each} right-handed neutrinos. Give both the same number.")
    for coupling in (y for y in model.theory.couplings if not model.is_summed(y)):
        _check_texture(model, coupling)


def check_data(model: Model, data: Data) -> None:
    """Refuse a measurement of what the model does not predict."""
    predicted = model.theory.observables
    lacking = [x for x in OBSERVABLES if x in data.description and x not in predicted]
    own = [mixing.name for mixing in model.theory.mixings]
    for mixing in (x for x in MIXINGS if x.name not in own):
        if names := [x.name for x in mixing.observables if x.name in lacking]:
            needed = [x.name for x in mixing.fields if not (x.default or x.is_scalar)]
            raise InputError(
                f"data={data.name}, with any bounds, measures {', '.join(names)}, which "
                f"model={model.name} does not "
                f"predict, since it has no {mixing.words}. Choose other data, or give the model "
                f"{', '.join(needed[:-1])} and {needed[-1]} charges."
            )
    is_massless = any(x.is_massless and x.majorana for x in model.theory.sectors)
    for name in (x for x in lacking if is_massless and OBSERVABLES[x].needs_lightest):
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
