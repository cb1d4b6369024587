"""Leading: cash the jack, flush out the queen, or else lead the card with the lowest net expected cost."""

from hearts.cards import JACK_OF_DIAMONDS, QUEEN_OF_SPADES, Card, Cards, Suit, filter_by_suit
from hearts.computers.standard.card_inference import CardInference
from hearts.computers.standard.risk import (
    estimate_card_removal_gains,
    estimate_trick_cost,
    estimate_trick_win_probability,
    exclude_queen,
    filter_low_spades,
)
from hearts.rules import JACK_BONUS

_FUTURE_COST_DISCOUNT = 0.8  # Below 1, because a card that is kept may later be discarded at no cost.
_LEAD_COST_FRACTION = 0.1  # Cost of keeping the lead late in the hand, as a fraction of the remaining penalties.


def choose_lead_card(inference: CardInference) -> Card:
    if _should_lead_bonus_jack(inference):
        return JACK_OF_DIAMONDS
    if _can_force_out_queen(inference):
        # Choose the highest spade among those with the lowest rounded cost.
        return min(
            inference.held_by_suit[Suit.SPADES],
            key=lambda card: (round(estimate_trick_cost(inference, card)), -card.rank),
        )
    removal_gains = estimate_card_removal_gains(inference, _list_candidate_lead_cards(inference))
    return min(
        removal_gains,
        key=lambda card: (
            _estimate_lead_cost(inference, card) - _FUTURE_COST_DISCOUNT * removal_gains[card],
            card.rank,
        ),
    )


def _should_lead_bonus_jack(inference: CardInference) -> bool:
    """Return whether the bonus jack is the top diamond and its bonus should outweigh the penalties discarded on it."""
    jack = JACK_OF_DIAMONDS
    return (
        inference.rules.jack
        and jack in inference.legal
        and not inference.get_unseen_above(jack)
        and estimate_trick_cost(inference, jack) < JACK_BONUS / 2
    )


def _can_force_out_queen(inference: CardInference) -> bool:
    spades = filter_by_suit(inference.legal, Suit.SPADES)
    if not (inference.is_queen_unseen and spades and spades == filter_low_spades(spades)):
        return False
    # Do not force the queen out of a partner's hand.
    return not any(inference.estimate_holds_card(seat, QUEEN_OF_SPADES) > 0.5 for seat in inference.side)


def _list_candidate_lead_cards(inference: CardInference) -> Cards:
    """Return the legal leads that are not risky, or fall back to the other legal cards if all are.

    Risky leads are a suit that no other seat holds, any heart but the lowest, and a spade that may take the queen.
    """

    def is_risky_lead(card: Card) -> bool:
        if not inference.unseen_by_suit[card.suit] and not inference.rules.get_bonus(card):
            return True
        if card.suit == Suit.HEARTS:
            return card != inference.held_by_suit[Suit.HEARTS][0]
        if card == QUEEN_OF_SPADES:
            return estimate_trick_win_probability(inference, card) > 0.1
        return card > QUEEN_OF_SPADES and inference.is_queen_unseen

    return (
        tuple(card for card in inference.legal if not is_risky_lead(card))
        or exclude_queen(inference.legal)
        or inference.legal
    )


def _estimate_lead_cost(inference: CardInference, card: Card) -> float:
    hand_progress = len(inference.board.tricks) / inference.rules.hand_size
    kept_lead_cost = (
        _LEAD_COST_FRACTION * inference.penalties_left * hand_progress * estimate_trick_win_probability(inference, card)
    )
    return estimate_trick_cost(inference, card) + kept_lead_cost
