"""Discarding when void in the led suit: the queen of spades first, then the card that costs most to keep."""

from hearts.cards import JACK_OF_DIAMONDS, QUEEN_OF_SPADES, Card, Cards, Suit
from hearts.computers.standard.card_inference import CardInference
from hearts.computers.standard.protected_seats import filter_harmless_cards, has_partner_won_trick
from hearts.computers.standard.risk import estimate_card_removal_gains, exclude_queen

_OPPONENT_POINT_WEIGHT = 0.2  # Value of a point given to an opponent, relative to a point saved.


def list_unguarded_high_spades(inference: CardInference) -> Cards:
    """Return the held A♠ and K♠ if they can be discarded now and have no lower guard while the queen is unseen."""
    spades = inference.held_by_suit[Suit.SPADES]
    return (
        spades
        if inference.is_queen_unseen and not inference.can_follow and spades and spades[0] > QUEEN_OF_SPADES
        else ()
    )


def choose_discard(inference: CardInference) -> Card:
    harmless = filter_harmless_cards(inference, inference.legal)
    if QUEEN_OF_SPADES in harmless:
        return QUEEN_OF_SPADES
    if inference.rules.jack and JACK_OF_DIAMONDS in harmless and has_partner_won_trick(inference):
        return JACK_OF_DIAMONDS
    if bare_spades := list_unguarded_high_spades(inference):
        return bare_spades[-1]
    candidates = harmless or exclude_queen(inference.legal) or inference.legal
    gains = {
        card: removal_gain + _OPPONENT_POINT_WEIGHT * inference.rules.get_penalty(card)
        for card, removal_gain in estimate_card_removal_gains(inference, candidates).items()
    }
    return max(candidates, key=lambda card: (not inference.rules.get_bonus(card), gains[card], card.rank))
