"""A calculation that is being given its latent numbers."""

from dataclasses import dataclass, field

import numpy as np

from u1pymc.data.likelihood import Likelihood
from u1pymc.lanes.calculation import Calculation
from u1pymc.lanes.rules import Kind, rule
from u1pymc.model.coordinates import Coordinates
from u1pymc.model.regions import Region
from u1pymc.theory.model import Model
from u1pymc.theory.priors import Prior


@dataclass
class Wiring:
    """What is to be integrated, and what has been added for it so far."""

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

    def add(self, outputs: str, *definition: object) -> None:
        """Add a rule."""
        self.made.rules.append(rule(outputs, *definition))  # type: ignore[arg-type]

    def latent(self, name: str, block: str, *shape: int, is_complex: bool = False) -> str:
        """Add standard normal numbers to a block, and give their name."""
        self.made.inputs[name] = Kind(shape, is_complex)
        self.blocks.setdefault(block, []).append(name)
        return name

    def table(self, name: str, values: np.ndarray) -> str:
        """Add a table, and give its name."""
        self.made.tables[name] = values
        return name
