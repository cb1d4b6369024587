"""Builds a second try's heading, and the page that compares its result with the original."""

from collections.abc import Mapping
from dataclasses import replace

from bot.features.coach.screens.steps import format_decision_label, format_move_verb
from bot.ui import controls
from bot.ui.content import ButtonStyle, ImageAttachment, MessageContent, build_action_rows, join_lines
from bot.ui.context import ScreenContext
from bot.ui.custom_ids import ComponentAction
from bot.ui.formatting import (
    escape_name,
    format_card_names,
    format_cards,
    format_subtext,
    pluralize,
    sanitize_display_name,
)
from bot.ui.names import disambiguate_names
from hearts.board import Board
from hearts.cards import Cards
from hearts.review import Decision
from hearts.rules import Seat
from render.coach import MoveOutcome, SecondTryScene
from render.scenes import PlayerBadge
from render.text import format_number

RETRY_ACTION, REVIEW_ACTION = "again", "review"


def format_second_try_heading(context: ScreenContext) -> str:
    return format_subtext("A second try, unranked")


def build_second_try_result_page(
    context: ScreenContext,
    first_board: Board,
    decision: Decision,
    chosen: Cards,
    badges_by_seat: Mapping[Seat, PlayerBadge],
) -> MessageContent:
    """Return the page that compares the original hand with the second try.

    `first_board` is how the hand originally ended after `decision`, `chosen` is the new move, and `badges_by_seat`
    holds the other people who played the original hand.
    """
    view, first_chosen = decision
    # A moon's score can depend on the match totals.
    second_board = replace(first_board, tricks=context.table.board.tricks)
    badges = tuple(
        disambiguate_names([badges_by_seat.get(seat, badge) for seat, badge in enumerate(context.raw_badges)])
    )
    continuations = MoveOutcome(first_chosen, first_board, badges), MoveOutcome(chosen, second_board, context.badges)
    headline, subtitle = (
        _format_second_try_headline(view.seat, first_board, second_board),
        f"Hand {first_board.hand_index + 1}, from {format_decision_label(view).lower()}",
    )
    text = join_lines(
        f"**{headline}**",
        f"The first time you {format_move_verb(view)} {format_cards(first_chosen)}, "
        f"and scored {format_number(first_board.scores[view.seat])}.",
        f"This time you {format_move_verb(view)} {format_cards(chosen)}, "
        f"and scored {format_number(second_board.scores[view.seat])}.",
        format_subtext("One deal can go either way. Review judges by the average of many."),
    )
    alt_text = (
        f"{subtitle}. The first time: {_describe_move_outcome(continuations[0], view.seat)} This time: "
        f"{_describe_move_outcome(continuations[1], view.seat)}"
    )
    buttons = build_action_rows(
        [
            context.build_button("Back to Review", ComponentAction.SECOND_TRY, REVIEW_ACTION, ButtonStyle.SUCCESS),
            context.build_button("Try again", ComponentAction.SECOND_TRY, RETRY_ACTION),
        ],
        controls.build_persistent_buttons(context),
    )
    scene = SecondTryScene(headline, subtitle, view.seat, *continuations, context.card_style)
    fallback_text = join_lines(
        format_subtext(f"The others, the first time: {_format_other_seat_scores(continuations[0], view.seat)}."),
        format_subtext(f"The others, this time: {_format_other_seat_scores(continuations[1], view.seat)}."),
    )
    return MessageContent(text, buttons, ImageAttachment(scene, alt_text, "second-try", fallback_text=fallback_text))


def _format_second_try_headline(seat: Seat, first_board: Board, second_board: Board) -> str:
    """Return the change in the score of `seat`. A moon is named, since it can tie with a clean hand."""
    gain = first_board.scores[seat] - second_board.scores[seat]
    if seat == second_board.shooter != first_board.shooter:
        return "You shot the moon!"
    if not gain:
        return "No moon this time" if seat == first_board.shooter != second_board.shooter else "The same score"
    return f"{pluralize(abs(gain), 'point')} {'better' if gain > 0 else 'worse'}"


def _format_other_seat_scores(continuation: MoveOutcome, own_seat: Seat) -> str:
    scores = zip(continuation.badges, continuation.board.scores, strict=True)
    return ", ".join(
        f"{escape_name(badge.name)} {format_number(score)}"
        for seat, (badge, score) in enumerate(scores)
        if seat != own_seat
    )


def _describe_move_outcome(continuation: MoveOutcome, own_seat: Seat) -> str:
    scores = (
        f"{'You' if seat == own_seat else sanitize_display_name(badge.name)} {format_number(score)}"
        for seat, (badge, score) in enumerate(zip(continuation.badges, continuation.board.scores, strict=True))
    )
    return f"{format_card_names(continuation.chosen)}. Scores: {', '.join(scores)}."
