"""A result's run again, from the config that it stores, with one more likelihood."""

import json
import math
from dataclasses import replace

from u1pymc.config.compose import restore
from u1pymc.data.densities import Density
from u1pymc.environment import require_libraries
from u1pymc.errors import InputError
from u1pymc.forecasts.floors import is_hopeless
from u1pymc.progress import progress
from u1pymc.results.outcome import Outcome
from u1pymc.results.reading import Source, read_attrs
from u1pymc.smc.settings import Sampler
from u1pymc.spec import Spec


def _stored_spec(source: Source) -> Spec:
    """Rebuild a result's spec. An InputError says why it would not be the same problem."""
    attrs = read_attrs(source)
    config = json.loads(attrs["config"])
    if "graph" in config["model"]:
        raise InputError(
            "its PyMC model is not one that a config can rebuild. Add the measurement to that "
            "model, and sample it."
        )
    for key in config.get("sampler", {}).keys() & {"runs", "particles", "draws"}:
        config["sampler"][key] = max(config["sampler"][key], getattr(Sampler, key))
    try:
        spec = restore(config)
    except (InputError, ValueError) as error:
        raise InputError(
            f"its stored config no longer loads. {error} "
            "Put back any file that has moved, or run it again with force=true."
        ) from None
    if spec.data.digest != attrs["data_hash"]:
        raise InputError(
            "its stored config now gives other data, since a file or a published bound has "
            "changed. Run both results again."
        )
    return spec


def rerun(source: Source, name: str, added: Density, number: int) -> Outcome:
    """Sample with a likelihood of `name` added. An InputError says why there is no evidence."""
    spec = _stored_spec(source)
    if name not in spec.model.theory.observables:
        raise InputError(f"{name} is no observable. Add its measurement in PyMC, and sample that.")
    data = spec.data.likelihoods
    possible = [x for x in spec.orderings if not is_hopeless(name, added.curve, x, data[x])]
    spec = replace(spec, ordering=possible[0]) if len(possible) == 1 else spec
    try:
        likelihoods = {x: data[x].times(name, added) for x in spec.orderings}
    except ValueError as error:
        raise InputError(f"with the measurement added to its data, {name} {error}.") from None
    # A clash between two measurements is a constant, which the sampler would take for a poor fit.
    shift = max(likelihoods[x].log_constant - data[x].log_constant for x in spec.orderings)
    likelihoods = {
        x: replace(y, log_constant=y.log_constant - shift) for x, y in likelihoods.items()
    }
    spec = replace(spec, data=replace(spec.data, likelihoods=likelihoods), seed=spec.seed + number)
    require_libraries()
    with progress(f"{spec.model.label}, with {name} measured") as report:
        from u1pymc.inference import integrate
        from u1pymc.model.builder import direct_model

        _, outcome = integrate(direct_model(spec), report=report)
    if outcome.excluded:
        raise InputError(f"a run with the measurement was excluded: {outcome.excluded}.")
    if outcome.unconverged or not math.isfinite(outcome.log_evidence):
        raise InputError(
            f"a run with the measurement did not converge: {outcome.unconverged}. "
            "Run the result again with a larger sampler.budget."
        )
    return replace(outcome, log_evidence=outcome.log_evidence + shift)
