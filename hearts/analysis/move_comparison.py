"""Paired comparison of moves: each is rolled out to the end of the hand in the same sampled deals."""

from collections.abc import Sequence
from dataclasses import dataclass, fields, is_dataclass, replace
from enum import IntEnum
from typing import Any, NamedTuple

import numpy as np

from hearts.analysis.position import AnalysisPosition
from hearts.cards import Cards
from hearts.computers.expert.bitmasks import HEARTS_MASK, PENALTY_MASK, QUEEN_BIT, Array
from hearts.computers.expert.network import load_bundled_neural_network
from hearts.computers.expert.objective import estimate_match_win_probability, sum_partner_points
from hearts.computers.expert.policy import advance_deals_with_policy, finish_deals_with_policy
from hearts.computers.expert.search import branch_samples_by_move
from hearts.computers.expert.simulator import CardSetKind, DealBatch

_MARGIN_STANDARD_ERRORS = 2
_SELECTION_BIAS_STANDARD_ERRORS = 0.3  # The baseline is selected as best in the same samples, which inflates costs.


class RolloutMetric(IntEnum):
    """The values recorded for the seat's side in each rollout."""

    POINTS = 0  # From `Position.compute_point_loss`.
    LOSS = 1  # From `Position.compute_loss`.
    QUEEN = 2  # 1 if the side took the queen without shooting the moon.
    HEARTS = 3  # Points in hearts taken, or 0 if the side shot the moon.
    JACK = 4
    OWN_MOON = 5
    OTHER_MOON = 6
    WINS_MATCH = 7  # Probability of winning the match after this hand.


class MoveCostEstimate(NamedTuple):
    points: float  # In this game's points. Negative if the move beats the baseline.
    error_margin: float  # Half-width of the confidence interval of `points`.
    is_match_cost: bool  # The loss is mostly win probability, and `points` is its equivalent in points.


@dataclass(slots=True)
class MoveComparison:
    position: AnalysisPosition
    moves: tuple[Cards, ...]  # The first is the baseline for the others.
    metrics: Array  # Shape [metric, move, sample].

    @staticmethod
    def from_moves(position: AnalysisPosition, *moves: Cards) -> MoveComparison:
        return MoveComparison(position, moves, np.zeros((len(RolloutMetric), len(moves), 0)))

    @property
    def sample_count(self) -> int:
        return int(self.metrics.shape[2])

    def replace_move(self, move_index: int, move: Cards) -> MoveComparison:
        """Return a copy in which the equivalent `move` takes the place of the one at `move_index`."""
        return replace(self, moves=(*self.moves[:move_index], move, *self.moves[move_index + 1 :]))

    def compute_mean(self, metric: RolloutMetric, move_index: int) -> float:
        return float(self.metrics[metric, move_index].mean())

    def compute_percent(self, metric: RolloutMetric, move_index: int) -> int:
        return round(100 * self.compute_mean(metric, move_index))

    def compute_difference(self, metric: RolloutMetric, move_index: int = 1) -> tuple[float, float]:
        """Return the mean of `metric` for the move at `move_index` minus the baseline's, and its standard error."""
        differences = self.metrics[metric, move_index] - self.metrics[metric, 0]
        return float(differences.mean()), float(differences.std(ddof=1)) / self.sample_count**0.5

    def compute_cost(self, move_index: int = 1) -> float:
        """Return the loss of the move at `move_index` over the baseline's, rounded to 0.1, or 0 if it is lower."""
        loss, standard_error = self.compute_difference(RolloutMetric.LOSS, move_index)
        return max(0.0, round(loss - _SELECTION_BIAS_STANDARD_ERRORS * standard_error, 1))

    def estimate_cost(self, move_index: int = 1) -> MoveCostEstimate:
        """Return the cost of the move at `move_index` relative to the baseline.

        It uses `Metric.LOSS` if that disagrees with the points, because taking points can win or prolong a match.
        """
        (points, points_error), (loss, loss_error) = (
            self.compute_difference(RolloutMetric.POINTS, move_index),
            self.compute_difference(RolloutMetric.LOSS, move_index),
        )
        # For outcomes too rare to be sampled.
        rare_event_margin = self.position.view.rules.moon_value / self.sample_count
        is_point_cost = loss_error < loss <= 2 * points or np.isclose(loss, points)
        if is_point_cost:
            return MoveCostEstimate(points, _MARGIN_STANDARD_ERRORS * points_error + rare_event_margin, False)
        return MoveCostEstimate(loss, _MARGIN_STANDARD_ERRORS * loss_error + rare_event_margin, True)


def add_rollout_samples(comparisons: Sequence[MoveComparison], sample_count: int, seed: int = 0) -> None:
    """Add `sample_count` new rollouts per move to each of `comparisons`, which must be of the same game.

    They run as one batch, which takes half the time.
    """
    if not comparisons:
        return
    network = load_bundled_neural_network()
    branches = [
        (
            branch_samples_by_move(
                comparison.position.sample_deals(sample_count, 1, seed, comparison.sample_count), comparison.moves
            ),
            comparison,
        )
        for comparison in comparisons
    ]
    branches.sort(key=lambda entry: entry[0].step)
    deals = branches[0][0]
    for later_deals, _ in branches[1:]:
        advance_deals_with_policy(network, deals, later_deals.step)
        deals = _concatenate_batches(deals, later_deals)
    finish_deals_with_policy(network, deals)
    offset = 0
    for _, comparison in branches:
        deal_indexes = np.arange(offset, offset := offset + sample_count * len(comparison.moves))
        new_metrics = compute_rollout_metrics(comparison.position, deals.select_deals(deal_indexes)).reshape(
            len(RolloutMetric), len(comparison.moves), sample_count
        )
        comparison.metrics = np.concatenate([comparison.metrics, new_metrics], axis=2)


def _concatenate_batches(first: Any, second: Any) -> Any:
    """Concatenate two deal batches at the same step along the deal axis, recursing into their dataclass fields."""
    if isinstance(first, np.ndarray):
        return np.concatenate([first, second], axis=-1)
    if first is second or not is_dataclass(first) or isinstance(first, type):
        return first
    field_names = [field.name for field in fields(first) if field.name != "rules"]
    return replace(
        first, **{name: _concatenate_batches(getattr(first, name), getattr(second, name)) for name in field_names}
    )


def compute_rollout_metrics(position: AnalysisPosition, deals: DealBatch) -> Array:
    """Return the metrics of the finished `deals`, with shape [metric, deal]."""
    rules, seat, objective = deals.rules, position.view.seat, deals.objective
    taken = deals.card_sets[CardSetKind.TAKEN]

    def sum_own_side(values: Array) -> Array:
        return np.asarray(sum_partner_points(rules, values.astype(np.int64))[seat])

    is_shooter = taken & PENALTY_MASK == PENALTY_MASK
    own_moon = sum_own_side(is_shooter) > 0
    return np.array(
        [
            position.compute_point_loss(deals),
            position.compute_loss(deals),
            sum_own_side(taken & QUEEN_BIT != 0) * ~own_moon,
            sum_own_side(deals.deck.compute_penalty(taken & HEARTS_MASK)) * ~own_moon,
            sum_own_side(taken & deals.deck.bonus != 0),
            own_moon,
            is_shooter.any(axis=0) & ~own_moon,
            estimate_match_win_probability(rules, objective.totals + deals.compute_scores(), objective.hands_left - 1)[
                seat
            ],
        ],
        float,
    )
