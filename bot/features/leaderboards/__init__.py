"""The leaderboards feature: each server's leaderboards and the daily post of yesterday's results."""

from bot.features.leaderboards import handlers
from bot.features.leaderboards.daily_posts import DailyLeaderboardPostJob
from bot.features.leaderboards.screens import BOARD_CHOICES
from bot.interactions.commands import SlashCommandSpec
from bot.interactions.feature import BotFeature
from bot.services import Services
from bot.ui.custom_ids import ComponentAction
from bot.ui.location import Screen
from bot.ui.options import CommandParameter

_BOARD_PARAMETER = CommandParameter(
    "board", "Which board", str, [(title, name) for name, title in BOARD_CHOICES.items()]
)


def create_leaderboards_feature(services: Services) -> BotFeature:
    description = "This server's daily results, ratings and season"
    return BotFeature(
        commands=[
            SlashCommandSpec(
                "hearts-leaderboard", description, handlers.show_leaderboard, [_BOARD_PARAMETER], is_server_only=True
            )
        ],
        tap_handlers={ComponentAction.LEADERBOARD: handlers.show_leaderboard},
        pages={Screen.LEADERBOARD: handlers.load_leaderboard_page},
        jobs=[DailyLeaderboardPostJob(services).enqueue_due_posts],
    )
