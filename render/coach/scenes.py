"""Scenes for the coach images."""

from dataclasses import dataclass
from typing import NamedTuple

from hearts.board import Board
from hearts.cards import Cards
from hearts.rules import Seat
from render.scenes import CardStyle, PlayerBadge, TableScene


@dataclass(frozen=True, slots=True)
class PuzzleAnswerScene:
    """A position from the player's view, with their `chosen` move and the `better` one to compare with."""

    table: TableScene
    chosen: Cards
    better: Cards = ()  # Empty if `chosen` is best.
    is_correct: bool = False


class MoveOutcome(NamedTuple):
    """A move chosen at a decision, and the outcome of the hand that followed."""

    chosen: Cards
    board: Board  # The board at the end of the hand.
    badges: tuple[PlayerBadge, ...]


@dataclass(frozen=True, slots=True)
class SecondTryScene:
    headline: str
    subtitle: str
    seat: Seat
    first: MoveOutcome
    second: MoveOutcome
    card_style: CardStyle = CardStyle()


class MistakeSummary(NamedTuple):
    hand_index: int  # Zero-based.
    decision_label: str
    chosen: Cards
    better: Cards
    cost: float


@dataclass(frozen=True, slots=True)
class MatchReportScene:
    subtitle: str
    boards: tuple[Board, ...]  # The match's finished hands.
    badges: tuple[PlayerBadge, ...]
    viewer: Seat
    cost: float | None  # None until every hand has been reviewed.
    worst_mistakes: tuple[MistakeSummary, ...] = ()
    card_style: CardStyle = CardStyle()


class PuzzleProgress(NamedTuple):
    name: str
    solved: int
    total: int


@dataclass(frozen=True, slots=True)
class PuzzleProgressScene:
    themes: tuple[PuzzleProgress, ...]
    difficulties: tuple[PuzzleProgress, ...]
