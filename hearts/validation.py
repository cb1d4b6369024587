"""Argument validation for the public Python API. Each failure raises a `BadArgument` that names the argument."""

from collections.abc import Collection
from enum import Enum
from numbers import Integral
from reprlib import repr as abbreviated_repr

from hearts.errors import BadArgument

MAX_INTEGER = 1_000_000  # The upper bound on a target, a total or a hand count.


def make_argument_error(name: str, expected: str, value: object) -> BadArgument:
    return BadArgument(f"{name} should be {expected}, not {abbreviated_repr(value)}.")


def validate_enum[E: Enum](name: str, enum_type: type[E], value: object) -> E:
    """Return the member of `enum_type` for `value`, which may be a member or a member's value."""
    try:
        return enum_type(value)
    except ValueError:
        raise make_argument_error(
            name, f"one of {', '.join(repr(member.value) for member in enum_type)}", value
        ) from None


def validate_integer(name: str, value: object, minimum: int = 0, maximum: int = MAX_INTEGER) -> int:
    if isinstance(value, bool) or not isinstance(value, int | Integral) or not minimum <= int(value) <= maximum:
        raise make_argument_error(name, f"a whole number from {minimum:,} to {maximum:,}", value)
    return int(value)


def validate_boolean(name: str, value: object) -> bool:
    if value not in (True, False):
        raise make_argument_error(name, "True or False", value)
    return bool(value)


def validate_match_totals(player_count: int, totals: object) -> tuple[int, ...]:
    if not isinstance(totals, Collection) or len(totals) != player_count:
        raise make_argument_error("totals", f"{player_count} numbers, one for each seat", totals)
    return tuple(validate_integer("Each of totals", total, -MAX_INTEGER) for total in totals)
