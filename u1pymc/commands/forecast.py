"""The Bayes factor of one result against another, after a future measurement."""

from dataclasses import asdict

from u1pymc.commands import Parser
from u1pymc.config.fields import number
from u1pymc.errors import InputError
from u1pymc.progress import say
from u1pymc.results.forecasts import forecast
from u1pymc.results.text import to_json


def main(arguments: list[str]) -> int:
    """Run the command."""
    parser = Parser("forecast", __doc__)
    parser.add_argument("model", metavar="A.nc", help="a positive log B favours this result")
    parser.add_argument("reference", metavar="B.nc")
    parser.add_argument(
        "measurement",
        metavar="OBSERVABLE=VALUE",
        help="such as sum_m=0.10, in eV or radians; exact, unless an option says otherwise",
    )
    parser.add_argument("--sigma", type=number, help="the measurement's Gaussian error")
    parser.add_argument("--upper", action="store_true", help="VALUE is an upper limit")
    parser.add_argument("--cl", type=number, help="the limit's confidence; without it, a hard cut")
    parser.add_argument("--format", choices=("table", "json"), default="table")
    parser.add_argument(
        "--plot", metavar="FILE", help="also plot log B against VALUE, as .png, .pdf or .svg"
    )
    options = parser.parse_intermixed_args(arguments)
    name, _, text = options.measurement.replace("<", "=").partition("=")
    try:
        value = number(text)
    except ValueError:
        raise InputError(
            f"{options.measurement!r} is no measurement. Write one such as sum_m=0.10."
        ) from None
    upper = options.upper or "<" in options.measurement
    pair = options.model, options.reference
    result = forecast(*pair, name.strip(), value, options.sigma, upper, options.cl)
    if options.plot:
        from u1pymc import plots

        figure = plots.forecast(*pair, name.strip(), None, options.sigma, upper, options.cl, value)
        for path in plots.save(figure, options.plot):
            say(f"Plot: {path}")
    print(to_json(asdict(result), indent=2) if options.format == "json" else result)
    return 0
