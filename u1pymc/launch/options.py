"""The keys under `hydra`: where results go, whether to sweep, and with which launcher."""

from pathlib import Path
from typing import Annotated, Any

from pydantic import BeforeValidator, Field, ValidationError

from u1pymc.errors import InputError
from u1pymc.inputs.documents import literal
from u1pymc.inputs.fields import EMPTY, Location, Section, Text, explain, one_of
from u1pymc.launch.launchers import LAUNCHERS, Choice


def _off(value: Any) -> None:
    if str(value).casefold() != "false":
        raise ValueError("is not supported: a run stays where it is and writes one file. Remove it")


def _params(given: Any, key: str = "") -> dict[str, str]:
    if isinstance(given, dict):
        parts = (_params(value, f"{key}.{name}".lstrip(".")) for name, value in given.items())
        return {name: value for part in parts for name, value in part.items()}
    if isinstance(given, list) or not key:
        raise ValueError("must give each key its values with no brackets, as in seed: 1,2,3")
    return {} if given is None else {key: str(given)}


Off = Annotated[None, BeforeValidator(_off)]


class Run(Section):
    """`hydra.run`."""

    dir: Location | None = None


class Sweep(Run):
    """`hydra.sweep`."""

    subdir: Text | None = None


class Sweeper(Section):
    """`hydra.sweeper`."""

    params: Annotated[dict[str, str], BeforeValidator(_params)] = Field({})


class Job(Section):
    """`hydra.job`."""

    name: Text = "u1pymc"
    chdir: Off = None


class Options(Section):
    """`hydra`."""

    mode: Annotated[str, one_of("RUN", "MULTIRUN")] = "RUN"
    run: Run = EMPTY
    sweep: Sweep = EMPTY
    sweeper: Sweeper = EMPTY
    launcher: dict[str, Any] = Field({})
    job: Job = EMPTY
    output_subdir: Off = None

    def folder(self, sweeping: bool) -> Path | None:
        """Give the folder of a job's result, if one is set."""
        if not sweeping:
            return Path(self.run.dir) if self.run.dir else None
        if self.sweep.dir or self.sweep.subdir:
            return Path(self.sweep.dir or "outputs", self.sweep.subdir or "")
        return None

    def choice(self, sweeping: bool) -> Choice:
        """Check the launcher's settings."""
        given = dict(self.launcher)
        target = str(given.pop("_target_", "BasicLauncher"))
        if (kind := target.rpartition(".")[2]) not in LAUNCHERS:
            raise InputError(
                f"hydra.launcher._target_={target} is not supported. Choose hydra/launcher=NAME."
            )
        name, schema = LAUNCHERS[kind]
        if given and not schema.keys():
            raise InputError(
                f"hydra.launcher.{next(iter(given))}: the {name} launcher has no keys. Choose "
                "another with hydra/launcher=NAME, or in a launcher's file with defaults: [NAME]."
            )
        if "name" in schema.model_fields:
            given.setdefault("name", self.job.name)
        parent = self.sweep.dir or (not sweeping and self.run.dir) or "outputs"
        settings = _checked(schema, given, "hydra.launcher").model_dump()
        return Choice(name, settings, Path(parent))

    def idle(self, keys: list[str], sweeping: bool, launches: bool) -> list[str]:
        """Give a line for each of the command line's `keys`, and a sweep, that has no effect."""
        if sweeping:
            unused = [key for key in keys if key.startswith("hydra.run")]
            return [f"{key} has no effect on a sweep, which has hydra.sweep.dir." for key in unused]
        starts = ("hydra.sweep.subdir",) if launches else ("hydra.sweep.", "hydra.launcher")
        unused = [key for key in keys if key.replace("/", ".").startswith(starts)]
        unused += ["hydra.mode=MULTIRUN"] * (self.mode == "MULTIRUN")
        unused += ["hydra.sweeper.params"] * bool(self.sweeper.params)
        return [f"{key} has no effect on a single run." for key in unused]


def _checked(schema: type[Section], given: Any, key: str) -> Any:
    try:
        return schema.model_validate(given)
    except ValidationError as error:
        path, message = explain(error)
        message = message.replace("no such key.", "no such key in u1pymc.")
        raise InputError(f"{key}{'.' * bool(path)}{message}") from None


def job_context(lines: list[str], number: int | None) -> dict[str, Any]:
    """Give what `${hydra:...}` can name in a job with these overrides, unless it is set."""
    job = {"name": Job().name, "override_dirname": literal(",".join(sorted(lines)))}
    folder = "${hydra.run.dir}" if number is None else "${hydra.sweep.dir}/${hydra.sweep.subdir}"
    return {
        "job": job | {"num": number or 0, "id": number or 0},
        "run": {"dir": "outputs"},
        "sweep": {"dir": "outputs", "subdir": ""},
        "runtime": {"cwd": literal(str(Path.cwd())), "output_dir": folder},
    }


def read_options(given: Any) -> Options:
    """Check the keys under `hydra`, and refuse those that u1pymc does not act on."""
    return _checked(Options, given or {}, "hydra")
