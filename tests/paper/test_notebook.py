import sys
from pathlib import Path

import nbformat
from jupyter_client import AsyncKernelManager
from nbclient import NotebookClient

NOTEBOOK = Path(__file__).parents[2] / "examples" / "tour.ipynb"
CHECK = """
import numpy as np
from scipy import stats

assert sys.executable == {python!r}
weights = stats.norm.pdf(0.35, hierarchy.posterior["epsilon"].values, 0.03).mean(axis=1)
errors = [weights.std() / weights.mean() / np.sqrt(len(weights))]
errors += [result.attrs["log_evidence_error"] for result in (extended, hierarchy)]
assert abs(change - np.log(weights.mean())) < 4 * np.linalg.norm(errors)
"""


def test_the_notebook_runs_and_its_added_term_obeys_eq_24(tmp_path):
    notebook = nbformat.read(NOTEBOOK, 4)
    assert not any(cell.get("outputs") for cell in notebook.cells)
    check = "import sys" + CHECK.format(python=sys.executable)
    notebook.cells.append(nbformat.v4.new_code_cell(check))
    manager = AsyncKernelManager()
    manager.kernel_spec.argv[0] = sys.executable
    resources = {"metadata": {"path": str(tmp_path)}}
    NotebookClient(notebook, manager, timeout=600, resources=resources).execute(cleanup_kc=True)
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    assert sum("image/png" in output.get("data", {}) for output in outputs) >= 6
    assert len(list((tmp_path / "outputs").glob("*.nc"))) == 3
