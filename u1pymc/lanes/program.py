"""Programs: the rules that some quantities need, in order, each quantity with its place."""

import math
from collections.abc import Collection, Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from u1pymc.lanes.kernels import Kernel, addresses, output_kinds
from u1pymc.lanes.numbers import LANES
from u1pymc.lanes.rules import Kind, Rule


class Step(NamedTuple):
    """A rule, as a compiled listing has it."""

    rule: Rule
    words: tuple[int, ...]


class Program:
    """What is given needs no rule, and of two rules for one quantity the later holds."""

    def __init__(
        self, rules: Sequence[Rule], given: Iterable[tuple[str, Kind]], wanted: Iterable[str]
    ) -> None:
        self._rules = {name: rule for rule in rules for name in rule.outputs}
        self._given = dict(given)
        self.kinds: dict[str, Kind] = {}
        self.places: dict[str, int] = {}
        """The first row of each quantity in a workspace, or its place among the constants."""
        self.steps: list[Step] = []
        self.kernels: tuple[Kernel, ...] = ()
        self.rows = self.shared = 0
        for name in wanted:
            self._define(name)

    def _define(self, name: str) -> Kind:
        if name in self._given and name not in self.kinds:
            self.kinds[name] = self._given[name]
            self.places[name] = self._reserve(self._given[name])
        elif name not in self.kinds:
            self._add(self._rules[name])
        return self.kinds[name]

    def _add(self, rule: Rule) -> None:
        kinds = tuple(map(self._define, rule.inputs))
        kernel = Kernel(rule.formula, rule.settings, kinds, len(rule.outputs))
        words = [len(self.kernels), *(self.places[name] for name in rule.inputs)]
        for name, kind in zip(rule.outputs, output_kinds(kernel), strict=True):
            words.append(self._reserve(kind))
            if self._rules[name] == rule and name not in self._given:
                self.kinds[name], self.places[name] = kind, words[-1]
        self.kernels += (kernel,)
        self.steps.append(Step(rule, tuple(words)))

    def _reserve(self, kind: Kind) -> int:
        size = math.prod(kind.real_shape)
        if kind.home == "particle":
            self.rows += size
            return self.rows - size
        self.shared += size
        return self.shared - size

    def address(self) -> int:
        """Give the address of the kernels' addresses, compiling or loading them on first use."""
        return addresses(self.kernels).ctypes.data

    def rows_of(self, names: Iterable[str]) -> NDArray[np.int64]:
        """Give the rows of several quantities, one after the other."""
        spans = ((self.places[x], math.prod(self.kinds[x].real_shape)) for x in names)
        return np.array([start + k for start, size in spans for k in range(size)], dtype=np.int64)

    def downstream(self, changed: Collection[str]) -> list[Step]:
        """Give the steps that must run again when some quantities change."""
        stale, kept = set(changed), []
        for step in self.steps:
            if stale.intersection(step.rule.inputs):
                stale.update(step.rule.outputs)
                kept.append(step)
        return kept


program = lru_cache(maxsize=512)(Program)


def listing(steps: Iterable[Step]) -> NDArray[np.int64]:
    """List steps as `memory.call` reads them."""
    return np.array([*(word for step in steps for word in step.words), -1])


def workspace(rows: int) -> NDArray[np.float64]:
    """Allocate zeroed rows that start on a cache line."""
    spare = np.zeros(rows * LANES + 8)
    start = -spare.ctypes.data % 64 // 8
    return spare[start : start + rows * LANES].reshape(rows, LANES)
