"""Static reasons for a pass, strongest first."""

from collections.abc import Iterator

from hearts.cards import JACK, QUEEN_OF_SPADES, Cards, Suit, filter_by_suit, remove_cards
from hearts.computers.standard.risk import filter_low_spades
from hearts.reasons.types import MoveReason, MoveReasonCode
from hearts.view import SeatView

MIN_QUEEN_GUARDS = 4  # The number of lower spades that makes the queen safe to hold.
_MAX_LOW_RANK = 5


def iter_pass_reasons(view: SeatView, cards: Cards) -> Iterator[MoveReason]:
    kept, guard_count = remove_cards(view.hand, cards), len(filter_low_spades(view.hand))
    high_spades = tuple(card for card in cards if card > QUEEN_OF_SPADES)
    high_hearts = tuple(card for card in filter_by_suit(cards, Suit.HEARTS) if card.rank >= 10)
    high_cards = tuple(card for card in cards if card.rank >= JACK)
    side_suits = [suit for suit in (Suit.CLUBS, Suit.DIAMONDS) if filter_by_suit(cards, suit)]

    if QUEEN_OF_SPADES in cards and guard_count < MIN_QUEEN_GUARDS:
        yield MoveReason(MoveReasonCode.PASS_SHORT_QUEEN, (QUEEN_OF_SPADES,))
    if high_spades and guard_count < MIN_QUEEN_GUARDS and QUEEN_OF_SPADES not in kept:
        yield MoveReason(MoveReasonCode.PASS_HIGH_SPADES, high_spades)
    for suit in side_suits:
        if not filter_by_suit(kept, suit):
            code = MoveReasonCode.PASS_TO_VOID_FOR_QUEEN if QUEEN_OF_SPADES in kept else MoveReasonCode.PASS_TO_VOID
            yield MoveReason(code, filter_by_suit(cards, suit))
    if high_hearts and filter_by_suit(view.hand, Suit.HEARTS)[0].rank > _MAX_LOW_RANK:
        yield MoveReason(MoveReasonCode.PASS_BARE_HEARTS, high_hearts)
    if len(high_cards) > 1:
        yield MoveReason(MoveReasonCode.PASS_HIGH_CARDS, high_cards)
    for suit in side_suits:
        if len(filter_by_suit(kept, suit)) == 1:
            yield MoveReason(MoveReasonCode.PASS_TO_SHORTEN, filter_by_suit(cards, suit))
    for suit in side_suits:
        if filter_by_suit(view.hand, suit)[0].rank > _MAX_LOW_RANK + 1:
            yield MoveReason(MoveReasonCode.PASS_UNGUARDED, filter_by_suit(cards, suit))
