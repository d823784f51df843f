"""The Higgs fields, which leptons and quarks share."""

from u1pymc.theory.types import Field

HIGGS_UP = Field("higgs_up", "Hu", is_scalar=True)
HIGGS_DOWN = Field("higgs_down", "Hd", is_scalar=True)
