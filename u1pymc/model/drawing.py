"""From standard normal latent numbers to a model's parameters, and the weight of drawing so."""

from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from u1pymc.data.likelihood import Likelihood
from u1pymc.lanes.calculation import Calculation
from u1pymc.lanes.maths import exp, same
from u1pymc.lanes.rules import Kind, rule
from u1pymc.lanes.tables import from_normal
from u1pymc.model import references
from u1pymc.model.coordinates import Coordinates, charts
from u1pymc.model.forward import SOFTNESS, fix
from u1pymc.model.regions import Region
from u1pymc.physics import frames, priors, zeros
from u1pymc.physics.shared_frame import demands, shared_frame
from u1pymc.theory.catalogue import OBSERVABLES
from u1pymc.theory.model import Model
from u1pymc.theory.priors import Prior
from u1pymc.theory.types import Chart, Coupling, Mixing, Observable, Sector

CORRELATED = ("charges", "flavons", "loose")
"""The endings of the blocks whose latents are proposed with their covariance."""
NARROW = 0.15
"""The relative error below which a size is drawn from its measurement, and not from its prior."""


@dataclass
class Drawing:
    """Adds to a calculation. A parameter NAME gets its log prior as `NAME.prior`."""

    made: Calculation
    model: Model
    prior: Prior
    likelihood: Likelihood
    aligned: Coordinates
    region: Region
    blocks: dict[str, list[str]] = field(default_factory=dict)
    """The latents that move together."""
    priors: list[str] = field(default_factory=list)
    """The log priors that count in the weight, since the latents do not follow them."""
    sides: list[str] = field(default_factory=list)
    """The latents whose sign says which sector pays for a mixing."""
    drawn: set[str] = field(default_factory=set)
    """The observables that are drawn, and so stay in the region by themselves."""

    def __post_init__(self) -> None:
        mixings = self.model.theory.mixings
        own = (f"{x.name}.{block}" for x in mixings for block in ("measured", "loose"))
        self.blocks = {name: [] for name in ("charges", "flavons", *own)}
        for name in self.model.read_fields:
            self._charges(name)
        for flavon in self.model.theory.flavons:
            self._flavon(flavon.name)
        for mixing in mixings:
            self._frames(mixing)
            self._sector(mixing, mixing.first)
            self._sector(mixing, mixing.second)
        for name, is_free in self.likelihood.nuisances.items():
            if is_free and name not in self.model.held:
                self._add(name, same, self._latent(f"{name}.latent", f"{mixings[0].name}.loose"))
            else:
                fix(self.made, name, self.model.held.get(name, 0))
            self._add(f"{name}.prior", priors.log_normal, name)

    def _add(self, outputs: str, *definition: object) -> None:
        self.made.rules.append(rule(outputs, *definition))  # type: ignore[arg-type]

    def _latent(self, name: str, block: str, *shape: int, is_complex: bool = False) -> str:
        self.made.inputs[name] = Kind(shape, is_complex)
        self.blocks.setdefault(block, []).append(name)
        return name

    def _table(self, name: str, values: np.ndarray) -> str:
        self.made.tables[name] = values
        return name

    def _charges(self, name: str) -> None:
        q = (about := self.model.theory.fields[name]).charges
        if name not in self.model.free:
            fix(self.made, q, about.shown(self.model.fixed[name]))
            return
        tables = references.charge_tables(self.model.free[name], self.region.charges.get(name))
        inputs = [self._latent(f"{q}.latent", "charges", 2)]
        inputs += [self._table(f"{q}.table{k}", table) for k, table in enumerate(tables)]
        self._add(f"{q}.pair {q}.prior {q}.weight", priors.free_charges, " ".join(inputs))
        self._add(q, priors.charges_of, f"{q}.pair", about.is_scalar)
        self.priors.append(f"{q}.prior")

    def _flavon(self, name: str) -> None:
        if (prior := self.prior.of(name)).epsilon is not None:
            fix(self.made, name, prior.epsilon)
            return
        latent, outputs = self._latent(f"{name}.latent", "flavons"), f"{name}.log {name}.weight"
        self.made.constants[law := f"{name}.law"] = references.epsilon_law(prior)
        if guides := " ".join(self._guides()):
            self._add(outputs, priors.guided_epsilon, f"{latent} {law} {guides}")
        else:
            table = self._table(f"{name}.map", references.epsilon_map(prior))
            self._add(outputs, priors.plain_epsilon, f"{latent} {table}")
        self._add(name, exp, f"{name}.log")
        self._add(f"{name}.prior", priors.log_epsilon_prior, f"{name} {law}")
        self.priors.append(f"{name}.prior")

    def _guides(self) -> Iterator[str]:
        """Name what each aligned sector of charged fermions says of ε, if there is one ε."""
        theory = self.model.theory
        for sector in () if theory.flavons[1:] else theory.sectors:
            if sector.name in self.aligned and not sector.has_ordering:
                y, curves = sector.couplings[0].name, self.likelihood.curves
                self.made.constants[f"{y}.hints"] = references.hints(sector, curves, self.region)
                self._add(f"{y}.guidance", priors.guidance, f"{y}.powers {y}.least {y}.hints")
                yield f"{y}.guidance"

    def _frames(self, mixing: Mixing) -> None:
        u, first, second = mixing.name, mixing.first.name, mixing.second.name
        is_framed = first in self.aligned and not self.model.has_zeros(mixing.first)
        if is_framed and second in self.aligned and not mixing.second.has_ordering:
            self._shared_frame(mixing)
            return
        if is_framed:
            frame = self._latent(f"{u}.frame", u, 2, 3, is_complex=True)
        if is_framed and second in self.aligned:
            self.sides.append(side := self._latent(f"{u}.side", f"{u}.side"))
            outputs = f"{first}.left {second}.left {u}.frame.weight"
            self._add(outputs, frames.two_frames, f"{frame} {side} {u} {first}.rows {second}.rows")
        elif is_framed:
            self._add(f"{first}.left {u}.frame.weight", frames.one_frame, f"{frame} {first}.rows")
        elif second in self.aligned:
            phases = self._latent(f"{u}.phases", u, 3, is_complex=True)
            self._add(f"{second}.left", frames.second_frame, f"{first}.left {phases} {u}")

    def _shared_frame(self, mixing: Mixing) -> None:
        u, first, second = mixing.name, mixing.first.name, mixing.second.name
        for sector in (mixing.first, mixing.second):
            s, y = sector.name, sector.couplings[0].name
            size = "".join(f" {x.name}.drawn {y}.unit" for x in self._known_size(mixing, sector))
            self._add(f"{s}.demands", demands, f"{s}.masses {y}.scales{size}")
        frame = self._latent(f"{u}.frame", f"{u}.frame", 5, is_complex=True)
        sides = self._latent(f"{u}.sides", f"{u}.measured", 2)
        inputs = f"{frame} {sides} {u} {first}.demands {second}.demands {first}.rows"
        self._add(f"{first}.left {second}.left {u}.frame.weight", shared_frame, inputs)

    def _sector(self, mixing: Mixing, sector: Sector) -> None:
        is_aligned = sector.name in self.aligned
        for chart in charts(self.model, mixing, sector) if is_aligned else ():
            self._chart(mixing, chart, f"{mixing.name}.loose")
        for number, coupling in enumerate(sector.couplings):
            y, kind = coupling.name, self.prior.coefficients
            self.made.constants[f"{y}.law"] = references.modulus_law(self.prior)
            inputs = f"{y} {y}.law {SOFTNESS}"
            self._add(f"{y}.prior", priors.log_prior, inputs, kind, coupling.symmetric)
            if y in self.model.held:
                fix(self.made, y, self.model.held[y])
            elif is_aligned and self.model.has_zeros(sector):
                self._with_zeros(sector, coupling)
            elif is_aligned and not number:
                self._aligned(mixing, sector, coupling)
            else:
                self._direct(coupling, y)

    def _chart(self, mixing: Mixing, chart: Chart, block: str) -> None:
        for name, shape in chart.latents:
            self._latent(name, block, *shape)
        for name in chart.drawn:
            # Zeros leave r to be met by the angles and δ together.
            self._draw(mixing, OBSERVABLES[name], chart is mixing.chart_with_zeros)
        self.made.rules += chart.rules

    def _draw(self, mixing: Mixing, about: Observable, is_loose: bool = False) -> str:
        x, curve = about.name, self.likelihood.curves.get(about.name)
        is_loose |= about.periodic and mixing.second.has_ordering
        block = f"{mixing.name}.{'loose' if is_loose else 'measured'}"
        table = references.observable_map(about, curve, self.region.span(about))
        inputs = f"{self._latent(f'{x}.latent', block)} {self._table(f'{x}.map', table)}"
        self._add(f"{x}.drawn {x}.weight", from_normal, inputs)
        self.drawn.add(x)
        return f"{x}.drawn"

    def _direct(self, coupling: Coupling, name: str) -> None:
        y, shape = coupling.name, (6,) if coupling.symmetric else (3, 3)
        latent = self._latent(f"{y}.latent", y, *shape, is_complex=True)
        if self.prior.coefficients == "gaussian":
            self._add(name, priors.gaussian_coefficients, latent)
        else:
            table = self._table("modulus.map", references.modulus_map(self.prior))
            self._add(name, priors.modulus_coefficients, f"{latent} {table}")

    def _aligned(self, mixing: Mixing, sector: Sector, coupling: Coupling) -> None:
        s, y = sector.name, coupling.name
        is_general = not (sector.inverse or coupling.symmetric)
        right = self._latent(f"{y}.right", y, 5, is_complex=True) if is_general else ""
        known = self._known_size(mixing, sector)
        size = self._draw(mixing, known[0]) if known else self._latent(f"{y}.size", y)
        turn = self._latent(f"{y}.turn", y, is_complex=True)
        self.made.constants[f"{y}.size_law"] = references.size_law(
            self.prior, *((3, 3) if coupling.symmetric else (9, 0))
        )
        self.priors.append(f"{y}.prior")
        norm = f"{size} {turn} {y}.{'unit' if known else 'size_law'}"
        inputs = f"{s}.masses {s}.left {right} {y}.scales {y}.log_volume {norm}"
        if sector.inverse:
            self._chart(mixing, sector.inverse, y)
        elif is_general:
            self._add(f"{y} {s}.weight", frames.general_matrix, inputs, bool(known))
        else:
            self._add(f"{y} {s}.weight", frames.symmetric_matrix, inputs)
        for about in known:
            self._add(about.name, same, size)

    def _with_zeros(self, sector: Sector, coupling: Coupling) -> None:
        s, y, texture = sector.name, coupling.name, self.model.textures[coupling.name]
        self._direct(coupling, f"{y}.drawn")
        self.made.constants[f"{y}.kept"] = kept = texture.pattern.astype(float)
        counts = (kept.trace(), np.triu(kept, 1).sum()) if coupling.symmetric else (3, 0)
        self.made.constants[f"{y}.size_law"] = references.size_law(self.prior, *map(int, counts))
        size, turn = self._latent(f"{y}.size", y), self._latent(f"{y}.turn", y, is_complex=True)
        rest = f"{y}.scales {size} {turn} {y}.size_law"
        if coupling.symmetric:
            self.made.constants[spare := f"{y}.unused"] = np.zeros(3, complex)
            if len(texture.zeros) == 1:
                spare = self._latent(f"{y}.spare", f"{y}.spare", 3, is_complex=True)
            inputs = f"{s}.left {spare} {y}.drawn {rest}"
            self._add(
                f"{y} {s}.masses {s}.weight", zeros.symmetric_with_zeros, inputs, texture.zeros
            )
        else:
            states = {row: state for name, row, state in self.region.places if name == s}
            order = [states.get(row, 3 - sum(states.values())) for row in range(3)]
            fix(self.made, f"{s}.left", np.eye(3, dtype=complex)[order])
            inputs = f"{s}.masses {s}.left {y}.drawn {y}.kept {rest}"
            self._add(f"{y} {s}.weight", zeros.diagonal_matrix, inputs)
        inputs, kind = f"{y} {y}.law {SOFTNESS} {y}.kept", self.prior.coefficients
        self._add(f"{y}.kept.weight", priors.log_prior_of_kept, inputs, kind, coupling.symmetric)

    def _known_size(self, mixing: Mixing, sector: Sector) -> list[Observable]:
        """Give the sector's size, if it is to be drawn from its measurement."""
        return [
            about
            for about in mixing.observables
            if about.is_size_of(sector) and about.name not in self.region.spikes
            if (x := self.likelihood.curves.get(about.name))
            and x.minus + x.plus < 2 * NARROW * x.best
        ]
