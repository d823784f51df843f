"""Eq. 19: the evidence and the charge posterior of a scan, under any charge prior."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from u1pymc.errors import InputError
from u1pymc.results.reading import Source
from u1pymc.scans.charge_priors import Choice, Probability, choose, describe
from u1pymc.scans.passes import mixture
from u1pymc.scans.reading import charges_of, read_scan, space_of
from u1pymc.scans.textures import Charges
from u1pymc.theory.priors import ChargePrior


@dataclass(frozen=True)
class Total:
    """The sum of prior × evidence over a scan."""

    log_evidence: float
    """What is left out counts as zero, so the whole prior's evidence is no smaller."""
    log_evidence_error: float
    left_out: float
    """The prior mass of the assignments that have no evidence in the scan."""
    unconverged: float
    """The share of the sum that comes from assignments that did not converge."""
    epsilon_mean: float
    epsilon_sd: float
    priors: Mapping[str, str]
    """Each field's prior, in words."""
    posterior: pd.DataFrame
    """Each assignment's charges, `prior`, `probability` and its error, the most probable first."""

    def marginal(self, field: str) -> pd.Series:
        """Give the posterior probability of one field's charges, the most probable first."""
        if f"{field}_charges" not in self.posterior:
            raise InputError(f"The scan does not vary {field!r} charges. Choose a field it does.")
        summed = self.posterior.groupby(f"{field}_charges")["probability"].sum()
        return summed.sort_values(ascending=False, kind="stable")


def total(source: Source, prior: Choice = ()) -> Total:
    """Sum a scan under its own charge prior, or another.

    `prior` is overrides, such as `["prior.charges=uniform", "prior.n_max=7"]`, or a dict from a
    field's name to a function of the arrays n1 and n2 that gives their normalised probabilities.
    """
    scan = read_scan(source)
    space = space_of(scan)
    functions = prior if isinstance(prior, Mapping) else {}
    priors = choose(scan, [] if functions else [prior] if isinstance(prior, str) else list(prior))
    if unknown := set(functions) - set(space.fields):
        raise InputError(f"The scan does not vary {unknown}. Use: {', '.join(space.fields)}.")
    charges, rows = space.members(charges_of(scan))
    cancelled = [_cancelled_mass(p) for f, p in priors.items() if f not in space.fields]
    mass = np.full(len(rows), math.prod(cancelled))
    for field in space.fields:
        mass = mass * _masses(
            functions.get(field, priors[field].probability), field, charges[:, space.column(field)]
        )
    kept = (mass > 0) & ~np.isnan(scan.log_evidence.values[rows])
    charges, rows, mass = charges[kept], rows[kept], mass[kept]
    if mass.sum() > 1 + 1e-6:
        raise InputError(f"The prior adds up to {mass.sum():.6g} over the scan. Normalise it.")

    terms = np.log(mass) + scan.log_evidence.values[rows]
    log_z = float(np.logaddexp.reduce(terms))
    probability = np.exp(terms - log_z) if log_z > -math.inf else np.zeros(len(terms))
    # Assignments that one row stands for share its error.
    shares = np.bincount(rows, probability, scan.sizes["assignment"])
    errors = np.nan_to_num(scan.log_evidence_error.values)
    variance = float(((shares * errors) ** 2).sum())
    spread = np.sqrt(np.maximum(variance + (errors**2 * (1 - 2 * shares))[rows], 0))
    varied = (space.theory.fields[name] for name in space.fields)
    columns = {x.charges: triples(x.shown(charges[:, space.column(x.name)])) for x in varied}
    posterior = pd.DataFrame(columns).assign(
        prior=mass, probability=probability, probability_error=probability * spread, assignment=rows
    )
    mean, sd = (np.nan_to_num(scan[name].values) for name in ("epsilon_mean", "epsilon_sd"))
    return Total(
        log_z,
        math.sqrt(variance),
        max(0.0, round(1 - float(mass.sum()), 12)),
        float(shares[scan.unconverged.values != ""].sum()),
        *(mixture(mean, sd**2, shares) if shares.any() else (math.nan, math.nan)),
        priors={f: "a function" if f in functions else describe(p) for f, p in priors.items()},
        posterior=posterior.sort_values(
            "probability", ascending=False, kind="stable", ignore_index=True
        ),
    )


def triples(charges: NDArray) -> list[Any]:
    """Give rows of charges as tuples, or a scalar's as numbers, with whole numbers as integers."""
    rows = charges.reshape(-1, math.prod(charges.shape[1:])).tolist()
    found = [tuple(int(q) if q % 1 == 0 else q for q in row if not math.isnan(q)) for row in rows]
    return found if charges.ndim > 1 else [q for (q,) in found]


def _masses(probability: Probability, field: str, charges: Charges) -> NDArray[np.float64]:
    n1, n2, _ = charges.T
    mass = np.broadcast_to(np.asarray(probability(n1, n2), dtype=float), n1.shape)
    if not (mass >= 0).all():
        raise InputError(f"The {field} prior gave {mass.min()}. Give probabilities from 0 to 1.")
    return mass


def _cancelled_mass(prior: ChargePrior) -> float:
    """Give the prior mass of heavy charges that are not negative, and so cancel."""
    n1, n2 = np.tril_indices(max(prior.span[1] + 1, 0))
    return 1.0 if prior.span[0] >= 0 else float(prior.probability(n1, n2).sum())
