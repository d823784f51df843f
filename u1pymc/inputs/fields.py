"""The building blocks of the schema, and its errors in plain words."""

import math
import os
import re
from collections.abc import Callable, Iterable
from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError, model_validator

from u1pymc.inputs.library import suggest


class KeyProblem(ValueError):
    """A problem with one key of the mapping that is being validated."""

    def __init__(self, key: str, message: str) -> None:
        super().__init__(message)
        self.key = key


def number(value: Any) -> float:
    """Read a number, which may be written 1e-2, inf, .inf or 1/3."""
    text = re.sub(r"(?i)\.inf$", "inf", str(value).replace("−", "-"))
    top, slash, bottom = text.partition("/")
    try:
        result = float(top) / float(bottom) if slash else float(top)
    except (ValueError, ZeroDivisionError):
        result = math.nan
    if math.isnan(result):
        raise ValueError("must be a number, such as 0.5, 1e-2 or 1/3")
    return result + 0.0


def is_number(value: Any) -> bool:
    """Tell whether `number` can read a value."""
    try:
        number(value)
    except ValueError:
        return False
    return True


def finite(value: Any) -> float:
    """Read a number of a size that can be squared."""
    if abs(result := number(value)) > 1e100:
        raise ValueError("must be a finite number")
    return result


def integer(value: Any) -> int:
    """Read a whole number, which may be written 1e4."""
    if re.fullmatch(r"[-+]?[0-9]{1,30}", str(value)):
        return int(value)
    if not (result := finite(value)).is_integer():
        raise ValueError("must be a whole number")
    return int(result)


def within(low: float, high: float, read: Callable[[Any], Any] = number) -> BeforeValidator:
    """Accept numbers from `low` to `high`."""

    def check(value: Any) -> Any:
        if not low <= (result := read(value)) <= high:
            limits = f"from {low:g} to {high:g}" if high < math.inf else f"at least {low:g}"
            raise ValueError(f"must be {limits}")
        return result

    return BeforeValidator(check)


def one_of(*choices: str, **synonyms: str) -> BeforeValidator:
    """Accept one of some words, in any case, with or without hyphens."""
    known = {choice.replace("_", ""): choice for choice in choices} | synonyms

    def check(value: Any) -> str:
        word = re.sub("[-_ ]", "", str(value))
        for spelling, choice in known.items():
            if spelling.casefold() == word.casefold():
                return choice
        raise ValueError(f"is not a choice. {suggest(str(value), choices)}")

    return BeforeValidator(check)


def _text(value: Any) -> str:
    if not isinstance(value, str | int | float):
        raise ValueError("must be text. Put it in quotes")
    text = re.sub(r"[\t\r\n]+", " ", str(value)).strip()
    if not text or len(text) > 2000 or re.search("[\x00-\x1f\x7f-\x9f\ud800-\udfff]", text):
        raise ValueError("must be text of 1 to 2,000 characters, with no control character")
    return text


def listed(value: Any) -> Any:
    """Let one item stand for a list of one."""
    return value if isinstance(value, list | tuple) else [value]


def check_keys(given: Iterable[str], known: Iterable[str], what: str = "key") -> None:
    """Refuse a key that is not known."""
    for key in map(str, given):
        if key not in known:
            raise KeyProblem(key, f"no such {what}. {suggest(key, known)}")


Number = Annotated[float, BeforeValidator(finite)]
Text = Annotated[str, BeforeValidator(_text)]
Texts = Annotated[list[Text], BeforeValidator(listed)]
Location = Annotated[str, BeforeValidator(lambda value: os.path.expanduser(_text(value)))]
EMPTY: Any = Field({}, validate_default=True)
"""The default of an inner section: all its own defaults."""


class Section(BaseModel):
    """A mapping with known keys, in which null means the default."""

    model_config = ConfigDict(frozen=True, defer_build=True)

    @classmethod
    def keys(cls) -> list[str]:
        """List the keys as users type them."""
        return [field.alias or name for name, field in cls.model_fields.items()]

    @classmethod
    def defaults(cls) -> dict[str, Any]:
        """Give the keys that have a default, and those of inner sections, as users type them."""
        found: dict[str, Any] = {}
        for key, field in zip(cls.keys(), cls.model_fields.values(), strict=True):
            if inner := getattr(field.annotation, "defaults", None):
                found[key] = inner()
            elif not field.is_required():
                value = field.get_default(call_default_factory=True)
                found[key] = int(value) if type(value) is float and value.is_integer() else value
        return found

    @model_validator(mode="before")
    @classmethod
    def _known(cls, given: Any) -> Any:
        if not isinstance(given, dict):
            raise ValueError(f"must be a mapping, with keys from {', '.join(cls.keys())}")
        check_keys(given, cls.keys())
        return {key: value for key, value in given.items() if value is not None}


def plain(value: Any) -> Any:
    """Write checked values as JSON can hold them."""
    if isinstance(value, dict):
        return {key: plain(inner) for key, inner in value.items()}
    if isinstance(value, list | tuple):
        return [plain(inner) for inner in value]
    return "inf" if value == math.inf else value


def explain(error: ValidationError) -> tuple[list[str], str]:
    """Give the path of the first key that is wrong, and a sentence about it."""
    problem = error.errors()[0]
    path = [part for part in problem["loc"] if isinstance(part, str)]
    cause = problem.get("ctx", {}).get("error")
    if isinstance(cause, KeyProblem):
        path.append(cause.key)
        rest = f": {cause}"
    elif problem["type"] == "missing":
        rest = " is missing. Add it"
    else:
        value = re.sub(r"'([\w./+-]+)'", r"\1", repr(problem["input"]))
        value = value if len(value) <= 80 else value[:77] + "..."
        rest = f"={value} {cause or problem['msg'].replace('Input should', 'must')}"
    return path, ".".join(path) + rest + ("" if rest.endswith((".", "?")) else ".")
