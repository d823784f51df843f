import math
import zlib
from types import SimpleNamespace

import numpy as np
import pytest

from u1pymc.scans import measuring, working
from u1pymc.scans.passes import Finding


@pytest.fixture
def landscape(monkeypatch):
    """Replace the sampler with a known log Z plus seeded noise, which lists its calls."""
    fake = SimpleNamespace(calls=[], before=lambda: None, errors=(0.4, 0.15, 0.04))
    fake.truth = lambda q: -12 - 0.9 * np.abs(q[:2] - [[5, 2, 0], [1, 0, 0]]).sum()

    def measure(plan, level, row, report=None, cores=1):
        if report:
            fake.before()
            fake.calls.append((level, row))
        charges = plan.charges[row]
        rng = np.random.default_rng([plan.spec.seed, level, zlib.crc32(charges.tobytes())])
        error = fake.errors[level]
        log_z = fake.truth(charges) + error * rng.normal()
        if math.isnan(log_z):
            return Finding(math.nan, math.nan, unconverged="out of reach")
        return Finding(log_z, error, 0.05 * charges[0, 0], 0.01)

    monkeypatch.setattr(measuring, "measure", measure)
    monkeypatch.setattr(working, "measure", measure)
    return fake
