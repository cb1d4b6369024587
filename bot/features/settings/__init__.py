"""`/hearts-settings`: per-person settings."""

from bot.features.settings import handlers
from bot.features.settings.autoplay_prompt import AUTOPLAY_PROMPT_TEXT, AutoplayPromptListener, build_autoplay_button
from bot.interactions.commands import SlashCommandSpec
from bot.interactions.feature import BotFeature
from bot.services import Services
from bot.ui.custom_ids import ComponentAction
from bot.ui.location import Screen

__all__ = ["AUTOPLAY_PROMPT_TEXT", "build_autoplay_button", "create_settings_feature"]


def create_settings_feature(services: Services) -> BotFeature:
    return BotFeature(
        commands=[
            SlashCommandSpec(
                "hearts-settings", "Your own settings, such as text only, and your data", handlers.handle_user_settings
            )
        ],
        tap_handlers={ComponentAction.SETTING: handlers.handle_user_settings},
        pages={Screen.SETTINGS: handlers.load_settings_page},
        table_listeners=[AutoplayPromptListener(services)],
    )
