"""One run, or with -m a sweep."""

import json

import yaml

from u1pymc.commands import COMMANDS, Parser
from u1pymc.commands.compare import add_table_options, print_comparison
from u1pymc.config.compose import Composer
from u1pymc.config.interpolation import as_written
from u1pymc.config.sweeps import expand, is_sweep
from u1pymc.errors import InputError
from u1pymc.progress import say
from u1pymc.results.summary import summary
from u1pymc.running import compute, is_done, output_path
from u1pymc.spec import Spec
from u1pymc.text import to_json


def main(arguments: list[str]) -> int:
    """Run the command."""
    parser = Parser("", __doc__)
    parser.add_argument("overrides", nargs="*")
    mode = parser.add_mutually_exclusive_group()
    mode.add_argument("-m", "--multirun", action="store_true")
    mode.add_argument("-r", "--run", action="store_true")
    parser.add_argument("-c", "--cfg", choices=["job"])
    parser.add_argument("--resolve", action="store_true")
    parser.add_hydra_flags()
    add_table_options(parser)
    options = parser.parse_intermixed_args(arguments)
    for word in options.overrides:
        if "=" not in word and not word.startswith("~"):
            raise InputError(
                f"{word!r} is not KEY=VALUE, such as model=Hprime. "
                f"A command comes first, and is one of: {', '.join(COMMANDS)}."
            )
    overrides = options.flags + options.overrides + ["hydra.mode=RUN"] * options.run
    composer = Composer()
    if options.cfg:
        if options.multirun and expand(overrides, composer)[1:]:
            raise InputError("--cfg job prints one job. Remove -m, and give each key one value.")
        spec, _, written = composer.resolve(overrides)
        return _config(spec, {} if options.resolve else written)
    if options.resolve:
        raise InputError("--resolve fills in a printed config. Add --cfg job.")
    if options.multirun or is_sweep(overrides, composer):
        return _many(overrides, options.reference, options.format)
    if options.reference or options.format != "table":
        raise InputError("--reference and --format shape a comparison. Add -m, or use compare.")
    return _one(composer.resolve(overrides).spec)


def _config(spec: Spec, written: dict[str, object]) -> int:
    config = json.loads(to_json(as_written(spec.config, written)))
    print(
        yaml.safe_dump(config, sort_keys=False, default_flow_style=None, allow_unicode=True), end=""
    )
    return 0


def _one(spec: Spec) -> int:
    if is_done(spec):
        say("Reusing a finished run; force=true runs it again.")
    else:
        compute(spec)
    print(summary(spec, output_path(spec)))
    return 0


def _many(overrides: list[str], reference: str | None, format: str) -> int:
    from u1pymc.sweeping import run_sweep

    finished = run_sweep(overrides, reference)
    for failure in finished.failures:
        say(f"Error: {failure}")
    if finished.runs:
        print_comparison(finished.comparison(reference), format)
    return 1 if finished.failures else 0
