"""Choosing a launcher. Its name and keys are those of Hydra's plugin for it."""

import math
from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple

from pydantic import Field, ValidationError

from u1pymc.config.overrides import is_hydra, setting
from u1pymc.errors import InputError
from u1pymc.inputs.fields import Number, Section, Text, Texts, explain, integer, within
from u1pymc.inputs.library import suggest

Count = Annotated[int, within(0, math.inf, integer)]
Positive = Annotated[int, within(1, math.inf, integer)]


class Joblib(Section):
    """The arguments of `joblib.Parallel`. Jobs always run in processes, whatever the `backend`."""

    n_jobs: Annotated[int, within(-math.inf, math.inf, integer)] = -1
    backend: Text | None = None
    prefer: Literal["processes", "threads"] = "processes"
    require: None = None
    verbose: Count = 0
    timeout: Number | None = None
    pre_dispatch: Text = "2*n_jobs"
    batch_size: Positive | Literal["auto"] = "auto"
    temp_folder: Text | None = None
    max_nbytes: Count | Text | None = None
    mmap_mode: Text = "r"


class Submitit(Section):
    """What all of submitit's executors take."""

    submitit_folder: Text = "${hydra.sweep.dir}/.submitit/%j"
    timeout_min: Positive = 60
    cpus_per_task: Positive | None = None
    gpus_per_node: Count | None = None
    tasks_per_node: Positive = 1
    mem_gb: Number | None = None
    nodes: Positive = 1
    name: Text = "u1pymc"
    stderr_to_stdout: bool = False


class Slurm(Submitit):
    """What submitit's Slurm executor takes."""

    partition: Text | None = None
    qos: Text | None = None
    comment: Text | None = None
    constraint: Text | None = None
    exclude: Text | None = None
    gres: Text | None = None
    cpus_per_gpu: Positive | None = None
    gpus_per_task: Count | None = None
    mem_per_gpu: Text | None = None
    mem_per_cpu: Text | None = None
    account: Text | None = None
    signal_delay_s: Count = 120
    max_num_timeout: Count = 0
    additional_parameters: dict[str, Any] = Field({})
    array_parallelism: Positive = 256
    setup: Texts | None = None


LAUNCHERS: dict[str, tuple[type[Section], str, str]] = {
    "basic": (Section, "u1pymc", ""),
    "joblib": (Joblib, "joblib", "joblib"),
    "submitit_local": (Submitit, "submitit", "slurm"),
    "submitit_slurm": (Slurm, "submitit", "slurm"),
}
"""Each launcher's settings, its library, and the extra that installs that."""


class Choice(NamedTuple):
    """A launcher with its settings."""

    name: str
    settings: dict[str, Any]
    parent: Path
    """Where the launcher's folder goes."""


def _schema(name: str) -> type[Section]:
    if name not in LAUNCHERS:
        raise InputError(f"hydra/launcher={name}: no such launcher. {suggest(name, LAUNCHERS)}")
    schema, library, extra = LAUNCHERS[name]
    if extra and not find_spec(library):
        raise InputError(
            f"hydra/launcher={name} needs the {extra} extra: pip install 'u1pymc[{extra}]'."
        )
    return schema


def choose(overrides: Sequence[str]) -> Choice:
    """Read and check the overrides that start with `hydra`."""
    given = {item.key: item.value for item in map(setting, filter(is_hydra, overrides))}
    name = str(given.pop("hydra/launcher", "basic"))
    parent = Path(str(given.pop("hydra.sweep.dir", "outputs")))
    schema = _schema(name)
    settings: dict[str, Any] = {}
    for key, value in given.items():
        word, _, entry = key.removeprefix("hydra.launcher.").partition(".")
        if not key.startswith("hydra.launcher."):
            raise InputError(
                f"{key}: no such key. Choose from hydra/launcher, hydra.launcher.KEY and "
                "hydra.sweep.dir."
            )
        if not schema.keys():
            raise InputError(
                f"{key}: the {name} launcher has no keys. Choose another with hydra/launcher=NAME."
            )
        earlier = settings[word] if isinstance(settings.get(word), dict) else {}
        settings[word] = earlier | {entry: value} if entry else value
    try:
        settings = schema.model_validate(settings).model_dump()
    except ValidationError as error:
        raise InputError(f"hydra.launcher.{explain(error)[1]}") from None
    if settings.get("n_jobs") == 0:
        raise InputError("hydra.launcher.n_jobs=0 runs nothing. Give 1 or more, or -1 for all.")
    return Choice(name, settings, parent)
