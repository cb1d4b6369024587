"""A select menu that holds the buttons for which a screen has no room."""

from collections.abc import Iterable

from bot.ui.content import Button, SelectChoice, SelectMenu
from bot.ui.custom_ids import ComponentAction, CustomId


def build_overflow_select(placeholder: str, buttons: Iterable[Button | None], match_id: int = 0) -> SelectMenu | None:
    """Return a select menu in which each choice acts as one of `buttons`, or None if there are none.

    A message can have only one, because custom ids must be unique within a message.
    """
    choices = tuple(SelectChoice(button.label, str(button.custom_id)) for button in buttons if button)
    return SelectMenu(placeholder, CustomId(ComponentAction.OVERFLOW, match_id), choices) if choices else None


def resolve_overflow_choice(select_id: CustomId, value: str) -> CustomId:
    """Return the custom id of the button that `value` stands for. It inherits the match id of `select_id`."""
    button_id = CustomId.parse(value)
    return button_id._replace(match_id=button_id.match_id or select_id.match_id)
