"""The guided first hand: a fixed deal, and scripted passes and opening plays for the computers.

The learner is dealt no club, and more cards of each other suit than a pass can remove. So for any choice of theirs, the
first five tricks demonstrate following suit, losing a trick safely, a void, breaking hearts, and ducking the queen.
"""

from hearts.cards import Cards, parse_cards
from hearts.hand import Deal
from hearts.rules import Direction, Seat
from hearts.view import SeatView

LEARNER_SEAT: Seat = 0
DIRECTION = Direction.LEFT
DEAL: Deal = (
    parse_cards("3D 7D QD KD 2S 4S 6S 8S TS 3H 6H JH QH"),
    parse_cards("2C JC QC 4D 9D AD 3S 5S 9S JS 5H KH AH"),
    parse_cards("3C 5C 7C KC AC 2D 8D 7S QS AS 4H 7H 9H"),
    parse_cards("4C 6C 8C 9C TC 5D 6D TD JD KS 2H 8H TH"),
)
_SCRIPTED_PASSES = {1: parse_cards("JC QC AD"), 2: parse_cards("8D QS 9H"), 3: parse_cards("9C KS TH")}
_SCRIPTED_PLAYS = {1: parse_cards("2C 9D KH AH 3S"), 2: parse_cards("AC AD KC 7H 7S"), 3: parse_cards("TC JD 8C 2H QS")}


def get_scripted_tutorial_move(view: SeatView) -> Cards:
    """Return the scripted move for the computer at `view.seat`, or () once the script has ended."""
    if view.must_pass:
        return _SCRIPTED_PASSES[view.seat]
    trick_index = len(view.board.tricks)
    return _SCRIPTED_PLAYS[view.seat][trick_index : trick_index + 1]
