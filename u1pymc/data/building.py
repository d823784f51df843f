"""From a validated data set to its likelihood under each ordering."""

from collections.abc import Sequence
from typing import NamedTuple

from u1pymc.data import densities, nufit
from u1pymc.data.bounds import with_bound
from u1pymc.data.datasets import DataSet, OrderingData, Scale
from u1pymc.data.likelihood import ORDERINGS, Data, Likelihood, Ordering, data_digest
from u1pymc.data.measurements import Measurement
from u1pymc.data.terms import Term, figure, term
from u1pymc.errors import InputError
from u1pymc.theory.catalogue import OBSERVABLES

DEFAULT_DM2_3L = 2.511e-3
"""NuFIT 6.1's value in eV², for a data set that gives none."""
Measured = dict[str, list[Measurement]]


class _Side(NamedTuple):
    """The data under one ordering."""

    terms: dict[str, Term]
    dm2_3l: Scale
    offset: float
    scale_chi2: float
    """The minimum taken out of a table of r whose scale was integrated over."""

    def words(self) -> dict[str, str]:
        described = {name: term.words for name, term in self.terms.items()}
        scale = " ± ".join(figure(x) for x in (self.dm2_3l.value, self.dm2_3l.error) if x)
        return described | {"dm2_3l": f"{scale} eV²", "offset": figure(self.offset)}


def _measured(data: DataSet, ordering: Ordering) -> Measured:
    """Collect the measurements under one ordering, with the published bounds."""
    found = data.measurements | getattr(data, ordering).measurements
    for bound in data.bounds:
        found = with_bound(found, bound)
    return {name: found[name] for name in OBSERVABLES if name in found}


def _term(name: str, measurements: list[Measurement], fit: nufit.Fit | None) -> Term:
    try:
        parts = [fit.term(name) if fit and m.source else term(name, m) for m in measurements]
        parts.sort(key=lambda part: part.words)
        density = densities.product([part.density for part in parts])
    except InputError as error:
        raise InputError(f"data.measurements.{name}: {error}") from None
    except ValueError as error:
        files = "".join(f" ({m.file})" for m in measurements if m.file)
        raise InputError(f"data.measurements.{name}{files} {error}.") from None
    return Term(density, " and ".join(part.words for part in parts))


def _side(data: DataSet, own: OrderingData, found: Measured, fit: nufit.Fit | None) -> _Side:
    terms = {name: _term(name, measurements, fit) for name, measurements in found.items()}
    dm2_3l = own.dm2_3l or data.dm2_3l or (fit.dm2_3l if fit else Scale(value=DEFAULT_DM2_3L))
    offset = own.offset if own.offset is not None else fit.offset if fit else 0.0
    has_ratio = any(measurement.source for measurement in found.get("r", []))
    return _Side(terms, dm2_3l, offset, float(fit.ratio[:, 1].min()) if fit and has_ratio else 0.0)


def _likelihood(side: _Side, best: _Side) -> Likelihood:
    """Normalise one ordering's data with the constant of the best-fit ordering."""
    constant = sum(term.density.log_peak for term in best.terms.values())
    lost = sum(t.density.tension for t in side.terms.values())
    chi2 = side.offset + side.scale_chi2 - best.scale_chi2 + lost
    curves = {name: term.density.curve for name, term in side.terms.items()}
    return Likelihood(curves, constant - chi2 / 2, side.dm2_3l.value, side.dm2_3l.error)


def _describe(sides: dict[Ordering, _Side]) -> dict[str, str]:
    words = {ordering: side.words() for ordering, side in sides.items()}
    description = {}
    for key in next(iter(words.values())):
        values = {ordering: words[ordering][key] for ordering in words}
        if len(set(values.values())) > 1:
            description[key] = "; ".join(f"{name}: {value}" for name, value in values.items())
        elif (value := values.popitem()[1]) != "0":
            description[key] = value
    return description | ({"orderings": f"{next(iter(sides))} only"} if len(sides) == 1 else {})


def uses_files(data: DataSet) -> bool:
    """Tell whether any measurement comes from `data.files`."""
    tables = (data.measurements, data.normal.measurements, data.inverted.measurements)
    return any(m.source for table in tables for several in table.values() for m in several)


def build_data(data: DataSet, orderings: Sequence[Ordering]) -> Data:
    """Build the data set, which must cover `orderings`."""
    found = {ordering: _measured(data, ordering) for ordering in ORDERINGS}
    for name in set(found["normal"]) ^ set(found["inverted"]):
        raise InputError(
            f"data: {name} is measured under one ordering only, so their evidences could not be "
            f"compared. Give it for both, or as data.measurements.{name}."
        )
    fits = nufit.read_fits(data.files) if uses_files(data) else {}
    for ordering in orderings:
        if fits and ordering not in fits:
            raise InputError(f"data.files has no file for {ordering} ordering. Add it to the list.")
    sides = {
        ordering: _side(data, getattr(data, ordering), found[ordering], fits.get(ordering))
        for ordering in found
        if not fits or ordering in fits
    }
    best = min(sides.values(), key=lambda side: side.offset)
    cited = [m.reference for table in found.values() for several in table.values() for m in several]
    references = tuple(dict.fromkeys(text for texts in (data.reference, *cited) for text in texts))
    description = _describe(sides)
    likelihoods = {ordering: _likelihood(side, best) for ordering, side in sides.items()}
    return Data(data.name, likelihoods, references, data_digest(description), description)
