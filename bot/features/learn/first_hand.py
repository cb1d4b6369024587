"""The guided first hand: its table, its computer moves and its end page."""

from dataclasses import replace

from bot.displays.screens import PageContext
from bot.interactions.request import InteractionRequest
from bot.interactions.single_hands import open_single_hand_table
from bot.tables.computers import ComputerMoveService
from bot.ui import controls
from bot.ui.content import ButtonStyle, MessageContent, build_action_rows, join_lines
from bot.ui.custom_ids import ComponentAction
from bot.ui.formatting import format_moon_rule, format_subtext, join_with_and, pluralize
from bot.ui.images import build_hand_scores_image
from hearts import first_hand
from hearts.board import Board
from hearts.cards import QUEEN_OF_SPADES, Cards, Suit, filter_by_suit
from hearts.options import Level, PlaySpeed, TableOptions
from hearts.table import lobby
from hearts.table.mode import TableMode
from hearts.table.state import Table
from hearts.view import SeatView

# The slowest speed, so that a learner sees every card played.
FIRST_HAND_OPTIONS = TableOptions(level=Level.STANDARD, speed=PlaySpeed.STATELY)


async def start_tutorial_hand(request: InteractionRequest) -> None:
    person_id = request.person.id
    table = lobby.create_lobby_table(request.channel_ref, FIRST_HAND_OPTIONS, person_id, request.now)
    table = lobby.create_preset_hand_table(
        table, TableMode.FIRST_HAND, first_hand.DEAL, first_hand.DIRECTION, first_hand.LEARNER_SEAT
    )
    await open_single_hand_table(request, replace(table, assisted_people=frozenset({person_id})))
    await request.save_options_or_preferences(preferences=replace(request.person.preferences, opened_first_hand=True))


async def choose_tutorial_move(computers: ComputerMoveService, table: Table, level: Level, view: SeatView) -> Cards:
    return first_hand.get_scripted_tutorial_move(view) or await computers.compute_move(level, view)


async def load_tutorial_end_page(page_context: PageContext) -> MessageContent | None:
    context = page_context.build_screen_context()
    board = context.table.board
    if not board.over:
        return None
    own_score, lowest_score = board.scores[first_hand.LEARNER_SEAT], min(board.scores)
    winner_names = context.format_seat_names(seat for seat, score in enumerate(board.scores) if score == lowest_score)
    text = join_lines(
        f"🎓 **Your score is {own_score}.** {_format_points_taken(board)}",
        f"The lowest score is best, so this hand goes to {winner_names}. A match adds up hands until somebody reaches "
        f"{board.rules.target}, and the lowest total wins.",
        format_subtext(f"One twist is left, **shooting the moon**. {format_moon_rule(board.rules)}"),
    )
    buttons = build_action_rows(
        [
            context.build_button("Play a match", ComponentAction.NEW_TABLE, "private", ButtonStyle.SUCCESS),
            context.build_button("Learn more", ComponentAction.LEARN),
        ],
        [controls.build_review_button(context, board.hand_index)],
        controls.build_persistent_buttons(context),
    )
    return MessageContent(text, buttons, build_hand_scores_image(context, board), context.preferences.four_colours)


def _format_points_taken(board: Board) -> str:
    pile = board.piles[first_hand.LEARNER_SEAT]
    heart_count = len(filter_by_suit(pile, Suit.HEARTS))
    parts = ["the Q♠ (13)"] if QUEEN_OF_SPADES in pile else []
    if heart_count:
        parts.append(f"{pluralize(heart_count, 'heart')} ({heart_count})" if parts else pluralize(heart_count, "heart"))
    return f"You took {join_with_and(parts)}." if parts else "You took no heart, and no queen."
