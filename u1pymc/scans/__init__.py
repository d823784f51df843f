"""The evidence of every charge assignment.

`u1pymc.scan` runs a scan. The functions here read one, from its file or as loaded.
"""

from u1pymc.scans.ranking import ranking
from u1pymc.scans.summing import Total, total

__all__ = ["Total", "ranking", "total"]
