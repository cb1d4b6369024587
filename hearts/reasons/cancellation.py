"""Reasons for playing a card in Cancellation."""

from collections.abc import Iterator

from hearts.cards import QUEEN_OF_SPADES, Card, Suit, filter_by_suit
from hearts.computers.cancellation.trick_simulation import TrickSimulation
from hearts.reasons.types import MoveReason, MoveReasonCode

_MIN_HIGH_RANK = 10
_MIN_PROBABILITY_DIFFERENCE = 0.15  # The smallest difference in trick win probability that is reported.
_MAX_UNLIKELY_PROBABILITY = 0.15


def find_cancellation_move_reason(simulation: TrickSimulation, ranked_cards: list[Card]) -> MoveReason | None:
    """Return a reason for the first of `ranked_cards` (the distinct legal cards, best first), or None."""
    card, *others = ranked_cards
    if not others:
        return MoveReason(MoveReasonCode.ONLY_CARD, (card,))
    if code := next(_iter_heuristic_reason_codes(simulation, card), None):
        return MoveReason(code, (card,))
    win_probability = simulation.estimate_risk(card).win_probability
    riskier_card = next(
        (
            other
            for other in others
            if simulation.estimate_risk(other).win_probability >= win_probability + _MIN_PROBABILITY_DIFFERENCE
        ),
        None,
    )
    if riskier_card:
        return MoveReason(
            MoveReasonCode.LOWER_TRICK_RISK,
            (card,),
            (riskier_card,),
            (round(100 * win_probability), round(100 * simulation.estimate_risk(riskier_card).win_probability)),
        )
    if win_probability <= _MAX_UNLIKELY_PROBABILITY:
        return MoveReason(MoveReasonCode.SHOULD_LOSE, (card,))
    return (
        MoveReason(MoveReasonCode.DUPLICATE_MAY_CANCEL, (card,))
        if simulation.seats_to_play and card in simulation.unseen
        else None
    )


def _iter_heuristic_reason_codes(simulation: TrickSimulation, card: Card) -> Iterator[MoveReasonCode]:
    trick, hand, unseen = simulation.trick, simulation.view.hand, simulation.unseen_by_suit[card.suit]
    is_discard = bool(trick) and card.suit != trick[0].suit
    if is_discard and card == QUEEN_OF_SPADES:
        yield MoveReasonCode.DISCARDS_QUEEN
    if is_discard and card > QUEEN_OF_SPADES and QUEEN_OF_SPADES in unseen:
        yield MoveReasonCode.DISCARDS_HIGH_SPADE
    if is_discard and card.suit == Suit.HEARTS:
        yield MoveReasonCode.DISCARDS_HIGH_HEART if card.rank >= _MIN_HIGH_RANK else MoveReasonCode.DISCARDS_HEART
    if is_discard and 2 * sum(other < card for other in unseen) > len(unseen):
        yield MoveReasonCode.DISCARDS_WINNER
    if is_discard and len(filter_by_suit(hand, card.suit)) == 1 and unseen:
        yield MoveReasonCode.LAST_OF_SUIT
    if not is_discard and card in trick:
        yield MoveReasonCode.CANCELS_DUPLICATE
    if simulation.seats_to_play or is_discard:
        return
    if simulation.rules.find_winning_card([*trick, card]) != card:
        yield MoveReasonCode.LAST_AND_LOSES
    elif not simulation.estimate_risk(card).expected_points:
        yield MoveReasonCode.FREE_HIGH_CARD if card.rank >= _MIN_HIGH_RANK else MoveReasonCode.FREE_TRICK
