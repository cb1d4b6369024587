"""The page that `/hearts-learn` opens."""

from bot.displays.screens import PageContext
from bot.features.learn import first_hand
from bot.features.rules import QUICK_START_IMAGE
from bot.interactions.pages import show_page
from bot.interactions.request import InteractionRequest
from bot.ui.content import Button, ButtonStyle, MessageContent, build_action_rows, join_lines
from bot.ui.custom_ids import ComponentAction, CustomId
from bot.ui.location import Screen
from data import matches

FIRST_HAND_ARGUMENT = "first"


async def handle_learn_request(request: InteractionRequest) -> None:
    if request.custom_id.argument == FIRST_HAND_ARGUMENT:
        await first_hand.start_tutorial_hand(request)
    else:
        await show_page(request, Screen.LEARN)


async def load_learn_home_page(page_context: PageContext, detail: str) -> MessageContent:
    person = page_context.person
    has_unfinished_first_hand = any(
        match.mode.capabilities.is_guided
        for match in await matches.fetch_unfinished_matches(page_context.services.db, person.id)
    )
    is_first_hand_next = has_unfinished_first_hand or not person.preferences.opened_first_hand
    text = join_lines(
        "### Learn Hearts",
        "**Never played?** A guided first hand takes five minutes, with no clock." if is_first_hand_next else "",
        "**Know the rules?** A puzzle asks for the best card, and then says why.",
    )
    label = "Go on with your first hand" if has_unfinished_first_hand else "Play a first hand"
    first_hand_button = Button(label, CustomId(ComponentAction.LEARN, argument=FIRST_HAND_ARGUMENT))
    puzzles_button = Button("Puzzles", CustomId(ComponentAction.PUZZLE))
    next_button, other_button = (
        (first_hand_button, puzzles_button) if is_first_hand_next else (puzzles_button, first_hand_button)
    )
    is_standalone = page_context.display is None  # A panel's Menu already leads to the rule book.
    rows = build_action_rows(
        [next_button._replace(style=ButtonStyle.SUCCESS), other_button],
        [
            Button("How to play", CustomId(ComponentAction.RULES)),
            Button("Playing well", CustomId(ComponentAction.RULES, argument="advice")),
        ]
        if is_standalone
        else [],
        [Button("Watch a hand", CustomId(ComponentAction.WATCH))],
    )
    return MessageContent(text, rows, QUICK_START_IMAGE)
