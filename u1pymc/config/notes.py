"""Why an override has no effect."""

from collections.abc import Iterator, Sequence
from itertools import chain
from typing import Any

from u1pymc.config.overrides import Setting
from u1pymc.spec import CHARGE_KEYS, Spec
from u1pymc.theory.model import Model


def _idle_keys(spec: Spec, uses_files: bool) -> dict[str, str]:
    idle = dict(spec.idle)
    for key in CHARGE_KEYS:
        if own := [name for name in spec.model.free if spec.own_prior(name, key)]:
            idle[f"prior.{key}"] = f"on the {' or '.join(own)} charges, whose own prior sets {key}"
    if not spec.config["data"]["sizes"]:
        idle["data.yukawas"] = "unless data.sizes=true"
    if not uses_files:
        idle["data.files"] = "unless data=nufit_table"
    if spec.scan.file is not None:
        idle.pop("model.negative_powers", None)
        idle |= dict.fromkeys(("scan.n_min", "scan.n_max"), "with scan.file")
    return idle


def _leaves(key: str, value: Any) -> Iterator[str]:
    yield "data.yukawas" if key.startswith("data.yukawas.") else key
    if isinstance(value, dict):
        for name, inner in value.items():
            yield from _leaves(f"{key}.{name}", inner)


def notes(settings: Sequence[Setting], spec: Spec, uses_files: bool) -> tuple[str, ...]:
    """Give one line for each override, and each part of the model, that has no effect."""
    idle = _idle_keys(spec, uses_files)
    keys = [key for s in settings if s.value is not None for key in _leaves(s.key, s.value)]
    said = [f"{key} has no effect {idle[key]}." for key in dict.fromkeys(keys) if key in idle]
    return *said, *_unmeasured(spec), *_unused(spec.model)


def _unused(model: Model) -> Iterator[str]:
    flavons, entries = model.theory.flavons, (x.entries for x in model.textures.values())
    products = [x for entry in chain(*entries) for x in chain(*entry)] if flavons[1:] else []
    for flavon, powers in zip(flavons, zip(*products, strict=True), strict=False):
        if not any(powers):
            yield f"The flavon {flavon.name} is in no entry, so its ratio keeps its prior."
    for sector in model.theory.sectors:
        if not sector.has_ordering and model.rank(sector) != 3:
            yield f"The zeros leave the {sector.particles[0]} massless. Check them with show."


def _unmeasured(spec: Spec) -> Iterator[str]:
    mixings = spec.model.theory.mixings
    for mixing in mixings if mixings[1:] else ():
        if not any(x.name in spec.data.description for x in mixing.observables):
            yield (
                f"data={spec.data.name} measures nothing of the {mixing.words}, so they do not "
                "count. Join data sets, as in data=[paper,quarks]."
            )
