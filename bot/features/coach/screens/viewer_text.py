"""The hand viewer's text. It is derived from the scene, so that it says what the image does."""

from collections.abc import Callable, Iterator
from itertools import groupby

from bot.features.coach.screens.steps import format_step_name
from bot.ui.content import MAX_ALT_TEXT_LENGTH, join_lines
from bot.ui.context import ScreenContext
from bot.ui.formatting import (
    format_card_names,
    format_cards,
    format_points,
    format_subtext,
    join_sentences,
    pluralize,
)
from bot.ui.names import VIEWER_NAME, abbreviate_names
from bot.ui.table_text import format_cards_by_suit
from hearts.analysis.values import MoveGrade
from hearts.cards import Cards, format_card_codes
from hearts.reasons import format_move_reason
from render.coach import GRADE_LABELS, StripCell, ViewerScene
from render.coach.common import format_move_cost_with_unit

MAX_NAME_LENGTH = 12  # In characters. Each of up to ten names appears twice.


def format_verdict(scene: ViewerScene, is_own_decision: bool) -> str:
    """Return the viewer's move and, once it has been evaluated, its grade, cost and reason."""
    if scene.viewer is None:
        return ""
    move, verb = format_cards(scene.moves[scene.viewer]), "played" if scene.board.tricks else "passed"
    if len(scene.legal) == 1:
        return f"{move} was your only legal card."
    if not is_own_decision:
        return f"The computer {verb} {move} for you."
    if (played := scene.played) is None:
        return f"You {verb} {move}."
    verdict = f"**{GRADE_LABELS[played.grade]}:** you {verb} {move}."
    if played.grade != MoveGrade.BEST:
        cost_text = format_move_cost_with_unit(played.cost) + (" in this match" if played.is_match_cost else "")
        verdict += f" Better was {format_cards(scene.values[0].cards)}, by about {cost_text}."
    return join_lines(verdict, format_move_reason(played.reason) if played.reason else "")


def format_outcome(context: ScreenContext, scene: ViewerScene) -> str:
    """Return who took the trick, or which cards the viewer received."""
    board = scene.board
    if not board.tricks:
        return f"You received {format_cards(scene.received)}." if scene.received else ""
    if board.carried_tricks:
        return "Nobody took the trick, so it is held over."
    held_over_count, points = len(board.last_taken_tricks) - 1, board.sum_trick_points(*board.last_taken_tricks)
    held_over_text = f", and {pluralize(held_over_count, 'trick')} held over" if held_over_count else ""
    taker_name, undealt_taker_name = (context.format_seat_name(board.trick_takers[index]) for index in (-1, 0))
    return join_sentences(
        f"{taker_name} took the trick{held_over_text}: {format_points(points)}.",
        f"{undealt_taker_name} took the cards left over: {format_cards(board.undealt_cards)}."
        if board.undealt_cards
        else "",
    )


def format_strip_cell(cell: StripCell) -> str:
    parts = [GRADE_LABELS[cell.played.grade].lower()] if cell.played else []
    if cell.played and cell.played.is_mistake:
        parts.append(f"cost {format_move_cost_with_unit(cell.played.cost)}")
    if cell.points:
        parts.append(f"you took {format_points(cell.points)}")
    return ", ".join(parts)


def format_fallback_text(context: ScreenContext, scene: ViewerScene) -> str:
    """Return the lines that replace the image in text-only mode."""
    facts = _iter_facts(context, scene, format_cards_by_suit)
    return join_lines(*(format_subtext(f"**{label}:** {fact}.") for label, fact in facts))


def format_alt_text(context: ScreenContext, scene: ViewerScene) -> str:
    """Return the alt text. It uses card codes if every hand is face up, or if card names would be too long."""

    def join_facts(format_group: Callable[[Cards], str]) -> str:
        return join_sentences(*(f"{label}: {fact}." for label, fact in _iter_facts(context, scene, format_group)))

    text = join_facts(format_cards_by_suit)
    return join_facts(format_card_codes) if all(scene.hands) or len(text) > MAX_ALT_TEXT_LENGTH else text


def _iter_facts(
    context: ScreenContext, scene: ViewerScene, format_group: Callable[[Cards], str]
) -> Iterator[tuple[str, str]]:
    """Yield a label and a description for each part of `scene`, with `format_group` naming several cards."""
    board = scene.board
    names = [
        VIEWER_NAME if seat == scene.viewer else name
        for seat, name in enumerate(abbreviate_names(context.badges, MAX_NAME_LENGTH))
    ]
    if board.tricks:
        trick = board.tricks[-1]
        yield "In the order played", ", ".join(f"{names[seat]} {format_group((card,))}" for seat, card in trick)
        if cancelled := board.get_cancelled_cards(trick):
            yield "Cancelled", format_group(cancelled)
    for seat in sorted(board.rules.seats, key=lambda seat: seat == scene.viewer):  # Last, next to its costs.
        if hand := scene.hands[seat]:
            yield f"{names[seat]} held", format_group(hand)
        if hand and not board.tricks:
            yield f"{names[seat]} passed to {names[board.get_pass_receiver(seat)]}", format_group(scene.moves[seat])
    if board.tricks:
        for cost_text, values in groupby(scene.values, lambda value: format_move_cost_with_unit(value.cost)):
            yield f"Costs {cost_text}", format_group(tuple(sorted(value.cards[0] for value in values)))
    elif not all(scene.hands):
        for value in scene.values:
            yield f"Costs {format_move_cost_with_unit(value.cost)}", format_card_names(value.cards)
    for grade, label in (MoveGrade.BLUNDER, "Blunders"), (MoveGrade.INACCURATE, "Inaccurate moves"):
        costs = {
            number: format_move_cost_with_unit(played.cost)
            for number, played, _ in scene.strip
            if played and played.grade == grade
        }
        if costs:
            yield label, _format_steps(costs)
    if points := {number: format_points(points) for number, _, points in scene.strip if points}:
        yield "You took", _format_steps(points)


def _format_steps(amounts_by_step: dict[int, str]) -> str:
    return ", ".join(f"{format_step_name(number).lower()} ({amount})" for number, amount in amounts_by_step.items())
