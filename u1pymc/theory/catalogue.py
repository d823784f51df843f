"""All that a config can name, and the theory that it then means."""

from collections.abc import Collection, Mapping
from functools import cache

from u1pymc.theory.leptons import DOUBLET, LEPTONS, SINGLET
from u1pymc.theory.quarks import DOWN, QUARK, QUARKS, UP
from u1pymc.theory.types import Coupling, Field, Flavon, Mixing, Sector, Theory

EPSILON = Flavon("epsilon", "ε", r"\epsilon")
MIXINGS: tuple[Mixing, ...] = (LEPTONS, QUARKS)
MULTIPLETS = {Field("ten", "T"): (QUARK, UP, SINGLET), Field("fivebar", "F"): (DOWN, DOUBLET)}
"""Fields that give their charges to several others, as those of SU(5) do."""

FIELDS = {x.name: x for x in (*MULTIPLETS, *(x for mixing in MIXINGS for x in mixing.fields))}
OBSERVABLES = {x.name: x for mixing in MIXINGS for x in mixing.observables}
MECHANISMS = tuple(x.mechanism for mixing in MIXINGS for x in mixing.seconds if x.mechanism)


def theory_of(fields: Collection[str], mechanism: str) -> Theory:
    """Give the theory of each mixing that some of these fields, which have charges, call for."""
    return _theory(frozenset(x for x in fields if FIELDS[x].default is None), mechanism)


@cache
def _theory(names: frozenset[str], mechanism: str) -> Theory:
    named = {FIELDS[name]: FIELDS[name] for name in names}
    named |= {x: whole for whole, parts in MULTIPLETS.items() if whole in named for x in parts}
    called = [m for m in MIXINGS if any(x in named and not x.is_scalar for x in m.fields)]
    return Theory((EPSILON,), tuple(_mixing(x, named, mechanism) for x in called or MIXINGS[:1]))


def _mixing(mixing: Mixing, named: Mapping[Field, Field], mechanism: str) -> Mixing:
    """Choose the mechanism, put multiplets in, and leave out a Higgs that has no charge."""

    def coupling(y: Coupling) -> Coupling:
        rows, columns = (named.get(x, x) for x in (y.rows, y.columns))
        higgs = tuple(x for x in y.higgs if x in named)
        return y._replace(rows=rows, columns=columns, higgs=higgs, is_general=not y.symmetric)

    def sector(given: Sector) -> Sector:
        return given._replace(couplings=tuple(map(coupling, given.couplings)))

    seconds = [sector(x) for x in mixing.seconds if x.mechanism in ("", mechanism)]
    fields = tuple(named.get(x, x) for x in mixing.fields)
    return mixing._replace(fields=fields, first=sector(mixing.first), seconds=tuple(seconds[:1]))
