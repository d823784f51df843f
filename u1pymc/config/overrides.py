"""Command-line overrides, in Hydra's grammar."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from hydra.core.override_parser.types import Override, Quote, QuotedString
from hydra.errors import HydraException

from u1pymc.config.ranges import parser
from u1pymc.errors import InputError

MAX_LENGTH = 20_000
_TEXT_KEYS = ("output", "label", "file", "reference")
_CALL = re.compile(r"(range|sort|shuffle|choice|int|float)\(")


class Edit(dict[str, Any]):
    """A mapping made from a dotted key, which changes one entry of what is there."""


@dataclass(frozen=True)
class Setting:
    """One override. A value of None unsets the key."""

    key: str
    value: Any

    def nested(self) -> dict[str, Any]:
        """Give the override as a config of its own."""
        tree = self.value
        for part in reversed(self.key.split(".")):
            tree = Edit({part: tree})
        return tree


def key_of(line: str) -> str:
    """Give an override's key, without Hydra's prefixes."""
    return line.partition("=")[0].strip().lstrip("+~")


def is_hydra(line: str) -> bool:
    """Tell whether an override sets Hydra itself, such as its launcher."""
    return key_of(line).startswith(("hydra/", "hydra."))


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
    is_text = key.rpartition(".")[2] in _TEXT_KEYS and not line.startswith("~")
    if is_text and text and text != "null" and text[0] not in "'\"[":
        return Setting(key, text)
    override = parse(line)
    if override.is_sweep_override():
        raise InputError(
            f"{line} has several values. Add -m to sweep over them, or write a list as [a,b,c]."
        )
    return Setting(key, None if override.is_delete() else override.value())


def as_lines(model: str | None, overrides: str | Sequence[str]) -> list[str]:
    """Give the arguments of a Python entry point as the overrides of a command line."""
    chosen = [] if model is None else [f"model={model}"]
    return [*chosen, *([overrides] if isinstance(overrides, str) else overrides)]
