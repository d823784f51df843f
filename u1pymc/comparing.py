"""`u1pymc.compare`, which takes runs or a scan."""

import warnings
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from u1pymc.results.comparison import tabulate
from u1pymc.results.gathering import gather, lone_scan

if TYPE_CHECKING:
    import pandas as pd


def compare(
    results: Any,
    reference: str | None = None,
    prior_odds: Mapping[str, float] | None = None,
    by_data: bool = False,
) -> "pd.DataFrame":
    """Rank models by their evidence.

    `results` is a dict of name to result or path, a list of results, files and folders, or one
    folder. Bayes factors are against `reference`, by default the best model. `prior_odds` weights
    the models that it names; the others have weight 1. Runs on different data are refused, unless
    every data set has several or `by_data` is set: each data set is then ranked by itself.

    The index holds the model and each setting that varies, so `.to_xarray()` gives a sweep with
    one dimension per swept key. A scan by itself gives `u1pymc.scans.ranking`.
    """
    if (scan := lone_scan(results)) is not None and not (reference or prior_odds):
        from u1pymc.scans import ranking

        return ranking(scan)
    runs, notes = gather(results)
    comparison = tabulate(runs, reference, prior_odds, by_data)
    for note in (*notes, *comparison.notes):
        warnings.warn(note, stacklevel=2)
    return comparison.to_frame()
