"""Command-line overrides, in Hydra's grammar."""

import os
import re
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from hydra.core.override_parser.types import Override, Quote, QuotedString
from hydra.errors import HydraException

from u1pymc.config import schema
from u1pymc.config.ranges import parser
from u1pymc.errors import InputError
from u1pymc.inputs import library
from u1pymc.inputs.documents import SECTIONS

MAX_LENGTH = 20_000
_TEXT_KEYS = ("output", "label", "file", "reference", "dir", "subdir")
FLAGS = ("--config-dir", "--config-name")
_CALL = re.compile(r"(range|sort|shuffle|choice|int|float)\(")


class Setting(NamedTuple):
    """One override. A value of None unsets the key."""

    key: str
    value: Any


class Request(NamedTuple):
    """A job's overrides, sorted by what they do."""

    choices: list[Setting]
    folder: Path | None
    name: str | None
    edits: list[Setting]


def key_of(line: str) -> str:
    """Give an override's key, without Hydra's prefixes."""
    return line.partition("=")[0].strip().lstrip("+~")


def is_hydra(line: str) -> bool:
    """Tell whether an override is a flag or sets Hydra itself, such as its launcher."""
    return f"{key_of(line)}.".startswith(("hydra/", "hydra.", "-"))


def _quote_words(value: str) -> str:
    """Quote what Hydra's lexer refuses bare, such as H' and accents."""
    stops = {"[": r"\[\],", "{": r"\[\]{},:"}.get(value[:1], ",")
    return re.sub(
        rf"""'[^']*'|"[^"]*"|([^{stops}\s](?:[^{stops}]*[^{stops}\s])?)""",
        lambda word: (
            QuotedString(word[0], Quote.double).with_quotes()
            if word[1] and not re.fullmatch(r"[\w.+-]+", word[0], re.ASCII)
            else word[0]
        ),
        value,
    )


def _root(error: BaseException) -> BaseException:
    return _root(error.__cause__) if error.__cause__ else error


@lru_cache(maxsize=1024)
def parse(line: str) -> Override:
    """Parse an override, which may be a sweep."""
    if len(line) > MAX_LENGTH:
        raise InputError(f"{line[:40]}... is over {MAX_LENGTH:,} characters. Put it in a file.")
    key, equals, value = (part.strip() for part in line.partition("="))
    if not equals and not key.startswith("~"):
        raise InputError(
            f"{line!r} is not an override. Write key=value, in quotes if it holds a space."
        )
    for text in (value, _quote_words(value)):
        try:
            return parser().parse_overrides([key + equals + text])[0]
        except (HydraException, RecursionError) as error:
            if isinstance(cause := _root(error), InputError):
                raise InputError(f"{line}: {cause}") from None
            if _CALL.match(value):
                reason = str(cause).partition("\n")[0].rstrip(".") or "its arguments do not fit"
                raise InputError(
                    f"Cannot read {line!r}: {reason}. Correct it, or list the values as a,b,c."
                ) from None
    raise InputError(
        f"Cannot read {line!r}. Write key=value, key=[a,b] or key={{a:1,b:2}}, in quotes if it "
        "holds a space or a brace."
    )


def setting(line: str) -> Setting:
    """Read one override of a single run."""
    key, text = key_of(line), line.partition("=")[2].strip()
    if not key or key.startswith("-"):
        if key not in FLAGS or not text:
            raise InputError(f"{line!r} is not key=value, {'=NAME or '.join(FLAGS)}=NAME.")
        return Setting(key, text)
    is_text = key.rpartition(".")[2] in _TEXT_KEYS and not line.startswith("~")
    if is_text and text and text != "null" and text[0] not in "'\"[":
        return Setting(key, text)
    override = parse(line)
    if override.is_sweep_override():
        remedy = "Give one" if is_hydra(line) else "Add -m to sweep over them"
        raise InputError(f"{line} has several values. {remedy}, or write a list as [a,b,c].")
    return Setting(key, None if override.is_delete() else override.value())


def groups(folder: Path | None) -> list[str]:
    """List the groups besides model and data, the strongest last."""
    own = set(library.groups(folder)) - {*schema.Config.keys(), "experiment"}
    return [*(key for key in SECTIONS if key not in library.FOLDERS), *sorted(own), "experiment"]


def request(lines: Sequence[str]) -> Request:
    """Tell the flags and the choices of groups from the overrides of values."""
    settings = [setting(line) for line in lines]
    folder, name = map(dict(settings).get, FLAGS)
    folder = Path(os.path.expanduser(folder)) if folder else None
    if folder and not os.path.isdir(folder):
        raise InputError(f"--config-dir {folder}: no such folder. Check the path.")
    known, own, choices, edits = groups(folder), library.groups(folder), {}, []
    for line, (key, value) in zip(lines, settings, strict=True):
        if (group := key.removesuffix(".name")) in library.FOLDERS or key.startswith("hydra/"):
            choices[group] = value
        elif "/" in key or "@" in key:
            choices["+" * line.startswith("+") + key] = value
        elif key in known and (key in own if value is None else not isinstance(value, dict)):
            choices[key] = value
        elif key not in FLAGS:
            clears = key.endswith("measurements") and value == {}
            edits.append(Setting(key, None if clears else value))
    return Request([Setting(*item) for item in choices.items()], folder, name, edits)


def as_lines(model: str | None, overrides: str | Sequence[str]) -> list[str]:
    """Give the arguments of a Python entry point as the overrides of a command line."""
    chosen = [] if model is None else [f"model={model}"]
    return [*chosen, *([overrides] if isinstance(overrides, str) else overrides)]
