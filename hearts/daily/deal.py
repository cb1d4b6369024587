"""One day's deal, with Expert's reference play of it."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from functools import reduce

from hearts.cards import Cards, format_card_codes
from hearts.hand import Action, Deal, Hand, iter_moves
from hearts.options import Level, TableOptions
from hearts.rules import Direction, Seat
from hearts.view import SeatView

DAILY_OPTIONS = TableOptions(level=Level.EXPERT, players=4, hands=1)
DAILY_RULES = DAILY_OPTIONS.build_rules()


@dataclass(frozen=True, slots=True, repr=False)  # No repr, so that hidden cards cannot appear in a log.
class DailyDeal:
    day: date
    cards: Deal
    direction: Direction
    seat: Seat
    par: int
    expert_actions: tuple[Action, ...]  # The hand as played with Expert in every seat.

    def build_initial_hand(self) -> Hand:
        return Hand.from_deal(DAILY_RULES, self.cards, self.direction)

    def replay_expert_actions(self) -> Hand:
        return reduce(Hand.apply_action, self.expert_actions, self.build_initial_hand())

    def iter_computer_moves(self) -> Iterator[tuple[str, Cards]]:
        """Yield the position key and the move for each computer decision in `expert_actions`.

        A player who makes Expert's moves must get the same replies, and so score par.
        """
        moves = iter_moves(self.build_initial_hand(), self.expert_actions)
        return ((format_decision_key(view), move) for view, move in moves if view.seat != self.seat)


def format_decision_key(view: SeatView) -> str:
    """Return a key that identifies a decision within one deal: the seat, its received cards, and the plays."""
    return (
        f"{view.seat}/{format_card_codes(view.received)}/{format_card_codes(card for _, card in view.board.plays)}"
    ).replace(" ", "")
