"""Cards, and their two-letter codes such as `QS` and `TH`."""

from collections.abc import Iterable
from enum import IntEnum
from typing import Any, NamedTuple

from hearts.errors import BadArgument
from hearts.validation import make_argument_error

RANK_LETTERS = "23456789TJQKA"
JACK, QUEEN, ACE = 11, 12, 14


class Suit(IntEnum):
    CLUBS = 0
    DIAMONDS = 1
    HEARTS = 2
    SPADES = 3

    @property
    def letter(self) -> str:
        return "CDHS"[self]

    @property
    def symbol(self) -> str:
        return "♣♦♥♠"[self]

    @property
    def plural(self) -> str:
        return self.name.lower()


class _CardFields(NamedTuple):
    suit: Suit
    rank: int  # 2 to 14: aces are high.


class Card(_CardFields):
    """One of the 52 playing cards. The constructor returns an interned instance, and rejects any other suit or rank."""

    __slots__ = ()

    def __new__(cls, suit: Suit, rank: int) -> Card:
        try:
            return _CARDS_BY_SUIT_AND_RANK[suit, rank]
        except KeyError, TypeError:
            if suit not in tuple(Suit):
                raise make_argument_error("suit", "a Suit, such as Suit.SPADES", suit) from None
            raise make_argument_error("rank", "a whole number from 2 to 14 (the ace)", rank) from None

    @classmethod
    def _make(cls, values: Iterable[Any]) -> Card:  # type: ignore[override]
        """Build a card through the validating constructor. `NamedTuple._replace` calls this."""
        return cls(*values)

    @staticmethod
    def parse(code: str) -> Card:
        try:
            return _CARDS_BY_CODE[code.strip().upper().replace("10", "T")]
        except KeyError, AttributeError, TypeError:
            raise BadArgument(f"{code!r} is not a card: write its rank and then its suit, as in QS or TH") from None

    @property
    def code(self) -> str:
        return RANK_LETTERS[self.rank - 2] + self.suit.letter

    @property
    def rank_label(self) -> str:
        return str(self.rank) if self.rank <= 10 else RANK_LETTERS[self.rank - 2]

    @property
    def name(self) -> str:
        rank = str(self.rank) if self.rank <= 10 else ("jack", "queen", "king", "ace")[self.rank - JACK]
        return f"{rank} of {self.suit.plural}"

    def __str__(self) -> str:
        return self.rank_label + self.suit.symbol

    def __repr__(self) -> str:
        return f"Card.parse({self.code!r})"


type Cards = tuple[Card, ...]

DECK: Cards = tuple(tuple.__new__(Card, (suit, rank)) for suit in Suit for rank in range(2, ACE + 1))
_CARDS_BY_SUIT_AND_RANK: dict[tuple[Suit, int], Card] = {(card.suit, card.rank): card for card in DECK}
_CARDS_BY_CODE = {card.code: card for card in DECK}

QUEEN_OF_SPADES = Card(Suit.SPADES, QUEEN)
JACK_OF_DIAMONDS = Card(Suit.DIAMONDS, JACK)


def parse_cards(codes: str) -> Cards:
    """Parse whitespace-separated card codes, such as "2C QS TH"."""
    return tuple(map(Card.parse, codes.split()))


def format_card_codes(cards: Iterable[Card]) -> str:
    return " ".join(card.code for card in cards)


def filter_by_suit(cards: Iterable[Card], suit: Suit) -> Cards:
    return tuple(card for card in cards if card.suit == suit)


def remove_cards(cards: Iterable[Card], removed: Iterable[Card]) -> Cards:
    remaining = list(cards)
    for card in removed:
        remaining.remove(card)
    return tuple(remaining)
