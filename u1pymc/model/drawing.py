"""From standard normal latent numbers to a model's parameters, and the weight of drawing so."""

from dataclasses import dataclass, field

import numpy as np

from u1pymc.data.likelihood import Likelihood
from u1pymc.lanes.calculation import Calculation
from u1pymc.lanes.maths import exp, same
from u1pymc.lanes.rules import Kind, rule
from u1pymc.lanes.tables import from_normal
from u1pymc.model import references
from u1pymc.model.coordinates import Coordinates
from u1pymc.model.forward import SOFTNESS, fix
from u1pymc.model.regions import Region
from u1pymc.physics import frames, priors
from u1pymc.theory.catalogue import OBSERVABLES
from u1pymc.theory.model import Model
from u1pymc.theory.priors import Prior
from u1pymc.theory.types import Chart, Coupling, Mixing, Sector

CORRELATED = ("charges", "flavons", "loose")
"""The blocks whose latents are proposed with their covariance."""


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

    def __post_init__(self) -> None:
        self.blocks = {name: [] for name in ("charges", "flavons", "measured", "loose")}
        for name in self.model.charges:
            self._charges(name)
        for flavon in self.model.theory.flavons:
            self._flavon(flavon.name)
        for mixing in self.model.theory.mixings:
            self._frames(mixing)
            self._sector(mixing.first)
            self._sector(mixing.second, mixing.chart)
        for name, is_free in self.likelihood.nuisances.items():
            if is_free and name not in self.model.held:
                self._add(name, same, self._latent(f"{name}.latent", "loose"))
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
        q = self.model.theory.fields[name].charges
        if name not in self.model.free:
            fix(self.made, q, self.model.fixed[name])
            return
        tables = references.charge_tables(self.model.free[name], self.region.charges.get(name))
        inputs = [self._latent(f"{q}.latent", "charges", 2)]
        inputs += [self._table(f"{q}.table{k}", table) for k, table in enumerate(tables)]
        self._add(f"{q} {q}.prior {q}.weight", priors.free_charges, " ".join(inputs))
        self.priors.append(f"{q}.prior")

    def _flavon(self, name: str) -> None:
        if self.prior.epsilon is not None:
            fix(self.made, name, self.prior.epsilon)
            return
        latent, outputs = self._latent(f"{name}.latent", "flavons"), f"{name}.log {name}.weight"
        self.made.constants[law := f"{name}.law"] = references.epsilon_law(self.prior)
        if guides := [x for x in self.model.theory.mixings if x.first.name in self.aligned]:
            hints = references.hints(guides[0], self.likelihood.curves, self.region)
            self.made.constants[f"{name}.hints"] = hints
            inputs = f"{latent} {guides[0].first.couplings[0].name}.powers {name}.hints {law}"
            self._add(outputs, priors.guided_epsilon, inputs)
        else:
            table = self._table(f"{name}.map", references.epsilon_map(self.prior))
            self._add(outputs, priors.plain_epsilon, f"{latent} {table}")
        self._add(name, exp, f"{name}.log")
        self._add(f"{name}.prior", priors.log_epsilon_prior, f"{name} {law}")
        self.priors.append(f"{name}.prior")

    def _frames(self, mixing: Mixing) -> None:
        u, first, second = mixing.name, mixing.first.name, mixing.second.name
        if first in self.aligned:
            frame = self._latent(f"{u}.frame", u, 2, 3, is_complex=True)
        if first in self.aligned and second in self.aligned:
            self.sides.append(side := self._latent(f"{u}.side", f"{u}.side"))
            outputs = f"{first}.left {second}.left {u}.frame.weight"
            self._add(outputs, frames.two_frames, f"{frame} {side} {u} {first}.rows {second}.rows")
        elif first in self.aligned:
            self._add(f"{first}.left {u}.frame.weight", frames.one_frame, f"{frame} {first}.rows")
        elif second in self.aligned:
            phases = self._latent(f"{u}.phases", u, 3, is_complex=True)
            self._add(f"{second}.left", frames.second_frame, f"{first}.left {phases} {u}")

    def _sector(self, sector: Sector, mixing_chart: Chart | None = None) -> None:
        is_aligned = sector.name in self.aligned
        for chart in filter(None, (sector.chart, mixing_chart) if is_aligned else ()):
            self._chart(chart, "loose")
        for number, coupling in enumerate(sector.couplings):
            y, kind = coupling.name, self.prior.coefficients
            self.made.constants[f"{y}.law"] = references.modulus_law(self.prior)
            inputs = f"{y} {y}.law {SOFTNESS}"
            self._add(f"{y}.prior", priors.log_prior, inputs, kind, coupling.symmetric)
            if y in self.model.held:
                fix(self.made, y, self.model.held[y])
            elif is_aligned and not number:
                self._aligned(sector, coupling)
            else:
                self._direct(coupling)

    def _chart(self, chart: Chart, block: str) -> None:
        for name, shape in chart.latents:
            self._latent(name, block, *shape)
        for about in map(OBSERVABLES.__getitem__, chart.drawn):
            x, curve = about.name, self.likelihood.curves.get(about.name)
            latent = self._latent(f"{x}.latent", "loose" if about.periodic else "measured")
            table = references.observable_map(about, curve, self.region.span(about))
            self._add(
                f"{x}.drawn {x}.weight", from_normal, f"{latent} {self._table(f'{x}.map', table)}"
            )
        self.made.rules += chart.rules

    def _direct(self, coupling: Coupling) -> None:
        y, shape = coupling.name, (6,) if coupling.symmetric else (3, 3)
        latent = self._latent(f"{y}.latent", y, *shape, is_complex=True)
        if self.prior.coefficients == "gaussian":
            self._add(y, priors.gaussian_coefficients, latent)
        else:
            table = self._table("modulus.map", references.modulus_map(self.prior))
            self._add(y, priors.modulus_coefficients, f"{latent} {table}")

    def _aligned(self, sector: Sector, coupling: Coupling) -> None:
        s, y = sector.name, coupling.name
        is_general = not (sector.inverse or coupling.symmetric)
        right = self._latent(f"{y}.right", y, 5, is_complex=True) if is_general else ""
        norm = f"{self._latent(f'{y}.size', y)} {self._latent(f'{y}.turn', y, is_complex=True)}"
        self.made.constants[f"{y}.size_law"] = references.size_law(self.prior, coupling.symmetric)
        self.priors.append(f"{y}.prior")
        if sector.inverse:
            self._chart(sector.inverse, y)
            return
        formula = frames.general_matrix if is_general else frames.symmetric_matrix
        inputs = f"{s}.masses {s}.left {right} {y}.scales {y}.log_volume {norm} {y}.size_law"
        self._add(f"{y} {s}.weight", formula, inputs)
