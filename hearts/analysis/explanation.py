"""Explaining why one move beats another: by a static fact of the position if possible, or else by statistics."""

from collections.abc import Iterator
from dataclasses import replace

from hearts.analysis.move_comparison import MoveComparison, RolloutMetric
from hearts.analysis.values import MIN_INACCURACY_POINTS
from hearts.cards import JACK_OF_DIAMONDS, QUEEN_OF_SPADES, Cards, remove_cards
from hearts.computers.standard.card_inference import CardInference
from hearts.computers.standard.risk import filter_low_spades
from hearts.counting import are_equivalent_moves
from hearts.reasons import MoveReason, MoveReasonCode, StrategyAdvice, passing, playing
from hearts.reasons.strategy_deviations import find_strategy_deviation
from hearts.view import SeatView

_MIN_EXPLAINED_SHARE = 0.6  # The part of a cost that its reason must account for.
_MIN_MOON_ATTEMPT_PERCENT = 25  # From this moon probability, a move is described as a moon attempt.
_MIN_PROBABILITY_DIFFERENCE = 0.08  # The change in moon or win probability that overrides a static reason.
_NO_CHOICE_CODES = MoveReasonCode.ONLY_CARD, MoveReasonCode.NOTHING_TO_SCORE
_CODES_OVERRIDING_ADVICE = {  # The static reasons that justify deviating from each advice.
    StrategyAdvice.PASS_SHORT_QUEEN: {MoveReasonCode.PASS_TO_VOID_FOR_QUEEN},
    StrategyAdvice.LEAD_LOW_SPADES: {
        MoveReasonCode.HIGH_WHILE_SAFE,
        MoveReasonCode.LAST_OF_SUIT,
        MoveReasonCode.LEAD_SURE_JACK,
        MoveReasonCode.LEAD_STOPS_MOON,
    },
    StrategyAdvice.DUCK: {
        MoveReasonCode.FREE_HIGH_CARD,
        MoveReasonCode.HIGH_WHILE_SAFE,
        MoveReasonCode.HIGHEST_BELOW_QUEEN,
        MoveReasonCode.NO_QUEEN_RISK,
    },
}
_STATISTICAL_CODE_BY_METRIC = {
    RolloutMetric.QUEEN: MoveReasonCode.LOWER_QUEEN_RISK,
    RolloutMetric.HEARTS: MoveReasonCode.FEWER_HEARTS,
    RolloutMetric.JACK: MoveReasonCode.HIGHER_JACK_PROBABILITY,
    RolloutMetric.OWN_MOON: MoveReasonCode.HIGHER_MOON_PROBABILITY,
    RolloutMetric.OTHER_MOON: MoveReasonCode.LOWER_OPPONENT_MOON_RISK,
    RolloutMetric.WINS_MATCH: MoveReasonCode.HIGHER_WIN_PROBABILITY,
}
# A static reason explains a gain only if it concerns the metric that improved.
_STATIC_CODES_BY_METRIC = {
    RolloutMetric.QUEEN: {
        *(
            MoveReasonCode.PASS_SHORT_QUEEN,
            MoveReasonCode.PASS_HIGH_SPADES,
            MoveReasonCode.PASS_TO_VOID_FOR_QUEEN,
            MoveReasonCode.PASS_KEEPS_GUARDS,
        ),
        *(
            MoveReasonCode.DUCKS_QUEEN,
            MoveReasonCode.DROPS_QUEEN,
            MoveReasonCode.DISCARDS_QUEEN,
            MoveReasonCode.DISCARDS_HIGH_SPADE,
            MoveReasonCode.OWN_QUEEN_WINS,
        ),
        *(
            MoveReasonCode.LEAD_SAFE_QUEEN,
            MoveReasonCode.LEAD_FLUSHES_QUEEN,
            MoveReasonCode.LEAD_CANNOT_WIN,
            MoveReasonCode.HIGHEST_BELOW_QUEEN,
            MoveReasonCode.FREE_HIGH_CARD,
        ),
    },
    RolloutMetric.HEARTS: {
        *(
            MoveReasonCode.PASS_BARE_HEARTS,
            MoveReasonCode.DUCKS_POINTS,
            MoveReasonCode.ONLY_DUCK,
            MoveReasonCode.HIGHER_CARD_ALSO_LOSES,
            MoveReasonCode.DISCARDS_HIGH_HEART,
            MoveReasonCode.DISCARDS_WINNER,
        ),
        *(
            MoveReasonCode.LEAD_CANNOT_WIN,
            MoveReasonCode.LEAD_SHOULD_LOSE,
            MoveReasonCode.WINS_ANYWAY,
            MoveReasonCode.FREE_HIGH_CARD,
            MoveReasonCode.SPARES_PARTNER,
        ),
    },
    RolloutMetric.JACK: {MoveReasonCode.WINS_JACK, MoveReasonCode.LEAD_SURE_JACK, MoveReasonCode.LEAD_FOR_JACK},
    RolloutMetric.OWN_MOON: {MoveReasonCode.COMPLETES_MOON},
    RolloutMetric.OTHER_MOON: {
        MoveReasonCode.STOPS_MOON,
        MoveReasonCode.LEAD_STOPS_MOON,
        MoveReasonCode.KEEPS_STOPPER,
        MoveReasonCode.WITHHOLDS_HEARTS,
        MoveReasonCode.SPLITS_HEARTS,
    },
    RolloutMetric.WINS_MATCH: set(),
}


def iter_heuristic_move_reasons(view: SeatView, move: Cards) -> Iterator[MoveReason]:
    """Return the reasons for `move` that follow from `view` without simulation, strongest first."""
    return (
        passing.iter_pass_reasons(view, move)
        if view.must_pass
        else playing.iter_play_reasons(CardInference(view), move[0])
    )


def explain_recommendation(comparison: MoveComparison) -> MoveReason | None:
    """Return why the first move is recommended, or None if no true reason supports it."""
    view, best = comparison.position.view, comparison.moves[0]
    static_reasons = list(iter_heuristic_move_reasons(view, best))
    if static_reasons and static_reasons[0].code in _NO_CHOICE_CODES:
        return static_reasons[0]
    if len(comparison.moves) == 1:
        return MoveReason(MoveReasonCode.ALL_EQUIVALENT, best)
    rival_indexes, advice = sorted(range(1, len(comparison.moves)), key=comparison.compute_cost), None
    if deviation := find_strategy_deviation(view, best):
        advice = deviation.advice
        rival_indexes = [index for index in rival_indexes if _find_overridden_strategy_advice(comparison, index)]
        static_reasons = [
            reason for reason in static_reasons if reason.code in _CODES_OVERRIDING_ADVICE.get(advice, ())
        ]
    reason = _select_strongest_reason(comparison, static_reasons, next(iter(rival_indexes), None))
    return reason and replace(reason, overridden_advice=advice)


def _select_strongest_reason(
    comparison: MoveComparison, static_reasons: list[MoveReason], rival_index: int | None
) -> MoveReason | None:
    best, moon_percent = comparison.moves[0], comparison.compute_percent(RolloutMetric.OWN_MOON, 0)
    if moon_percent >= _MIN_MOON_ATTEMPT_PERCENT:
        completion_reasons = (reason for reason in static_reasons if reason.code == MoveReasonCode.COMPLETES_MOON)
        return next(completion_reasons, MoveReason(MoveReasonCode.MOON_ATTEMPT, best, statistics=(moon_percent,)))
    if rival_index is None:
        return next(iter(static_reasons), None)
    cause, gap_reason = find_main_cost_metric(comparison, rival_index), explain_best_move(comparison, rival_index)
    if (
        cause in (RolloutMetric.OWN_MOON, RolloutMetric.OTHER_MOON, RolloutMetric.WINS_MATCH)
        and abs(comparison.compute_difference(cause, rival_index)[0]) >= _MIN_PROBABILITY_DIFFERENCE
    ):
        return gap_reason
    if reason := next(iter(static_reasons), gap_reason):
        return reason
    is_close_call = comparison.compute_cost(rival_index) < MIN_INACCURACY_POINTS * comparison.position.point_unit
    return MoveReason(MoveReasonCode.CLOSE_CALL, best, comparison.moves[rival_index]) if is_close_call else None


def explain_best_move(comparison: MoveComparison, move_index: int = 1) -> MoveReason | None:
    """Return why the first move beats the one at `move_index`, or None if nothing accounts for most of its cost."""
    if (cause := find_main_cost_metric(comparison, move_index)) is None:
        return None
    best, other = comparison.moves[0], comparison.moves[move_index]
    static_reasons = (
        reason
        for reason in _iter_distinguishing_reasons(comparison.position.view, best, other)
        if reason.code in _STATIC_CODES_BY_METRIC[cause]
    )
    scale = 10 if cause == RolloutMetric.HEARTS else 100
    statistics = tuple(round(scale * comparison.compute_mean(cause, index)) for index in (0, move_index))
    reason = next(static_reasons, MoveReason(_STATISTICAL_CODE_BY_METRIC[cause], best, other, statistics))
    return replace(reason, overridden_advice=_find_overridden_strategy_advice(comparison, move_index))


def find_main_cost_metric(comparison: MoveComparison, move_index: int = 1) -> RolloutMetric | None:
    """Return the metric that accounts for `_MIN_EXPLAINED_SHARE` of the cost of the move at `move_index`, or None.

    If several do, it is the one that accounts for most. The win probability is a last resort, as it follows the others.
    """
    if not (cost := comparison.compute_cost(move_index)):
        return None
    position, rules, objective = comparison.position, comparison.position.view.rules, comparison.position.deal.objective
    moon_points = rules.moon_value * (1 if position.own_score else 0.5)
    hand_weights = {
        RolloutMetric.QUEEN: rules.get_penalty(QUEEN_OF_SPADES),
        RolloutMetric.HEARTS: 1,
        RolloutMetric.JACK: rules.get_bonus(JACK_OF_DIAMONDS),
        # A failed attempt also costs hearts and the queen.
        RolloutMetric.OWN_MOON: -moon_points - rules.total_penalty_points / 2,
        RolloutMetric.OTHER_MOON: moon_points,
    }
    win_points = float(objective.match_weight[0] * objective.win_utility[0]) * position.points_per_utility
    for points_per_unit in hand_weights, {} if position.own_score else {RolloutMetric.WINS_MATCH: -win_points}:
        contributions = {
            metric: points * _compute_significant_difference(comparison, metric, move_index)
            for metric, points in points_per_unit.items()
        }
        if max(contributions.values(), default=0) >= _MIN_EXPLAINED_SHARE * cost:
            return max(contributions, key=contributions.__getitem__)
    return None


def _compute_significant_difference(comparison: MoveComparison, metric: RolloutMetric, move_index: int) -> float:
    """Return the move's difference in `metric` from the first move, or 0 if it is small or may be noise."""
    difference, standard_error = comparison.compute_difference(metric, move_index)
    return (
        difference if abs(difference) > max(2 * standard_error, 0.2 if metric == RolloutMetric.HEARTS else 0.03) else 0
    )


def _find_overridden_strategy_advice(comparison: MoveComparison, move_index: int) -> StrategyAdvice | None:
    """Return the advice that the first move deviates from, if the move at `move_index` follows that advice."""
    view, move = comparison.position.view, comparison.moves[move_index]
    if not (deviation := find_strategy_deviation(view, comparison.moves[0])):
        return None
    follows_advice = (
        not find_strategy_deviation(view, move)
        if view.must_pass
        else are_equivalent_moves(view, move, deviation.conventional_move)
    )
    return deviation.advice if follows_advice else None


def _iter_distinguishing_reasons(view: SeatView, best: Cards, other: Cards) -> Iterator[MoveReason]:
    """Yield the static reasons that apply to the move `best` but not to the move `other`."""
    if view.must_pass:
        if guards := remove_cards(filter_low_spades(other), set(filter_low_spades(other)) & set(best)):
            yield MoveReason(MoveReasonCode.PASS_KEEPS_GUARDS, best, guards)
    elif view.board.trick:
        inference, card, other_card = CardInference(view), best[0], other[0]
        if (
            other_card == QUEEN_OF_SPADES
            and other_card in inference.winning_cards
            and not (inference.seats_to_play and inference.get_unseen_above(other_card))
        ):
            yield MoveReason(MoveReasonCode.OWN_QUEEN_WINS, best, other)
        if inference.can_follow and card not in inference.winning_cards and card > other_card:
            yield MoveReason(MoveReasonCode.HIGHER_CARD_ALSO_LOSES, best, other)
    other_codes = {reason.code for reason in iter_heuristic_move_reasons(view, other)}
    yield from (reason for reason in iter_heuristic_move_reasons(view, best) if reason.code not in other_codes)
