"""SQL conditions that select matches by their mode's capabilities."""

from collections.abc import Callable

from hearts.table.mode import ModeCapabilities, TableMode


def build_match_mode_sql_condition(predicate: Callable[[ModeCapabilities], bool]) -> str:
    """Return an SQL condition on `matches.mode` that selects the modes whose capabilities satisfy `predicate`."""
    return f"mode IN ({', '.join(repr(mode.value) for mode in TableMode if predicate(mode.capabilities))})"
