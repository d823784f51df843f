"""The Bayes factor of one result against another, after a future measurement."""

import re
from dataclasses import asdict

from u1pymc.commands import Parser
from u1pymc.errors import InputError
from u1pymc.forecasts.forecasting import forecast
from u1pymc.forecasts.measurement import unit_size
from u1pymc.inputs.fields import is_number, number
from u1pymc.progress import say
from u1pymc.text import to_json

Quantity = tuple[float, str | None]
"""A number, and the unit that was written after it."""


def main(arguments: list[str]) -> int:
    """Run the command."""
    parser = Parser("forecast", __doc__)
    parser.add_argument("model", metavar="A.nc", help="a positive log B favours this result")
    parser.add_argument("reference", metavar="B.nc")
    parser.add_argument(
        "measurement",
        metavar="OBSERVABLE=VALUE",
        help="such as sum_m=0.10 or m_ee=15meV; exact, unless an option says otherwise",
    )
    parser.add_argument("--sigma", type=quantity, help="the Gaussian error, such as 0.02 or 3meV")
    parser.add_argument(
        "--unit", help="of a bare number: eV (default) or meV, rad (default) or deg"
    )
    parser.add_argument("--upper", action="store_true", help="VALUE is an upper limit")
    parser.add_argument("--cl", type=number, help="the limit's confidence; without it, a hard cut")
    parser.add_argument("--format", choices=("table", "json"), default="table")
    parser.add_argument(
        "--plot", metavar="FILE", help="also plot log B against VALUE, as .png, .pdf or .svg"
    )
    options = parser.parse_intermixed_args(arguments)
    name, _, text = options.measurement.replace("<", "=").partition("=")
    name = name.strip()
    try:
        value, unit = quantity(text)
    except ValueError:
        raise InputError(
            f"{options.measurement!r} is no measurement. "
            "Write one such as sum_m=0.10, m_ee=15meV or delta_cp=270deg."
        ) from None
    unit, sigma = unit or options.unit, None
    if options.sigma:
        sigma, its_unit = options.sigma
        sigma *= _conversion(name, its_unit or options.unit, unit)
        unit = unit or its_unit
    upper = options.upper or "<" in options.measurement
    pair = options.model, options.reference
    result = forecast(*pair, name, value, sigma, upper, options.cl, unit)
    if options.plot:
        from u1pymc import plots

        figure = plots.forecast(*pair, name, None, sigma, upper, options.cl, value, unit)
        for path in plots.save(figure, options.plot):
            say(f"Plot: {path}")
    print(to_json(asdict(result), indent=2) if options.format == "json" else result)
    return 0


def quantity(text: str) -> Quantity:
    """Read a number that may end in a unit, such as 15meV or 270°."""
    if is_number(text):
        return number(text), None
    digits, unit = re.split(r"(?=[a-zA-Z]*$)", text.strip().replace("°", "deg"), maxsplit=1)
    return number(digits), unit


def _conversion(name: str, source: str | None, target: str | None) -> float:
    """Give one unit in terms of another. Refuse a bare number that could be in either."""
    factor = unit_size(name, source) / unit_size(name, target)
    if factor != 1 and not (source and target):
        raise InputError(
            f"Only one of {name}'s value and --sigma has a unit. "
            f"Give both one, or write --unit {source or target}."
        )
    return factor
