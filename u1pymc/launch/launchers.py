"""The launchers, with the names and keys of Hydra's plugins for them."""

import math
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple

from pydantic import Field, field_validator

from u1pymc.errors import InputError
from u1pymc.inputs.fields import Number, Section, Text, Texts, integer, within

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

    @field_validator("n_jobs")
    @classmethod
    def _some(cls, count: int) -> int:
        if count == 0:
            raise ValueError("runs nothing. Give 1 or more, or -1 for all")
        return count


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

    @field_validator("additional_parameters")
    @classmethod
    def _switches(cls, given: dict[str, Any]) -> dict[str, Any]:
        return {key: value in ("true", "True") or value for key, value in given.items()}


LAUNCHERS: dict[str, tuple[str, type[Section]]] = {
    "BasicLauncher": ("basic", Section),
    "JoblibLauncher": ("joblib", Joblib),
    "LocalLauncher": ("submitit_local", Submitit),
    "SlurmLauncher": ("submitit_slurm", Slurm),
}
"""Each launcher's name and settings, by the class that ends its `_target_`."""
_EXTRAS = {"joblib": "joblib", "submitit": "slurm"}


class Choice(NamedTuple):
    """A launcher with its settings."""

    name: str
    settings: dict[str, Any]
    parent: Path
    """Where the launcher's folder goes."""

    def require(self) -> None:
        """Refuse a launcher whose library is not installed."""
        library = self.name.partition("_")[0]
        if (extra := _EXTRAS.get(library)) and not find_spec(library):
            raise InputError(
                f"hydra/launcher={self.name} needs the {extra} extra: "
                f"pip install 'u1pymc[{extra}]'."
            )
