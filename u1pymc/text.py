"""Numbers as text, and users' text made safe for each place that it is written to."""

import json
import math
import re
import unicodedata
from collections.abc import Iterable, Mapping
from typing import Any

LATEX = {
    **{sign: "\\" + sign for sign in "&%$#_{}"},
    **{sign: f"${sign}$" for sign in "<>|*"},
    **{sign: f"{{{sign}}}" for sign in "[]"},
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "′": "$'$",
    "″": "$''$",
    "±": r"$\pm$",
    "²": "$^2$",
    "ε": r"$\epsilon$",
}
GREEK = "αβγδζηθικλμνξπρστυφχψωΓΔΘΛΞΠΣΦΨΩ"


class Figure(str):
    """A formatted number: tables align it to the right, and LaTeX sets it as mathematics."""


def with_error(value: float, error: float) -> Figure:
    """Write a logarithm and its error: two decimals, or more where the error needs them."""
    if not math.isfinite(value):
        return Figure(value)
    decimals = 3 if 0 < error < 0.0095 else 2
    return Figure(f"{value:z.{decimals}f} ± {error:.{decimals}f}")


def spread(low: float, centre: float, high: float) -> str:
    """Write a value and its errors, to the smaller error's second digit."""
    below, above = centre - low, high - centre
    width = min((error for error in (below, above) if 0 < error < math.inf), default=0)
    if not width or not math.isfinite(centre):
        return f"{centre:.4g}"
    decimals = 1 - math.floor(math.log10(width))
    value, minus, plus = (_rounded(x, decimals) for x in (centre, below, above))
    return f"{value} ± {plus}" if plus == minus else f"{value} +{plus} -{minus}"


def triple(charges: Any) -> str:
    """Write one field's charges, or a scalar's one. A missing generation is NaN."""
    if not getattr(charges, "ndim", isinstance(charges, Iterable)):
        return f"{charges:g}"
    return f"({', '.join(x for x in map(triple, charges) if x not in ('nan', '()'))})"


def plain(text: str) -> str:
    """Put text on one line, with nothing in it that a terminal would obey."""
    return "".join(sign if sign.isprintable() else " " for sign in text)


def latex(text: str) -> str:
    """Escape text for LaTeX."""
    if isinstance(text, Figure):
        maths = re.sub(r"e([-+]\d+)", lambda power: rf"\times10^{{{int(power[1])}}}", text)
        return "$" + maths.replace("±", r"\pm").replace("inf", r"\infty") + "$"
    return "".join(LATEX.get(sign) or _greek(sign) for sign in plain(text))


def markdown(text: str) -> str:
    """Escape text for Markdown."""
    return re.sub(r"([\\`*_\[\]<>|$&~#])", r"\\\1", plain(text))


def spreadsheet(text: str) -> str:
    """Keep a spreadsheet from taking text for a formula."""
    line = plain(text)
    return "'" + line if line.lstrip().startswith(("=", "+", "-", "@")) else line


def slug(text: str) -> str:
    """Reduce text to a harmless part of a file's name."""
    return re.sub(r"[^A-Za-z0-9_]+", "_", text).strip("_")[:60] or "model"


def to_json(value: Any, indent: int | None = None) -> str:
    """Write strict JSON: NaN and -inf become null, and inf becomes "inf"."""
    return json.dumps(_finite(value), indent=indent, default=str)


def _rounded(number: float, decimals: int) -> str:
    if -4 < decimals < 9:
        return f"{round(number, decimals):z.{max(decimals, 0)}f}"
    return f"{round(number, decimals):z.12g}"


def _finite(value: Any) -> Any:
    if isinstance(value, Mapping):
        return {key: _finite(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_finite(item) for item in value]
    if isinstance(value, float) and not math.isfinite(value):
        return "inf" if value > 0 else None
    return value


def _greek(sign: str) -> str:
    if sign not in GREEK:
        return sign
    name = unicodedata.name(sign).split()[-1].lower().replace("lamda", "lambda")
    return f"$\\{name.capitalize() if sign.isupper() else name}$"
