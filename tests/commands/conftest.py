import sys
from types import SimpleNamespace

import numpy as np
import pytest

from u1pymc.results.outcome import Outcome
from u1pymc.results.writing import result
from u1pymc.theory.catalogue import OBSERVABLES


@pytest.fixture
def sampler(monkeypatch):
    """Replace inference with a stand-in that lists its calls, and first calls `before(spec)`."""
    fake = SimpleNamespace(calls=[], before=lambda spec: None)

    def infer(spec, report):
        fake.before(spec)
        fake.calls.append(spec)
        report("Compiling, once")
        report("stage 1")
        rng = np.random.default_rng(0)
        draws = {n: rng.uniform(0.1, 0.4, (2, 20)) for n in ("epsilon", *OBSERVABLES)}
        log_z = -len(spec.model.name) - sum(prior.mean for prior in spec.model.free.values())
        return result(spec, Outcome(log_z, 0.03, np.full(2, log_z), draws, draws, "direct", 1))

    fake.infer = infer
    monkeypatch.setitem(sys.modules, "u1pymc.inference", fake)
    return fake
