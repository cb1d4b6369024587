"""Finished deals: sharing a deal code, posting or replaying a deal, and watching computers play."""

from bot.features.deals import hand_history, posting, replays
from bot.interactions.commands import SlashCommandSpec
from bot.interactions.feature import BotFeature
from bot.interactions.pages import make_page_handler
from bot.ui.custom_ids import ComponentAction
from bot.ui.location import Screen
from bot.ui.options import CommandParameter

_CODE_PARAMETER = CommandParameter(
    "code", "A deal code, from Copy deal details. Leave it out to go on with your last replay", str
)

FEATURE = BotFeature(
    commands=[
        SlashCommandSpec(
            "hearts-replay", "Play the same cards as a friend did", replays.handle_replay_command, [_CODE_PARAMETER]
        ),
        SlashCommandSpec("hearts-watch", "Watch the computers play a hand, cards face up", replays.handle_watch_hand),
    ],
    tap_handlers={
        ComponentAction.DEAL_DETAILS: make_page_handler(Screen.DEAL_DETAILS),
        ComponentAction.REPLAY: replays.handle_replay_hand,
        ComponentAction.POST_HAND: posting.handle_post_hand_to_channel,
        ComponentAction.SAME_CARDS: replays.handle_replay_posted_hand,
        ComponentAction.WATCH: replays.handle_watch_hand,
        ComponentAction.STEP: replays.handle_watch_step,
        ComponentAction.BACK_TO_MATCH: replays.handle_back_to_match,
    },
    pages={Screen.DEAL_DETAILS: hand_history.load_deal_details_page},
)
