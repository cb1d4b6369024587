"""Static reasons for playing a card, strongest first."""

from collections.abc import Iterator

from hearts.cards import JACK_OF_DIAMONDS, QUEEN_OF_SPADES, Card, Suit
from hearts.computers.standard.card_inference import CardInference
from hearts.reasons.passing import MIN_QUEEN_GUARDS
from hearts.reasons.types import MoveReason, MoveReasonCode
from hearts.rules import Seat

MIN_HIGH_RANK = 10  # The lowest rank that a reason describes as high.
_MIN_MOON_THREAT_CARDS = 4  # Penalty cards that a sole taker needs before reasons mention a moon.
_SIDE_SUITS = Suit.CLUBS, Suit.DIAMONDS


def iter_play_reasons(inference: CardInference, card: Card) -> Iterator[MoveReason]:
    if len(inference.legal) == 1:
        yield MoveReason(MoveReasonCode.ONLY_CARD, (card,))
    if inference.board.all_scoring_cards_taken:
        yield MoveReason(MoveReasonCode.NOTHING_TO_SCORE, (card,))
    if (
        inference.trick
        and card not in inference.winning_cards
        and (stopper := _find_kept_moon_stopper(inference, card))
    ):
        yield MoveReason(MoveReasonCode.KEEPS_STOPPER, (card,), (stopper,))
    iter_codes = (
        _iter_lead_reason_codes
        if not inference.trick
        else _iter_winning_reason_codes
        if card in inference.winning_cards
        else _iter_losing_reason_codes
    )
    yield from (MoveReason(code, (card,)) for code in iter_codes(inference, card))


def find_potential_moon_shooter(inference: CardInference) -> Seat | None:
    """Return the seat with every penalty so far, if it has `_MIN_MOON_THREAT_CARDS` and more remain, or else None."""
    penalized_seats = inference.penalized_seats
    if (
        len(penalized_seats) == 1
        and sum(inference.rules.get_penalty(card) > 0 for card in inference.piles[penalized_seats[0]])
        >= _MIN_MOON_THREAT_CARDS
    ):
        return penalized_seats[0] if inference.penalties_left else None
    return None


def find_opposing_moon_shooter(inference: CardInference) -> Seat | None:
    seat = find_potential_moon_shooter(inference)
    return None if seat in inference.side else seat


def _iter_lead_reason_codes(inference: CardInference, card: Card) -> Iterator[MoveReasonCode]:
    held, above, below = (
        inference.held_by_suit[card.suit],
        inference.get_unseen_above(card),
        inference.get_unseen_below(card),
    )
    is_live_side_suit = card.suit in _SIDE_SUITS and bool(inference.unseen_by_suit[card.suit])
    if not above:
        if card.suit == Suit.HEARTS and find_opposing_moon_shooter(inference) is not None:
            yield MoveReasonCode.LEAD_STOPS_MOON
        if inference.rules.get_bonus(card):
            yield MoveReasonCode.LEAD_SURE_JACK
        if inference.is_bonus_jack_unseen and card.suit == Suit.DIAMONDS and card > JACK_OF_DIAMONDS:
            yield MoveReasonCode.LEAD_FOR_JACK
    if card == QUEEN_OF_SPADES and above and not below:
        yield MoveReasonCode.LEAD_SAFE_QUEEN
    guard_count = sum(other < QUEEN_OF_SPADES for other in held)
    # Spade leads would use up the guards of the king or ace.
    is_exposed = guard_count < min(len(held), MIN_QUEEN_GUARDS)
    if card.suit == Suit.SPADES and inference.is_queen_unseen and card < QUEEN_OF_SPADES and not is_exposed:
        yield MoveReasonCode.LEAD_FLUSHES_QUEEN
    if (
        is_live_side_suit
        and QUEEN_OF_SPADES in inference.hand
        and len(held) <= 2 < len(inference.unseen_by_suit[card.suit])
    ):
        yield MoveReasonCode.VOID_FOR_QUEEN
    if above and not below:
        yield MoveReasonCode.LEAD_CANNOT_WIN
    if is_live_side_suit and len(held) == 1 and len(inference.hand) > 3:
        yield MoveReasonCode.LAST_OF_SUIT
    if _is_safe_high_card(inference, card):
        yield MoveReasonCode.HIGH_WHILE_SAFE
    # Every other seat ducks if it can, so the lead loses only if there are fewer lower cards than possible holders.
    if len(above) > len(below) and len(below) < inference.count_possible_holders(card.suit):
        yield MoveReasonCode.LEAD_SHOULD_LOSE
    if is_live_side_suit and len(held) == 2 and len(inference.hand) > 5:
        yield MoveReasonCode.LEAD_TO_SHORTEN


def _iter_winning_reason_codes(inference: CardInference, card: Card) -> Iterator[MoveReasonCode]:
    plays_last = not inference.seats_to_play
    is_certain_win = plays_last or not inference.get_unseen_above(card)
    penalty = inference.trick_penalty + inference.rules.get_penalty(card)
    is_highest, is_forced_win = _is_highest_in_suit(inference, card), inference.winning_cards == inference.legal
    if is_certain_win and inference.penalized_seats == [inference.seat] and 0 < penalty == inference.penalties_left:
        yield MoveReasonCode.COMPLETES_MOON
    if (
        is_certain_win
        and penalty
        and find_opposing_moon_shooter(inference) is not None
        and not (is_forced_win and plays_last)
    ):
        yield MoveReasonCode.STOPS_MOON
    if is_certain_win and any(map(inference.rules.get_bonus, (card, *(play.card for play in inference.trick)))):
        yield MoveReasonCode.WINS_JACK
    if inference.board.is_penalty_discard_barred and is_highest and not penalty:
        yield MoveReasonCode.FIRST_TRICK_HIGH if card.rank >= MIN_HIGH_RANK else MoveReasonCode.FIRST_TRICK_KEEPS_LOW
    if QUEEN_OF_SPADES in inference.winning_cards and is_forced_win and is_highest and card != QUEEN_OF_SPADES:
        yield MoveReasonCode.WITHHOLDS_QUEEN
    if plays_last and is_forced_win and card == inference.legal[-1] != QUEEN_OF_SPADES:
        yield MoveReasonCode.WINS_ANYWAY
    if plays_last and not penalty:
        yield MoveReasonCode.FREE_HIGH_CARD if card.rank >= MIN_HIGH_RANK else MoveReasonCode.FREE_TRICK
    below_queen = [other for other in inference.legal if other < QUEEN_OF_SPADES]
    if not plays_last and inference.is_queen_unseen and card.suit == Suit.SPADES and below_queen[-1:] == [card]:
        yield MoveReasonCode.HIGHEST_BELOW_QUEEN
    if (
        not is_certain_win
        and is_forced_win
        and card == inference.legal[0]
        and len(inference.get_unseen_above(card)) >= len(inference.get_unseen_below(card))
    ):
        yield MoveReasonCode.MAY_BE_BEATEN
    if not penalty and _is_safe_high_card(inference, card):
        yield MoveReasonCode.HIGH_WHILE_SAFE
    if not penalty and not inference.is_queen_unseen and is_highest and card.rank >= MIN_HIGH_RANK:
        yield MoveReasonCode.NO_QUEEN_RISK


def _iter_losing_reason_codes(inference: CardInference, card: Card) -> Iterator[MoveReasonCode]:
    rules, is_partner_winning = inference.rules, inference.winning_play.seat in inference.side
    if card == QUEEN_OF_SPADES and not is_partner_winning:
        yield MoveReasonCode.DROPS_QUEEN if inference.can_follow else MoveReasonCode.DISCARDS_QUEEN
    if is_partner_winning and not rules.get_penalty(card) and any(map(rules.get_penalty, inference.legal)):
        yield MoveReasonCode.SPARES_PARTNER
    if inference.can_follow:
        is_highest_loser = not any(card < other < inference.winning_play.card for other in inference.legal)
        if inference.board.is_penalty_discard_barred and card == inference.legal[-1] and card.rank >= MIN_HIGH_RANK:
            yield MoveReasonCode.FIRST_TRICK_HIGH
        if inference.winning_cards and any(play.card == QUEEN_OF_SPADES for play in inference.trick):
            yield MoveReasonCode.DUCKS_QUEEN
        if not inference.winning_cards and card == inference.legal[-1]:
            yield MoveReasonCode.CANNOT_WIN
        if inference.winning_cards and is_highest_loser:
            yield MoveReasonCode.ONLY_DUCK if card == inference.legal[0] else MoveReasonCode.HIGHEST_LOSER
        if inference.trick_penalty and inference.winning_cards:
            yield MoveReasonCode.DUCKS_POINTS
        return
    shooter, held, unseen = (
        find_opposing_moon_shooter(inference),
        inference.held_by_suit[card.suit],
        inference.unseen_by_suit[card.suit],
    )
    is_likely_winner = len(inference.get_unseen_below(card)) > len(inference.get_unseen_above(card))
    if (
        card.suit == Suit.HEARTS
        and shooter is not None
        and shooter not in (inference.winning_play.seat, *inference.seats_to_play)
    ):
        yield MoveReasonCode.SPLITS_HEARTS
    if card > QUEEN_OF_SPADES and inference.is_queen_unseen:
        yield MoveReasonCode.DISCARDS_HIGH_SPADE
    if shooter == inference.winning_play.seat and inference.penalties[shooter] > inference.penalties_left:
        # The shooter has over half of the penalties, so do not recommend discarding a potential stopper.
        if inference.held_by_suit[Suit.HEARTS] and not rules.get_penalty(card):
            yield MoveReasonCode.WITHHOLDS_HEARTS
        return
    if card.suit == Suit.HEARTS and is_likely_winner and card.rank >= MIN_HIGH_RANK - 2:
        yield MoveReasonCode.DISCARDS_HIGH_HEART
    if (
        card.suit == Suit.HEARTS
        and not is_partner_winning
        and card == held[-1]
        and shooter != inference.winning_play.seat
    ):
        yield MoveReasonCode.DISCARDS_HEART
    if len(held) == 1 and unseen and len(inference.hand) > 2:
        yield MoveReasonCode.LAST_OF_SUIT
    if is_likely_winner:
        yield MoveReasonCode.DISCARDS_WINNER
    if card.suit in _SIDE_SUITS and len(held) == 2 and unseen and len(inference.hand) > 5:
        yield MoveReasonCode.DISCARDS_TO_SHORTEN


def _find_kept_moon_stopper(inference: CardInference, card: Card) -> Card | None:
    """Return the high heart that playing `card` keeps as a stopper against an opponent's moon threat, or None."""
    hearts = inference.held_by_suit[Suit.HEARTS]
    if find_opposing_moon_shooter(inference) is None or not hearts or hearts[-1] == card or card == QUEEN_OF_SPADES:
        return None
    highest_heart = hearts[-1]
    is_discardable = highest_heart in inference.legal and highest_heart not in inference.winning_cards
    outranks = card.suit != Suit.HEARTS or inference.get_unseen_above(card) != inference.get_unseen_above(highest_heart)
    return (
        highest_heart
        if is_discardable
        and outranks
        and len(inference.get_unseen_below(highest_heart)) > len(inference.get_unseen_above(highest_heart))
        else None
    )


def _is_safe_high_card(inference: CardInference, card: Card) -> bool:
    other_seat_count = inference.rules.players - 1
    seats_to_play = inference.seats_to_play
    are_all_likely_to_follow = (
        len(inference.unseen_by_suit[card.suit]) >= 2 * len(seats_to_play) + 1
        and inference.count_possible_holders(card.suit) == other_seat_count
    )
    return card.suit in _SIDE_SUITS and card.rank >= MIN_HIGH_RANK and bool(seats_to_play) and are_all_likely_to_follow


def _is_highest_in_suit(inference: CardInference, card: Card) -> bool:
    """Return whether `card` is the highest held card of its suit, ignoring the queen of spades."""
    return all(other <= card or other == QUEEN_OF_SPADES for other in inference.held_by_suit[card.suit])
