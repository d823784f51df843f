"""Run every analysis of arXiv:1403.4528, and write a report that compares the results."""

from pathlib import Path

from u1pymc.commands import Parser
from u1pymc.text import plain


def main(arguments: list[str]) -> int:
    """Run the command."""
    parser = Parser("paper", __doc__)
    parser.add_argument(
        "overrides", nargs="*", metavar="KEY=VALUE", help="seed, force, or a key under sampler"
    )
    parser.add_argument(
        "--out", type=Path, default="outputs/paper", metavar="DIR", help="default: %(default)s"
    )
    options = parser.parse_intermixed_args(arguments)

    from u1pymc.paper.report import headline, reproduce

    claims = reproduce(options.out, options.overrides)
    agreeing = sum(claim.verdict == "agrees" for claim in claims)
    print(headline(claims))
    print(f"\n{agreeing} of the paper's {len(claims)} statements agree with ours.")
    print(plain(f"Report: {options.out / 'report.html'}"))
    return 0
