"""Review: the evaluation of each of a seat's decisions in a hand, and the totals derived from them."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

from hearts.analysis.evaluation import evaluate_position
from hearts.analysis.values import MoveValue, PositionEvaluation, SkillCategory
from hearts.cards import Cards
from hearts.computers.expert.objective import compute_point_unit
from hearts.counting import list_equivalent_card_groups
from hearts.hand import Hand
from hearts.record import HandRecord
from hearts.rules import Seat
from hearts.view import SeatView

type Decision = tuple[SeatView, Cards]  # A seat's view, and the cards that it then passed or played.

_ACCURACY_SCALE_POINTS = 0.34  # Fitted to the computers' mean accuracies, which `tools.review_check` measures.


@dataclass(frozen=True, slots=True)
class ReviewedDecision:
    index: int  # Index into the seat's decisions. `rebuild_hand_before_decision` gives the hand at that point.
    move: Cards  # The cards that were passed or played.
    evaluation: PositionEvaluation

    @property
    def played(self) -> MoveValue:
        return self.evaluation.get_value(self.move)

    @property
    def best(self) -> MoveValue:
        return self.evaluation.best


@dataclass(frozen=True, slots=True)
class HandReview:
    decisions: tuple[ReviewedDecision, ...] = ()  # In play order.
    accuracy: int | None = None  # From 0 to 100, or None if no decision offered a choice.

    @property
    def mistakes(self) -> list[ReviewedDecision]:
        """The decisions that are graded as inaccurate or as a blunder, costliest first."""
        mistakes = (decision for decision in self.decisions if decision.played.is_mistake)
        return sorted(mistakes, key=lambda decision: -decision.played.cost)

    @property
    def cost(self) -> float:
        """The total cost of the moves made, in this game's points."""
        return round(sum(decision.played.cost for decision in self.decisions), 1)

    @property
    def losses(self) -> dict[SkillCategory, float]:
        """The part of `cost` in each category."""
        values = [decision.played for decision in self.decisions]
        return {
            category: round(sum(value.cost for value in values if value.category == category), 1)
            for category in SkillCategory
        }


def review_decisions(decisions: Sequence[Decision], own_score: bool = False) -> HandReview:
    """Evaluate `decisions`, as `HandRecord.get_decisions` returns them. `own_score` is as for `evaluate_position`."""
    reviewed_decisions = tuple(
        ReviewedDecision(index, move, evaluate_position(view, own_score, move))
        for index, (view, move) in enumerate(decisions)
    )
    choice_costs = [
        decision.played.cost / compute_point_unit(view.rules)
        for decision, (view, _) in zip(reviewed_decisions, decisions, strict=True)
        if len(list_equivalent_card_groups(view)) > 1
    ]
    return HandReview(reviewed_decisions, compute_hand_accuracy(choice_costs) if choice_costs else None)


def compute_hand_accuracy(choice_costs: Sequence[float]) -> int:
    """Return a hand's accuracy from 0 to 100. `choice_costs` are those of its unforced moves, in Classic points."""
    # A power mean, so that one missed moon does not outweigh every other move.
    mean_cost = fmean(map(math.sqrt, choice_costs)) ** 2
    return round(100 * math.exp(-mean_cost / _ACCURACY_SCALE_POINTS))


def rebuild_hand_before_decision(record: HandRecord, seat: Seat, index: int) -> Hand:
    """Return the full `Hand` just before the decision of `seat` at `index` in `record`, so that play can resume."""
    return record.replay_moves(record.get_decision_indexes(seat)[index])
