"""Figures of any results. Each function returns a matplotlib figure; see docs/plots.md."""

from u1pymc.plots.style import save

__all__ = ["save"]
