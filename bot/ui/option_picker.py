"""Components for selecting an option and then its value."""

from collections.abc import Callable, Sequence
from itertools import batched
from typing import Any

from bot.ui.content import ActionRow, Button, SelectChoice, SelectMenu, build_action_rows, join_lines
from bot.ui.custom_ids import CustomId
from bot.ui.formatting import format_subtext
from bot.ui.options import TableOptionSpec, get_table_option_spec
from bot.ui.overflow import build_overflow_select

VALUES_PER_ROW, MAX_VALUE_BUTTONS = 4, 5


def build_table_option_picker(
    options: Sequence[TableOptionSpec],
    get_value: Callable[[str], Any],
    selected_name: str,
    build_custom_id: Callable[[str], CustomId],
) -> tuple[ActionRow, ...]:
    """Return a select menu of `options` and, if `selected_name` is set, a button for each of its values.

    The select menu's values are option names, and each button's argument is `name/value`. More than
    `MAX_VALUE_BUTTONS` values are put in a second select menu.
    """
    choices = tuple(
        SelectChoice(_format_current_setting(option, get_value), option.name, option.description) for option in options
    )
    if not selected_name:
        return build_action_rows([SelectMenu("Choose what to change", build_custom_id(""), choices)])
    option = get_table_option_spec(options, selected_name)
    value_buttons = [
        Button(
            f"{label} ✓" if value == get_value(selected_name) else label,
            build_custom_id(f"{selected_name}/{option.format_key(value)}"),
        )
        for value, label in option.labels.items()
    ]
    option_select = SelectMenu(_format_current_setting(option, get_value), build_custom_id(""), choices)
    if len(value_buttons) > MAX_VALUE_BUTTONS:
        value_select = build_overflow_select("Choose a value", value_buttons, option_select.custom_id.match_id)
        return build_action_rows([option_select], [value_select])
    return build_action_rows([option_select], *batched(value_buttons, VALUES_PER_ROW, strict=False))


def format_option_help(options: Sequence[TableOptionSpec], selected_name: str) -> str:
    if not selected_name:
        return ""
    option = get_table_option_spec(options, selected_name)
    notes = (format_subtext(f"**{option.labels[value]}:** {note}") for value, note in option.notes.items())
    return join_lines(f"**{option.title}:** {option.description}", *notes)


def _format_current_setting(option: TableOptionSpec, get_value: Callable[[str], Any]) -> str:
    return f"{option.title}: {option.labels[get_value(option.name)]}"
