"""The charge prior to sum a scan under: its own, changed by overrides, or a user's functions."""

import json
from collections.abc import Callable, Mapping, Sequence

import xarray as xr
from numpy.typing import NDArray
from pydantic import ValidationError

from u1pymc.config import schema
from u1pymc.config.models import charge_prior
from u1pymc.config.overrides import setting
from u1pymc.config.symmetries import FREE
from u1pymc.errors import InputError
from u1pymc.inputs.fields import explain
from u1pymc.scans.reading import space_of
from u1pymc.spec import CHARGE_KEYS
from u1pymc.theory.priors import ChargePrior

Probability = Callable[[NDArray, NDArray], NDArray]
"""The normalised prior probability of the charges (n1, n2, 0), from arrays of n1 and n2."""
Choice = str | Sequence[str] | Mapping[str, Probability]


def choose(scan: xr.Dataset, overrides: Sequence[str]) -> dict[str, ChargePrior]:
    """Give the prior of each field that was scanned, or left out because it cancels."""
    config = json.loads(scan.attrs["config"])
    space, given = space_of(scan), config["model"]["charges"]
    free = [
        f
        for f in space.theory.fields
        if f in space.fields or (f in space.theory.cancelling and given[f] in FREE)
    ]
    for line in overrides:
        item = setting(line)
        *parents, last = item.key.split(".")
        if parents == ["model", "charges"] and last in free and item.value in FREE:
            given[last] = item.value
        elif last in CHARGE_KEYS and parents in (["prior"], *(["prior", f] for f in free)):
            (config["prior"][parents[1]] if parents[1:] else config["prior"])[last] = item.value
        else:
            raise InputError(
                f"{line} does not set the prior of the {' or '.join(free)} charges, and nothing "
                "else can change without a new scan. Use prior.charges, prior.lambda, "
                "prior.n_min and prior.n_max, or the same under prior.FIELD."
            )
    try:
        prior = schema.Prior.model_validate(config["prior"])
    except ValidationError as error:
        raise InputError(f"prior.{explain(error)[1]}") from None
    return {field: charge_prior(prior, field, given[field] == "free_nonzero") for field in free}


def describe(prior: ChargePrior) -> str:
    """Put a prior in words."""
    geometric = prior.kind == "geometric"
    law = f"with λ = {prior.mean:g}" if geometric else f"from {prior.n_min} to {prior.n_max}"
    return f"{prior.kind} {law}" + (", without (0,0,0)" if prior.nonzero else "")
