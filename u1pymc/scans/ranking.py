"""A scan's assignments, best first."""

import numpy as np
import pandas as pd
import xarray as xr

from u1pymc.results.changes import stored_changes
from u1pymc.results.comparison import jeffreys
from u1pymc.results.identity import Value
from u1pymc.results.reading import Source
from u1pymc.scans.reading import read_scan, space_of
from u1pymc.scans.summing import triples
from u1pymc.spec import CHARGE_KEYS
from u1pymc.text import triple


def ranking(source: Source) -> pd.DataFrame:
    """Rank a scan's assignments, with Bayes factors against the best.

    `probability` gives each distinct assignment the same prior odds; `total` uses a charge prior.
    """
    scan = read_scan(source)
    scan = scan.isel(assignment=np.argsort(-scan.log_evidence.values, kind="stable"))
    log_z, error = scan.log_evidence.values, scan.log_evidence_error.values
    finite = np.isfinite(log_z)
    log_b = log_z - log_z[0] if finite[0] else log_z
    log_b_error = np.where(finite, np.hypot(error, error[0]), error)
    log_b_error[0] = 0
    excluded, unconverged = scan.excluded.values, scan.unconverged.values
    names = [field.charges for field in space_of(scan).theory.fields.values()]
    charges = {name: triples(scan[name].values) for name in names}
    columns = {
        "model": [" ".join(map(spelt, row)) for row in zip(*charges.values(), strict=True)],
        **charges,
        "log_evidence": log_z,
        "log_evidence_error": error,
        "log_bayes_factor": log_b,
        "log_bayes_factor_error": log_b_error,
        "probability": np.exp(log_b) / max(np.nansum(np.exp(log_b)), 1),
        "jeffreys": np.where(excluded != "", "excluded", [jeffreys(b) for b in log_b]),
        "epsilon_mean": scan.epsilon_mean.values,
        "epsilon_sd": scan.epsilon_sd.values,
        "pass": scan["pass"].values,
        "converged": unconverged == "",
        "warning": np.where(excluded != "", excluded, unconverged),
    }
    return pd.DataFrame(columns, pd.RangeIndex(1, len(log_z) + 1, name="rank"))


def changes_of(scan: xr.Dataset) -> dict[str, Value]:
    """Give how a scan departs from its model and data. The charge prior does not act on it."""
    found = stored_changes(scan.attrs)
    return {key: value for key, value in found.items() if key.split(".")[-1] not in CHARGE_KEYS}


def spelt(charges: tuple[float, ...] | float) -> str:
    """Write one field's charges as in the paper."""
    return triple(charges).replace(" ", "")
