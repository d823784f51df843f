"""The paper's statements, each with our result and the distance between the two."""

import math
from dataclasses import dataclass
from importlib.resources import files
from typing import Any

import yaml

from u1pymc.paper import measures
from u1pymc.paper.measures import Number
from u1pymc.paper.study import Study
from u1pymc.text import with_error

TOLERANCE = 2.0
"""The largest distance, in σ, that counts as agreement."""


@dataclass(frozen=True)
class Claim:
    """One row of the report."""

    section: str
    where: str
    statement: str
    paper: str
    ours: str
    sigmas: float | None
    """Ours less the paper's, over their errors in quadrature. None if the paper gives none."""
    verdict: str
    """`agrees`, `differs`, or `cannot tell` where the draws are too few."""
    headline: bool

    @property
    def difference(self) -> str:
        """The distance as text."""
        if self.sigmas is None:
            return ""
        return "within" if self.sigmas == 0 and "±" not in self.paper else f"{self.sigmas:+z.1f}σ"


def published() -> dict[str, list[dict[str, Any]]]:
    """Read the paper's statements, by section of the report."""
    return yaml.safe_load((files("u1pymc.paper") / "published.yaml").read_text(encoding="utf-8"))


def check(study: Study) -> list[Claim]:
    """Compute our side of every statement."""
    claims = []
    for section, entries in published().items():
        for entry in entries:
            function, *arguments = entry["ours"]
            claims.append(judge(section, entry, getattr(measures, function)(study, *arguments)))
    return claims


def judge(section: str, entry: dict[str, Any], ours: Number | str) -> Claim:
    """Set our result beside one published statement."""
    sigmas = None
    if isinstance(ours, str):
        paper, text, verdict = entry["text"], ours, "agrees" if ours == entry["text"] else "differs"
    elif math.isnan(ours.value):
        paper, text, verdict = _stated(entry), "too few draws", "cannot tell"
    else:
        low, high = entry.get("range") or [entry["value"]] * 2
        gap = ours.value - min(max(ours.value, low), high)
        error = math.hypot(entry.get("error", 0), ours.error)
        sigmas = gap / error if error else None if gap else 0.0
        verdict = "agrees" if sigmas is not None and abs(sigmas) <= TOLERANCE else "differs"
        if gap and "error" not in entry:
            sigmas = None
        paper, text = _stated(entry), with_error(*ours) if ours.error else f"{ours.value:.2f}"
    about = section, entry["where"], entry["statement"]
    return Claim(*about, paper, text, sigmas, verdict, entry.get("headline", False))


def _stated(entry: dict[str, Any]) -> str:
    low, high = entry.get("range", (0, 0))
    if "value" in entry:
        words = f"{entry['value']} ± {entry['error']}"
    elif math.isinf(low) or math.isinf(high):
        words = f"below {high:g}" if math.isinf(low) else f"above {low:g}"
    else:
        words = f"{low:g} to {high:g}"
    return f"“{entry['words']}”: {words}" if "words" in entry else words
