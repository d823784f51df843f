"""All that a config can name, and the theory that it then means."""

from collections.abc import Collection
from functools import cache

from u1pymc.theory.leptons import LEPTONS
from u1pymc.theory.types import Flavon, Mixing, Theory

EPSILON = Flavon("epsilon", "ε", r"\epsilon")
MIXINGS: tuple[Mixing, ...] = (LEPTONS,)

FIELDS = {field.name: field for mixing in MIXINGS for field in mixing.fields}
OBSERVABLES = {x.name: x for mixing in MIXINGS for x in mixing.observables}
MECHANISMS = tuple(x.mechanism for mixing in MIXINGS for x in mixing.seconds if x.mechanism)


def theory_of(fields: Collection[str], mechanism: str) -> Theory:
    """Give the theory of each mixing that some of these fields, which have charges, call for."""
    return _theory(frozenset(x for x in fields if FIELDS[x].default is None), mechanism)


@cache
def _theory(fields: frozenset[str], mechanism: str) -> Theory:
    mixings = [x for x in MIXINGS if fields & {field.name for field in x.fields}] or MIXINGS[:1]
    chosen = ([s for s in x.seconds if s.mechanism in ("", mechanism)][:1] for x in mixings)
    pairs = zip(mixings, chosen, strict=True)
    return Theory((EPSILON,), tuple(x._replace(seconds=tuple(own)) for x, own in pairs))
