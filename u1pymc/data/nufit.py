"""NuFIT's χ² release files."""

import gzip
import io
import lzma
import re
import zlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from u1pymc.data import densities, tables, terms
from u1pymc.data.datasets import Scale
from u1pymc.data.grids import Array
from u1pymc.errors import InputError
from u1pymc.inputs.files import MB, read_bytes

MAX_BYTES = 200 * MB
TAGS = {"sin2_theta12": "T12", "sin2_theta13": "T13", "sin2_theta23": "T23", "delta_cp": "DCP"}
_OPENERS: dict[str, Callable[..., Any]] = {".xz": lzma.open, ".gz": gzip.open}
_REMEDY = "Give one NuFIT χ² file, named .txt.xz or .txt.gz if it is packed and .txt if not."


@dataclass(frozen=True)
class Fit:
    """The one-dimensional sections of one ordering's file."""

    sections: dict[str, Array]

    @property
    def ordering(self) -> str:
        """The ordering, which the sign of Δm²3l tells."""
        return "normal" if self.sections["DMA"][0, 0] > 0 else "inverted"

    @property
    def offset(self) -> float:
        """The Δχ² of this ordering's best fit, which every section carries."""
        return max(min(float(rows[:, 1].min()) for rows in self.sections.values()), 0.0)

    @cached_property
    def _scale(self) -> densities.Curve:
        splitting, chi2 = self.sections["DMA"].T
        rows = tables.ordered(np.column_stack([np.abs(splitting) * 1e-3, chi2]))
        return densities.table(*rows.T).curve

    @property
    def dm2_3l(self) -> Scale:
        """The best |Δm²3l| in eV², with its error."""
        best, error = self._scale.best, (self._scale.minus + self._scale.plus) / 2
        return Scale.model_validate({"value": f"{best:.4g}", "sigma": f"{error:.3g}"})

    @cached_property
    def ratio(self) -> Array:
        """Tabulate -2 log ∫ L(Δm²21 = r Δ) L(Δ) d log Δ against r."""
        solar, scale = densities.table(*self.sections["DMS"].T).curve, self._scale
        reach = 25 * max(scale.minus, scale.plus) / scale.best
        logs = np.log(scale.best) + np.linspace(-reach, reach, 301)
        width = np.hypot(np.log(10) * solar.plus, scale.plus / scale.best)
        steps = np.sinh(np.linspace(-1, 1, 241) * np.arcsinh(8)) * 5
        r = 10**solar.best / scale.best * np.exp(width * steps)
        chi2 = solar.chi2(np.log10(r[:, None] * np.exp(logs))) + scale.chi2(np.exp(logs))
        log_l = np.logaddexp.reduce(-chi2 / 2, axis=1) + np.log(logs[1] - logs[0])
        return np.column_stack([r.round(9), (-2 * log_l).round(5)])

    def term(self, name: str) -> terms.Term:
        """Build one observable's likelihood."""
        if name == "r":
            return terms.tabulated(name, self.ratio)
        if name not in TAGS:
            raise ValueError(f"is not in NuFIT's files, which give r, {', '.join(TAGS)}")
        return terms.tabulated(
            name, self.sections[TAGS[name]], "deg" if name == "delta_cp" else None
        )


def _unpack(content: bytes, path: Path) -> bytes:
    if (suffix := path.suffix.lower()) not in _OPENERS:
        return content
    try:
        with _OPENERS[suffix](io.BytesIO(content)) as stream:
            text = stream.read(MAX_BYTES + 1)
    except EOFError:
        raise InputError(f"{path} is cut short. Download it again.") from None
    except (OSError, lzma.LZMAError, zlib.error):
        raise InputError(
            f"{path} is not a sound {suffix} file. If it is unpacked already, take {suffix} off "
            "its name. If not, download it again."
        ) from None
    if len(text) > MAX_BYTES:
        raise InputError(
            f"{path} unpacks to over the limit of {MAX_BYTES // MB} MB. Is it the right file?"
        )
    return text


def _check_reach(tag: str, rows: Array) -> None:
    """Refuse a section that stops where there is still likelihood."""
    x, chi2 = rows.T
    span = f"runs only from {x[0]:g} to {x[-1]:g}"
    remedy = "If the file is cut short, download it again"
    if tag == "DCP":
        if np.ptp(x) + np.diff(x).max() < 360:
            raise ValueError(f"{span}, which is not a whole turn in degrees. {remedy}")
    elif min(chi2[0], chi2[-1]) - chi2.min() < densities.OPEN_END:
        raise ValueError(f"{span}, and Δχ² must rise by {densities.OPEN_END:g} each way. {remedy}")


def _sections(text: bytes, path: Path) -> dict[str, Array]:
    headings = list(re.finditer(rb"#[ \t]*([\w/]+)[ \t]+projection[^\r\n]*", text))
    ends = [heading.start() for heading in headings[1:]] + [len(text)]
    sections = {}
    for tag in (*TAGS.values(), "DMS", "DMA"):
        spans = [(h.end(), ends[k]) for k, h in enumerate(headings) if h[1] == tag.encode()]
        if len(spans) != 1:
            raise InputError(f"{path} has {len(spans)} '# {tag} projection' sections. {_REMEDY}")
        where, body = f"{path}, section {tag}", text[slice(*spans[0])]
        if len(body) > tables.MAX_TABLE_BYTES:
            raise InputError(f"{where} is too long. {_REMEDY}")
        rows = tables.parse_rows(body.decode("utf-8", "replace"), where)
        try:
            sections[tag] = tables.ordered(rows)
            _check_reach(tag, sections[tag])
        except ValueError as error:
            raise InputError(f"{where} {error}.") from None
    return sections


@lru_cache(maxsize=4)
def _fit(content: bytes, path: Path) -> Fit:
    """Read a file's content, which a sweep thus unpacks once."""
    return Fit(_sections(_unpack(content, path), path))


def read_fits(files: Sequence[str]) -> dict[str, Fit]:
    """Read the file of each ordering."""
    if not 1 <= len(files) <= 2:
        raise InputError(
            f"data.files names {len(files)} files. Give the χ² file of one or both orderings from "
            "www.nu-fit.org: data.files=[v61.release-TByes-NO.txt.xz,v61.release-TByes-IO.txt.xz]."
        )
    read = (_fit(read_bytes(path, MAX_BYTES), path) for path in map(Path, files))
    fits = {fit.ordering: fit for fit in read}
    if len(fits) < len(files):
        raise InputError(f"data.files: both are for {next(iter(fits))} ordering. Give one of each.")
    releases = {m[0] for f in files if (m := re.match(r"v\d+\W.*(?=-[NI]O)", Path(f).name))}
    if len(releases) > 1 or (len(fits) == 2 and min(fit.offset for fit in fits.values()) > 0.1):
        raise InputError(f"data.files: {' and '.join(files)} are of different fits. Give a pair.")
    return fits
