"""The assignments that a scan covers."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import product
from typing import Any

import numpy as np
from numpy.typing import NDArray

from u1pymc.config.checks import check_size
from u1pymc.errors import InputError
from u1pymc.scans.charge_lists import read_list
from u1pymc.scans.textures import Charges, all_powers, charge_hashes, fingerprints, has_negative
from u1pymc.spec import Spec
from u1pymc.theory.model import Model, effective
from u1pymc.theory.types import Theory


@dataclass(frozen=True)
class Space:
    """Which fields vary, over what range, and what makes two assignments the same."""

    theory: Theory
    rule: str | None
    """For negative powers."""
    fields: Sequence[str]
    nonzero: Sequence[str]
    """The fields that are `free_nonzero`."""
    span: Sequence[int] | None
    """The smallest and largest charge, or None for a user's list."""
    sized: Sequence[str] = ()
    """The couplings whose overall size is measured."""
    is_usual: bool = True
    """Whether every power is a sum of charges. If not, only equal charges count as the same."""

    def as_stored(self) -> dict[str, Any]:
        """Give plain values for the file, whose variables say which fields there are."""
        own = {key: value for key, value in vars(self).items() if key != "theory"}
        return {"mechanism": self.theory.mechanism, **own}

    def column(self, field: str) -> int:
        """Give a field's place along the second axis of charges."""
        return list(self.theory.fields).index(field)

    def pairs(self, field: str) -> NDArray[np.float64]:
        """List a field's charges (n1, n2, 0), with n1 ≥ n2 in the span, or a scalar's (n, n, n)."""
        low, high = self.span or (0, 0)
        pairs = [(n1, n2, 0) for n1 in range(low, high + 1) for n2 in range(low, n1 + 1)]
        if self.theory.fields[field].is_scalar:
            pairs = [(n, n, n) for n in range(low, high + 1)]
        kept = [pair for pair in pairs if any(pair) or field not in self.nonzero]
        return np.array(kept, dtype=float).reshape(-1, 3)

    def grid(self, fixed: NDArray[np.float64]) -> Charges:
        """List every combination in the span. Other fields keep their row of `fixed`."""
        each = [
            self.pairs(f) if f in self.fields else fixed[[k]]
            for k, f in enumerate(self.theory.fields)
        ]
        places = np.indices([len(options) for options in each]).reshape(len(each), -1)
        return np.stack([options[at] for options, at in zip(each, places, strict=True)], axis=1)

    def distinct(self, charges: Charges) -> Charges:
        """Keep one of each model. In a grid, it is that with the fewest negative charges."""
        costs = np.abs(charges).sum(axis=(1, 2)), (charges < 0).sum(axis=(1, 2))
        order = np.lexsort(costs) if self.span else np.arange(len(charges))
        _, first = np.unique(self._prints(charges[order]), return_index=True)
        return charges[np.sort(order[first])]

    def members(self, kept: Charges) -> tuple[Charges, NDArray[np.int64]]:
        """List the assignments (n1, n2, 0) that the kept ones stand for, and the row of each."""
        charges = self.grid(kept[0]) if self.span else self._respelt(kept)
        if self.rule is None and self.is_usual:
            charges = charges[~has_negative(charges, self.theory)]
        known, wanted = self._prints(kept), self._prints(charges)
        order = known.argsort()
        rows = order[known.searchsorted(wanted, sorter=order) % len(known)]
        found = known[rows] == wanted
        return charges[found], rows[found]

    def _prints(self, charges: Charges) -> NDArray[np.int64]:
        if not self.is_usual:
            return charge_hashes(charges)
        return fingerprints(charges, self.theory, self.rule, self.sized)

    def _respelt(self, kept: Charges) -> Charges:
        """Shift each varying field so that one charge is zero, in every way and with both signs."""
        columns = [self.column(f) for f in self.fields if f in self.theory.fermions]
        spellings = []
        for sign, *zeros in product((1, -1), *[range(3)] * len(columns)):
            charges = kept.copy()
            for column, zero in zip(columns, zeros, strict=True):
                shifted = np.round(sign * (kept[:, column] - kept[:, column, [zero]]), 9) + 0.0
                charges[:, column, :2] = np.sort(np.delete(shifted, zero, axis=1))[:, ::-1]
                charges[:, column, 2] = 0
            spellings.append(charges[(charges[:, columns] % 1 == 0).all(axis=(1, 2))])
        return np.unique(np.concatenate(spellings), axis=0)


def survey(spec: Spec) -> tuple[Space, Mapping[str, NDArray[np.float64]], int]:
    """Give a scan's space, the user's list if any, and the number of assignments at most."""
    model, scan = spec.model, spec.scan
    if model.symmetry.orders[1:]:
        raise InputError(
            f"A scan is not supported under model.symmetry={model.symmetry.words}: it needs a "
            "single U1 or ZN. Sweep over the charges with -m."
        )
    listed = read_list(scan.file, model) if scan.file else {}
    rule = (
        spec.config["model"]["negative_powers"]
        if listed or not model.is_usual
        else model.negative_powers
    )
    cancelled = model.theory.cancelling if rule is None and model.is_usual else set()
    fields = [f for f in model.charges if f in (listed or model.free.keys() - cancelled)]
    for field in model.free:
        if field not in (*fields, *cancelled):
            raise InputError(
                f"{scan.file} has no {field} charges, which are free in model={model.name}. "
                f"Add their columns, or fix them with model.charges.{field}=[a,b,c]."
            )
    if not fields:
        cancel = " that do not cancel" if model.free else ""
        first = next(iter(model.charges), None)
        free = f"set model.charges.{first}=free" if first else "replace model.powers by charges"
        raise InputError(
            f"model={model.name} has no free charges{cancel}, so there is nothing to scan. Choose "
            f"model=HG, {free}, or give a list with scan.file=PATH."
        )
    nonzero = [field for field, prior in model.free.items() if prior.nonzero]
    span = None if listed else (scan.n_min, scan.n_max)
    measured = [model.theory.observables[name] for name in spec.sides[0].curves]
    sized = [s.couplings[0].name for s in model.theory.sectors for x in measured if x.is_size_of(s)]
    space = Space(model.theory, rule, fields, nonzero, span, sized, model.is_usual)
    size = len(listed[fields[0]]) if listed else math.prod(len(space.pairs(f)) for f in fields)
    if not size:
        raise InputError(f"scan.n_max={scan.n_max} leaves no {nonzero[0]} charges. Raise it.")
    return space, listed, size


def enumerate_charges(spec: Spec, space: Space, listed: Mapping[str, NDArray]) -> Charges:
    """List the physically distinct assignments, and refuse any that no run would take."""
    if listed:
        columns = np.broadcast_arrays(*(listed.get(f, x) for f, x in spec.model.fixed.items()))
        charges = np.stack(columns, axis=1, dtype=float)
    else:
        charges = space.grid(np.array(list(spec.model.fixed.values()), dtype=float))
    if not space.is_usual:
        return _checked_in_turn(spec, space, space.distinct(charges))
    negative = np.flatnonzero(has_negative(charges, space.theory))
    if space.rule is None and len(negative):
        raise InputError(
            f"model.negative_powers is needed, since assignment {negative[0] + 1} of "
            f"{spec.scan.file} has a negative power of ε. "
            "Set it to conjugate (ε^|n|) or zero (a holomorphic zero)."
        )
    charges = space.distinct(charges)
    sizes = effective(all_powers(charges, space.theory), space.rule)
    largest = np.nan_to_num(sizes, copy=False, posinf=0).max(axis=(1, 2, 3)).argmax()
    check_size(fixed_model(spec.model, charges[largest], space.rule), spec.prior)
    return charges


def _checked_in_turn(spec: Spec, space: Space, charges: Charges) -> Charges:
    for assignment in charges:
        model = fixed_model(spec.model, assignment, space.rule or "zero")
        if model.negative_powers and space.rule is None:
            shown = ", ".join(f"{name} {model.written(name)}" for name in space.fields)
            raise InputError(
                f"model.negative_powers is needed, since a conjugate flavon would change {shown}. "
                "Set it to conjugate (ε^|n|) or zero (a holomorphic zero)."
            )
        check_size(model, spec.prior)
    return charges


def fixed_model(model: Model, assignment: NDArray[np.float64], rule: str | None) -> Model:
    """Give the model with one assignment's charges, as a single run would have it."""
    charges = dict(zip(model.charges, map(tuple, assignment.tolist()), strict=True))
    model = replace(model, charges=charges)
    needed: Any = rule if rule and model.needs_rule else None
    return replace(model, negative_powers=needed)
