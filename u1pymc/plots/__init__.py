"""Figures of any results. Each function returns a matplotlib figure; see docs/plots.md."""

from u1pymc.plots.choosing import suitable
from u1pymc.plots.corner import charges
from u1pymc.plots.evidences import bayes_factors, sensitivity
from u1pymc.plots.expansion import epsilon
from u1pymc.plots.forecasts import forecast
from u1pymc.plots.predictions import posteriors
from u1pymc.plots.priors import prior_predictive
from u1pymc.plots.profiles import fixed_epsilon
from u1pymc.plots.regions import contours
from u1pymc.plots.scan import scan_maps
from u1pymc.plots.style import save

__all__ = [
    "bayes_factors",
    "charges",
    "contours",
    "epsilon",
    "fixed_epsilon",
    "forecast",
    "posteriors",
    "prior_predictive",
    "save",
    "scan_maps",
    "sensitivity",
    "suitable",
]
