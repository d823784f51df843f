"""Every analysis of arXiv:1403.4528, and a report that sets the results beside the paper's."""

from u1pymc.paper.report import reproduce

__all__ = ["reproduce"]
