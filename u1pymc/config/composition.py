"""Hydra's composition of the files that a command line chooses."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path
from typing import Any, NamedTuple

import hydra
from hydra.core.global_hydra import GlobalHydra
from hydra.core.plugins import Plugins
from hydra.core.utils import JobRuntime
from hydra.errors import HydraException
from hydra.plugins.config_source import ConfigResult, ConfigSource
from hydra.plugins.search_path_plugin import SearchPathPlugin
from hydra.types import RunMode
from hydra.version import VersionBase
from omegaconf import DictConfig, OmegaConf
from omegaconf.errors import OmegaConfBaseException

from u1pymc.config import schema
from u1pymc.config.interpolation import LOCK, refusal
from u1pymc.config.overrides import Setting, groups
from u1pymc.errors import InputError
from u1pymc.inputs import library
from u1pymc.inputs.defaults import ROOT, DefaultsLists
from u1pymc.inputs.documents import Document
from u1pymc.inputs.layers import Layer, filled, nest

APART = ("data", "hydra")
"""The sections that have their own rules, and so are merged from the layers."""
_lists: ContextVar[DefaultsLists] = ContextVar("lists")


class Composition(NamedTuple):
    """The merged files, what each of them sets, and each group's choice."""

    config: DictConfig
    layers: list[Layer]
    choices: dict[str, Any]


class _Source(ConfigSource):
    """Hands Hydra the files that were found, and empty ones for its own logging and help."""

    @staticmethod
    def scheme() -> str:
        return ROOT

    def available(self) -> bool:
        return True

    def is_group(self, config_path: str) -> bool:
        return True

    def is_config(self, config_path: str) -> bool:
        lists, (group, _, name) = _lists.get(), config_path.rpartition("/")
        if config_path not in lists.files and not group.startswith("hydra"):
            with suppress(InputError):
                path = library.find(group, name, None, lists.folder)
                lists.files[config_path] = Document(group, path)
        return config_path in lists.files or (group.startswith("hydra/") and name == "default")

    def load_config(self, config_path: str) -> ConfigResult:
        lists = _lists.get()
        if config_path not in lists.files:
            return ConfigResult(self.provider, self.path, OmegaConf.create(), {"package": None})
        file = lists.load(config_path)
        package = (file.package or file.group.replace("/", ".")).removeprefix("_global_")
        keys = tuple(filter(None, package.split(".")))
        try:
            file.content = filled(file.content, keys)
            own = {key: x for key, x in file.content.items() if (*keys, key)[0] not in APART}
            config = OmegaConf.create(own | {"defaults": lists.defaults[config_path]})
        except (InputError, OmegaConfBaseException) as error:
            raise InputError(f"{file.path}: {refusal(error)}") from None
        return ConfigResult(self.provider, self.path, config, {"package": file.package})

    def list(self, config_path: str, results_filter: Any) -> Any:
        return sorted(library.available(config_path, _lists.get().folder))


class _First(SearchPathPlugin):
    def manipulate_search_path(self, search_path: Any) -> None:
        if _lists.get(None):
            search_path.prepend(ROOT, f"{ROOT}://")


@contextmanager
def _session(lists: DefaultsLists) -> Iterator[None]:
    """Start Hydra on these lists, and then put back the Hydra of a program that calls us."""
    with LOCK:
        shared, version = GlobalHydra.instance(), VersionBase.instance()
        theirs, base, token = shared.hydra, version.getbase(), _lists.set(lists)
        try:
            shared.clear()
            for plugin in (_Source, _First):
                Plugins.instance().register(plugin)
            name = JobRuntime().conf.get("name", ROOT)
            hydra.initialize_config_dir(str(Path(__file__).parent), name, version_base="1.3")
            yield
        except (HydraException, OmegaConfBaseException) as error:
            reason = str(error.__cause__ or error).partition("Config search path")[0]
            reason = " ".join(reason.split()).rstrip(".")
            raise InputError(f"Hydra cannot compose the config: {reason}.") from None
        except RecursionError:
            raise InputError("The defaults lists go round in a circle. Remove an entry.") from None
        finally:
            shared.hydra, version.version_base = theirs, base
            _lists.reset(token)


def compose(choices: Sequence[Setting], folder: Path | None, name: str | None) -> Composition:
    """Compose the config `name`. Whoever chooses a data set drops earlier models' changes to it."""
    lists, lines = DefaultsLists(folder, groups(folder), schema.Model.keys()), []
    for item in choices:
        group = item.key.lstrip("+").partition("@")[0]
        option = lists.option(group, item.value)
        lists.choosers[group] = [None]
        lines.append(f"~{item.key}" if option is None else f"{item.key}={option!r}")
    lists.start(name)
    with _session(lists):
        config = hydra.compose(ROOT, lines, return_hydra_config=True)
        loader = GlobalHydra.instance().config_loader()
        order = loader.compute_defaults_list(ROOT, lines, RunMode.RUN).defaults
    choosers = lists.choosers.get("data", [])
    layers, replaced = [], None in choosers
    for entry in reversed(order):
        if file := lists.files.get(entry.config_path):
            if file.group == "model" and replaced:
                file.content.pop("data", None)
            replaced |= file.path in choosers
            content = nest(entry.package, file.content)
            layers.append(Layer(content, file.path, file.group, file.member))
    OmegaConf.set_struct(config, False)
    return Composition(config, layers[::-1], dict(config.pop("hydra").runtime.choices))
