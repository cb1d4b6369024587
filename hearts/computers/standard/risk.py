"""Expected costs in points: of playing a card to the current trick, and of keeping it in the hand."""

from math import prod

from hearts.cards import JACK_OF_DIAMONDS, QUEEN_OF_SPADES, Card, Cards, Suit, remove_cards
from hearts.computers.standard.card_inference import CardInference
from hearts.rules import Seat

# Probability of taking the queen of spades, indexed by the number of guarding spades.
_QUEEN_RISK_WITH_QUEEN = (0.65, 0.5, 0.4, 0.3, 0.22)
_QUEEN_RISK_WITH_ACE_OR_KING = (0.3, 0.2, 0.1, 0.04, 0.02)
# Probability of winning the held jack of diamonds, indexed by the number of other diamonds held.
_JACK_PROBABILITY_WITH_JACK = (0.2, 0.25, 0.35, 0.5, 0.6)
_JACK_PROBABILITY_PER_HIGH_DIAMOND = 0.15  # For each of the queen, king and ace of diamonds.

_GUARD_FACTOR = 0.55  # Scales a card's danger once per safe lower card in its suit.
_DISCARDED_PENALTY_FRACTION = 0.12  # Fraction of the unseen penalties discarded on a late club or diamond trick.
_VOID_SAVING_FRACTION = 0.7  # Fraction of the other suits' holding cost that a void saves.
_HEART_TRICK_FACTOR = 0.8  # Below 1, because some hearts are discarded before hearts are led.


def estimate_trick_cost(inference: CardInference, card: Card) -> float:
    """Return the expected points taken in this trick if `card` is led or beats the cards played so far."""
    trick_points = inference.trick_value + inference.rules.get_points(card)
    duck_probabilities = {
        seat: _estimate_duck_probability(inference, seat, card, is_contested=trick_points < 0)
        for seat in inference.seats_to_play
    }
    cost = trick_points * prod(duck_probabilities.values())
    for seat in inference.seats_to_play:
        cost += _estimate_added_points(inference, seat, card) * prod(
            probability for other, probability in duck_probabilities.items() if other != seat
        )
    return cost


def estimate_trick_win_probability(inference: CardInference, card: Card) -> float:
    """Return the probability that `card` wins the trick, assuming that every later seat ducks if it can."""
    return prod(
        _estimate_duck_probability(inference, seat, card, is_contested=False) for seat in inference.seats_to_play
    )


def estimate_card_removal_gains(inference: CardInference, cards: Cards) -> dict[Card, float]:
    """Return, for each of `cards`, the expected points saved over the rest of the hand by no longer holding it."""
    holding_costs = {
        suit: _estimate_held_suit_cost(inference, suit, held) for suit, held in inference.held_by_suit.items()
    }

    def estimate_gain(card: Card) -> float:
        held = inference.held_by_suit[card.suit]
        suit_gain = holding_costs[card.suit] - _estimate_held_suit_cost(
            inference, card.suit, remove_cards(held, [card])
        )
        max_other_suit_cost = max(
            0, *(holding_cost for suit, holding_cost in holding_costs.items() if suit != card.suit)
        )
        void_gain = (
            _VOID_SAVING_FRACTION * max_other_suit_cost / len(held) ** 2 if inference.unseen_by_suit[card.suit] else 0
        )
        return suit_gain + void_gain

    return {card: estimate_gain(card) for card in cards}


def estimate_overtake_probability(inference: CardInference, seat: Seat) -> float:
    """Return the probability that `seat`, which has yet to play, is forced to beat the currently winning card."""
    return 1 - _estimate_duck_probability(inference, seat, inference.winning_play.card, is_contested=False)


def filter_low_spades(held: Cards) -> Cards:
    return tuple(card for card in held if card.suit == Suit.SPADES and card < QUEEN_OF_SPADES)


def exclude_queen(held: Cards) -> Cards:
    return tuple(card for card in held if card != QUEEN_OF_SPADES)


def _estimate_duck_probability(inference: CardInference, seat: Seat, card: Card, is_contested: bool) -> float:
    """Return the probability that `seat` does not beat `card`.

    The seat is assumed to duck if it can, unless `is_contested` (the trick is worth winning).
    """
    if is_contested:
        return inference.estimate_holds_none(seat, inference.get_unseen_above(card))
    return (
        1
        - inference.estimate_holds_none(seat, inference.get_unseen_below(card))
        + inference.estimate_holds_none(seat, inference.unseen_by_suit[card.suit])
    )


def _estimate_added_points(inference: CardInference, seat: Seat, card: Card) -> float:
    """Return the expected penalty points that `seat` adds to the trick without beating `card`."""
    void_probability = (
        0.0
        if inference.board.is_penalty_discard_barred
        else inference.estimate_holds_none(seat, inference.unseen_by_suit[card.suit])
    )
    queen_probability = (
        inference.estimate_holds_card(seat, QUEEN_OF_SPADES)
        if inference.is_queen_unseen and seat not in inference.side
        else 0.0
    )
    heart_points = (
        1 - inference.estimate_holds_none(seat, inference.unseen_by_suit[Suit.HEARTS])
    ) * inference.mean_heart_cost
    if card.suit == Suit.HEARTS:
        return (
            void_probability * queen_probability * inference.queen_cost
            + (1 - inference.estimate_holds_none(seat, inference.get_unseen_below(card))) * inference.mean_heart_cost
        )
    if card.suit == Suit.SPADES:
        return void_probability * heart_points + (
            queen_probability * inference.queen_cost if card > QUEEN_OF_SPADES else 0
        )
    return void_probability * (queen_probability * inference.queen_cost + (1 - queen_probability) * heart_points)


def _estimate_held_suit_cost(inference: CardInference, suit: Suit, held: Cards) -> float:
    """Return the expected points that `held`, all of `suit`, costs over the rest of the hand."""
    unseen_queen_cost = inference.queen_cost * inference.is_queen_unseen
    discarded_points = _DISCARDED_PENALTY_FRACTION * (
        unseen_queen_cost + inference.mean_heart_cost * len(inference.unseen_by_suit[Suit.HEARTS])
    )
    if suit == Suit.HEARTS:
        follower_points = (
            min(inference.rules.players - 1, len(inference.unseen_by_suit[suit])) * inference.mean_heart_cost
        )
        return sum(
            danger
            * (
                _HEART_TRICK_FACTOR * (inference.rules.get_penalty(card) + follower_points)
                + _DISCARDED_PENALTY_FRACTION * unseen_queen_cost
            )
            for card, danger in zip(held, _estimate_card_dangers(inference, held), strict=True)
        )
    if suit == Suit.SPADES and (inference.is_queen_unseen or QUEEN_OF_SPADES in inference.hand):
        return _estimate_queen_probability(inference, held) * inference.queen_cost
    holding_cost = discarded_points * sum(_estimate_card_dangers(inference, held))
    return holding_cost + _estimate_jack_probability(inference, held) * inference.rules.get_bonus(JACK_OF_DIAMONDS)


def _estimate_card_dangers(inference: CardInference, held: Cards) -> list[float]:
    """Return each card's danger: the probability that it is forced to win a trick. `held` is one suit, ascending."""
    dangers: list[float] = []
    for card in held:
        unseen = inference.unseen_by_suit[card.suit]
        relative_rank = len(inference.get_unseen_below(card)) / len(unseen) if unseen else 0.5
        dangers.append(relative_rank**1.5 * _GUARD_FACTOR ** (len(dangers) - sum(dangers)))
    return dangers


def _estimate_queen_probability(inference: CardInference, spades: Cards) -> float:
    guard_count = len(filter_low_spades(spades))
    if QUEEN_OF_SPADES in spades:
        return _look_up_clamped(_QUEEN_RISK_WITH_QUEEN, len(spades) - 1)
    if inference.is_queen_unseen:
        return (len(spades) - guard_count) * _look_up_clamped(_QUEEN_RISK_WITH_ACE_OR_KING, guard_count)
    return 0.0


def _estimate_jack_probability(inference: CardInference, held: Cards) -> float:
    high_diamond_count = sum(card.suit == Suit.DIAMONDS and card > JACK_OF_DIAMONDS for card in held)
    if JACK_OF_DIAMONDS in held:
        return (
            _look_up_clamped(_JACK_PROBABILITY_WITH_JACK, len(held) - 1)
            + high_diamond_count * _JACK_PROBABILITY_PER_HIGH_DIAMOND / 2
        )
    return high_diamond_count * _JACK_PROBABILITY_PER_HIGH_DIAMOND * inference.is_bonus_jack_unseen


def _look_up_clamped(probabilities: tuple[float, ...], index: int) -> float:
    return probabilities[min(index, len(probabilities) - 1)]
