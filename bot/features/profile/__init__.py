"""`/hearts-stats`: a person's profile and statistics."""

from functools import partial

import discord

from bot.features.coach import ReviewQueue
from bot.features.profile import handlers
from bot.interactions.commands import SlashCommandSpec
from bot.interactions.feature import BotFeature
from bot.ui.custom_ids import ComponentAction
from bot.ui.location import Screen
from bot.ui.options import CommandParameter

_PLAYER_PARAMETER = CommandParameter("player", "Whose statistics, if not your own", discord.User)


def create_profile_feature(review_queue: ReviewQueue) -> BotFeature:
    handler = partial(handlers.handle_profile_request, review_queue)
    return BotFeature(
        commands=[
            SlashCommandSpec(
                "hearts-stats", "Matches, hands, daily results and head-to-head", handler, [_PLAYER_PARAMETER]
            )
        ],
        tap_handlers={ComponentAction.STATS: handler},
        pages={Screen.PROFILE: handlers.load_profile_page},
    )
