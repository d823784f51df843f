"""From latent numbers to the coefficients of two sectors, in direct or aligned coordinates."""

import numpy as np

from u1pymc.lanes.maths import same
from u1pymc.lanes.tables import from_normal
from u1pymc.model import references
from u1pymc.model.coordinates import charts
from u1pymc.model.forward import SOFTNESS, fix
from u1pymc.model.wiring import Wiring
from u1pymc.physics import frames, priors, zeros
from u1pymc.physics.likelihood import resolved
from u1pymc.physics.shared_frame import demands, shared_frame
from u1pymc.theory.catalogue import OBSERVABLES
from u1pymc.theory.types import Chart, Coupling, Mixing, Observable, Sector

NARROW = 0.15
"""The relative error below which a size is drawn from its measurement, and not from its prior."""


class Sectors(Wiring):
    """Adds each coupling, and its log prior as `NAME.prior`."""

    def add_mixing(self, mixing: Mixing) -> None:
        """Add both sectors."""
        self._frames(mixing)
        self._sector(mixing, mixing.first)
        self._sector(mixing, mixing.second)

    def _frames(self, mixing: Mixing) -> None:
        u, first, second = mixing.name, mixing.first.name, mixing.second.name
        is_framed = first in self.aligned and not self.model.has_zeros(mixing.first)
        if is_framed and second in self.aligned and not mixing.second.has_ordering:
            self._shared_frame(mixing)
            return
        if is_framed:
            frame = self.latent(f"{u}.frame", u, 2, 3, is_complex=True)
        if is_framed and second in self.aligned:
            self.sides.append(side := self.latent(f"{u}.side", f"{u}.side"))
            outputs = f"{first}.left {second}.left {u}.frame.weight"
            self.add(outputs, frames.two_frames, f"{frame} {side} {u} {first}.rows {second}.rows")
        elif is_framed:
            self.add(f"{first}.left {u}.frame.weight", frames.one_frame, f"{frame} {first}.rows")
        elif second in self.aligned:
            phases = self.latent(f"{u}.phases", u, 3, is_complex=True)
            self.add(f"{second}.left", frames.second_frame, f"{first}.left {phases} {u}")

    def _shared_frame(self, mixing: Mixing) -> None:
        u, first, second = mixing.name, mixing.first.name, mixing.second.name
        for sector in (mixing.first, mixing.second):
            s, y = sector.name, sector.couplings[0].name
            size = "".join(f" {x.name}.drawn {y}.unit" for x in self._known_size(mixing, sector))
            self.add(f"{s}.demands", demands, f"{s}.masses {y}.scales{size}")
        frame = self.latent(f"{u}.frame", f"{u}.frame", 5, is_complex=True)
        sides = self.latent(f"{u}.sides", f"{u}.measured", 2)
        inputs = f"{frame} {sides} {u} {first}.demands {second}.demands {first}.rows"
        self.add(f"{first}.left {second}.left {u}.frame.weight", shared_frame, inputs)

    def _sector(self, mixing: Mixing, sector: Sector) -> None:
        is_aligned = sector.name in self.aligned
        for chart in charts(self.model, mixing, sector) if is_aligned else ():
            self._chart(mixing, chart, f"{mixing.name}.loose")
        if is_aligned and self.model.is_irregular(sector):
            self.add(
                f"{sector.name}.rounding.weight", resolved, f"{sector.couplings[0].name}.scales"
            )
        for number, coupling in enumerate(sector.couplings):
            y, kind = coupling.name, self.prior.coefficients
            self.made.constants[f"{y}.law"] = references.modulus_law(self.prior)
            inputs = f"{y} {y}.law {SOFTNESS}"
            self.add(f"{y}.prior", priors.log_prior, inputs, kind, coupling.symmetric)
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
            self.latent(name, block, *shape)
        for name in chart.drawn:
            # Zeros leave r to be met by the angles and δ together.
            self._draw(mixing, OBSERVABLES[name], chart is mixing.chart_with_zeros)
        self.made.rules += chart.rules

    def _draw(self, mixing: Mixing, about: Observable, is_loose: bool = False) -> str:
        x, curve = about.name, self.likelihood.curves.get(about.name)
        is_loose |= about.periodic and mixing.second.has_ordering
        block = f"{mixing.name}.{'loose' if is_loose else 'measured'}"
        table = references.observable_map(about, curve, self.region.span(about))
        inputs = f"{self.latent(f'{x}.latent', block)} {self.table(f'{x}.map', table)}"
        self.add(f"{x}.drawn {x}.weight", from_normal, inputs)
        self.drawn.add(x)
        return f"{x}.drawn"

    def _direct(self, coupling: Coupling, name: str) -> None:
        y, shape = coupling.name, (6,) if coupling.symmetric else (3, 3)
        latent = self.latent(f"{y}.latent", y, *shape, is_complex=True)
        if self.prior.coefficients == "gaussian":
            self.add(name, priors.gaussian_coefficients, latent)
        else:
            table = self.table("modulus.map", references.modulus_map(self.prior))
            self.add(name, priors.modulus_coefficients, f"{latent} {table}")

    def _aligned(self, mixing: Mixing, sector: Sector, coupling: Coupling) -> None:
        s, y = sector.name, coupling.name
        is_general = not (sector.inverse or coupling.symmetric)
        right = self.latent(f"{y}.right", y, 5, is_complex=True) if is_general else ""
        known = self._known_size(mixing, sector)
        size = self._draw(mixing, known[0]) if known else self.latent(f"{y}.size", y)
        turn = self.latent(f"{y}.turn", y, is_complex=True)
        counts = (3, 3) if coupling.symmetric else (9, 0)
        self.made.constants[f"{y}.size_law"] = references.size_law(self.prior, *counts)
        self.priors.append(f"{y}.prior")
        norm = f"{size} {turn} {y}.{'unit' if known else 'size_law'}"
        inputs = f"{s}.masses {s}.left {right} {y}.scales {y}.log_volume {norm}"
        if sector.inverse:
            self._chart(mixing, sector.inverse, y)
        elif is_general:
            self.add(f"{y} {s}.weight", frames.general_matrix, inputs, bool(known))
        else:
            self.add(f"{y} {s}.weight", frames.symmetric_matrix, inputs)
        for about in known:
            self.add(about.name, same, size)

    def _with_zeros(self, sector: Sector, coupling: Coupling) -> None:
        s, y, texture = sector.name, coupling.name, self.model.textures[coupling.name]
        self._direct(coupling, f"{y}.drawn")
        self.made.constants[f"{y}.kept"] = kept = texture.pattern.astype(float)
        counts = (kept.trace(), np.triu(kept, 1).sum()) if coupling.symmetric else (3, 0)
        self.made.constants[f"{y}.size_law"] = references.size_law(self.prior, *map(int, counts))
        size, turn = self.latent(f"{y}.size", y), self.latent(f"{y}.turn", y, is_complex=True)
        rest = f"{y}.scales {size} {turn} {y}.size_law"
        if coupling.symmetric:
            self.made.constants[spare := f"{y}.unused"] = np.zeros(3, complex)
            if len(texture.zeros) == 1:
                spare = self.latent(f"{y}.spare", f"{y}.spare", 3, is_complex=True)
            inputs = f"{s}.left {spare} {y}.drawn {rest}"
            self.add(
                f"{y} {s}.masses {s}.weight", zeros.symmetric_with_zeros, inputs, texture.zeros
            )
        else:
            states = {row: state for name, row, state in self.region.places if name == s}
            order = [states.get(row, 3 - sum(states.values())) for row in range(3)]
            fix(self.made, f"{s}.left", np.eye(3, dtype=complex)[order])
            inputs = f"{s}.masses {s}.left {y}.drawn {y}.kept {rest}"
            self.add(f"{y} {s}.weight", zeros.diagonal_matrix, inputs)
        inputs, kind = f"{y} {y}.law {SOFTNESS} {y}.kept", self.prior.coefficients
        self.add(f"{y}.kept.weight", priors.log_prior_of_kept, inputs, kind, coupling.symmetric)

    def _known_size(self, mixing: Mixing, sector: Sector) -> list[Observable]:
        """Give the sector's size, if it is to be drawn from its measurement."""
        return [
            about
            for about in mixing.observables
            if about.is_size_of(sector) and about.name not in self.region.spikes
            if (x := self.likelihood.curves.get(about.name))
            and x.minus + x.plus < 2 * NARROW * x.best
        ]
