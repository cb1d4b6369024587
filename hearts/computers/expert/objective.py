"""Expert's objective: points early in a match, shifting gradually to the probability of winning the match.

The first axis of an array is the seat. Utility is measured in Classic points in every game.
"""

from dataclasses import dataclass

import numpy as np

from hearts.computers.expert.bitmasks import Array
from hearts.rules import Moon, Rules

_CLASSIC_MOON_POINTS = 26
_MAX_TOTAL_GROWTH_RATIO = 1.45  # Growth rate of the highest total, relative to that of the mean total.
_LOGIT_SCALE_POINTS = 7.0  # The lead that multiplies the odds of winning by e when one hand remains.
_MATCH_WEIGHT_HORIZON_HANDS = 8  # The match weight is positive once about this many hands remain.
_MAX_MATCH_WEIGHT = 0.75  # Below 1, so that a certain winner or loser still plays for points.


def compute_point_unit(rules: Rules) -> float:
    """Return the number of points under `rules` that is equivalent to one Classic point."""
    return rules.moon_value / _CLASSIC_MOON_POINTS


def sum_partner_points(rules: Rules, points: Array) -> Array:
    """Return `points` with the partner's points added to each seat's, or unchanged if `rules` has no partners."""
    return points + np.roll(points, 2, axis=0) if rules.has_partners else points


def compute_score_advantage(rules: Rules, scores: Array) -> Array:
    """Return, for each seat, the mean score of the other sides minus the seat's own score."""
    side_count = rules.players // len(rules.get_side(0))
    return np.asarray((scores.mean(axis=0) - scores) * side_count / (side_count - 1))


def _estimate_remaining_hands(rules: Rules, totals: Array, hands_left: Array) -> Array:
    points_to_target = rules.target - totals.max(axis=0)
    hands_to_target = np.where(
        points_to_target > 0, 0.7 + points_to_target * rules.players / (_MAX_TOTAL_GROWTH_RATIO * rules.moon_value), 0
    )
    return np.asarray(np.minimum(hands_to_target, hands_left))


def estimate_match_win_probability(rules: Rules, totals: Array, hands_left: Array) -> Array:
    spread = (
        _LOGIT_SCALE_POINTS * compute_point_unit(rules) * np.sqrt(_estimate_remaining_hands(rules, totals, hands_left))
        + 0.1
    )
    odds = np.exp((totals.min(axis=0) - totals) / spread)
    return np.asarray(len(rules.get_side(0)) * odds / odds.sum(axis=0))


@dataclass(frozen=True, slots=True)
class MatchObjective:
    """The match state for each deal of a batch, which converts hand scores to utility."""

    rules: Rules
    totals: Array
    hands_left: Array  # Includes this hand. Infinite unless the match has a fixed number of hands.
    match_weight: Array  # Weight of winning the match in the utility; points have the remainder.
    win_probability: Array  # Probability of winning the match, before this hand.
    win_utility: Array  # Utility of a match win, scaled so that a point has utility 1 at equal totals.

    @staticmethod
    def from_totals(rules: Rules, totals: Array, hands_left: Array) -> MatchObjective:
        remaining_hands = np.maximum(_estimate_remaining_hands(rules, totals, hands_left), 1)
        match_weight = _MAX_MATCH_WEIGHT * np.clip(1 - (remaining_hands - 1) / _MATCH_WEIGHT_HORIZON_HANDS, 0, 1)
        even_probability = len(rules.get_side(0)) / rules.players
        win_utility = _LOGIT_SCALE_POINTS * np.sqrt(remaining_hands) / (even_probability * (1 - even_probability))
        return MatchObjective(
            rules,
            totals,
            hands_left,
            match_weight,
            estimate_match_win_probability(rules, totals, hands_left),
            win_utility,
        )

    def select_deals(self, deal_indexes: Array) -> MatchObjective:
        arrays = self.totals, self.hands_left, self.match_weight, self.win_probability, self.win_utility
        return MatchObjective(self.rules, *(array.take(deal_indexes, axis=-1) for array in arrays))

    def compute_utility(self, scores: Array) -> Array:
        """Return each seat's utility if the hand ends with `scores`. Higher is better."""
        points = compute_score_advantage(self.rules, scores) / compute_point_unit(self.rules)
        if not self.match_weight.any():
            return points
        probability_gain = (
            estimate_match_win_probability(self.rules, self.totals + scores, self.hands_left - 1) - self.win_probability
        )
        return np.asarray(points + self.match_weight * (self.win_utility * probability_gain - points))

    def compute_moon_scores(self, is_shooter: Array, bonuses: Array | int = 0) -> Array:
        """Return the scores of a hand with a moon by the seat in `is_shooter`, plus each side's jack `bonuses`."""
        rules, shooter_side = self.rules, sum_partner_points(self.rules, is_shooter.astype(np.int64))
        added_scores = rules.moon_value * (1 - shooter_side) + bonuses
        if rules.moon != Moon.BEST:
            return np.asarray(added_scores - rules.moon_value * (rules.moon == Moon.SUBTRACT))
        totals = self.totals + added_scores
        is_lowest = totals == totals.min(axis=0)
        is_decided = (is_lowest.sum(axis=0) == len(rules.get_side(0))) | np.isfinite(self.hands_left)
        match_ends = is_decided & (totals.max(axis=0) >= rules.target) | (self.hands_left <= 1)
        return np.asarray(
            added_scores - rules.moon_value * (match_ends & ~(is_lowest & (shooter_side > 0)).any(axis=0))
        )

    def compute_stakes(self) -> Array:
        """Return the utility to each seat of one seat taking most of the points (outcome 0) or all of them (outcome 1).

        The shape is [outcome, taking seat, evaluated seat, deal].
        """
        rules = self.rules
        one_hot_seats = np.eye(rules.players)[:, :, None] + np.zeros(len(self.match_weight))
        majority_points = rules.total_penalty_points * (0.6 * one_hot_seats + 0.4 / rules.players)
        outcomes = (
            [sum_partner_points(rules, taken) for taken in majority_points],
            [self.compute_moon_scores(is_shooter) for is_shooter in one_hot_seats],
        )
        return np.array([[self.compute_utility(scores) for scores in outcome] for outcome in outcomes], np.float32)
