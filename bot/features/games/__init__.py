"""`/hearts-games`: a person's active games, the server's open tables, and their finished matches."""

from bot.features.games import handlers
from bot.interactions.commands import SlashCommandSpec
from bot.interactions.feature import BotFeature
from bot.ui.custom_ids import ComponentAction
from bot.ui.location import Screen

FEATURE = BotFeature(
    commands=[
        SlashCommandSpec(
            "hearts-games", "Your games, open tables here, and your finished matches", handlers.handle_games_list
        )
    ],
    tap_handlers={ComponentAction.GAMES: handlers.handle_games_list},
    pages={Screen.GAMES: handlers.load_games_list_page},
)
