"""The spec that says what a PyMC model is, for its result to be named and compared by."""

import copy
from contextlib import suppress
from dataclasses import asdict, replace
from itertools import chain
from typing import Any

import numpy as np
import pymc as pm

from u1pymc.config.compose import restore
from u1pymc.data.likelihood import ORDERINGS, Data, Likelihood, data_digest
from u1pymc.errors import InputError
from u1pymc.inputs.fields import listed
from u1pymc.model.reading import Reading
from u1pymc.smc.graphs import constant, fingerprint
from u1pymc.smc.settings import Sampler
from u1pymc.spec import Spec
from u1pymc.theory.model import Model
from u1pymc.theory.priors import Prior
from u1pymc.theory.types import Theory


def described(model: pm.Model, reading: Reading | None, sampler: Sampler, seed: int) -> Spec:
    """Put into the config all that it can say, and name the rest under `model.graph`.

    Observed values and potentials that it cannot say count as data.
    """
    spec, said = _edited(reading) if reading else (_plain(model.name or "model"), set())
    built = reading.node.op.built if reading else {}
    leaves = (
        dict(zip(reading.node.outputs, reading.node.op.targets, strict=True)) if reading else {}
    )
    terms = {x.name: x for x in (*model.observed_RVs, *model.potentials)}
    unsaid, words = {}, dict(spec.data.description)
    for name in sorted({*terms, *built} - said):
        x = reading.found.get(name) if reading else terms[name]
        unsaid[name] = "removed" if x is None else fingerprint(model, x, leaves)
        if name in terms and terms[name] in model.observed_RVs:
            values = np.ravel(constant(model, model.rvs_to_values[terms[name]]) + 0.0).tolist()
            told = f"#{data_digest(values)}" if values[1:] else f"{values[0]:.12g}"
            words[model.name_of(name)] = told
        elif name in terms or x is None:
            words[model.name_of(name)] = unsaid[name]
    config = {**spec.config, "sampler": asdict(sampler), "seed": seed}
    if unsaid or not reading:
        # A variable's own graph shows neither a CustomDist's logp nor a transform.
        known = [*chain(*reading.free.values()), *reading.observed] if reading else []
        new = [rv for rv in model.basic_RVs if rv not in known]
        density = fingerprint(model, model.logp(new), {}) if new else ""
        graph = f"[{','.join(unsaid)}]#{data_digest([unsaid, words, density])[:6]}"
        config["model"] = {**config["model"], "graph": graph}
        sides = (reading.spec if reading else spec).data.likelihoods
        data = replace(spec.data, likelihoods=sides, description=words, digest=data_digest(words))
        spec = replace(spec, data=data)
    return replace(spec, config=config, sampler=sampler, seed=seed)


def _plain(name: str) -> Spec:
    data = Data("observed", {"normal": Likelihood({}, 0, 1)})
    config = {"model": {"name": name}}
    return Spec(Model(name, name, Theory((), ()), {}), Prior(), data, config=config)


def _edited(reading: Reading) -> tuple[Spec, set[str]]:
    """Give the spec of an edited config, and the names of the quantities that it stands for."""
    spec, terms = reading.node.op.spec, reading.model.observed_RVs
    said = reading.intact - reading.moved
    if not (reading.edits or reading.added):
        return spec, said
    config = copy.deepcopy(dict(spec.config))
    for (*path, key), value in reading.edits.values():
        _under(config, path)[key] = value
    for name, _, given in reading.added:
        tables = [config["data"][x]["measurements"] for x in ORDERINGS]
        for table in tables if name in tables[0] else [config["data"]["measurements"]]:
            table[name] = [*listed(table.get(name, [])), given]
    with suppress(InputError):
        # An observed parameter is also a factor of the likelihood, which no config has.
        said_too = {*reading.edits, *(str(rv.name) for _, rv, _ in reading.added)}
        said_too -= {rv.name for rv in terms} & reading.edits.keys()
        return replace(restore(config), originals=spec.originals), said | said_too
    return spec, said


def _under(tree: dict[str, Any], path: list[str]) -> Any:
    return _under(tree.setdefault(path[0], {}), path[1:]) if path else tree
