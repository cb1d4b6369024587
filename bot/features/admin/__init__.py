"""`/hearts-admin`: server settings and moderation tools."""

from bot.features.admin import moderation, server
from bot.interactions.commands import SlashCommandSpec
from bot.interactions.feature import BotFeature
from bot.ui.custom_ids import ComponentAction

FEATURE = BotFeature(
    commands=[
        SlashCommandSpec(
            "hearts-admin",
            "Manage Hearts in this server",
            server.handle_admin_request,
            is_server_only=True,
            is_moderator_only=True,
        )
    ],
    tap_handlers={
        ComponentAction.ADMIN: server.handle_admin_request,
        ComponentAction.MODERATE: moderation.handle_moderation,
    },
)
