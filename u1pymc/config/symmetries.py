"""A model's symmetry, flavons, charges and powers, as users write them."""

import math
import re
from collections.abc import Mapping, Sequence
from typing import Any

from u1pymc.errors import InputError
from u1pymc.inputs.fields import KeyProblem, check_keys, finite, listed
from u1pymc.inputs.library import suggest
from u1pymc.theory.catalogue import FIELDS, MATRICES, is_taken
from u1pymc.theory.model import Charges
from u1pymc.theory.symmetry import DEGREES, Products, Symmetry
from u1pymc.theory.types import Coupling

MAX_CHARGE = 50
MAX_FACTORS, MAX_ORDER, MAX_POWER = 6, 1000, 300
FREE = ("free", "free_nonzero")


def factors(value: Any) -> list[str]:
    """Read `model.symmetry`, whose factors may be written U(1), Z_8 or U1xZ2."""
    words = re.split("[X×*]", re.sub(r"[\s_()']", "", "x".join(map(str, listed(value))).upper()))
    for word in words:
        if word != "U1" and not (
            re.fullmatch("Z[0-9]{1,4}", word) and 2 <= int(word[1:]) <= MAX_ORDER
        ):
            raise ValueError(f"must list factors from U1 and Z2 to Z{MAX_ORDER}, as in [U1,Z3]")
    if len(words) > MAX_FACTORS:
        raise ValueError(f"has over {MAX_FACTORS} factors. Drop some")
    return words


def charge(value: Any) -> Any:
    """Read one charge, which under several factors is a list."""
    numbers = [finite(x) for x in listed(value)]
    if not numbers or max(map(abs, numbers)) > MAX_CHARGE:
        raise ValueError(f"must have charges from -{MAX_CHARGE} to {MAX_CHARGE}")
    return numbers if numbers[1:] else numbers[0]


def field_charges(name: str, value: Any) -> Any:
    """Read a field's charges, or that they are free."""
    field = FIELDS[name]
    count = "one" if field.is_scalar else "two or three" if field.default else "three"
    if isinstance(value, str) and value[:1].isalpha():
        if (word := value.casefold().replace("-", "_")) in FREE:
            return word
        numbers = f"{count} number{'s' * (not field.is_scalar)}"
        raise ValueError(f"is neither {numbers} nor free. {suggest(value, FREE)}")
    if field.is_scalar:
        return charge(value)
    if not isinstance(value, list) or len(value) not in (3, 2 if field.default else 3):
        raise ValueError(f"must be {count} charges in square brackets, as in [2,1,0], or free")
    return list(map(charge, value))


def flavons(value: Any) -> dict[str, Any]:
    """Read `model.flavons`."""
    if not isinstance(value, dict):
        raise ValueError("must give each flavon's name and charge, as in {epsilon: -1, eta: 1}")
    given = {str(name): x for name, x in value.items() if x is not None}
    if not 0 < len(given) <= len(DEGREES):
        raise ValueError(f"must name 1 to {len(DEGREES)} flavons")
    for name in given:
        if not re.fullmatch("[A-Za-z][A-Za-z0-9_]{0,29}", name):
            raise KeyProblem(
                name, "a name is a letter, then up to 29 letters, digits or _. Rename it"
            )
        if is_taken(name):
            raise KeyProblem(name, "a result or a formula already has this name. Rename the flavon")
    return {name: _keyed(name, charge, x) for name, x in given.items()}


def powers(value: Any) -> dict[str, Any]:
    """Read `model.powers`."""
    if not isinstance(value, dict):
        raise ValueError(f"must be a mapping, with keys from {', '.join(MATRICES)}")
    check_keys(value, MATRICES, "matrix")
    return {name: _keyed(name, _matrix, x) for name, x in value.items() if x is not None}


def _keyed(key: str, read: Any, value: Any) -> Any:
    try:
        return read(value)
    except ValueError as error:
        raise KeyProblem(key, f"{str(value).replace(chr(39), '')[:80]} {error}") from None


def _matrix(value: Any) -> list[list[Any]]:
    if not (isinstance(value, list) and value and all(isinstance(row, list) for row in value)):
        raise ValueError("must be a list of rows, as in [[4,3,zero],[3,2,1],[zero,1,0]]")
    return [[_entry(x) for x in row] for row in value]


def _entry(value: Any) -> Any:
    if str(value).casefold() == "zero":
        return "zero"
    try:
        numbers = [finite(x) for x in listed(value)]
    except ValueError:
        numbers = []
    if not numbers or not 0 <= min(numbers) <= max(numbers) <= MAX_POWER:
        raise ValueError(f"has {value}. Write a power from 0 to {MAX_POWER}, or zero for no entry")
    return numbers if numbers[1:] else numbers[0]


def read_symmetry(words: Sequence[str] | None, named: Mapping[str, Any] | None) -> Symmetry:
    """Put the factors and the flavons together."""
    orders = tuple(0 if word == "U1" else int(word[1:]) for word in words or ["U1"])
    if named is None and orders[1:]:
        raise InputError(
            f"model.symmetry has {len(orders)} factors, so model.flavons must give each flavon a "
            "charge under each, as in {epsilon1: [-1,0], epsilon2: [0,-1]}."
        )
    given = (named or {"epsilon": -1}).items()
    return Symmetry(orders, tuple(_vector(f"model.flavons.{k}", x, orders) for k, x in given))


def _vector(key: str, value: Any, orders: Sequence[int]) -> tuple[float, ...]:
    numbers = [0.0] * len(orders) if value == 0 else listed(value)
    shown = ",".join(f"{x:g}" for x in listed(value))
    if len(numbers) != len(orders):
        wanted = f"a list of {len(orders)}" if orders[1:] else "one number"
        raise InputError(
            f"{key} has the charge [{shown}], and must be one charge for each factor of "
            f"model.symmetry. Write {wanted}, or change that."
        )
    for order in (order for order, x in zip(orders, numbers, strict=True) if order and x % 1):
        raise InputError(f"{key} has the charge [{shown}]. Under Z{order}, give a whole number.")
    return tuple(map(float, numbers))


def held_charges(name: str, given: Any, symmetry: Symmetry) -> Charges:
    """Give a field's fixed charges as a model holds them."""
    each = [given] * 3 if FIELDS[name].is_scalar else given
    vectors = [_vector(f"model.charges.{name}", x, symmetry.orders) for x in each]
    vectors.append((math.nan,) * len(symmetry.orders))
    first, second, third, *_ = (x if x[1:] else x[0] for x in vectors)
    return first, second, third


def held_powers(coupling: Coupling, rows: list[list[Any]], count: int) -> list[list[Products]]:
    """Give a matrix of the powers of `count` flavons as a model holds it."""
    key = f"model.powers.{coupling.key}"
    heights, widths = ((2, 3) if x.default else (3,) for x in (coupling.rows, coupling.columns))
    width = len(rows[0])
    if len(rows) not in heights or width not in widths or any(len(x) != width for x in rows):
        other = f", or {min(heights)} rows of 2 for two right-handed neutrinos" * (2 in widths)
        raise InputError(
            f"{key} has rows of {', '.join(str(len(x)) for x in rows)}. Give 3 rows of 3{other}."
        )
    if coupling.symmetric and rows != [list(column) for column in zip(*rows, strict=True)]:
        raise InputError(f"{key} is not symmetric, as {coupling.symbol} must be. Correct it.")
    for i, x in ((i, x) for i, row in enumerate(rows) for x in row if x not in (0, "zero")):
        if len(listed(x)) != count:
            raise InputError(
                f"{key} has {x} in row {i + 1}, but there are {count} flavons. Give one power for "
                "each, in the order of model.flavons."
            )
    return [
        [() if x == "zero" else (tuple(listed(x or [0.0] * count)),) for x in row] for row in rows
    ]
