"""Print a model's textures, priors and data, without sampling."""

from u1pymc.commands import Parser
from u1pymc.config.compose import resolve
from u1pymc.show import show


def main(arguments: list[str]) -> int:
    """Run the command."""
    parser = Parser("show", __doc__)
    parser.add_argument("overrides", nargs="*", metavar="KEY=VALUE", help="as for a run")
    print(show(resolve(parser.parse_intermixed_args(arguments).overrides)))
    return 0
