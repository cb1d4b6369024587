"""The details of a finished hand's deal, as text to copy."""

from bot.ui import controls
from bot.ui.content import MessageContent, build_action_rows, join_lines
from bot.ui.context import ScreenContext
from bot.ui.custom_ids import ComponentAction
from bot.ui.formatting import format_game_title
from bot.ui.house_rules import format_house_rules_line
from bot.ui.names import abbreviate_names
from hearts.board import Board
from hearts.cards import Cards, format_card_codes
from hearts.rules import Moon

MAX_NAME_LENGTH = 9  # In characters. A hand's history contains about thirty names.
_MOON_RULE_LABELS = {Moon.ADD: "adds", Moon.SUBTRACT: "subtracts", Moon.BEST: "suits the shooter"}


def build_deal_details_page(
    context: ScreenContext, board: Board, passes: tuple[Cards, ...], code: str
) -> MessageContent:
    """Return the deal's options, history, scores and `code` as plain text.

    It has no Markdown, because mobile clients copy a message's raw text.
    """
    rules = board.rules
    options_line = (
        f"{format_game_title(rules)}, {rules.players} players, {context.table.options.level} computers, "
        f"moon {_MOON_RULE_LABELS[rules.moon]}, to {rules.target}, pass {board.direction}"
    )
    names = abbreviate_names(context.badges, MAX_NAME_LENGTH)
    scores = ", ".join(f"{names[seat]} {score}" for seat, score in enumerate(board.scores))
    text = join_lines(
        options_line,
        format_house_rules_line(rules),
        *_format_deal_history(context, board, passes),
        f"Scores: {scores}",
        f"To play it: /hearts-replay code: {code}",
    )
    buttons = [
        context.build_button("Just the code", ComponentAction.DEAL_DETAILS, f"{board.hand_index}/alone"),
        controls.build_review_button(context, board.hand_index),
    ]
    return MessageContent(text, build_action_rows(buttons))


def _format_deal_history(context: ScreenContext, board: Board, passes: tuple[Cards, ...]) -> list[str]:
    names = abbreviate_names(context.badges, MAX_NAME_LENGTH)
    pass_lines = [
        f"{names[seat]} passed {format_card_codes(cards)} to {names[board.get_pass_receiver(seat)]}"
        for seat, cards in enumerate(passes)
        if cards
    ]
    trick_lines = [
        f"{trick_number}) {names[trick[0].seat]} led {format_card_codes(card for _, card in trick)}, "
        f"{'' if board.find_winning_play(trick) else 'no winner, '}to {names[board.get_trick_taker(trick)]}"
        for trick_number, trick in enumerate(board.tricks, 1)
    ]
    left_over = (
        [f"Left over: {format_card_codes(board.undealt_cards)}, to {names[board.trick_takers[0]]}"]
        if board.undealt_cards
        else []
    )
    return [*pass_lines, *trick_lines, *left_over]
