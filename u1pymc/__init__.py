"""Bayesian evidences for U(1) Froggatt-Nielsen models of lepton flavour."""
