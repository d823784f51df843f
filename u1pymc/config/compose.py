"""From overrides and YAML files to a Spec."""

import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from copy import deepcopy
from dataclasses import replace
from functools import partial, reduce
from pathlib import Path
from typing import Any, NamedTuple

from omegaconf import OmegaConf
from omegaconf.errors import GrammarParseError, OmegaConfBaseException
from pydantic import ValidationError

from u1pymc.config import schema
from u1pymc.config.checks import check_data
from u1pymc.config.composition import APART, Composition, compose
from u1pymc.config.interpolation import interpolate, over, refusal
from u1pymc.config.models import read_model, read_prior
from u1pymc.config.notes import notes
from u1pymc.config.overrides import Request, Setting, is_hydra, key_of, request
from u1pymc.data.building import build_data, uses_files
from u1pymc.data.likelihood import ORDERINGS
from u1pymc.data.merging import Tree, merge_data, overlay
from u1pymc.errors import InputError
from u1pymc.inputs import library
from u1pymc.inputs.fields import explain, plain
from u1pymc.inputs.layers import Layer, blame, nest
from u1pymc.launch.launchers import Choice
from u1pymc.launch.options import job_context, read_options
from u1pymc.smc.settings import Sampler
from u1pymc.spec import Scan, Spec


class Resolved(NamedTuple):
    """A job, its launcher, and its config before interpolation."""

    spec: Spec
    launcher: Choice
    written: Tree


def resolve(overrides: Sequence[str] = ()) -> Spec:
    """Compose and validate a run's config, with the working folder's models and data sets."""
    return Composer().resolve(overrides).spec


def restore(config: Mapping[str, Any]) -> Spec:
    """Build the spec whose `config` this is. No model's or data set's YAML file is read."""
    return _build(config, [Layer({})])[0]


class Composer:
    """Resolves the jobs of one command, with one composition for each choice of groups."""

    def __init__(self) -> None:
        self._known: dict[str, Composition] = {}
        self._memory = OmegaConf.create()

    def layers(self, asked: Request) -> tuple[Composition, list[Layer]]:
        """Compose the files, and list them and the overrides from the weakest to the strongest."""
        if (key := repr(asked[:3])) not in self._known:
            self._known[key] = compose(*asked[:3])
        edits = [Layer(nest(item.key, item.value)) for item in asked.edits]
        return self._known[key], self._known[key].layers + edits

    def resolve(
        self, overrides: Sequence[str], number: int | None = None, launches: bool = False
    ) -> Resolved:
        """Resolve a sweep's job `number`, or a single run, which as a scan `launches` jobs."""
        asked, sweeping = request(overrides), number is not None
        files, layers = self.layers(asked)
        written = _edited(files, asked.edits) | {x: section(layers, x) for x in APART}
        _replace_flavons(written, layers)
        about = job_context([line for line in overrides if not is_hydra(line)], number)
        about["runtime"]["choices"] = files.choices
        context = schema.Config.defaults() | {"hydra": about}
        try:
            tree = dict(interpolate(written, context, self._memory))
            options = read_options(tree.pop("hydra"))
            launcher = options.choice(sweeping)
        except InputError as error:
            raise blame(layers, str(error)) from None
        spec, config = _build(tree, layers)
        said = list(notes(asked.edits, spec, uses_files(config.data)))
        said += options.idle([key_of(line) for line in overrides], sweeping, launches)
        folder = options.folder(sweeping)
        if folder and spec.output and not spec.output.absolute().is_relative_to(folder.absolute()):
            said.append(f"hydra.{'sweep' if sweeping else 'run'}.dir gives way to output.")
        originals = dict(self._originals(files.layers, spec, over(context, written)))
        spec = replace(spec, folder=folder or spec.folder, originals=originals, notes=tuple(said))
        return Resolved(spec, launcher, written)

    def _originals(self, layers: list[Layer], spec: Spec, context: Tree) -> Iterator[Any]:
        """Give the model and the data as their files have them, unless a shipped name is hidden."""
        for group in library.FOLDERS:
            own, name = [x for x in layers if x.group == group], spec.config[group]["name"]
            path = next((x.path for x in own if x.content[group].get("name") == name), None)
            if path and (library.is_shipped(path) or not library.shipped(group, name)):
                with suppress(InputError, ValidationError):
                    whole = interpolate({"own": section(own, group)}, context, self._memory)
                    yield group, _original(group, whole["own"])

    def original(self, group: str, path: Path) -> Tree | None:
        """Give a model's or data set's file as `Spec.originals` would, if it is whole."""
        with suppress(InputError, ValidationError):
            layers = compose([Setting(group, str(path))], None, None).layers
            return _original(group, section([x for x in layers if x.group == group], group))
        return None


def section(layers: Sequence[Layer], name: str) -> Any:
    """Merge one section of the layers."""
    if name == "data":
        return merge_data(layers)
    return reduce(overlay, (x.content[name] for x in layers if name in x.content), {})


def _replace_flavons(written: Tree, layers: Sequence[Layer]) -> None:
    """Let a mapping of flavons replace the one before it, which Hydra would merge it with."""
    models = (x.content["model"] for x in layers if isinstance(x.content.get("model"), dict))
    given = [model["flavons"] for model in models if "flavons" in model]
    if given and isinstance(written.get("model"), dict):
        written["model"]["flavons"] = reduce(partial(overlay, key="flavons"), given, None)


def _edited(files: Composition, edits: Sequence[Setting]) -> Any:
    config = deepcopy(files.config)
    for item in edits:
        try:
            if item.key.partition(".")[0] not in APART:
                OmegaConf.update(config, item.key, item.value)
        except GrammarParseError as error:
            raise InputError(refusal(error, item.key)) from None
        except (OmegaConfBaseException, ValueError, TypeError, IndexError):
            raise InputError(f"{item.key} does not fit what is there. Give it whole.") from None
    return OmegaConf.to_container(config)


def _original(group: str, tree: Tree) -> Tree:
    kind = schema.DataSet if group == "data" else schema.Model
    return plain(kind.model_validate(tree).model_dump(by_alias=True))


def _build(tree: Mapping[str, Any], layers: Sequence[Layer]) -> tuple[Spec, schema.Config]:
    """Validate a merged config. An error names the layer that it comes from."""
    try:
        config = schema.Config.model_validate(tree)
    except ValidationError as error:
        raise blame(layers, _misplaced(*explain(error))) from None
    ordering: Any = config.ordering if config.model.theory().has_ordering else Spec.ordering
    try:
        model = read_model(config)
        data = build_data(config.data, ORDERINGS if ordering == "both" else (ordering,))
    except InputError as error:
        raise blame(layers, str(error)) from None
    check_data(model, data)
    whole = config.model_dump(by_alias=True)
    whole["model"]["label"], whole["ordering"] = model.label, ordering
    spec = Spec(
        model=model,
        prior=read_prior(config),
        data=data,
        ordering=ordering,
        sampler=Sampler(**config.sampler.model_dump()),
        scan=Scan(**config.scan.model_dump(exclude={"file"}), file=_path(config.scan.file)),
        seed=config.seed,
        output=_path(config.output),
        force=config.force,
        config=plain(whole),
    )
    return spec, config


def _misplaced(path: Sequence[str], message: str) -> str:
    """Point to the right section for a key given in the wrong one."""
    start, unknown, _ = message.partition("no such key.")
    homes = [prefix for prefix, keys in schema.sections().items() if path[-1] in keys]
    if not (unknown and homes) or "measurements" in path[:-1]:
        return message
    return f"{start}{unknown} Did you mean {' or '.join(home + path[-1] for home in homes)}?"


def _path(text: str | None) -> Path | None:
    return None if text is None else Path(os.path.expanduser(text))
