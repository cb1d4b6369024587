"""Playing at a table: moves, the Menu, and players joining and leaving."""

from functools import partial

from bot.features.play import moves, navigation, presence
from bot.features.play.screens.panel import build_panel_content
from bot.features.play.screens.public import build_public_table_content, build_turn_notification
from bot.interactions.feature import BotFeature
from bot.interactions.pages import handle_back_button
from bot.interactions.table_request import make_toggle_handler
from bot.ui.custom_ids import ComponentAction
from hearts.table.presence import set_table_paused

__all__ = ["FEATURE", "build_panel_content", "build_public_table_content", "build_turn_notification"]

FEATURE = BotFeature(
    tap_handlers={
        ComponentAction.HAND: navigation.handle_show_my_hand,
        ComponentAction.BLANK: navigation.handle_show_my_hand,
        ComponentAction.PAGE: navigation.handle_open_screen,
        ComponentAction.RETURN: handle_back_button,
        ComponentAction.PICK: moves.handle_toggle_pass_card,
        ComponentAction.PASS: moves.handle_pass_cards,
        ComponentAction.PLAY: moves.handle_play_card,
        ComponentAction.PLAY_TWIN: moves.handle_play_card,
        ComponentAction.NEXT: moves.handle_next_hand,
        ComponentAction.UNDO: moves.handle_undo,
        ComponentAction.HINT: moves.handle_hint,
        ComponentAction.LEAVE: presence.handle_leave_table,
        ComponentAction.ADMIT: partial(presence.handle_seat_request_answer, consent=True),
        ComponentAction.DECLINE: partial(presence.handle_seat_request_answer, consent=False),
        ComponentAction.COVER_IDLE: presence.handle_cover_idle_seats,
        ComponentAction.VOTE: presence.handle_vote,
        ComponentAction.PAUSE: make_toggle_handler(set_table_paused),
    }
)
