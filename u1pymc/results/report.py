"""A comparison in each of the table formats."""

from collections.abc import Mapping
from typing import Any

from u1pymc.results.comparison import Comparison, Table
from u1pymc.results.identity import assignments
from u1pymc.results.labels import data_label, shared_settings, untold
from u1pymc.results.tables import DATA_FORMATS, remark, render
from u1pymc.text import Figure, with_error


def report(comparison: Comparison, format: str = "table") -> str:
    """Write a comparison: one list of rows for programs, or a table per setting for readers."""
    if format in DATA_FORMATS:
        return render(comparison.rows, format)
    parts = [
        render([_readable(row, table) for row in table.rows], format, _title(table))
        for table in comparison.tables
    ]
    reasons = (
        f"{table.labels[row['name']]}: {row['warning']}"
        for table in comparison.tables
        for row in table.rows
        if row["jeffreys"] == "excluded"
    )
    parts += [remark(f"Excluded {reason}", format) for reason in dict.fromkeys(reasons)]
    return "\n\n".join(parts)


def _title(table: Table) -> str:
    runs = list(table.runs.values())
    data, own = data_label(table.data, runs[0].changes), untold(table.setting, runs[0].changes)
    shared = {key: value for key, value in shared_settings(runs).items() if key not in own}
    setting = assignments({"data": data, **shared, **own})
    return f"{setting}: Bayes factors against {table.labels[table.rows[0]['reference']]}"


def _readable(row: Mapping[str, Any], table: Table) -> dict[str, str]:
    excluded = row["jeffreys"] == "excluded"
    log_b = with_error(row["log_bayes_factor"], row["log_bayes_factor_error"])
    return {
        "model": table.labels[row["name"]],
        "log Z": with_error(row["log_evidence"], row["log_evidence_error"]),
        "log B": "" if excluded else Figure(0) if row["name"] == row["reference"] else log_b,
        "probability": Figure(0 if excluded else f"{row['probability']:#.3g}"),
        "evidence": _verdict(row) + ("" if row["converged"] else ", NOT CONVERGED"),
    }


def _verdict(row: Mapping[str, Any]) -> str:
    if row["name"] == row["reference"] and row["jeffreys"] != "excluded":
        return "reference"
    if row["jeffreys"] in ("excluded", "inconclusive", "undefined"):
        return row["jeffreys"]
    return f"{row['jeffreys']} {'for' if row['log_bayes_factor'] > 0 else 'against'}"
