"""One run: find its file, and sample only if that does not hold it yet."""

import os
from collections.abc import Sequence
from pathlib import Path

from u1pymc.config.spec import Spec
from u1pymc.errors import InputError
from u1pymc.progress import progress, say
from u1pymc.results.atomic import check_writable
from u1pymc.results.identity import assignments, run_key, settings
from u1pymc.results.reading import Header, Result, load, read_header
from u1pymc.results.text import slug

OUTPUTS = Path("outputs")


def run(model: str | None = None, overrides: Sequence[str] = ()) -> Result:
    """Compute a model's evidence and posterior, or reuse them, and load the result file.

    `overrides` are written as on the command line. The default model is Hprime.
    """
    from u1pymc.config.compose import resolve

    chosen = [] if model is None else [f"model={model}"]
    spec = resolve([*chosen, *([overrides] if isinstance(overrides, str) else overrides)])
    if not is_done(spec):
        compute(spec)
    header = read_header(output_path(spec))
    for note in spec.notes:
        say(f"Note: {note}")
    if header.unconverged:
        say(f"{header.label} did not converge. {header.unconverged}")
    return load(output_path(spec))


def output_path(spec: Spec) -> Path:
    """Give the run's file. An `output` that is a folder, or ends in a slash, holds it."""
    if spec.output is None:
        return OUTPUTS / _file_name(spec)
    output = spec.output.expanduser()
    is_folder = os.path.isdir(output) or str(spec.config.get("output")).endswith(("/", os.sep))
    return output / _file_name(spec) if is_folder else output


def is_done(spec: Spec) -> bool:
    """Say whether the run's file can be reused. If not, make sure that it may be written."""
    path = output_path(spec)
    if not spec.force and _holds(path, spec):
        return True
    check_writable(path)
    return False


def compute(spec: Spec, name: str = "", live: bool = True) -> Path:
    """Sample, showing progress under `name`, and write the run's file."""
    with progress(name or spec.model.label, live) as report:
        from u1pymc.inference import infer
        from u1pymc.results.writing import write

        outcome = infer(spec, report)
    path = output_path(spec)
    try:
        if not spec.force:
            _holds(path, spec)
    except InputError:
        spare = path.with_name(_file_name(spec))
        write(spare, spec, outcome)
        raise InputError(f"{path} was taken during this run, which is saved as {spare}.") from None
    write(path, spec, outcome)
    return path


def _file_name(spec: Spec) -> str:
    return f"{slug(spec.model.name)}-{run_key(spec)}.nc"


def _holds(path: Path, spec: Spec) -> bool:
    """Say whether `path` holds this run. Refuse it if it holds anything else."""
    if not os.path.isfile(path):
        return False
    remedy = "Choose another output, or add force=true to replace it."
    try:
        header = read_header(path)
    except InputError as error:
        if path.name == _file_name(spec) and "format_version" not in str(error):
            return False
        raise InputError(f"The output exists, and {error}\n{remedy}") from None
    if header.run_hash != run_key(spec):
        raise InputError(f"{path} holds a different result ({_change(header, spec)}). {remedy}")
    return True


def _change(header: Header, spec: Spec) -> str:
    if header.model != spec.model.name:
        return f"model={header.model}"
    if header.data_hash != spec.data.digest:
        return f"from other data, named {header.data}"
    now = settings(spec)
    changed = {key: value for key, value in header.settings.items() if now.get(key) != value}
    return assignments(changed) or "from another version of the code, or with other labels"
