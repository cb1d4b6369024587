"""Select and build the page that a panel shows."""

from dataclasses import replace

from bot.features.lobby import build_lobby_page, format_posting_problem
from bot.features.play.screens.hand import build_player_hand_page, build_spectator_page
from bot.features.play.screens.menu import build_table_menu_page, format_turn_reminder
from bot.features.play.screens.prompts import build_table_prompts
from bot.features.play.screens.summary import build_hand_summary_page, build_match_end_page
from bot.ui import controls
from bot.ui.content import MessageContent, build_action_rows, join_lines, limit_green_buttons
from bot.ui.context import ScreenContext
from bot.ui.formatting import format_subtext
from bot.ui.intermission import build_intermission_screen
from bot.ui.location import MENU_SCREENS
from bot.ui.panel_state import PanelStatus
from bot.ui.text_only import apply_image_preference
from hearts.table.state import TablePhase

INACTIVE_PANEL_TEXT = "💤 No longer updating. Tap any button to wake it."


def build_panel_content(context: ScreenContext, status: PanelStatus) -> MessageContent:
    content = apply_image_preference(_build_current_screen(context, status), context.preferences, context.image_limit)
    return replace(content, build_text_only=lambda: build_panel_content(context.as_text_only(), status))


def _build_current_screen(context: ScreenContext, status: PanelStatus) -> MessageContent:
    location = status.location
    if location.is_intermission:
        return build_intermission_screen(context.preferences.intermission, context.table.id)
    warning = INACTIVE_PANEL_TEXT if status.is_expiring else f"⚠️ {status.notice}" if status.notice else ""
    if location.screen.is_page and status.page:
        return _embed_page_in_panel(context, status.page, warning)
    content = _build_table_page(context, status, warning)
    if location.screen in MENU_SCREENS:
        content = build_table_menu_page(context, location, content, warning)
    text = join_lines(content.text, format_subtext(format_posting_problem(context)))
    return replace(content, text=text, four_colours=context.preferences.four_colours)


def _embed_page_in_panel(context: ScreenContext, page: MessageContent, warning: str) -> MessageContent:
    """Return `page` with the panel's prompts, `warning` and navigation buttons added.

    Its buttons are given the table's ID, so that the pages that they open are also shown on this panel.
    """
    match_id = context.table.id
    page_rows = (
        tuple(
            control._replace(custom_id=control.custom_id._replace(match_id=control.custom_id.match_id or match_id))
            for control in row
        )
        for row in page.rows
    )
    awaiting_text = join_lines(format_turn_reminder(context), *(prompt.text for prompt in build_table_prompts(context)))
    navigation_rows = build_action_rows(
        [
            controls.build_back_to_hand_button(context, page.rows, bool(awaiting_text)),
            *controls.build_persistent_buttons(context),
        ]
    )
    rows = (*limit_green_buttons(page_rows, 0 if awaiting_text else 1), *navigation_rows)
    return replace(page, text=join_lines(awaiting_text, warning, page.text), rows=rows)


def _build_table_page(context: ScreenContext, status: PanelStatus, warning: str) -> MessageContent:
    table = context.table
    if table.phase == TablePhase.LOBBY:
        return build_lobby_page(context, status, warning)
    if table.phase == TablePhase.PLAYING or table.is_showing_last_trick:
        page = (
            build_player_hand_page(context, status, table.seat_view, warning)
            if table.seat_view
            else build_spectator_page(context, status, warning)
        )
        return replace(page, text=join_lines(status.heading, page.text))
    if table.phase == TablePhase.SUMMARY and not status.page:
        return build_hand_summary_page(context, status, warning)
    return (
        replace(status.page, text=join_lines(status.page.text, warning))
        if status.page
        else build_match_end_page(context, warning)
    )
