"""A puzzle and its JSON line format. The full position is stored, so loading it needs no computer player."""

import hashlib
import json
import math
from dataclasses import dataclass
from enum import IntEnum, StrEnum

from hearts.cards import Card, Cards, format_card_codes
from hearts.hand import Deal, Hand
from hearts.rules import Rules, Scores, Seat
from hearts.view import SeatView

PUZZLE_RULES = Rules()
_RATING_STEP = 50  # Puzzle ratings are multiples of this, so that all themes share each value.


class PuzzleTheme(StrEnum):
    PASS = "pass"
    DUCK = "duck"
    DISCARD = "discard"
    SMOKE_OUT = "smoke_out"
    OFF_LEAD = "off_lead"
    STOP_MOON = "stop_moon"
    SHOOT_MOON = "shoot_moon"
    MATCH_END = "match_end"


class PuzzleDifficulty(IntEnum):
    EASY = 1
    MEDIUM = 2
    HARD = 3


@dataclass(frozen=True, slots=True, repr=False)  # No repr, so that logs cannot reveal the cards.
class Puzzle:
    """A position in a Classic match to 100, with its solution. `totals` is all 0 except in end-of-match puzzles."""

    theme: PuzzleTheme
    difficulty: PuzzleDifficulty
    dealt: Deal
    hand_number: int  # Zero-based index in the match, which determines the pass direction.
    totals: Scores
    passes: Deal  # Empty for every seat in a pass puzzle.
    plays: Cards
    seat: Seat
    preselected: Cards  # In a pass puzzle, the two cards already chosen; `answer` is the third.
    answer: Card
    margin: float  # The points by which `answer` beats the second-best card.

    @property
    def id(self) -> str:
        """The first 8 hex digits of the SHA-256 hash of the position, independent of the solution."""
        return hashlib.sha256(json.dumps(self._serialize_position()).encode()).hexdigest()[:8]

    @property
    def rating(self) -> int:
        """The rating of a person who solves the puzzle half of the time, estimated from `difficulty` and `margin`.

        It is 800, 1200 or 1600 at a margin of 3 points, and falls by 100 each time that the margin doubles.
        """
        return _RATING_STEP * round((400 * (self.difficulty + 1) - 100 * math.log2(self.margin / 3)) / _RATING_STEP)

    @property
    def hand(self) -> Hand:
        """The `Hand` at the position, including hidden cards. Show players only `view`."""
        hand = Hand.from_deal(
            PUZZLE_RULES, self.dealt, PUZZLE_RULES.get_pass_direction(self.hand_number), self.hand_number, self.totals
        )
        for seat, passed in enumerate(self.passes):
            hand = hand.play(seat, passed) if passed else hand
        for card in self.plays:
            hand = hand.play(min(hand.board.seats_to_act), [card])
        return hand

    @property
    def view(self) -> SeatView:
        return self.hand.view(self.seat)

    def to_json_line(self) -> str:
        solution = self.answer.code, round(self.margin, 1)
        return json.dumps([self.theme, self.difficulty, *self._serialize_position(), *solution], separators=(",", ":"))

    @staticmethod
    def from_json_line(line: str) -> Puzzle:
        theme, difficulty, dealt, hand_number, totals, passes, plays, seat, preselected, answer, margin = json.loads(
            line
        )
        position = (
            tuple(map(_unpack_cards, dealt)),
            hand_number,
            tuple(totals),
            tuple(map(_unpack_cards, passes)),
            _unpack_cards(plays),
        )
        solution = _unpack_cards(preselected), Card.parse(answer), margin
        return Puzzle(PuzzleTheme(theme), PuzzleDifficulty(difficulty), *position, seat, *solution)

    def _serialize_position(self) -> list[object]:
        dealt, passes = ([*map(_pack_cards, by_seat)] for by_seat in (self.dealt, self.passes))
        return [
            dealt,
            self.hand_number,
            self.totals,
            passes,
            _pack_cards(self.plays),
            self.seat,
            _pack_cards(self.preselected),
        ]


def _pack_cards(cards_to_pack: Cards) -> str:
    return format_card_codes(cards_to_pack).replace(" ", "")


def _unpack_cards(text: str) -> Cards:
    return tuple(Card.parse(text[index : index + 2]) for index in range(0, len(text), 2))
