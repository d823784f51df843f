"""What a user should know of how a model was integrated."""

from collections.abc import Iterator

from u1pymc.model.coordinates import DIRECT, alignable, describe
from u1pymc.smc.solving import Solution
from u1pymc.spec import Spec


def sampling_notes(spec: Spec, solution: Solution) -> Iterator[str]:
    """Give a line for each excluded ordering, widened error and overruled choice of coordinates."""
    for ordering, reason in solution.exclusions.items():
        yield f"The {ordering} ordering is excluded: {reason}."
    model, wish = spec.model, spec.sampler.coordinates
    if any(
        x.cancelling and x.cancelling.name in model.free
        for x in model.theory.sectors
        if model.has_zeros(x)
    ):
        yield "Charges that make M_R singular are taken at its limit, where r = 0."
    for way in (x.base for x, found in solution.pieces if found.log_z > solution.total.log_z - 5):
        likelihood = spec.data.likelihoods[way.ordering]
        for name, curve in way.likelihood.curves.items():
            if curve is not likelihood.curves[name]:
                error = 100 * model.theory.observables[name].resolution
                yield (
                    f"In direct coordinates {name} is sampled with an error of {error:g}%, which "
                    "leaves log Z as it is."
                )
        wanted = alignable(model, likelihood) if wish == "aligned" else DIRECT
        if wish == "aligned" and len(wanted) < len(model.theory.sectors):
            yield "A sector with texture zeros, or unmeasured, stays in direct coordinates."
        if wish != "auto" and way.aligned != wanted:
            used = describe(model.theory, way.aligned)
            yield f"Where {wish} coordinates would lose a mode or stall, {used} ones stood in."
