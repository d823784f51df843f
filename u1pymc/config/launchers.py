"""Choosing and setting up a Hydra launcher, with no trace left in Hydra's global state."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path
from typing import Any, NamedTuple

from hydra._internal.callbacks import Callbacks
from hydra._internal.config_loader_impl import ConfigLoaderImpl
from hydra._internal.utils import create_config_search_path
from hydra.core.override_parser.types import Quote, QuotedString
from hydra.core.plugins import Plugins
from hydra.core.singleton import Singleton
from hydra.core.utils import JobRuntime, setup_globals
from hydra.errors import HydraException
from hydra.types import HydraContext, RunMode
from omegaconf import DictConfig, OmegaConf
from omegaconf.errors import OmegaConfBaseException

from u1pymc.config.library import suggest
from u1pymc.config.overrides import is_hydra, key_of, setting
from u1pymc.errors import InputError

_SUBMITIT = ("hydra_submitit_launcher", "slurm")
PLUGINS = {
    "basic": None,
    "joblib": ("hydra_joblib_launcher", "joblib"),
    "submitit_local": _SUBMITIT,
    "submitit_slurm": _SUBMITIT,
}
"""Each launcher's plugin, and the extra that installs it."""

_FIXED = (
    "hydra/hydra_logging=none",
    "hydra/job_logging=none",
    "hydra.job.chdir=false",
    "hydra.output_subdir=null",
    "hydra.sweep.subdir=.",
)


class Choice(NamedTuple):
    """A launcher with its settings."""

    name: str
    overrides: list[str]
    settings: dict[str, Any]
    parent: Path
    """Where the launcher's folder goes."""


@contextmanager
def _isolated() -> Iterator[None]:
    Plugins.instance()
    saved = Singleton._instances
    Singleton._instances = {kind: one for kind, one in saved.items() if kind is not JobRuntime}
    try:
        setup_globals()
        JobRuntime().set("name", "u1pymc")
        yield
    finally:
        Singleton._instances = saved


def _compose(overrides: Sequence[str]) -> tuple[ConfigLoaderImpl, DictConfig]:
    loader = ConfigLoaderImpl(create_config_search_path(None))
    try:
        return loader, loader.load_configuration(None, [*overrides, *_FIXED], RunMode.MULTIRUN)
    except (HydraException, OmegaConfBaseException) as error:
        reason = str(error.__cause__ or error).splitlines()[0].rstrip(".")
        raise InputError(f"{' '.join(overrides)}: {reason}. Correct or remove it.") from None


def _check_installed(name: str) -> None:
    if name not in PLUGINS:
        raise InputError(f"hydra/launcher={name}: no such launcher. {suggest(name, PLUGINS)}")
    plugin = PLUGINS[name]
    if plugin and not (find_spec("hydra_plugins") and find_spec(f"hydra_plugins.{plugin[0]}")):
        raise InputError(
            f"hydra/launcher={name} needs the {plugin[1]} extra: pip install 'u1pymc[{plugin[1]}]'."
        )


def _settings(overrides: Sequence[str]) -> dict[str, Any]:
    settings: Any = OmegaConf.to_container(_compose(overrides)[1].hydra.launcher)
    return {key: value for key, value in settings.items() if key != "_target_"}


def _check_keys(name: str, lines: Sequence[str]) -> None:
    known = _settings([f"hydra/launcher={name}"])
    for line in lines:
        key = key_of(line)
        if "_target_" in line:
            raise InputError(f"{key} names code to run, which is not allowed. Remove it.")
        if key.startswith("hydra.launcher.") and (word := key.split(".")[2]) not in known:
            remedy = suggest(word, known) if known else "Choose another with hydra/launcher=NAME."
            raise InputError(f"{key}: the {name} launcher has no such key. {remedy}")


def choose(overrides: Sequence[str]) -> Choice:
    """Read and check the overrides that set Hydra itself."""
    given = {key_of(line): line for line in overrides if is_hydra(line)}
    name = str(setting(given.pop("hydra/launcher", "hydra/launcher=basic")).value)
    parent = Path(str(setting(given.pop("hydra.sweep.dir", "hydra.sweep.dir=outputs")).value))
    _check_installed(name)
    lines = [f"hydra/launcher={name}", *given.values()]
    with _isolated():
        _check_keys(name, lines)
        settings = _settings(lines)
    if settings.get("n_jobs") == 0:
        raise InputError("hydra.launcher.n_jobs=0 runs nothing. Give 1 or more, or -1 for all.")
    return Choice(name, lines, settings, parent)


@contextmanager
def instantiate(choice: Choice, task: Callable[[Any], Any], folder: Path) -> Iterator[Any]:
    """Set up the launcher to call `task`, with its files in `folder`."""
    place = QuotedString(str(folder).replace("${", r"\${"), Quote.single).with_quotes()
    with _isolated():
        loader, config = _compose([*choice.overrides, f"hydra.sweep.dir={place}"])
        context = HydraContext(config_loader=loader, callbacks=Callbacks())
        yield Plugins.instance().instantiate_launcher(
            hydra_context=context, task_function=task, config=config
        )
