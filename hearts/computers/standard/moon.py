"""Shooting the moon: deciding whether a hand is strong enough, and choosing its pass and plays."""

from math import comb, prod

from hearts.cards import ACE, JACK, Card, Cards, Suit, filter_by_suit
from hearts.computers.standard.card_inference import CardInference
from hearts.computers.standard.protected_seats import compute_winners_after_moon
from hearts.rules import PASS_SIZE

_MIN_HIGH_RANK = 10
_NEAR_CERTAIN_PROBABILITY = 0.8
_FAILURE_COST_FRACTION = 0.5  # Fraction of the remaining penalties that a failed attempt adds.
# Probability that a trick lost during the attempt is clean (holds no penalty).
_CLEAN_PROBABILITY_EARLY, _CLEAN_PROBABILITY_LATE, _CLEAN_PROBABILITY_HEARTS_DRAWN = 0.6, 0.15, 0.9


def should_pass_for_moon(inference: CardInference) -> bool:
    if not _is_hand_suited_to_moon(inference, inference.hand):
        return False
    kept = set(inference.hand) - set(choose_moon_pass(inference))
    losers = [card for card in kept if not _estimate_card_win_probability(inference, card)]
    return len(losers) <= 1 and not any(map(inference.rules.get_penalty, losers)) and _is_moon_beneficial(inference)


def choose_moon_pass(inference: CardInference) -> Cards:
    """Return three cards to pass: low cards, starting with those outside the long suit."""
    ordered_cards = sorted(
        inference.hand,
        key=lambda card: (
            card.rank >= _MIN_HIGH_RANK,
            _estimate_card_win_probability(inference, card) > 0.5,
            card.rank,
        ),
    )
    return tuple(ordered_cards[:PASS_SIZE])


def should_attempt_moon(inference: CardInference) -> bool:
    """Return whether a moon attempt has a positive expected value.

    It is re-evaluated at every play, so an attempt can be abandoned or started in the middle of a hand.
    """
    penalties_taken = inference.penalties[inference.seat]
    if (
        penalties_taken < sum(inference.penalties)
        or not inference.penalties_left
        or (inference.trick_penalty and not inference.winning_cards)
    ):
        return False
    if not all(_estimate_card_win_probability(inference, heart) for heart in inference.held_by_suit[Suit.HEARTS]):
        return False
    probability = _estimate_moon_probability(inference)
    played = tuple(card for seat, card in inference.board.plays if seat == inference.seat)
    if not (
        penalties_taken
        or probability >= _NEAR_CERTAIN_PROBABILITY
        or _is_hand_suited_to_moon(inference, inference.hand + played)
    ):
        return False
    success_gain, failure_cost = (
        inference.rules.moon_value + penalties_taken,
        _FAILURE_COST_FRACTION * inference.penalties_left,
    )
    return probability * success_gain > (1 - probability) * failure_cost and _is_moon_beneficial(inference)


def choose_moon_card(inference: CardInference) -> Card:
    if not inference.trick:
        return max(inference.legal, key=lambda card: _get_lead_sort_key(inference, card))
    if inference.winning_cards:
        certain_winners = [
            card
            for card in inference.winning_cards
            if not (inference.seats_to_play and inference.get_unseen_above(card))
        ]
        return certain_winners[0] if certain_winners else inference.winning_cards[-1]
    return min(
        inference.legal,
        key=lambda card: (
            inference.rules.get_points(card) != 0,
            _estimate_card_win_probability(inference, card),
            card.rank,
        ),
    )


def _get_lead_sort_key(inference: CardInference, card: Card) -> tuple[bool, bool, int, int]:
    """Return a key that prefers top cards of the longest suit, and defers hearts because they reveal the attempt."""
    return (
        not inference.get_unseen_above(card),
        card.suit != Suit.HEARTS,
        len(inference.held_by_suit[card.suit]),
        card.rank,
    )


def _is_hand_suited_to_moon(inference: CardInference, hand: Cards) -> bool:
    """Return whether `hand` has a long suit headed by the ace and two more honours, and three high hearts."""
    min_long_length = max(4, inference.rules.hand_size * 2 // 5)  # 5 with four players.
    ranks_by_suit = [sorted(card.rank for card in filter_by_suit(hand, suit)) for suit in Suit]
    has_long_suit = any(
        len(ranks) >= min_long_length and ranks[-1] == ACE and ranks[-3] >= JACK for ranks in ranks_by_suit
    )
    return has_long_suit and sum(rank >= _MIN_HIGH_RANK for rank in ranks_by_suit[Suit.HEARTS]) >= 3


def _is_moon_beneficial(inference: CardInference) -> bool:
    """Return False if this seat's moon would end the match without this seat among the winners."""
    winners = compute_winners_after_moon(inference, inference.seat)
    return not winners or inference.seat in winners


def _estimate_moon_probability(inference: CardInference) -> float:
    """Return the approximate probability of taking all remaining penalties.

    Each suit must either win every trick or lose only a trick with no penalty.
    """
    is_early = not any(inference.penalties) and len(inference.board.tricks) < inference.rules.hand_size // 3
    clean_probability_now = _CLEAN_PROBABILITY_EARLY if is_early else _CLEAN_PROBABILITY_LATE
    hearts_drawn_probability = (
        _estimate_forced_play_probability(inference, Suit.HEARTS, len(inference.held_by_suit[Suit.HEARTS]))
        if inference.unseen_by_suit[Suit.HEARTS]
        else 1.0
    )
    clean_probability = max(
        clean_probability_now,
        _CLEAN_PROBABILITY_HEARTS_DRAWN * hearts_drawn_probability / (2 if inference.is_queen_unseen else 1),
    )

    probability = 1.0
    for held in inference.held_by_suit.values():
        win_probabilities = {card: _estimate_card_win_probability(inference, card) for card in held}
        run_probability = min(win_probabilities.values(), default=1.0)
        probability *= min(
            [
                max(run_probability, clean_probability),
                *(win_probabilities[card] for card in held if inference.rules.get_penalty(card)),
            ]
        )
    may_lose_this_trick = inference.trick and (
        not inference.winning_cards
        or (inference.seats_to_play and inference.get_unseen_above(inference.winning_cards[-1]))
    )
    return probability * clean_probability_now if may_lose_this_trick else probability


def _estimate_card_win_probability(inference: CardInference, card: Card) -> float:
    """Return the probability that `card` wins its trick when its suit is led from the highest card down."""
    held = inference.held_by_suit[card.suit]
    threats = inference.get_unseen_above(card)[-(inference.rules.players - 1) :]
    return prod(
        _estimate_forced_play_probability(inference, card.suit, sum(held_card > threat for held_card in held))
        for threat in threats
    )


def _estimate_forced_play_probability(inference: CardInference, suit: Suit, round_count: int) -> float:
    """Return the probability that the holder of an unseen card of `suit` must play it within `round_count` leads."""
    other_card_count = len(inference.unseen_by_suit[suit]) - 1
    share = 1 / max(inference.count_possible_holders(suit), 1)
    guard_counts = range(min(round_count, other_card_count + 1))
    return sum(
        comb(other_card_count, count) * share**count * (1 - share) ** (other_card_count - count)
        for count in guard_counts
    )
