"""Draw the figures that suit the given results."""

from pathlib import Path

from u1pymc.commands import Parser
from u1pymc.progress import say


def main(arguments: list[str]) -> int:
    """Run the command."""
    parser = Parser("plot", __doc__)
    parser.add_argument("paths", nargs="+", metavar="PATH", help="a result file or a folder")
    parser.add_argument(
        "--out", type=Path, default="outputs/plots", metavar="DIR", help="default: %(default)s"
    )
    parser.add_argument("--reference", metavar="MODEL", help="by default the best model")
    options = parser.parse_intermixed_args(arguments)

    from u1pymc import plots
    from u1pymc.results.gathering import gather, split_scans

    scans, paths = split_scans(options.paths)
    stems = [scan.stem for scan in scans]
    for number, scan in enumerate(scans, 1):
        name = f"maps-{scan.stem}" + f"-{number}" * (stems.count(scan.stem) > 1)
        print(*plots.save(plots.scan_maps(scan), options.out / name), sep="\n", flush=True)
    if not paths:
        return 0
    runs, notes = gather(paths)
    for note in notes:
        say(f"Note: {note}")
    for name, figure in plots.suitable([run.path for run in runs], options.reference):
        print(*plots.save(figure, options.out / name), sep="\n", flush=True)
    return 0
