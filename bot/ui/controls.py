"""Builders for the buttons that several screens share."""

from collections.abc import Callable, Iterable

from bot.ui.content import ActionRow, Button, ButtonStyle
from bot.ui.context import ScreenContext
from bot.ui.custom_ids import ComponentAction, CustomId
from bot.ui.intermission import INTERMISSION_LABEL
from bot.ui.location import Screen
from bot.ui.panel_state import PanelStatus
from hearts.table.view import TableView

CONFIRM_ARGUMENT = "sure"
END_NOW, END_LATER = "now", "later"  # Button arguments that record what the user confirmed.


def build_pagination_buttons(
    page_index: int,
    page_count: int,
    build_custom_id: Callable[[int], CustomId],
    labels: tuple[str, str] = ("◀ Back", "Next ▶"),
) -> list[Button]:
    """Return the previous and next buttons, or [] if there is only one page.

    Both are present on every page, so that their positions are constant.
    """
    previous_button = Button(labels[0], build_custom_id(max(page_index - 1, 0)), enabled=page_index > 0)
    return (
        [previous_button, Button(labels[1], build_custom_id(page_index + 1), enabled=page_index + 1 < page_count)]
        if page_count > 1
        else []
    )


def build_my_hand_button(context: ScreenContext, style: ButtonStyle = ButtonStyle.SECONDARY) -> Button:
    return context.build_button("My hand", ComponentAction.HAND, style=style)


def build_back_to_hand_button(
    context: ScreenContext, rows_above: Iterable[ActionRow], is_viewer_awaited: bool
) -> Button:
    """Return the My hand button, highlighted if `is_viewer_awaited` or nothing in `rows_above` is.

    It is never highlighted once the match is over.
    """
    has_highlighted_button = any(
        isinstance(control, Button) and control.style == ButtonStyle.SUCCESS for row in rows_above for control in row
    )
    is_next_step = not context.table.over and (is_viewer_awaited or not has_highlighted_button)
    return build_my_hand_button(context, ButtonStyle.SUCCESS if is_next_step else ButtonStyle.SECONDARY)


def build_persistent_buttons(context: ScreenContext, is_menu_open: bool = False, is_hand: bool = False) -> list[Button]:
    """Return the Menu button and, if `is_hand` or the viewer has used it, the Intermission button.

    If `is_menu_open`, the Menu button has an empty argument, which closes the menu.
    """
    menu_button = (
        context.build_button("Menu", ComponentAction.PAGE)
        if is_menu_open
        else context.build_screen_button("Menu", Screen.MENU)
    )
    if not (is_hand or context.preferences.has_intermission_everywhere):
        return [menu_button]
    return [menu_button, context.build_button(INTERMISSION_LABEL, ComponentAction.INTERMISSION, "on")]


def build_back_to_match_button(context: ScreenContext) -> Button | None:
    return (
        context.build_button("Back to my match", ComponentAction.BACK_TO_MATCH, style=ButtonStyle.SUCCESS)
        if context.table.source_table_id
        else None
    )


def build_table_lock_button(context: ScreenContext) -> Button:
    return (
        context.build_button("Unlock", ComponentAction.LOCK, "off")
        if context.table.locked
        else context.build_button("Lock", ComponentAction.LOCK, "on")
    )


def build_start_new_match_button(context: ScreenContext, status: PanelStatus) -> Button | None:
    return (
        context.build_screen_button("Leave and start anew", Screen.START_NEW_MATCH, status.new_match_offer)
        if status.new_match_offer
        else None
    )


def build_join_or_resume_button(context: ScreenContext) -> Button | None:
    """Return the button with which a viewer who is not playing starts or resumes play, or None."""
    table = context.table
    if table.seat_state and table.seat_state.covered:
        return build_my_hand_button(context, ButtonStyle.SUCCESS)
    if table.is_explicitly_paused and context.is_at_table and not table.capabilities.is_synchronized:
        return context.build_button("Resume", ComponentAction.PAUSE, "off", ButtonStyle.SUCCESS)
    return build_join_button(context, ButtonStyle.SUCCESS)


def build_join_button(context: ScreenContext, style: ButtonStyle = ButtonStyle.SECONDARY) -> Button | None:
    return context.build_button("Join", ComponentAction.JOIN, style=style) if context.table.can_join else None


def build_review_button(context: ScreenContext, hand_index: int) -> Button | None:
    """Return the button that opens a finished hand in the viewer, or None if it is sealed from this person."""
    is_hidden = context.is_sealed and context.table.find_seat_in_hand(hand_index) is None
    return None if is_hidden else context.build_button("Review", ComponentAction.REVIEW, hand_index)


def build_share_hand_button(context: ScreenContext, hand_index: int) -> Button | None:
    table = context.table
    can_post = (
        not context.is_sealed
        and table.find_seat_in_hand(hand_index) is not None
        and hand_index not in table.posted_hands
    )
    return context.build_button("Post hand", ComponentAction.POST_HAND, hand_index) if can_post else None


def has_match_report(table: TableView) -> bool:
    has_played = any(table.find_seat_in_hand(board.hand_index) is not None for board in table.finished_boards)
    return table.over and table.capabilities.has_result and table.rules.has_review and has_played


def build_match_report_button(context: ScreenContext) -> Button | None:
    return context.build_button("Match report", ComponentAction.REPORT) if has_match_report(context.table) else None


def build_deal_buttons(context: ScreenContext, hand_index: int) -> list[Button | None]:
    table = context.table
    if context.is_sealed:
        return []
    replay_label = "Replay this deal" if table.rules.hands == 1 else f"Replay this deal (hand {hand_index + 1})"
    return [
        context.build_button(replay_label, ComponentAction.REPLAY, hand_index)
        if table.over or not table.is_multiplayer
        else None,
        context.build_button("Copy deal details", ComponentAction.DEAL_DETAILS, hand_index),
    ]


def build_standings_button(context: ScreenContext) -> Button | None:
    tournament_link = context.table.tournament
    return (
        context.build_button("Standings", ComponentAction.TOURNAMENT, f"{tournament_link.id}/standings")
        if tournament_link
        else None
    )


def build_daily_deal_button(context: ScreenContext) -> Button:
    return context.build_button("Today's deal", ComponentAction.DAILY)
