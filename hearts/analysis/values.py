"""The result of evaluating a position. The enum values are stored in reviews, so they must never change."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum

from hearts.cards import Card, Cards
from hearts.reasons import MoveReason

MIN_INACCURACY_POINTS, MIN_BLUNDER_POINTS = 1.0, 3.0  # In Classic points.


class MoveGrade(StrEnum):
    BEST = "best"
    FINE = "fine"
    INACCURATE = "inaccurate"
    BLUNDER = "blunder"

    @staticmethod
    def from_cost(classic_points: float) -> MoveGrade:
        if classic_points >= MIN_INACCURACY_POINTS:
            return MoveGrade.BLUNDER if classic_points >= MIN_BLUNDER_POINTS else MoveGrade.INACCURATE
        return MoveGrade.FINE if classic_points else MoveGrade.BEST


class SkillCategory(StrEnum):
    """The skill that a move's cost is attributed to: `MOONS` if a moon causes it, or else the kind of decision."""

    PASSING = "passing"
    LEADING = "leading"
    FOLLOWING = "following"
    DISCARDING = "discarding"
    MOONS = "moons"


@dataclass(frozen=True, slots=True)
class MoveValue:
    cards: Cards  # Sorted.
    cost: float  # Relative to the best move, in this game's points. Never negative, and rounded to 0.1.
    grade: MoveGrade
    category: SkillCategory
    # The three probabilities are None if the position offers no choice, since nothing is then simulated.
    queen_percent: int | None = None  # That the seat's side takes the queen without shooting the moon.
    moon_percent: int | None = None  # That the seat's side shoots the moon.
    opponent_moon_percent: int | None = None
    reason: MoveReason | None = None  # Why the move is good if `cost` is 0, and otherwise why the best move is better.
    is_match_cost: bool = False  # The loss is mostly win probability, and `cost` is its equivalent in points.

    @property
    def is_mistake(self) -> bool:
        return self.grade in (MoveGrade.INACCURATE, MoveGrade.BLUNDER)


@dataclass(frozen=True, slots=True)
class PositionEvaluation:
    values: tuple[MoveValue, ...]  # Every legal card, or several passes. The best is first, then by cost.

    @property
    def best(self) -> MoveValue:
        return self.values[0]

    def get_value(self, move: Iterable[Card]) -> MoveValue:
        """Return the value of `move`, whose cards may be in any order. Raise `KeyError` if it was not evaluated."""
        return {value.cards: value for value in self.values}[tuple(sorted(move))]
