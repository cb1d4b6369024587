"""The search behind `evaluate_position`: which moves are tried, in how many sampled deals, and which is best.

Every move is rolled out to the end of the hand in the same deals. Those whose grade is then in doubt are refined by
shallow rollouts in more deals. Budgets are counted in cards and not in seconds, so that the result is deterministic.
"""

import numpy as np

from hearts.analysis.move_comparison import MoveComparison, RolloutMetric, compute_rollout_metrics
from hearts.analysis.position import AnalysisPosition
from hearts.analysis.values import MIN_BLUNDER_POINTS, MIN_INACCURACY_POINTS
from hearts.cards import Cards
from hearts.computers import choose
from hearts.computers.expert import move_filters
from hearts.computers.expert.bitmasks import Array
from hearts.computers.expert.network import load_bundled_neural_network
from hearts.computers.expert.player import rank_candidate_moves
from hearts.computers.expert.policy import advance_deals_with_policy
from hearts.computers.expert.search import branch_samples_by_move, estimate_final_utility
from hearts.computers.expert.simulator import DealBatch
from hearts.computers.expert.view_batch import SLOT_COUNT
from hearts.counting import get_canonical_move, list_equivalent_card_groups
from hearts.options import Level
from hearts.reasons import strategy_deviations

_POLICY_PASS_COUNT = 4
_ROLLOUT_BUDGET_CARDS, _REFINEMENT_BUDGET_CARDS = 4_500, 3_000  # Simulated card plays, within the following limits.
_MIN_SAMPLE_COUNT, _MAX_SAMPLE_COUNT = 24, 160
# A rollout's loss is the weighted mean of the critic's estimates after these numbers of tricks, the last of which is
# the final result. The critic has a fraction of the final result's variance, and its bias shrinks with depth.
_WEIGHT_BY_DEPTH = {2: 0.35, 4: 0.45, 8: 0.1, 99: 0.1}
_REFINEMENT_DEPTH = 4
_DOUBT_STANDARD_ERRORS = 1.5
_NOISY_SAMPLE_MULTIPLIER = 3
# The following constants are in Classic points.
_VERDICT_THRESHOLDS = -0.3, MIN_INACCURACY_POINTS, MIN_BLUNDER_POINTS  # At the first, another move becomes the best.
_MIN_DOUBT_STANDARD_ERROR_POINTS = 0.25  # A cost this precise is not refined, however close to a threshold it is.
_NOISY_STANDARD_ERROR_POINTS = 1.8  # Usually due to a moon, which only more full rollouts can resolve.
_PRIOR_WEIGHT = 0.06  # Gain that a move must show per unit of log probability by which it trails under the policy.
_MAX_PRIOR_POINTS = 0.5
_DEVIATION_POINTS = 0.5  # The conventional move teaches better, so a deviation must gain this much.
_QUESTIONABLE_POINTS = 1.0  # The gain required of a card that `move_filters` lists as questionable.


def compare_moves(position: AnalysisPosition) -> MoveComparison:
    """Return the comparison of the canonical moves of `position`, with the best first."""
    handicaps = _compute_move_handicaps(position)
    moves = [*handicaps]
    sample_count = _fit_sample_count(_ROLLOUT_BUDGET_CARDS, len(moves) * position.rollout_cost)
    for multiplier in 1, _NOISY_SAMPLE_MULTIPLIER:
        metrics, shallow_losses = _run_rollouts(position, moves, multiplier * sample_count)
        comparison = _put_best_move_first(MoveComparison(position, tuple(moves), metrics), handicaps)
        indexes = [index for index in range(1, len(moves)) if _is_comparison_uncertain(comparison, index)]
        standard_errors = [comparison.compute_difference(RolloutMetric.LOSS, index)[1] for index in indexes]
        if max(standard_errors, default=0) < _NOISY_STANDARD_ERROR_POINTS * position.point_unit:
            break
    if indexes:
        _refine_losses(comparison, [0, *indexes], dict(zip(moves, shallow_losses, strict=True)))
    return _put_best_move_first(comparison, handicaps)


def add_move_to_comparison(comparison: MoveComparison, move: Cards) -> MoveComparison:
    """Return `comparison` with the canonical `move` in it, rolled out in the same deals."""
    if move in comparison.moves:
        return comparison
    metrics, _ = _run_rollouts(comparison.position, [move], comparison.sample_count)
    return MoveComparison(comparison.position, (*comparison.moves, move), np.hstack([comparison.metrics, metrics]))


def _compute_move_handicaps(position: AnalysisPosition) -> dict[Cards, float]:
    """Return each candidate move, with the points that are added to its loss when the best move is selected.

    A move that Expert never makes has an infinite handicap.
    """
    view = position.view
    candidates = rank_candidate_moves(
        load_bundled_neural_network(), view, position.deal, _POLICY_PASS_COUNT if view.must_pass else len(view.hand)
    )
    handicaps = {
        get_canonical_move(view, candidate.cards): min(-_PRIOR_WEIGHT * candidate.log_probability, _MAX_PRIOR_POINTS)
        for candidate in reversed(candidates)
    }
    if view.must_pass:
        conventional_pass = strategy_deviations.get_conventional_move(view, candidates[0].cards)
        other_moves = [conventional_pass or choose(Level.STANDARD, view)]
    else:
        other_moves = [cards[:1] for cards in list_equivalent_card_groups(view)]
    excluded_cards, questionable_cards = (
        set(move_filters.list_excluded_cards(view)),
        set(move_filters.list_questionable_cards(view)),
    )
    for move in (get_canonical_move(view, move) for move in other_moves):
        handicaps.setdefault(move, np.inf if excluded_cards.intersection(move) else _MAX_PRIOR_POINTS)
    for move in handicaps:
        handicaps[move] += _DEVIATION_POINTS * bool(strategy_deviations.get_conventional_move(view, move))
        handicaps[move] += _QUESTIONABLE_POINTS * (move[0] in questionable_cards)
    return {move: handicap * position.point_unit for move, handicap in handicaps.items()}


def _fit_sample_count(budget_cards: int, cards_per_sample: int) -> int:
    return min(max(budget_cards // cards_per_sample, _MIN_SAMPLE_COUNT), _MAX_SAMPLE_COUNT)


def _run_rollouts(position: AnalysisPosition, moves: list[Cards], sample_count: int) -> tuple[Array, Array]:
    """Return the metrics of `moves` as [metric, move, sample], and their losses at `_REFINEMENT_DEPTH`."""
    deals = branch_samples_by_move(position.sample_deals(sample_count, 0, 0), moves)
    losses = {depth: _advance_and_estimate_loss(position, deals, depth) for depth in _WEIGHT_BY_DEPTH}
    metrics = compute_rollout_metrics(position, deals)
    # The critic predicts the match's utility, but its difference from the final result also applies to own score.
    metrics[RolloutMetric.LOSS] += (
        sum(_WEIGHT_BY_DEPTH[depth] * loss for depth, loss in losses.items()) - losses[max(losses)]
    )
    return metrics.reshape(len(RolloutMetric), len(moves), -1), losses[_REFINEMENT_DEPTH].reshape(len(moves), -1)


def _advance_and_estimate_loss(position: AnalysisPosition, deals: DealBatch, depth: int) -> Array:
    """Play `deals` in place to `depth` tricks from `position`, of which a pass is one, and return the seat's loss."""
    network, view, rules = load_bundled_neural_network(), position.view, position.view.rules
    trick_count = len(view.board.tricks) + depth - view.must_pass
    # The critic cannot distinguish the middle seats of a large table, and the last two tricks are cheap to play.
    if rules.players > SLOT_COUNT or trick_count >= rules.hand_size - 2:
        trick_count = rules.hand_size
    advance_deals_with_policy(network, deals, trick_count * rules.players)
    return -position.points_per_utility * estimate_final_utility(network, deals, view.seat)


def _refine_losses(comparison: MoveComparison, indexes: list[int], shallow_losses: dict[Cards, Array]) -> None:
    """Correct the losses of the moves at `indexes`, in place, relative to the first of them.

    The shallow loss is a control variate: more deals show by how much the first ones misjudged each move.
    """
    position, moves = comparison.position, [comparison.moves[index] for index in indexes]
    cards_per_sample = len(moves) * min(_REFINEMENT_DEPTH * position.view.rules.players, position.rollout_cost)
    samples = position.sample_deals(_fit_sample_count(_REFINEMENT_BUDGET_CARDS, cards_per_sample), 0, 1)
    new_losses = _advance_and_estimate_loss(position, branch_samples_by_move(samples, moves), _REFINEMENT_DEPTH)
    old_losses = np.array([shallow_losses[move] for move in moves])
    corrections = np.hstack([old_losses, new_losses.reshape(len(moves), -1)]).mean(axis=1) - old_losses.mean(axis=1)
    comparison.metrics[RolloutMetric.LOSS, indexes] += (corrections - corrections[0])[:, None]


def _put_best_move_first(comparison: MoveComparison, handicaps: dict[Cards, float]) -> MoveComparison:
    losses = comparison.metrics[RolloutMetric.LOSS].mean(axis=1) + [handicaps[move] for move in comparison.moves]
    order = np.argsort(losses, kind="stable")
    moves = tuple(comparison.moves[index] for index in order)
    return MoveComparison(comparison.position, moves, comparison.metrics[:, order])


def _is_comparison_uncertain(comparison: MoveComparison, move_index: int) -> bool:
    cost, standard_error = comparison.compute_difference(RolloutMetric.LOSS, move_index)
    point_unit = comparison.position.point_unit
    return standard_error > _MIN_DOUBT_STANDARD_ERROR_POINTS * point_unit and any(
        abs(cost - threshold * point_unit) < _DOUBT_STANDARD_ERRORS * standard_error
        for threshold in _VERDICT_THRESHOLDS
    )
