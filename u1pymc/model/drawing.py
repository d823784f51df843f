"""From standard normal latent numbers to a model's parameters, and the weight of drawing so."""

from collections.abc import Iterator
from dataclasses import dataclass

from u1pymc.lanes.maths import exp, same
from u1pymc.model import references
from u1pymc.model.forward import fix
from u1pymc.model.sectors import Sectors
from u1pymc.physics import priors

CORRELATED = ("charges", "flavons", "loose")
"""The endings of the blocks whose latents are proposed with their covariance."""


@dataclass
class Drawing(Sectors):
    """Adds to a calculation. A parameter NAME gets its log prior as `NAME.prior`."""

    def __post_init__(self) -> None:
        mixings = self.model.theory.mixings
        own = (f"{x.name}.{block}" for x in mixings for block in ("measured", "loose"))
        self.blocks = {name: [] for name in ("charges", "flavons", *own)}
        for name in self.model.read_fields:
            self._charges(name)
        for flavon in self.model.theory.flavons:
            self._flavon(flavon.name)
        for mixing in mixings:
            self.add_mixing(mixing)
        for name, is_free in self.likelihood.nuisances.items():
            if is_free and name not in self.model.held:
                self.add(name, same, self.latent(f"{name}.latent", f"{mixings[0].name}.loose"))
            else:
                fix(self.made, name, self.model.held.get(name, 0))
            self.add(f"{name}.prior", priors.log_normal, name)

    def _charges(self, name: str) -> None:
        q = (about := self.model.theory.fields[name]).charges
        if name not in self.model.free:
            fix(self.made, q, about.shown(self.model.fixed[name]))
            return
        tables = references.charge_tables(self.model.free[name], self.region.charges.get(name))
        inputs = [self.latent(f"{q}.latent", "charges", 2)]
        inputs += [self.table(f"{q}.table{k}", table) for k, table in enumerate(tables)]
        self.add(f"{q}.pair {q}.prior {q}.weight", priors.free_charges, " ".join(inputs))
        self.add(q, priors.charges_of, f"{q}.pair", about.is_scalar)
        self.priors.append(f"{q}.prior")

    def _flavon(self, name: str) -> None:
        if (prior := self.prior.of(name)).epsilon is not None:
            fix(self.made, name, prior.epsilon)
            return
        latent, outputs = self.latent(f"{name}.latent", "flavons"), f"{name}.log {name}.weight"
        self.made.constants[law := f"{name}.law"] = references.epsilon_law(prior)
        if guides := " ".join(self._guides()):
            self.add(outputs, priors.guided_epsilon, f"{latent} {law} {guides}")
        else:
            table = self.table(f"{name}.map", references.epsilon_map(prior))
            self.add(outputs, priors.plain_epsilon, f"{latent} {table}")
        self.add(name, exp, f"{name}.log")
        self.add(f"{name}.prior", priors.log_epsilon_prior, f"{name} {law}")
        self.priors.append(f"{name}.prior")

    def _guides(self) -> Iterator[str]:
        """Name what each aligned sector of charged fermions says of ε, if there is one ε."""
        theory = self.model.theory
        for sector in () if theory.flavons[1:] else theory.sectors:
            if sector.name in self.aligned and not sector.has_ordering:
                y, curves = sector.couplings[0].name, self.likelihood.curves
                self.made.constants[f"{y}.hints"] = references.hints(sector, curves, self.region)
                self.add(f"{y}.guidance", priors.guidance, f"{y}.powers {y}.least {y}.hints")
                yield f"{y}.guidance"
