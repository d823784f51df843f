"""The scan file's layout."""

import json
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import xarray as xr
from numpy.typing import NDArray

from u1pymc.results.writing import describe, save
from u1pymc.scans.passes import PASSES, Finding
from u1pymc.scans.plan import Plan


def write(path: Path, plan: Plan, findings: Sequence[Finding], levels: NDArray) -> None:
    """Write each assignment's finding, and the pass that it comes from."""
    space, variables = plan.space, {}
    for field, charges in zip(
        space.theory.fields.values(), plan.charges.swapaxes(0, 1), strict=True
    ):
        whole = charges.astype(int) if (charges % 1 == 0).all() else charges
        variables[field.charges] = (
            ("assignment", "generation")[: 2 - field.is_scalar],
            field.shown(whole),
        )
    columns = {
        name: np.array(values, dtype=object if isinstance(values[0], str) else float)
        for name, values in zip(Finding._fields, zip(*findings, strict=True), strict=True)
    }
    columns["converged"] = (columns["unconverged"] == "").astype("i1")
    columns["pass"] = np.array(PASSES, dtype=object)[levels]
    own = {"settings": json.dumps(plan.settings), "space": json.dumps(space.as_stored())}
    scan = xr.Dataset(
        variables | {name: ("assignment", values) for name, values in columns.items()},
        {"assignment": np.arange(len(findings)), "generation": [1, 2, 3]},
        describe(plan.spec, "scan") | own | {"run_hash": plan.key},
    )
    save(scan, path, force=True)
