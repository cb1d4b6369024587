"""One seat's view of a hand, and its legal moves. Images, buttons and computer players receive only this."""

from dataclasses import dataclass

from hearts.board import Board
from hearts.cards import Card, Cards
from hearts.errors import CardNotHeldError, NotYourTurnError, RuleError
from hearts.legality import find_active_play_constraint
from hearts.rules import Rules, Seat


@dataclass(frozen=True, slots=True)
class SeatView:
    board: Board
    seat: Seat
    hand: Cards  # Sorted. Passed cards are removed as soon as the seat passes.
    passed: Cards = ()
    received: Cards = ()  # Empty until everyone has passed.

    @property
    def rules(self) -> Rules:
        return self.board.rules

    @property
    def must_pass(self) -> bool:
        return self.seat in self.board.seats_to_pass

    @property
    def legal(self) -> Cards:
        """The cards that this seat may play now. Empty when it is not on turn."""
        return self._compute_legal_cards()[0]

    @property
    def restriction(self) -> RuleError | None:
        """The error that explains why some held cards are illegal now, or None if all are legal."""
        legal, error = self._compute_legal_cards()
        return error if len(legal) < len(self.hand) else None

    def require_legal(self, card: Card) -> None:
        """Raise a `RuleError` subclass if playing `card` is illegal."""
        if card not in self.hand:
            raise CardNotHeldError("That card isn't in your hand.")
        legal, error = self._compute_legal_cards()
        if error and card not in legal:
            raise error

    def _compute_legal_cards(self) -> tuple[Cards, RuleError | None]:
        if self.board.turn != self.seat:
            return (), NotYourTurnError("It isn't your turn.")
        if constraint := find_active_play_constraint(self.board.constraints, self.hand):
            return tuple(card for card in self.hand if card in constraint.allowed), constraint.error
        return self.hand, None
