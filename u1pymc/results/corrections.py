"""Shipped data that were corrected after a release, and the results that predate that."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from u1pymc.results.identity import code_digest
from u1pymc.results.reading import Header


class Correction(NamedTuple):
    """One change to a preset or bound."""

    subject: str
    change: str
    source: str
    """Part of the reference that every result with these data cites, whatever their name."""
    marks: Mapping[str, str]
    """Patterns, of which one is found in the description of a result from before the change."""

    def postdates(self, run: Header) -> bool:
        """Tell whether a run with these data has them as they were before."""
        marked = any(re.search(mark, run.description.get(k, "")) for k, mark in self.marks.items())
        return marked and run.code_hash != code_digest()


_PROFILES = (
    "δ, θ23, the other angles and r now follow NuFIT's Δχ² profiles in place of parabolas, which "
    "moves Bayes factors, and dm2_3l has its error"
)
CORRECTIONS = (
    Correction(
        "preset nufit60",
        _PROFILES,
        "NuFIT 6.0, www.nu-fit.org",
        {"sin2_theta23": r"\(Δχ² = 0\.48\)", "dm2_3l": r"0\.002513 eV²; inverted: 0\.002484 eV²"},
    ),
    Correction(
        "preset nufit61",
        _PROFILES,
        "NuFIT 6.1, www.nu-fit.org",
        {"sin2_theta23": r"\(Δχ² = 0\.76\)", "dm2_3l": r"0\.002511 eV²; inverted: 0\.002483 eV²"},
    ),
    Correction(
        "preset nufit_table",
        "dm2_3l now has its error, and the likelihoods are as they were",
        "NuFIT's χ² tables",
        {"dm2_3l": "^[^±]+$"},
    ),
    Correction(
        "bound desi",
        "it is now DESI's likelihood, a Gaussian at -0.036 ± 0.043 eV cut at zero, in place of a "
        "half-Gaussian that fell too fast",
        "arXiv:2503.14744",
        {"sum_m": r"< 0\.0642 eV at 95%"},
    ),
    Correction(
        "bound katrin",
        "it is now KATRIN's likelihood, a Gaussian in m_β², in place of a half-Gaussian in m_β",
        "arXiv:2406.13516",
        {"m_beta": r"< 0\.45 eV at 90%"},
    ),
)


def superseded(runs: Sequence[Header]) -> Iterator[tuple[Correction, list[Header]]]:
    """Give each correction that some of these runs have and others lack, with the latter."""
    for correction in CORRECTIONS:
        users = [run for run in runs if any(correction.source in x for x in run.references)]
        current = {run.data_hash for run in users if not correction.postdates(run)}
        if current and (old := [run for run in users if run.data_hash not in current]):
            yield correction, old
