"""The one evaluation that Hint, Review, the puzzles, the report and the trend read."""

from hearts.analysis.explanation import explain_best_move, explain_recommendation, find_main_cost_metric
from hearts.analysis.move_comparison import MoveComparison, RolloutMetric
from hearts.analysis.position import AnalysisPosition
from hearts.analysis.search import add_move_to_comparison, compare_moves
from hearts.analysis.values import MoveGrade, MoveValue, PositionEvaluation, SkillCategory
from hearts.cards import Card, Cards
from hearts.counting import get_canonical_move, list_equivalent_card_groups
from hearts.view import SeatView


def evaluate_position(view: SeatView, own_score: bool = False, move: Cards = ()) -> PositionEvaluation:
    """Return the value of every legal card in `view`, or of several passes. The result is deterministic.

    With `own_score`, only the seat's score in this hand counts, and otherwise the match does. A pass given as `move`
    is included, and changes no other value. Raises `Refusal` for a game that has no Review.
    """
    position, move = AnalysisPosition.from_view(view, own_score), tuple(sorted(move))
    if not view.must_pass and len(list_equivalent_card_groups(view)) == 1:
        cards = dict.fromkeys([*get_canonical_move(view, view.legal[:1]), *view.legal])
        return PositionEvaluation(tuple(_build_forced_value(position, card) for card in cards))
    comparison = compare_moves(position)
    moves = comparison.moves if view.must_pass else [(card,) for card in view.legal]
    values = {cards: _build_move_value(comparison, cards) for cards in dict.fromkeys([comparison.moves[0], *moves])}
    if move and move not in values:
        values[move] = _build_move_value(add_move_to_comparison(comparison, get_canonical_move(view, move)), move)
    best, *others = values.values()
    return PositionEvaluation((best, *sorted(others, key=lambda value: value.cost)))


def _build_forced_value(position: AnalysisPosition, card: Card) -> MoveValue:
    reason = explain_recommendation(MoveComparison.from_moves(position, (card,)))
    return MoveValue((card,), 0.0, MoveGrade.BEST, _categorize_decision(position.view), reason=reason)


def _build_move_value(comparison: MoveComparison, move: Cards) -> MoveValue:
    """Return the value of `move`, which has the figures of its canonical move in `comparison`."""
    view = comparison.position.view
    index = comparison.moves.index(get_canonical_move(view, move))
    cost, comparison = comparison.compute_cost(index), comparison.replace_move(index, move)
    cause = find_main_cost_metric(comparison, index)
    return MoveValue(
        move,
        cost,
        MoveGrade.from_cost(round(cost / comparison.position.point_unit, 6)),
        SkillCategory.MOONS
        if cause in (RolloutMetric.OWN_MOON, RolloutMetric.OTHER_MOON)
        else _categorize_decision(view),
        comparison.compute_percent(RolloutMetric.QUEEN, index),
        comparison.compute_percent(RolloutMetric.OWN_MOON, index),
        comparison.compute_percent(RolloutMetric.OTHER_MOON, index),
        explain_best_move(comparison, index) if index else explain_recommendation(comparison),
        cause == RolloutMetric.WINS_MATCH,
    )


def _categorize_decision(view: SeatView) -> SkillCategory:
    if view.must_pass:
        return SkillCategory.PASSING
    if not view.board.trick:
        return SkillCategory.LEADING
    return SkillCategory.FOLLOWING if view.legal[0].suit == view.board.led_suit else SkillCategory.DISCARDING
