"""Real runs, without the result file."""

import math
from functools import cache

from u1pymc.config.compose import resolve
from u1pymc.inference import integrate
from u1pymc.model.builder import direct_model

MEASURED = ("r", "sin2_theta12", "sin2_theta23", "sin2_theta13", "mmu_over_me", "mtau_over_me")
NO_DATA = " ".join(f"data.measurements.{name}=null" for name in MEASURED)


@cache
def outcome(line):
    return integrate(direct_model(resolve(line.split())))[1]


def assert_agrees(found, log_z, error=0.0, sigmas=4):
    """The quoted errors are the scatter of independent runs, so they are the tolerance."""
    assert not found.unconverged
    assert abs(found.log_evidence - log_z) <= sigmas * math.hypot(found.log_evidence_error, error)


def assert_same(first, second):
    a, b = outcome(first), outcome(second)
    assert_agrees(a, b.log_evidence, b.log_evidence_error)


def gaussians(table):
    return " ".join(f"data.measurements.{k}={{value:{v},sigma:{s}}}" for k, (v, s) in table.items())


def charges(singlet, doublet, neutrino=(0, 0, 0)):
    fields = {"singlet": singlet, "doublet": doublet, "neutrino": neutrino}
    return " ".join(f"model.charges.{k}={list(v)}".replace(" ", "") for k, v in fields.items())
