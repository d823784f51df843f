"""The published bounds that `data.bounds` can name."""

from functools import cache
from itertools import combinations
from typing import Any, NamedTuple

from u1pymc.data.measurements import UNITS, Measurement
from u1pymc.data.terms import figure
from u1pymc.errors import InputError
from u1pymc.inputs.fields import listed
from u1pymc.inputs.files import read_yaml
from u1pymc.inputs.library import SHIPPED, suggest


class Bound(NamedTuple):
    """One experiment's bound on one observable."""

    observable: str
    limit: Measurement
    """As published."""
    likelihood: Measurement
    uses: str
    """The data behind it, which a run may count only once."""

    def is_typed_as(self, given: Measurement) -> bool:
        """Tell whether a measurement has this bound's numbers."""
        return _numbers(given) in (_numbers(self.limit), _numbers(self.likelihood))


def _numbers(given: Measurement) -> dict[str, Any]:
    """Write a measurement of a mass in eV, whatever its unit."""
    factor = UNITS[given.unit or "eV"][1] ** (2 if given.squared else 1)
    numbers = given.model_dump(exclude={"reference", "unit"}, exclude_defaults=True)
    sizes = numbers.keys() & {"upper", "value", "sigma", "plus", "minus"}
    return numbers | {key: figure(numbers[key] * factor) for key in sizes}


def _bound(entry: dict[str, Any]) -> Bound:
    [(observable, given)] = entry.items()
    limit = {key: given[key] for key in ("upper", "cl")}
    likelihood = given.get("likelihood", limit) | {"reference": given["reference"]}
    return Bound(observable, Measurement(**limit), Measurement(**likelihood), given["uses"])


@cache
def published_bounds() -> dict[str, Bound]:
    """Read the bounds, by name."""
    return {name: _bound(entry) for name, entry in read_yaml(SHIPPED / "conf/bounds.yaml").items()}


def bound_names(value: Any) -> list[str]:
    """Read `data.bounds`."""
    known = published_bounds()
    names = sorted({str(name).casefold().replace("-", "_") for name in listed(value)} - {"none"})
    for name in set(names) - set(known):
        raise ValueError(f"names no published bound. {suggest(name, known)}")
    for one, other in combinations(names, 2):
        if (uses := known[one].uses) == known[other].uses:
            raise ValueError(f"counts {uses} twice. Keep one of {one} and {other}")
    return names


def with_bound(found: dict[str, list[Measurement]], name: str) -> dict[str, list[Measurement]]:
    """Add a bound to some measurements, in place of any that is a copy of it."""
    bound = published_bounds()[name]
    others = [m for m in found.get(bound.observable, []) if not bound.is_typed_as(m)]
    for kin_name, kin in published_bounds().items():
        if kin.uses == bound.uses and any(map(kin.is_typed_as, others)):
            raise InputError(
                f"data.measurements.{bound.observable} holds the bound {kin_name}, so {name} in "
                f"data.bounds counts {bound.uses} twice. Drop {name}, or set "
                f"data.measurements.{bound.observable}=null."
            )
    return found | {bound.observable: [*others, bound.likelihood]}
