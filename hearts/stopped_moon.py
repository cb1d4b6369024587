"""Detection of a moon attempt that was stopped late in the hand."""

from typing import NamedTuple

from hearts.board import Board
from hearts.rules import Seat

MIN_PENALTY_FRACTION = 0.6  # The fraction of the penalty cards that the shooter must have taken: 9 of 14.


class StoppedMoon(NamedTuple):
    shooter: Seat
    stopper: Seat
    trick_index: int


def find_stopped_moon(board: Board) -> StoppedMoon | None:
    """Return the first penalty trick taken by a second seat, or None unless that seat is an opponent and the shooter
    had `MIN_PENALTY_FRACTION` of the penalty cards.
    """
    rules, shooter, taken_count = board.rules, None, 0
    for trick_index, (trick, taker) in enumerate(zip(board.tricks, board.trick_takers, strict=False)):
        penalty_count = sum(bool(rules.get_penalty(play.card)) for play in trick)
        if penalty_count and shooter is not None and taker != shooter:
            is_late = taken_count >= MIN_PENALTY_FRACTION * sum(bool(rules.get_penalty(card)) for card in rules.deck)
            return (
                StoppedMoon(shooter, taker, trick_index) if is_late and taker not in rules.get_side(shooter) else None
            )
        if penalty_count:
            shooter, taken_count = taker, taken_count + penalty_count
    return None
