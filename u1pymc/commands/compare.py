"""Rank results by their evidence, with Bayes factors, probabilities and the Jeffreys scale."""

from collections.abc import Sequence

from u1pymc.commands import Parser
from u1pymc.errors import InputError
from u1pymc.inputs.fields import number
from u1pymc.progress import say
from u1pymc.results.comparison import Comparison, tabulate
from u1pymc.results.gathering import gather, lone_scan
from u1pymc.results.report import report
from u1pymc.results.tables import FORMATS


def main(arguments: list[str]) -> int:
    """Run the command."""
    parser = Parser("compare", __doc__)
    parser.add_argument("paths", nargs="+", metavar="PATH", help="a result file or a folder")
    add_table_options(parser)
    parser.add_argument(
        "--prior-odds",
        action="append",
        default=[],
        metavar="MODEL=WEIGHT[,...]",
        help="prior weights; a model that is not named has 1",
    )
    parser.add_argument("--by-data", action="store_true", help="give one table per data set")
    options = parser.parse_intermixed_args(arguments)
    if (scan := lone_scan(options.paths)) and not (options.reference or options.prior_odds):
        from u1pymc.commands.scan import main as read

        return read([scan, "--format", options.format])
    runs, notes = gather(options.paths)
    odds = dict(_weight(item) for group in options.prior_odds for item in group.split(","))
    print_comparison(
        tabulate(runs, options.reference, odds, options.by_data), options.format, notes
    )
    return 0


def add_table_options(parser: Parser) -> None:
    """Add the options that a sweep shares."""
    parser.add_argument("--reference", metavar="MODEL", help="by default the best model")
    parser.add_argument("--format", choices=FORMATS, default="table", type=str.lower)


def print_comparison(comparison: Comparison, format: str, notes: Sequence[str] = ()) -> None:
    """Print the tables to standard output, after their notes to standard error."""
    for note in (*notes, *comparison.notes):
        say(f"Note: {note}")
    print(report(comparison, format))


def _weight(item: str) -> tuple[str, float]:
    name, _, weight = item.rpartition("=")
    try:
        return name.strip(), number(weight)
    except ValueError:
        raise InputError(f"--prior-odds {item}: write MODEL=WEIGHT, such as Aprime=3.") from None
