"""The rules that lead from charges and flavons to the powers in each coupling."""

import numpy as np

from u1pymc.lanes.calculation import Calculation
from u1pymc.lanes.maths import same
from u1pymc.lanes.rules import rule
from u1pymc.physics import textures
from u1pymc.theory.model import Model
from u1pymc.theory.types import Coupling, Field, Sector

_NEUTRAL = "no_charges"


def add_powers(made: Calculation, model: Model, sector: Sector) -> None:
    """Add each coupling's powers. Several flavons' are put as powers of the first."""
    names = {field: field.charges for field in model.theory.fields.values()}
    if sector.cancelling and all(map(model.is_summed, sector.couplings)):
        inputs = f"{sector.couplings[0].name}.charges {names[sector.cancelling]}"
        names[sector.cancelling] = f"{sector.name}.uncancelled"
        made.rules.append(rule(names[sector.cancelling], textures.uncancelled, inputs))
    for coupling in sector.couplings:
        y = coupling.name
        if model.is_summed(coupling):
            inputs = f"{_charges(made, coupling, names)} holomorphic"
            made.rules.append(rule(f"{y}.given {y}.least", textures.powers, inputs))
        else:
            _products(made, model, coupling)
        made.rules.append(rule(f"{y}.powers", same, f"{y}.given"))


def _charges(made: Calculation, coupling: Coupling, names: dict[Field, str]) -> str:
    """Name the charges of the rows, with the Higgs's, and of the columns. Others count as zero."""
    made.constants[_NEUTRAL] = np.zeros(3)
    rows, columns = (names.get(x, _NEUTRAL) for x in (coupling.rows, coupling.columns))
    added = " ".join([rows, *(names[x] for x in coupling.higgs if x in names)])
    made.rules.append(rule(f"{coupling.name}.charges", textures.shifted, added))
    return f"{coupling.name}.charges {columns}"


def _products(made: Calculation, model: Model, coupling: Coupling) -> None:
    y, flavons = coupling.name, model.theory.flavons
    texture = model.textures[y]
    table = texture.table(len(flavons), textures.ABSENT)
    if texture.is_fixed:
        made.constants[f"{y}.products"] = table[:, :, 0]
    else:
        free = {x: x.charges for x in coupling.fields if x.name in model.free}
        made.tables[f"{y}.table"] = np.append([texture.lowest, table.shape[2]], table)
        inputs = f"{_charges(made, coupling, free)} {y}.table"
        made.rules.append(rule(f"{y}.products", textures.looked_up, inputs, *table.shape[3:]))
    logs = " ".join(f"{x.name}.log" for x in flavons if flavons[1:])
    made.rules.append(rule(f"{y}.given {y}.least", textures.largest, f"{y}.products {logs}"))
