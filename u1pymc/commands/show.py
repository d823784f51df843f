"""Print a model's textures, priors and data, without sampling."""

from u1pymc.commands import Parser
from u1pymc.config.compose import resolve
from u1pymc.show import show, show_latex


def main(arguments: list[str]) -> int:
    """Run the command."""
    parser = Parser("show", __doc__)
    parser.add_argument("overrides", nargs="*", metavar="KEY=VALUE", help="as for a run")
    parser.add_argument(
        "--format",
        choices=("table", "latex"),
        default="table",
        help="latex gives the textures alone",
    )
    parser.add_hydra_flags()
    options = parser.parse_intermixed_args(arguments)
    spec = resolve([*options.flags, *options.overrides])
    print(show_latex(spec.model) if options.format == "latex" else show(spec))
    return 0
