"""Models, settings and observables as matplotlib writes them."""

import math
from collections.abc import Sequence

from u1pymc.forecasts.measurement import kind_of
from u1pymc.plots.style import text
from u1pymc.results.identity import Value
from u1pymc.results.labels import Setting, data_label, own_settings, shared_settings
from u1pymc.results.reading import Header
from u1pymc.theory.catalogue import FIELDS, OBSERVABLES
from u1pymc.theory.symmetry import flavon

SHIPPED = {
    ("A", "A"): "$A$",
    ("Amutau", "Aμτ"): r"$A_{\mu\tau}$",
    ("H", "H"): "$H$",
    ("Aprime", "A′"): "$A$′",
    ("Hprime", "H′"): r"$H\hspace{0.06}$′",
    ("AG", "A_G"): r"$\mathcal{A}_\mathrm{G}$",
    ("HG", "H_G"): r"$\mathcal{H}_\mathrm{G}$",
    ("QG", "Q_G"): r"$\mathcal{Q}_\mathrm{G}$",
    ("SU5_A", "SU(5) A"): "SU(5) $A$",
    ("SU5_Amutau", "SU(5) Aμτ"): r"SU(5) $A_{\mu\tau}$",
    ("SU5_H", "SU(5) H"): "SU(5) $H$",
    ("SU5_G", "SU(5)_G"): r"SU(5)$_\mathrm{G}$",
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
    return name + aside(setting_label(setting) if setting else "")


def run_labels(runs: Sequence[Header]) -> list[str]:
    """Label each run with what was changed, and with how it differs from its namesakes."""
    labels = []
    for run in runs:
        kin = [r for r in runs if (r.label, r.data_hash) == (run.label, run.data_hash)]
        own, *others = ({"model": r.model, **r.settings} for r in (run, *kin))
        differing = {k: v for k, v in own.items() if any(s.get(k, v) != v for s in others)}
        labels.append(model_label(run.model, run.label, own_settings(run, runs, differing)))
    return labels


def doubt(run: Header) -> str:
    """Say what a reader must know about a run."""
    return "excluded" if run.excluded else "not converged" if run.unconverged else ""


def aside(words: str) -> str:
    """Put any words in brackets, to follow a label."""
    return words and f" ({words})"


def data_words(name: str, changes: Setting, width: int = 60) -> str:
    """Write a data set's name, with all that was changed in it."""
    return text(data_label(DATA.get(name, name), changes), width)


def data_labels(runs: Sequence[Header], width: int = 60) -> dict[str, str]:
    """Name each data set, under its hash."""
    first = {run.data_hash: run for run in reversed(runs)}
    names = {key: data_words(run.data, run.changes, width) for key, run in first.items()}
    labels = {}
    for key, run in first.items():
        kin = [other.description for k, other in first.items() if names[k] == names[key]]
        own = {k: v for k, v in run.description.items() if any(d.get(k) != v for d in kin)}
        labels[key] = names[key] + f", {setting_label(own)}" * bool(own)
    return labels


def circumstances(runs: Sequence[Header]) -> str:
    """Say what the runs share, and their labels therefore leave out: data, ordering and priors."""
    data, *others = data_labels(runs, 200).values()
    words = circumstance("" if others else data, shared_settings(runs))
    return words and f"Run with {words}"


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
    unit = kind_of(name).unit
    return symbol(name) + (f" [{unit}]" if unit else "")


def symbol(name: str) -> str:
    """Write a variable's symbol."""
    latex = OBSERVABLES.get(name, flavon(name)).latex
    return f"${latex}$" if name in OBSERVABLES or not latex.startswith(r"\mathrm") else text(name)


def plural(field: str) -> str:
    """Name a field's charges."""
    return field if field in FIELDS and FIELDS[field].is_scalar else f"{field}s"


def _assignment(key: str, value: Value) -> str:
    if key.startswith("model.charges."):
        return text(f"{plural(key.rpartition('.')[2])} {value}")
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
