"""Each entry of a model's matrices, written as text or as LaTeX."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from u1pymc.theory.model import Model
from u1pymc.theory.symmetry import Products
from u1pymc.theory.types import Coupling, Field, Flavon


class Style(NamedTuple):
    """Formats for the parts of an entry."""

    is_latex: bool
    power: str
    long_power: str
    conjugate: str
    largest: str
    charge: str


TEXT = Style(False, "{}^{}", "{}^({})", "{}*", "max({})", "{}{}")
LATEX = Style(True, "{{{}}}^{{{}}}", "{{{}}}^{{{}}}", "{}^*", r"\max({})", "{}_{{{}}}")


def entries(model: Model, coupling: Coupling, style: Style = TEXT) -> list[list[str]]:
    """Write a coupling's entries by row, without those of a missing generation."""
    texture, heavy = model.textures[coupling.name], model.generations(coupling)
    shape = heavy if coupling.symmetric else 3, heavy
    rows: list[list[str]] = [[] for _ in range(shape[0])]
    for i, j in np.ndindex(shape):
        if symbols := _free_symbols(model, coupling, (i, j), style):
            rows[i].append(_free(model, float(model.sums(coupling)[i, j, 0]), symbols, style))
        else:
            rows[i].append(_largest(model, texture.entries[3 * i + j][0], style))
    return rows


def _free_symbols(
    model: Model, coupling: Coupling, place: Sequence[int], style: Style
) -> list[str]:
    def symbol(field: Field, generation: int) -> str:
        return style.charge.format(
            *(field.symbol if field.is_scalar else (field.symbol, generation + 1))
        )

    pairs = zip(coupling.fields, (*place, 0, 0), strict=False)
    free = [(x.is_scalar, symbol(x, k)) for x, k in pairs if x.name in model.free and k < 2]
    return [text for _, text in sorted(free)]


def _free(model: Model, fixed: float, symbols: Sequence[str], style: Style) -> str:
    """Write ε to a sum of charges or, where no such rule holds, the sum in brackets."""
    terms = [f"{n}{x}" if n > 1 else x for x, n in Counter(symbols).items()]
    power = "+".join(terms) + (f"{fixed:+g}" if fixed else "")
    if not model.symmetry.is_usual:
        return f"[{power}]"
    form = style.power if [power] == symbols else style.long_power
    return form.format(_symbol(model.theory.flavons[0], style), power)


def _symbol(flavon: Flavon, style: Style) -> str:
    return flavon.latex if style.is_latex else flavon.symbol


def _largest(model: Model, products: Products, style: Style) -> str:
    texts = []
    for powers in products:
        factors = []
        for flavon, n in ((x, n) for x, n in zip(model.theory.flavons, powers, strict=True) if n):
            base = _symbol(flavon, style)
            base = style.conjugate.format(base) if n < 0 and not model.symmetry.is_usual else base
            factors.append(base if abs(n) == 1 else style.power.format(base, f"{abs(n):g}"))
        texts.append((" " if style.is_latex else "·").join(factors) or "1")
    return style.largest.format(", ".join(texts)) if texts[1:] else "".join(texts) or "0"


def massless(model: Model) -> Iterator[str]:
    """Say which fermions the zeros leave with no mass."""
    for sector in model.theory.sectors:
        if (rank := model.rank(sector)) is not None and rank < 3:
            names = f"the {' and the '.join(sector.particles[: 3 - rank])}"
            if sector.has_ordering:
                names = ("every neutrino", "two neutrinos", "one neutrino")[rank]
            yield f"The zeros leave {names} massless."
