"""All that a config can name, and the theory that it then means."""

from collections.abc import Collection, Iterable, Mapping
from functools import cache

from u1pymc.theory.leptons import DOUBLET, LEPTONS, SINGLET
from u1pymc.theory.quarks import DOWN, QUARK, QUARKS, UP
from u1pymc.theory.symmetry import flavon
from u1pymc.theory.types import Coupling, Field, Mixing, Sector, Theory

EPSILON = flavon("epsilon")
MIXINGS: tuple[Mixing, ...] = (LEPTONS, QUARKS)
MULTIPLETS = {Field("ten", "T"): (QUARK, UP, SINGLET), Field("fivebar", "F"): (DOWN, DOUBLET)}
"""Fields that give their charges to several others, as those of SU(5) do."""

FIELDS = {x.name: x for x in (*MULTIPLETS, *(x for mixing in MIXINGS for x in mixing.fields))}
OBSERVABLES = {x.name: x for mixing in MIXINGS for x in mixing.observables}
MECHANISMS = tuple(x.mechanism for mixing in MIXINGS for x in mixing.seconds if x.mechanism)


_SECTORS = [x for mixing in MIXINGS for x in (mixing.first, *mixing.seconds)]
MATRICES = tuple(dict.fromkeys(y.key for sector in _SECTORS for y in sector.couplings))
_WORDS = (
    "chain draw row column part entry generation ordering latent zero softness holomorphic "
    "no_charges modulus lightest dm2_3l mass_scale_pull log_constant change_of_variables "
    "ordering_and_other_data"
)


def is_taken(name: str) -> bool:
    """Say whether a result or a rule may use a name, which a flavon then cannot have."""
    charts = [x for s in _SECTORS for x in (s.chart, s.inverse) if x]
    owners: list[Mixing | Sector] = [*MIXINGS, *_SECTORS]
    rules = [
        *(rule for x in owners for rule in x.rules),
        *(rule for x in charts for rule in x.rules),
    ]
    names = {x.partition(".")[0] for rule in rules for x in (*rule.inputs, *rule.outputs)}
    names |= {*_WORDS.split(), *OBSERVABLES, *(x.name for x in owners)}
    starts, ends = (*MATRICES, "log_weight"), ("_charges", "_assignment", "_measured")
    return name in names or name.startswith(starts) or name.endswith(ends)


def theory_of(
    fields: Collection[str],
    mechanism: str,
    given: Collection[str] = (),
    flavons: Iterable[str] = (),
) -> Theory:
    """Give the theory that fields with charges, and matrices whose powers are given, call for."""
    named = frozenset(x for x in fields if FIELDS[x].default is None)
    return _theory(named, mechanism, frozenset(given), tuple(flavons))


@cache
def _theory(
    names: frozenset[str], mechanism: str, given: frozenset[str], flavons: tuple[str, ...]
) -> Theory:
    named = {FIELDS[name]: FIELDS[name] for name in names}
    named |= {x: whole for whole, parts in MULTIPLETS.items() if whole in named for x in parts}
    called = [
        mixing
        for mixing in MIXINGS
        if any(x in named and not x.is_scalar for x in mixing.fields)
        or any(y.key in given for x in (mixing.first, *mixing.seconds) for y in x.couplings)
    ]
    mixings = tuple(_mixing(x, named, mechanism, given) for x in called or MIXINGS[:1])
    return Theory(tuple(map(flavon, flavons)) or (EPSILON,), mixings)


def _mixing(
    mixing: Mixing, named: Mapping[Field, Field], mechanism: str, given: Collection[str]
) -> Mixing:
    """Choose the mechanism, put multiplets in, and leave out a Higgs that has no charge."""

    def coupling(y: Coupling) -> Coupling:
        rows, columns = (named.get(x, x) for x in (y.rows, y.columns))
        higgs = tuple(x for x in y.higgs if x in named)
        return y._replace(
            rows=rows,
            columns=columns,
            higgs=higgs,
            is_general=not y.symmetric,
            is_given=y.key in given,
        )

    def sector(own: Sector) -> Sector:
        return own._replace(couplings=tuple(map(coupling, own.couplings)))

    seconds = [sector(x) for x in mixing.seconds if x.mechanism in ("", mechanism)]
    fields = tuple(named.get(x, x) for x in mixing.fields)
    return mixing._replace(fields=fields, first=sector(mixing.first), seconds=tuple(seconds[:1]))
