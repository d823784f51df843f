"""The scan file's layout."""

import json
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from u1pymc.results.writing import created, describe, put
from u1pymc.scans.passes import PASSES, Finding
from u1pymc.scans.problem import Problem
from u1pymc.spec import FIELDS


def write(path: Path, problem: Problem, findings: Sequence[Finding], levels: NDArray) -> None:
    """Write each assignment's finding, and the pass that it comes from."""
    columns = {
        name: np.array(values, dtype=object if isinstance(values[0], str) else float)
        for name, values in zip(Finding._fields, zip(*findings, strict=True), strict=True)
    }
    columns["converged"] = columns["unconverged"] == ""
    columns["pass"] = np.array(PASSES, dtype=object)[levels]
    own = {"settings": json.dumps(problem.settings), "space": json.dumps(asdict(problem.space))}
    with created(path, "scan") as root:
        root.setncatts(describe(problem.spec) | own | {"run_hash": problem.key})
        for field, charges in zip(FIELDS, problem.charges.swapaxes(0, 1), strict=True):
            if field != "neutrino" or problem.space.mechanism != "weinberg":
                whole = charges.astype(int) if (charges % 1 == 0).all() else charges
                put(root, f"{field}_charges", whole, ("assignment", "generation"))
        for name, values in columns.items():
            put(root, name, values, ("assignment",))
