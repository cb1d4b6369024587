"""Lobby and panel text about newcomer help, and the prompt that offers it."""

from bot.ui.content import Button
from bot.ui.context import ScreenContext
from bot.ui.custom_ids import ComponentAction
from bot.ui.formatting import format_subtext, join_with_and
from hearts.cards import QUEEN_OF_SPADES, Cards
from hearts.counting import takes_queen_needlessly
from hearts.table.view import TableView

HELP_TEXT, UNTIMED_HELP_TEXT = "hints and extra time", "hints"


def should_show_newcomer_prompt(context: ScreenContext) -> bool:
    """Return whether to ask the viewer if they are new to Hearts.

    The host of a public lobby has no panel yet, so the lobby message displays the host's prompt.
    """
    table = context.table
    person = table.host if table.viewer is None else table.viewer
    return person in table.pending_newcomer_prompts and person in table.participants


def format_newcomer_prompt(context: ScreenContext) -> str:
    """Return the newcomer prompt or, once the viewer has answered yes, a pointer to the guided hand."""
    table = context.table
    if should_show_newcomer_prompt(context):
        if table.viewer is None:
            return f"🌱 New to Hearts, {context.format_person_name(table.host)}? Tap **I'm new**."
        is_timed = table.channel_ref.public and table.options.clock
        return f"🌱 New to Hearts? Tap **I'm new** for {HELP_TEXT if is_timed else UNTIMED_HELP_TEXT}."
    needs_guide = table.viewer in table.assisted_people and not context.preferences.opened_first_hand
    return format_subtext("/hearts-learn has a guided first hand." if needs_guide else "")


def build_newcomer_yes_button(context: ScreenContext) -> Button | None:
    return (
        context.build_button("I'm new", ComponentAction.NEWCOMER, "on")
        if should_show_newcomer_prompt(context)
        else None
    )


def format_newcomer_lobby_note(context: ScreenContext) -> str:
    table = context.table
    newcomer_ids = [person for person in table.people if person in table.assisted_people]
    if not newcomer_ids:
        return ""
    is_only_viewer = newcomer_ids == [table.viewer]
    subject = "You" if is_only_viewer else join_with_and(map(context.format_person_name, newcomer_ids))
    verb = "is" if len(newcomer_ids) == 1 and not is_only_viewer else "are"
    was_rated = table.options.rated and table.options.is_rating_eligible(len(table.people))
    return f"🌱 {subject} {verb} new to Hearts{', so it is unrated' if was_rated else ''}."


def needs_queen_warning(table: TableView, cards: Cards) -> bool:
    """Return whether the viewer must confirm playing `cards` with a second tap."""
    view = table.seat_view
    return bool(
        view and table.viewer in table.assisted_people and len(cards) == 1 and takes_queen_needlessly(view, cards[0])
    )


def format_queen_warning(table: TableView, raised_cards: Cards) -> str:
    if not needs_queen_warning(table, raised_cards):
        return ""
    [card], cost = raised_cards, table.rules.get_penalty(QUEEN_OF_SPADES)
    risk = "You may win your own Q♠" if card == QUEEN_OF_SPADES else f"The {card} can take the Q♠"
    return f"⚠️ {risk}, and she costs {cost}. Tap it again if you mean it."
