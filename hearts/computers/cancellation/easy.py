"""Easy for Cancellation. It counts no cards, but accounts for duplicates that cancel in the current trick."""

from hearts.cards import QUEEN_OF_SPADES, Card, Cards
from hearts.computers.easy import get_card_danger_sort_key
from hearts.view import SeatView


def choose_move(view: SeatView) -> Cards:
    legal, trick = view.legal, [play.card for play in view.board.trick]
    if not trick:
        return (min(legal, key=get_card_danger_sort_key),)
    if legal[0].suit != view.board.led_suit:
        return (max(legal, key=lambda card: (view.rules.get_penalty(card), card.rank)),)
    if QUEEN_OF_SPADES in legal and _is_queen_safe(view, trick):
        return (QUEEN_OF_SPADES,)
    # A card whose duplicate is already in the trick is cancelled, so it cannot win at any rank.
    duplicates = [card for card in legal if card in trick]
    return (max(duplicates) if duplicates else min(legal, key=get_card_danger_sort_key),)


def _is_queen_safe(view: SeatView, trick: list[Card]) -> bool:
    """Return whether the queen of spades cancels its duplicate, or loses to a spade unlikely to be cancelled."""
    higher_spades = [card for card in trick if card > QUEEN_OF_SPADES and trick.count(card) == 1]
    plays_last = len(trick) == view.rules.players - 1
    return (
        QUEEN_OF_SPADES in trick
        or len(higher_spades) > 1
        or any(plays_last or card in view.hand for card in higher_spades)
    )
