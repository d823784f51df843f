"""Bayes factors after a future measurement. PyMC is imported only when a run is needed."""
