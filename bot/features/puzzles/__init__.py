"""The puzzles feature: bundled puzzles, and puzzles made from a person's own mistakes."""

from bot.features.puzzles import handlers
from bot.features.puzzles.screens import build_category_button
from bot.interactions.feature import BotFeature
from bot.ui.custom_ids import ComponentAction
from bot.ui.location import Screen

__all__ = ["FEATURE", "build_category_button"]

FEATURE = BotFeature(
    tap_handlers={
        ComponentAction.PUZZLE: handlers.handle_puzzle_tap,
        ComponentAction.SOLVE: handlers.handle_puzzle_answer,
    },
    pages={Screen.PUZZLES: handlers.load_puzzle_page},
)
