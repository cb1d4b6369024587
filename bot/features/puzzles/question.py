"""A puzzle's question, whether bundled or made from the person's own play, and the grading of an answer to it."""

from dataclasses import dataclass

from hearts.analysis.values import MoveGrade, MoveValue
from hearts.cards import Card, Cards, remove_cards
from hearts.counting import are_equivalent_moves
from hearts.puzzles import PuzzleDifficulty, PuzzleTheme
from hearts.rules import PASS_SIZE
from hearts.view import SeatView


@dataclass(frozen=True, slots=True)
class PuzzleQuestion:
    view: SeatView
    preselected: Cards = ()  # In a bundled passing puzzle, the two cards that are already chosen.
    theme: PuzzleTheme | None = None  # `theme` and `difficulty` are set only for a bundled puzzle.
    difficulty: PuzzleDifficulty | None = None
    original_move: Cards = ()  # Set only for the person's own mistake.

    @property
    def choices(self) -> Cards:
        cards = remove_cards(self.view.hand, self.preselected) if self.view.must_pass else self.view.legal
        return tuple(dict.fromkeys(cards))

    @property
    def is_whole_pass(self) -> bool:
        """Whether the answer is all three cards of a pass. Any other answer is one card."""
        return self.view.must_pass and not self.preselected

    def accepts_answer(self, cards: Cards) -> bool:
        """Return whether `cards` is a legal answer. A stored answer may not be, once its hand is reviewed again."""
        return set(cards) <= set(self.choices) and len(cards) == (PASS_SIZE if self.is_whole_pass else 1)


@dataclass(frozen=True, slots=True)
class GradedAnswer:
    question: PuzzleQuestion
    chosen: MoveValue
    best: MoveValue

    @property
    def repeated_cards(self) -> Cards:
        """The chosen cards that were in the original mistake and are not in the best move, up to equivalence."""

        def contains_card(move: Cards, card: Card) -> bool:
            return any(are_equivalent_moves(self.question.view, (card,), (other,)) for other in move)

        return tuple(
            card
            for card in self.chosen.cards
            if contains_card(self.question.original_move, card) and not contains_card(self.best.cards, card)
        )

    @property
    def is_correct(self) -> bool:
        """Whether the move is no mistake. If it has `repeated_cards`, it must also cost nothing."""
        return self.chosen.grade == MoveGrade.BEST if self.repeated_cards else not self.chosen.is_mistake
