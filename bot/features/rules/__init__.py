"""`/hearts-rules`: the rule book."""

from bot.features.rules.pages import load_rules_page
from bot.features.rules.screens.table_rules import QUICK_START_IMAGE
from bot.interactions.commands import SlashCommandSpec
from bot.interactions.feature import BotFeature
from bot.interactions.pages import make_page_handler
from bot.ui.custom_ids import ComponentAction
from bot.ui.location import Screen

__all__ = ["FEATURE", "QUICK_START_IMAGE"]

FEATURE = BotFeature(
    commands=[SlashCommandSpec("hearts-rules", "How to play, in a few short pages", make_page_handler(Screen.RULES))],
    tap_handlers={ComponentAction.RULES: make_page_handler(Screen.RULES)},
    pages={Screen.RULES: load_rules_page},
)
