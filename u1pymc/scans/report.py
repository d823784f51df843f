"""A scan in each of the table formats."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import xarray as xr

from u1pymc.results.identity import assignments
from u1pymc.results.labels import data_label, model_changes, prior_changes, qualified
from u1pymc.results.tables import DATA_FORMATS, Row, remark, render
from u1pymc.scans.passes import LEADERS
from u1pymc.scans.ranking import changes_of, ranking, spelt
from u1pymc.scans.reading import ordering_of, space_of
from u1pymc.scans.summing import Total, total
from u1pymc.text import Figure, with_error


def report(
    scan: xr.Dataset,
    format: str = "table",
    top: int | None = None,
    prior: Sequence[str] = (),
    posterior: bool = False,
) -> str:
    """Write the ranking, or the charge posterior. Readers get twenty rows and the sum."""
    summed = total(scan, prior)
    frame = (
        summed.posterior.drop(columns="assignment") if posterior else ranking(scan).reset_index()
    )
    rows: list[Any] = frame[: top if top or format in DATA_FORMATS else LEADERS].to_dict("records")
    changes = changes_of(scan)
    about = {
        "label": qualified(scan.label, model_changes(changes)),
        "data_label": data_label(scan.attrs["data"], changes),
        "mechanism": space_of(scan).theory.mechanism,
        "ordering": ordering_of(scan).get("ordering", ""),
        "changes": assignments(changes),
    }
    if format in DATA_FORMATS:
        names = ("log_evidence", "log_evidence_error", "left_out") if posterior else ()
        totals = {f"total_{name}": getattr(summed, name) for name in names}
        raw = [_raw(row) | totals | about for row in rows]
        return render(raw, format) if raw else "[]" * (format == "json")
    order = "posterior probability" if posterior else "evidence"
    priors = prior_changes(changes)
    setting = assignments({"data": about["data_label"], **ordering_of(scan), **priors})
    title = f"{about['label']}, {setting}: {len(rows):,} of {len(frame):,} assignments"
    readable = [
        _posterior_row(row)
        if posterior
        else _ranked_row(row, space_of(scan).theory.flavons[0].symbol)
        for row in rows
    ]
    table = [render(readable, format, f"{title}, by {order}")] if rows else []
    lines = [remark(line, format) for line in (*_faults(scan), *_sum(summed, scan))]
    return "\n\n".join([*table, ("\n" if format == "table" else "\n\n").join(lines)])


def _raw(row: Row) -> dict[str, Any]:
    return {key: list(cell) if isinstance(cell, tuple) else cell for key, cell in row.items()}


def _charges(row: Row) -> dict[str, Any]:
    fields = [key for key in row if key.endswith("_charges")]
    return {key.removesuffix("_charges"): Figure(spelt(row[key])) for key in fields}


def _ranked_row(row: Row, flavon: str) -> dict[str, Any]:
    finite = math.isfinite(row["log_evidence"])
    log_b = with_error(row["log_bayes_factor"], row["log_bayes_factor_error"])
    verdict = row["jeffreys"] + " against" * (finite and row["jeffreys"] != "inconclusive")
    verdict = "best" if finite and row["rank"] == 1 else verdict
    return {
        "rank": row["rank"],
        **_charges(row),
        "log Z": with_error(row["log_evidence"], row["log_evidence_error"]),
        "log B": "" if not finite else Figure(0) if row["rank"] == 1 else log_b,
        flavon: with_error(row["epsilon_mean"], row["epsilon_sd"]) if finite else "",
        "evidence": verdict + ("" if row["converged"] else ", NOT CONVERGED"),
    }


def _posterior_row(row: Row) -> dict[str, Any]:
    return {
        **_charges(row),
        "prior": Figure(f"{row['prior']:#.3g}"),
        "posterior": Figure(f"{row['probability']:#.3g} ± {row['probability_error']:.2g}"),
    }


def _faults(scan: xr.Dataset) -> Iterator[str]:
    for reason, count in zip(*np.unique(scan.excluded.values, return_counts=True), strict=True):
        if reason:
            yield f"Excluded, {count:,} of them: {reason}."
    log_z = scan.log_evidence.values
    for reason, count in Counter(scan.unconverged.values[np.isnan(log_z)]).items():
        yield f"No evidence for {count:,} of them: {reason.rstrip('.')}."
    doubted = log_z[(scan.unconverged.values != "") & np.isfinite(log_z)]
    if len(doubted):
        gap = np.nanmax(log_z) - doubted.max()
        yield f"Not converged: {len(doubted):,}, of which the best is {gap:.1f} below the top."


def _sum(summed: Total, scan: xr.Dataset) -> Iterator[str]:
    yield "Charge prior: " + "; ".join(f"{f} {text}" for f, text in summed.priors.items())
    log_z = with_error(summed.log_evidence, summed.log_evidence_error)
    yield f"Sum over the scan: log Z = {log_z}, with {summed.left_out:.3g} of the prior left out"
    if summed.unconverged > 0.01:
        yield f"NOT CONVERGED: assignments that make up {summed.unconverged:.0%} of this sum"
    for field in space_of(scan).fields if math.isfinite(summed.log_evidence) else ():
        best: Any = summed.marginal(field).head(4).items()
        yield f"Posterior, {field}: " + ", ".join(f"{spelt(q)} {p:.3f}" for q, p in best)
