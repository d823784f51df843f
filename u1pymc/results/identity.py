"""What makes two runs the same run, and what tells others apart."""

import hashlib
import json
import math
from collections.abc import Mapping
from dataclasses import asdict, replace
from typing import Any

from u1pymc.digests import source_digest
from u1pymc.spec import Spec

SOURCES = ("physics", "lanes", "theory", "model", "smc", "inference")
"""What computes a result. All that these import counts too."""

Value = str | int | float


def code_digest() -> str:
    """Hash the code that a result depends on, apart from its wording."""
    return source_digest(*SOURCES)


def run_key(spec: Spec) -> str:
    """Hash all that changes a result: its numbers, and the names and references stored too."""
    prior = {key: value for key, value in asdict(spec.prior).items() if _acts(f"prior.{key}", spec)}
    data = spec.data.digest, spec.data.name, spec.data.references, dict(spec.data.description)
    sampler = asdict(replace(spec.sampler, cores=None))
    graph, flavons = spec.config["model"].get("graph"), spec.model.theory.flavons
    model = repr(spec.model), spec.model.mechanism, graph, flavons
    content = model, prior, data, spec.ordering, sampler, spec.seed, code_digest()
    return hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()[:12]


def settings(spec: Spec) -> dict[str, Value]:
    """Give the config keys that act on this run, apart from names and measurements."""
    acting = ((key, x) for key, x in flatten(spec.config).items() if _acts(key, spec))
    return {
        key: x
        for key, x in acting
        if x != "null" or not key.startswith(("model.", "prior.flavons"))
    }


def flatten(config: Mapping[str, Any], prefix: str = "") -> dict[str, Value]:
    """Give nested values under dotted keys, each as one number or text."""
    flat: dict[str, Value] = {}
    for key, value in config.items():
        if isinstance(value, Mapping):
            flat |= flatten(value, f"{prefix}{key}.")
        else:
            flat[prefix + key] = _scalar(value)
    return flat


def assignments(values: Mapping[str, Value]) -> str:
    """Write settings as they are typed."""
    return " ".join(f"{key}={value}" for key, value in values.items())


def _scalar(value: Any) -> Value:
    if isinstance(value, list | tuple):
        return "[" + ",".join(str(_scalar(item)) for item in value) + "]"
    if isinstance(value, float) and math.isfinite(value) and value.is_integer():
        return int(value)
    if value == "inf":
        return math.inf
    return "null" if value is None else value if isinstance(value, int | float) else str(value)


def _acts(key: str, spec: Spec) -> bool:
    is_about_the_run = key.startswith(("model.", "prior.", "sampler.", "ordering", "seed"))
    is_name = key in ("model.name", "model.label", "sampler.cores")
    return key == "data.bounds" or (is_about_the_run and not is_name and key not in spec.idle)
