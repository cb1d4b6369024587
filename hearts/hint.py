"""Hint: the best move of the position's evaluation, with its reason."""

from dataclasses import dataclass

from hearts.analysis.evaluation import evaluate_position
from hearts.cards import Cards
from hearts.computers.cancellation.standard import rank_legal_cards
from hearts.computers.cancellation.trick_simulation import TrickSimulation
from hearts.reasons import MoveReason, cancellation, format_move_reason
from hearts.view import SeatView


@dataclass(frozen=True, slots=True)
class Hint:
    cards: Cards
    reason: MoveReason | None  # None if no true reason supports the move.

    @property
    def text(self) -> str:
        """The reason as player-facing text, or "" if there is no reason."""
        return format_move_reason(self.reason) if self.reason else ""


def compute_hint(view: SeatView) -> Hint:
    """Return a hint for `view`'s pending pass or play, which Review never flags. Takes a few tenths of a second."""
    if view.rules.deck_count > 1:  # Analysis uses Expert, which does not support two decks.
        simulation = TrickSimulation(view)
        ranked_cards = rank_legal_cards(simulation)
        return Hint((ranked_cards[0],), cancellation.find_cancellation_move_reason(simulation, ranked_cards))
    best = evaluate_position(view).best
    return Hint(best.cards, best.reason)
