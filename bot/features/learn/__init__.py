"""`/hearts-learn`: the index page of learning resources, and the guided first hand."""

from functools import partial

from bot.features.learn import first_hand, home
from bot.features.learn.guide import format_tutorial_guide
from bot.interactions.commands import SlashCommandSpec
from bot.interactions.feature import BotFeature
from bot.interactions.pages import make_page_handler
from bot.services import Services
from bot.ui.custom_ids import ComponentAction
from bot.ui.location import Screen
from hearts.table.mode import TableMode


def create_learn_feature(services: Services) -> BotFeature:
    return BotFeature(
        commands=[
            SlashCommandSpec(
                "hearts-learn", "Learn Hearts, from your first hand onwards", make_page_handler(Screen.LEARN)
            )
        ],
        tap_handlers={ComponentAction.LEARN: home.handle_learn_request},
        pages={Screen.LEARN: home.load_learn_home_page},
        choose_move={TableMode.FIRST_HAND: partial(first_hand.choose_tutorial_move, services.computers)},
        headings={TableMode.FIRST_HAND: format_tutorial_guide},
        final_pages={TableMode.FIRST_HAND: first_hand.load_tutorial_end_page},
    )
