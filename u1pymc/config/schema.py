"""Every config key, with its limits."""

import math
from collections.abc import Iterable
from functools import partial
from typing import Annotated, Any, Self

from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    PlainValidator,
    ValidationError,
    create_model,
    model_validator,
)

from u1pymc import spec
from u1pymc.config import symmetries
from u1pymc.config.symmetries import MAX_CHARGE
from u1pymc.data.datasets import DataSet
from u1pymc.inputs.fields import EMPTY, KeyProblem, Section, Text, finite, integer, one_of, within
from u1pymc.smc import settings
from u1pymc.theory import priors
from u1pymc.theory.catalogue import FIELDS, MECHANISMS, MIXINGS, MULTIPLETS, OBSERVABLES, theory_of
from u1pymc.theory.types import Theory

MAX_PARTICLES = 2**21
MAX_DRAWS = 500_000


def _below_one(value: float) -> float:
    if value >= 1:
        raise ValueError("must be below 1, since ε is a small parameter")
    return value


def _moduli(value: Any) -> tuple[float, float]:
    if isinstance(value, list) and len(value) == 2:
        low, high = map(finite, value)
        if low >= 0 and max(1.05 * low, 1e-3) <= high * (1 + 1e-12) and high <= 100:
            return low, high
    raise ValueError("must be [low,high] within 0 to 100, with high at least 1.05 low and 0.001")


Charge = Annotated[int, within(-MAX_CHARGE, MAX_CHARGE, integer)]
ChargeKind = Annotated[str, one_of("geometric", "uniform")]
Mean = Annotated[float, within(1e-3, 20)]
BelowOne = AfterValidator(_below_one)


_CHARGES: Any = {
    name: (Annotated[Any, PlainValidator(partial(symmetries.field_charges, name))], x.default)
    for name, x in FIELDS.items()
}
FieldCharges = create_model("FieldCharges", __base__=Section, **_CHARGES)


class Model(Section):
    """`model`."""

    name: Text
    label: Text | None = None
    charges: FieldCharges = EMPTY  # type: ignore[valid-type]
    mechanism: Annotated[str, one_of(*MECHANISMS)] = MECHANISMS[0]
    negative_powers: Annotated[str, one_of("conjugate", "zero")] | None = None
    symmetry: Annotated[Any, PlainValidator(symmetries.factors)] = None
    flavons: Annotated[Any, PlainValidator(symmetries.flavons)] = None
    powers: Annotated[Any, PlainValidator(symmetries.powers)] = None

    @property
    def named(self) -> list[str]:
        """The fields that have charges."""
        return [name for name in FIELDS if getattr(self.charges, name) is not None]

    def theory(self) -> Theory:
        """Give the theory that the charges and the mechanism call for."""
        return theory_of(self.named, self.mechanism, self.powers or (), self.flavons or ())

    @model_validator(mode="after")
    def _whole(self) -> Self:
        given = (self.powers or {}).keys()
        for sector in self.theory().sectors:
            own = [y.key for y in sector.couplings]
            rivals = [s for x in MIXINGS for s in x.seconds if s.name == sector.name]
            others = {y.key for s in rivals for y in s.couplings}
            for key in sorted(others & given if given.isdisjoint(own) else ()):
                problem = f"mechanism {self.mechanism} has no such matrix. Give {' and '.join(own)}"
                raise KeyProblem(f"powers.{key}", f"{problem}, or choose another mechanism")
        lacking = [name for name in self.theory().fields if name not in self.named]
        for whole, parts in ((x.name, [y.name for y in own]) for x, own in MULTIPLETS.items()):
            for part in (x for x in parts if whole in self.named and x in self.named):
                problem = f"{whole} already gives these charges. Set one of the two to null"
                raise KeyProblem(f"charges.{part}", problem)
            lacking = [whole] if set(lacking) == set(parts) else lacking
        for name in lacking:
            missing: Any = {"type": "missing", "loc": ("charges", name), "input": None}
            raise ValidationError.from_exception_data("Model", [missing])
        return self


class FieldPrior(Section):
    """One field's own charge prior. What is unset comes from `prior`."""

    charges: ChargeKind | None = None
    mean: Mean | None = Field(None, alias="lambda")
    n_min: Charge | None = None
    n_max: Charge | None = None


Scale = Annotated[float, within(1e-12, math.inf)]
Edge = Annotated[float, within(1e-3, math.inf), BelowOne]


class FlavonPrior(Section):
    """One flavon's own prior. What is unset comes from `prior`."""

    eps0: Scale | None = None
    eps_max: Edge | None = None
    epsilon: Annotated[Scale, BelowOne] | None = None


class _SharedPrior(Section):
    eps0: Scale = priors.Prior.eps0
    eps_max: Edge = priors.Prior.eps_max
    epsilon: Annotated[Scale, BelowOne] | None = None
    flavons: dict[str, FlavonPrior | None] = Field({})
    charges: ChargeKind = priors.ChargePrior.kind
    mean: Mean = Field(priors.ChargePrior.mean, alias="lambda")
    n_min: Charge = priors.ChargePrior.n_min
    n_max: Charge = priors.ChargePrior.n_max
    coefficients: Annotated[str, one_of("gaussian", "uniform", "lognormal")] = (
        priors.Prior.coefficients
    )
    modulus_range: Annotated[tuple[float, float], BeforeValidator(_moduli)] = (
        priors.Prior.modulus_range
    )
    log_sigma: Annotated[float, within(0.02, 3)] = priors.Prior.log_sigma


_OWN: Any = dict.fromkeys(FIELDS, (FieldPrior, EMPTY))
Prior: Any = create_model("Prior", __base__=_SharedPrior, **_OWN)


class Sampler(Section):
    """`sampler`."""

    precision: Annotated[float, within(1e-4, 100)] = settings.Sampler.precision
    coordinates: Annotated[str, one_of("auto", "aligned", "direct")] = settings.Sampler.coordinates
    runs: Annotated[int, within(8, 1024, integer)] = settings.Sampler.runs
    particles: Annotated[int, within(32, MAX_PARTICLES // 8, integer)] = settings.Sampler.particles
    draws: Annotated[int, within(10, MAX_DRAWS // 8, integer)] = settings.Sampler.draws
    budget: Annotated[float, within(1, 1e15)] = settings.Sampler.budget
    cores: Annotated[int, within(1, 4096, integer)] | None = None

    @model_validator(mode="after")
    def _fits_in_memory(self) -> Self:
        for key, limit in (("particles", MAX_PARTICLES), ("draws", MAX_DRAWS)):
            if (count := getattr(self, key)) * self.runs > limit:
                message = f"{count:,} in each of {self.runs} runs is over the limit of {limit:,}"
                raise KeyProblem(key, f"{message} in all. Lower it or sampler.runs")
        return self


class Scan(Section):
    """`scan`."""

    n_max: Charge = spec.Scan.n_max
    n_min: Charge = spec.Scan.n_min
    file: Text | None = None
    shards: Annotated[int, within(1, 10_000, integer)] | None = None
    shard: Annotated[int, within(0, 9_999, integer)] | None = None

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if self.n_min > self.n_max:
            raise KeyProblem("n_min", f"{self.n_min} is above scan.n_max={self.n_max}. Lower it")
        if self.shard is not None and self.shard >= (self.shards or 0):
            raise KeyProblem("shard", f"{self.shard} needs a larger scan.shards. They count from 0")
        return self


class Config(Section):
    """The whole config."""

    model: Model
    ordering: Annotated[str, one_of("normal", "inverted", "both", NO="normal", IO="inverted")] = (
        spec.Spec.ordering
    )
    prior: Prior = EMPTY
    data: DataSet
    sampler: Sampler = EMPTY
    scan: Scan = EMPTY
    seed: Annotated[int, within(0, 2**63 - 1, integer)] = spec.Spec.seed
    output: Text | None = None
    force: bool = False


def sections() -> dict[str, Iterable[str]]:
    """List the keys under each prefix."""
    parts: dict[str, type[Section]] = {"": Config, "model.": Model, "model.charges.": FieldCharges}
    parts |= {"prior.": Prior, "data.": DataSet, "sampler.": Sampler, "scan.": Scan}
    keys: dict[str, Iterable[str]] = {prefix: part.keys() for prefix, part in parts.items()}
    return keys | {"data.measurements.": OBSERVABLES}
