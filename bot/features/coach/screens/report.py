"""Builds the report page of a finished match."""

from collections.abc import Sequence
from typing import NamedTuple

from bot.features.coach.screens.steps import ViewerAddress, format_decision_label, format_move_verb
from bot.ui import table_text
from bot.ui.content import ImageAttachment, MessageContent, build_action_rows, join_lines
from bot.ui.context import ScreenContext
from bot.ui.custom_ids import ComponentAction
from bot.ui.formatting import format_card_names, format_cards, format_game_title, format_subtext, pluralize
from hearts.review import ReviewedDecision
from hearts.view import SeatView
from render.coach import MatchReportScene, MistakeSummary
from render.coach.common import format_move_cost, format_move_cost_with_unit
from render.text import format_number


class WorstMistake(NamedTuple):
    hand_number: int
    rank: int  # Index into that hand's `Review.mistakes`.
    view: SeatView
    decision: ReviewedDecision


def build_pending_match_report(context: ScreenContext, pending_count: int, is_queued: bool) -> MessageContent:
    progress_text = f"🔍 Going over your decisions in {pluralize(pending_count, 'hand')}…"
    text = join_lines(
        "**Match report**", progress_text if is_queued else "Many reports are being made. Tap Refresh in a minute."
    )
    return MessageContent(
        text,
        build_action_rows([context.build_button("Refresh", ComponentAction.REPORT)]),
        _build_match_report_image(context, None, ()),
    )


def build_match_report(
    context: ScreenContext, costs: Sequence[float], worst_mistakes: Sequence[WorstMistake]
) -> MessageContent:
    """Return the completed report. `costs` holds the total mistake cost of each hand the viewer played."""
    total_cost, per_hand_text = (
        sum(costs),
        f", or {format_move_cost(sum(costs) / len(costs))} a hand" if len(costs) > 1 else "",
    )
    if worst_mistakes:
        verdict = f"Your mistakes cost about {format_move_cost_with_unit(total_cost)}{per_hand_text}."
    else:
        verdict = f"No clear mistake. Small things cost about {format_move_cost_with_unit(total_cost)}{per_hand_text}."
    text = join_lines(
        "**Match report**",
        verdict,
        *(format_subtext(_format_mistake(context, rank, item)) for rank, item in enumerate(worst_mistakes, 1)),
    )
    # A game of one hand is evaluated by the viewer's own score, which leaves out the others' points.
    if worst_mistakes and context.table.rules.hands != 1 and total_cost > _sum_own_scores(context):
        text = join_lines(text, format_subtext("That includes points that the others would have taken."))
    buttons = [
        context.build_button(
            f"{rank}. {_format_position(context, item)}",
            ComponentAction.REVIEW,
            ViewerAddress(item.hand_number, mistake_rank=item.rank),
        )
        for rank, item in enumerate(worst_mistakes, 1)
    ]
    return MessageContent(
        text,
        build_action_rows(buttons),
        _build_match_report_image(context, total_cost, worst_mistakes),
        context.preferences.four_colours,
    )


def _sum_own_scores(context: ScreenContext) -> int:
    table = context.table
    boards_and_seats = ((board, table.find_seat_in_hand(board.hand_index)) for board in table.finished_boards)
    return sum(board.scores[seat] for board, seat in boards_and_seats if seat is not None)


def _format_position(context: ScreenContext, item: WorstMistake) -> str:
    """Return the step of `item`, preceded by its hand if the match had more than one."""
    label = format_decision_label(item.view)
    return label if len(context.table.finished_boards) == 1 else f"Hand {item.hand_number + 1}, {label.lower()}"


def _format_mistake(context: ScreenContext, rank: int, item: WorstMistake) -> str:
    return (
        f"({rank}) {_format_position(context, item)}: "
        f"{format_cards(item.decision.played.cards)} cost about {format_move_cost(item.decision.played.cost)}"
    )


def _build_match_report_image(
    context: ScreenContext, cost: float | None, worst_mistakes: Sequence[WorstMistake]
) -> ImageAttachment:
    """Return the report's chart, with the seats named as they were in the viewer's last hand."""
    table = context.table
    boards = table.finished_boards
    context = context.as_of_hand_start(
        max(board.hand_index for board in boards if table.find_seat_in_hand(board.hand_index) is not None)
    )
    assert context.seat is not None
    blunders = tuple(
        MistakeSummary(
            item.hand_number,
            format_decision_label(item.view),
            item.decision.played.cards,
            item.decision.best.cards,
            item.decision.played.cost,
        )
        for item in worst_mistakes
    )
    subtitle = f"{format_game_title(table.rules)}  ·  {pluralize(len(boards), 'hand')}"
    scene = MatchReportScene(subtitle, boards, context.badges, context.seat, cost, blunders, context.card_style)
    mistake_descriptions = (
        f"{_format_position(context, item)}: you {format_move_verb(item.view)} "
        f"{format_card_names(item.decision.played.cards)}; better was {format_card_names(item.decision.best.cards)}."
        for item in worst_mistakes
    )
    total_descriptions = (
        f"{context.format_plain_seat_name(seat)}: "
        f"{' '.join(format_number(board.totals_after[seat]) for board in boards)}."
        for seat in table.rules.seats
    )
    fallback_text = join_lines(
        *(
            format_subtext(f"Better at ({rank}): {format_cards(item.decision.best.cards)}")
            for rank, item in enumerate(worst_mistakes, 1)
        ),
        table_text.format_score_list(context, "Totals", boards[-1].totals_after),
    )
    return ImageAttachment(
        scene,
        " ".join([*mistake_descriptions, "Totals after each hand.", *total_descriptions]),
        "report",
        fallback_text=fallback_text,
    )
