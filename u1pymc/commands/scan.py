"""The evidence of every charge assignment; or, given a scan's file, its tables with no sampling."""

import os
from functools import partial

from u1pymc.commands import Parser
from u1pymc.config.compose import Composer, Resolved
from u1pymc.config.sweeps import expand, is_sweep
from u1pymc.errors import InputError
from u1pymc.progress import say
from u1pymc.results.tables import FORMATS

KEYS = (
    "as for a run, and scan.n_max=10, scan.n_min=0, scan.file=LIST.csv, scan.shards=N, "
    "scan.shard=K, hydra/launcher=joblib; after FILE.nc, the charge prior to sum under"
)


def main(arguments: list[str]) -> int:
    """Run the command."""
    parser = Parser("scan", __doc__)
    parser.add_argument("words", nargs="*", metavar="[FILE.nc] KEY=VALUE", help=KEYS)
    parser.add_argument("--format", choices=FORMATS, default="table", type=str.lower)
    parser.add_argument("--top", type=int, metavar="N", help="rows: 20, or all in CSV and JSON")
    parser.add_argument("--posterior", action="store_true", help="list the charge posterior")
    parser.add_argument(
        "-m", "--multirun", action="store_true", help="scan each of KEY=A,B in turn"
    )
    parser.add_hydra_flags()
    options = parser.parse_intermixed_args(arguments)
    if options.top is not None and options.top < 1:
        raise InputError(f"--top {options.top} shows nothing. Give 1 or more.")
    files = [word for word in options.words if _is_file(word)]
    overrides = options.flags + [word for word in options.words if word not in files]
    if files[1:]:
        raise InputError(f"{files[1]!r} is not KEY=VALUE. Give one scan's file at most.")
    jobs = [] if files else _jobs(overrides, options.multirun)

    from u1pymc.scans.reading import read_scan
    from u1pymc.scans.report import report
    from u1pymc.scans.running import run_scan

    show = partial(report, format=options.format, top=options.top, posterior=options.posterior)
    if files:
        print(show(read_scan(files[0]), prior=overrides))
    for spec, launcher, _ in jobs:
        if (result := run_scan(spec, launcher)) is not None:
            print(show(result), flush=True)
            for reference in result.data_references.splitlines():
                say(f"Cite: {reference}")
            say(f"File: {result.path}")
    return 0


def _jobs(overrides: list[str], multirun: bool) -> list[Resolved]:
    composer = Composer()
    if multirun or is_sweep(overrides, composer):
        return [composer.resolve(job, n) for n, job in enumerate(expand(overrides, composer))]
    return [composer.resolve(overrides, launches=True)]


def _is_file(word: str) -> bool:
    is_override = "=" in word or (word.startswith("~") and "/" not in word)
    return os.path.isfile(word) or not is_override
