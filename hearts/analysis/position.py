"""A position to analyze: one seat's view and the objective that the seat plays for."""

from dataclasses import dataclass, replace

import numpy as np

from hearts.computers.expert.bitmasks import PENALTY_MASK, Array
from hearts.computers.expert.determinization import build_observed_deal, sample_hidden_card_deals
from hearts.computers.expert.network import load_bundled_neural_network
from hearts.computers.expert.objective import compute_point_unit, compute_score_advantage, sum_partner_points
from hearts.computers.expert.simulator import CardSetKind, DealBatch
from hearts.view import SeatView


@dataclass(frozen=True, slots=True)
class AnalysisPosition:
    view: SeatView
    own_score: bool  # If true, only the seat's score in this hand counts; otherwise the match does.
    deal: DealBatch

    @staticmethod
    def from_view(view: SeatView, own_score: bool = False) -> AnalysisPosition:
        """Return the position for `view`. A one-hand match always uses `own_score`."""
        view.rules.require_review_support()
        own_score = own_score or view.rules.hands == 1
        if own_score:
            # Reset to the start of a long match, where the network optimizes only points.
            rules = replace(view.rules, hands=0, target=0)
            view = replace(view, board=replace(view.board, rules=rules, hand_index=0, totals=(0,) * rules.players))
        return AnalysisPosition(view, own_score, build_observed_deal(view))

    @property
    def point_unit(self) -> float:
        """The number of this game's points that is equivalent to one Classic point."""
        return compute_point_unit(self.view.rules)

    @property
    def points_per_utility(self) -> float:
        """The factor from Expert's utility to this game's points, so that taking a point from an opponent costs 1."""
        rules = self.view.rules
        return self.point_unit * (1 - len(rules.get_side(0)) / rules.players)

    @property
    def rollout_cost(self) -> int:
        """The cost of one full rollout, in cards played. A passed card counts double, because it has more options."""
        view = self.view
        return len(view.rules.deck) - len(view.board.plays) + 6 * view.rules.players * view.must_pass

    @property
    def match_may_end(self) -> bool:
        """Whether the match can end with this hand. Always false with `own_score`."""
        board, rules = self.view.board, self.view.rules
        is_last_hand = board.hand_index + 1 == rules.hands
        return not self.own_score and (is_last_hand or max(board.totals) + rules.total_penalty_points >= rules.target)

    def sample_deals(self, sample_count: int, *seed: int) -> DealBatch:
        return sample_hidden_card_deals(
            load_bundled_neural_network(),
            self.deal,
            sample_count,
            np.random.default_rng([len(self.view.board.plays), *seed]),
        )

    def compute_point_loss(self, finished_deals: DealBatch) -> Array:
        """Return the seat's loss in points for each of `finished_deals`. Lower is better.

        It is the seat's score with `own_score`, and otherwise its deficit to the other sides.
        """
        rules, seat, scores = self.view.rules, self.view.seat, finished_deals.compute_scores()
        if not self.own_score:
            return np.asarray(-compute_score_advantage(rules, scores)[seat] * self.points_per_utility / self.point_unit)
        # As in the daily deal, a moon scores below 0 so that it beats a hand with no penalties.
        taken = finished_deals.card_sets[CardSetKind.TAKEN]
        has_shot_moon = sum_partner_points(rules, (taken & PENALTY_MASK == PENALTY_MASK).astype(np.int64))[seat] > 0
        bonus = sum_partner_points(rules, finished_deals.deck.compute_bonus(taken))[seat]
        return np.asarray(np.where(has_shot_moon, bonus - rules.moon_value, scores[seat]))

    def compute_loss(self, finished_deals: DealBatch) -> Array:
        """Return the loss like `compute_point_loss`, but weighted towards win probability near the end of a match."""
        if self.own_score:
            return self.compute_point_loss(finished_deals)
        return np.asarray(
            -finished_deals.objective.compute_utility(finished_deals.compute_scores())[self.view.seat]
            * self.points_per_utility
        )
