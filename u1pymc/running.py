"""One run: find its file, and sample only if that does not hold it yet."""

import os
from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from u1pymc.environment import require_libraries
from u1pymc.progress import note_edits, progress, say
from u1pymc.results.atomic import check_writable
from u1pymc.results.destination import Destination
from u1pymc.results.identity import assignments, run_key, settings
from u1pymc.results.labels import run_label
from u1pymc.results.reading import Result, load, parse_header, read_header
from u1pymc.spec import Spec
from u1pymc.text import slug


def run(model: str | None = None, overrides: Sequence[str] = ()) -> Result:
    """Compute a model's evidence and posterior, or reuse them, and load the result file.

    `overrides` are written as on the command line. The default model is Hprime.
    """
    from u1pymc.config.compose import resolve
    from u1pymc.config.overrides import as_lines

    note_edits()
    spec = resolve(as_lines(model, overrides))
    if not is_done(spec):
        compute(spec)
    header = read_header(output_path(spec))
    for note in (*spec.notes, *header.notes):
        say(f"Note: {note}")
    if header.unconverged:
        say(f"{run_label(header)} did not converge: {header.unconverged}.")
    return load(output_path(spec))


def output_path(spec: Spec, name: str = "") -> Path:
    """Give the run's file. An `output` that is a folder, or ends in a slash, holds it."""
    name = name or _file_name(spec)
    if spec.output is None:
        return spec.folder / name
    output = spec.output
    is_folder = os.path.isdir(output) or str(spec.config.get("output")).endswith(("/", os.sep))
    return output / name if is_folder else output


def is_done(spec: Spec) -> bool:
    """Say whether the run's file can be reused. If not, make sure that it may be written."""
    if _destination(spec).is_met():
        return True
    check_writable(output_path(spec))
    return False


def compute(spec: Spec, name: str = "", live: bool = True) -> Path:
    """Sample, showing progress under `name`, and write the run's file."""
    require_libraries()
    with progress(name or spec.model.label, live) as report:
        from u1pymc.inference import infer
        from u1pymc.results.writing import save

        result = infer(spec, report)
    _destination(spec).save(lambda path: save(result, path, force=True))
    return output_path(spec)


def _file_name(spec: Spec) -> str:
    return f"{slug(spec.model.name)}-{run_key(spec)}.nc"


def _destination(spec: Spec) -> Destination:
    name, change = _file_name(spec), partial(_change, spec)
    return Destination("run", run_key(spec), output_path(spec, name), name, spec.force, change)


def _change(spec: Spec, attrs: Mapping[str, Any]) -> str:
    header = parse_header(attrs)
    if header.model != spec.model.name:
        return f"model={header.model}"
    if header.data_hash != spec.data.digest:
        return f"from other data, named {header.data}"
    now = settings(spec)
    changed = {key: value for key, value in header.settings.items() if now.get(key) != value}
    return assignments(changed) or "from another version of the code, or with other labels"
