"""Creating a table, filling its seats, and rematches."""

from bot.features.lobby import creation, handlers, newcomers, player_notifications, rematch
from bot.features.lobby.player_notifications import build_lobby_subscription_button
from bot.features.lobby.screens import build_lobby_page, build_public_lobby_message, format_posting_problem
from bot.interactions.commands import SlashCommandSpec
from bot.interactions.feature import BotFeature
from bot.interactions.table_request import make_toggle_handler
from bot.ui.custom_ids import ComponentAction
from hearts.table.lobby import set_auto_deal_when_full, set_table_locked

__all__ = [
    "FEATURE",
    "build_lobby_page",
    "build_lobby_subscription_button",
    "build_public_lobby_message",
    "format_posting_problem",
]

FEATURE = BotFeature(
    commands=[
        SlashCommandSpec(
            "hearts",
            "Open a table, or bring your hand back",
            creation.handle_hearts_command,
            creation.PARAMETERS,
            is_self_acknowledging=True,
        )
    ],
    tap_handlers={
        ComponentAction.NEW_TABLE: creation.handle_new_table,
        ComponentAction.REMATCH: rematch.handle_rematch,
        ComponentAction.JOIN: handlers.handle_join_table,
        ComponentAction.DEAL: handlers.handle_start_match,
        ComponentAction.NEWCOMER: newcomers.handle_newcomer_answer,
        ComponentAction.OPTION: handlers.handle_table_option_change,
        ComponentAction.HOUSE_RULE: handlers.handle_house_rule_change,
        ComponentAction.ADD_SEATS: handlers.handle_switch_to_cancellation_game,
        ComponentAction.INVITE: handlers.handle_invite_players,
        ComponentAction.REMOVE: handlers.handle_remove_player,
        ComponentAction.CALL_PLAYERS: player_notifications.handle_call_for_players,
        ComponentAction.NOTIFY: player_notifications.handle_lobby_subscription,
        ComponentAction.AUTO_DEAL: make_toggle_handler(set_auto_deal_when_full),
        ComponentAction.LOCK: make_toggle_handler(set_table_locked),
        ComponentAction.PARTNER: handlers.handle_partner_choice,
    },
)
