"""Models, settings and observables as matplotlib writes them."""

import math

from u1pymc.plots.style import text
from u1pymc.results.identity import Value
from u1pymc.results.labels import Setting, data_label
from u1pymc.theory.catalogue import EPSILON, OBSERVABLES

SHIPPED = {
    ("A", "A"): "$A$",
    ("Amutau", "Aμτ"): r"$A_{\mu\tau}$",
    ("H", "H"): "$H$",
    ("Aprime", "A′"): "$A$′",
    ("Hprime", "H′"): r"$H\hspace{0.06}$′",
    ("AG", "A_G"): r"$\mathcal{A}_\mathrm{G}$",
    ("HG", "H_G"): r"$\mathcal{H}_\mathrm{G}$",
}
"""The paper's symbols. Any other label is plain text."""
DATA = {"paper": "all 2012 data", "paper_neutrino": "2012 neutrino data"}
SYMBOLS = {
    "prior.eps0": r"\epsilon_0",
    "prior.eps_max": r"\epsilon_\mathrm{max}",
    "prior.epsilon": r"\epsilon",
    "prior.lambda": r"\lambda",
    "prior.n_max": r"n_\mathrm{max}",
    "prior.n_min": r"n_\mathrm{min}",
}
NOUNS = ("prior.charges", "prior.coefficients", "ordering")


def model_label(model: str, label: str, setting: Setting | None = None) -> str:
    """Write a model's label, and after it any settings."""
    name = SHIPPED.get((model, label)) or text(label, 30)
    return f"{name} ({setting_label(setting)})" if setting else name


def data_words(name: str, changes: Setting, width: int = 60) -> str:
    """Write a data set's name, with all that was changed in it."""
    return text(data_label(DATA.get(name, name), changes), width)


def circumstance(data: str, setting: Setting) -> str:
    """Write, for a caption, the data and the settings that all of a figure's runs share."""
    return ", ".join(filter(None, [data, *(_assignment(*item) for item in setting.items())]))


def setting_label(setting: Setting) -> str:
    """Write config keys and their values, three to a line at most."""
    lines = [""]
    for part in (_assignment(k, v) for k, v in setting.items() if v not in ("null", "[]")):
        if lines[-1] and (lines[-1].count(", ") > 1 or len(lines[-1] + part) > 64):
            lines.append("")
        lines[-1] += f", {part}" if lines[-1] else part
    return ",\n".join(lines) or "default"


def axis_label(name: str) -> str:
    """Write a variable's symbol and unit."""
    unit = OBSERVABLES[name].unit if name in OBSERVABLES else ""
    return symbol(name) + (f" [{unit}]" if unit else "")


def symbol(name: str) -> str:
    """Write a variable's symbol."""
    declared = EPSILON if name == EPSILON.name else OBSERVABLES.get(name)
    return f"${declared.latex}$" if declared else text(name)


def _assignment(key: str, value: Value) -> str:
    if key.startswith("model.charges."):
        return text(f"{key.rpartition('.')[2]}s {value}")
    if key in SYMBOLS and not isinstance(value, str):
        return f"${SYMBOLS[key]}={_number(value)}$"
    if key in NOUNS:
        return text(f"{value} {key.removeprefix('prior.')}" + "s" * (value == "both"))
    if key == "model.mechanism":
        return str(value).capitalize().replace("Seesaw", "see-saw")
    return text(f"{key.removeprefix('model.').removeprefix('prior.')} = {value}")


def _number(value: float) -> str:
    if math.isinf(value):
        return r"\infty"
    if value == 0 or abs(value) >= 0.01:
        return f"{value:g}"
    digits, power = f"{value:e}".split("e")
    return ("" if float(digits) == 1 else rf"{float(digits):g}\times") + f"10^{{{int(power)}}}"
