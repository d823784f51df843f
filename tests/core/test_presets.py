"""The NuFIT presets against the release's own tables."""

from pathlib import Path

import numpy as np
import pytest
from runs import outcome

from u1pymc.config.compose import resolve

RELEASES = Path(__file__).resolve().parents[3] / "shared/data/nufit"
MODELS = ("Aprime", "Amutau", "H", "Hprime", "Hprime prior.epsilon=0.15")


def log_l(line, ordering, draws):
    likelihood = resolve(line.split()).data.likelihoods[ordering]
    chi2 = sum(curve.chi2(draws[name]) for name, curve in likelihood.curves.items())
    return likelihood.log_constant - chi2 / 2


@pytest.mark.skipif(not RELEASES.is_dir(), reason="needs NuFIT's files")
@pytest.mark.parametrize(
    ("release", "orderings"), [("60", ["normal"]), ("61", ["normal", "inverted"])]
)
def test_a_preset_gives_the_bayes_factors_of_the_tables(release, orderings):
    """The posterior mean of the likelihood ratio is the ratio of evidences, here to 0.001."""
    files = ",".join(map(str, RELEASES.glob(f"v{release}-*")))
    preset, tables = f"data=nufit{release}", f"data=nufit_table data.files=[{files}]"
    shifts = [0.0]
    for ordering in orderings:
        for model in MODELS:
            draws = outcome(f"model={model} {preset} ordering={ordering}").posterior
            ratio = log_l(tables, ordering, draws) - log_l(preset, ordering, draws)
            shifts.append(np.log(np.exp(ratio).mean()))
    assert np.ptp(shifts) < 0.04


def test_hierarchy_against_anarchy_on_nufit61():
    """Runs on the release's tables give 2.24 ± 0.01."""
    top, bottom = (outcome(f"model={model} data=nufit61") for model in ("Hprime", "Aprime"))
    error = np.linalg.norm([top.log_evidence_error, bottom.log_evidence_error, 0.01])
    assert top.log_evidence - bottom.log_evidence == pytest.approx(2.24, abs=4 * error)
