"""Moon defence: when one opponent collects penalties deliberately, keep a stopper and take one heart."""

from hearts.cards import JACK, QUEEN_OF_SPADES, Card, Cards, Suit, filter_by_suit, remove_cards
from hearts.computers.standard.card_inference import CardInference
from hearts.computers.standard.protected_seats import filter_harmless_cards, should_allow_moon
from hearts.computers.standard.risk import estimate_trick_cost
from hearts.rules import Seat

_MOON_THREAT_THRESHOLD = 7  # Each heart taken scores 1; the queen and each winning lead above a jack score 2.
_MOON_STOP_VALUE_FRACTION = 1 / 3  # Of all penalties. No higher, because a moon also hurts the other seats.
_IMMINENT_MOON_FRACTION = 3 / 4  # Fraction of all penalties that the shooter has taken.
_SIDE_SUIT_FACTOR = 0.5  # A non-heart trick stops a moon only if a penalty is played to it.
_UNGUARDED_FACTOR = 0.4  # Scales a stopper's strength once per higher card that it has no guard for.
_HELD_HEART_BONUS = 0.2  # A held heart may still be discarded on a trick that the shooter loses.


def find_moon_defence_card(inference: CardInference) -> Card | None:
    """Return the card to play against a threatened moon, or None if there is no threat or normal play suffices."""
    shooter = _find_suspected_moon_shooter(inference)
    if shooter is None:
        return None
    if not inference.trick:
        return _find_winning_heart_lead(inference)
    if not _can_win_trick(inference, shooter):
        return None if inference.can_follow else _find_moon_stopping_heart(inference)
    if not inference.can_follow:
        return _find_moon_defence_discard(inference, shooter)
    return _find_overtaking_card(inference) if inference.winning_cards else _find_moon_defence_duck(inference, shooter)


def list_immediate_moon_stoppers(inference: CardInference) -> Cards:
    """Return the cards certain to stop an imminent moon in this trick, or () if a top heart can stop it later."""
    shooter = _find_imminent_moon_shooter(inference)
    if shooter is None or any(not inference.get_unseen_above(heart) for heart in inference.held_by_suit[Suit.HEARTS]):
        return ()
    certain_winners = (
        card for card in inference.winning_cards if not (inference.seats_to_play and inference.get_unseen_above(card))
    )
    return tuple(card for card in certain_winners if inference.trick_penalty or inference.rules.get_penalty(card))


def list_endangered_moon_stoppers(inference: CardInference) -> Cards:
    """Return the only card that can stop an imminent moon if playing it now would waste it, or else ()."""
    shooter = _find_imminent_moon_shooter(inference)
    if shooter is None or inference.winning_play.seat != shooter:
        return ()
    stoppers = [
        card
        for card in inference.hand
        if not inference.get_unseen_above(card)
        and inference.estimate_holds_none(shooter, inference.get_unseen_below(card)) < 1
    ]
    return (
        tuple(stoppers)
        if len(stoppers) == 1 and stoppers[0] in inference.legal and stoppers[0] not in inference.winning_cards
        else ()
    )


def _find_suspected_moon_shooter(inference: CardInference) -> Seat | None:
    """Return the opponent with every penalty so far if its threat score reaches the threshold, or else None."""
    if (
        len(inference.penalized_seats) != 1
        or inference.penalized_seats[0] in inference.side
        or not inference.penalties_left
    ):
        return None
    [seat] = inference.penalized_seats
    pile = inference.piles[seat]
    # Skip the first two tricks, where every player sheds high cards.
    tricks = (*inference.board.tricks[2:], inference.trick)
    winning_leads = [trick[0] for trick in tricks if trick and trick[0] == inference.board.find_winning_play(trick)]
    high_lead_count = sum(lead.seat == seat and lead.card.rank > JACK for lead in winning_leads)
    threat_score = len(filter_by_suit(pile, Suit.HEARTS)) + 2 * (QUEEN_OF_SPADES in pile) + 2 * high_lead_count
    return seat if threat_score >= _MOON_THREAT_THRESHOLD and not should_allow_moon(inference, seat) else None


def _find_imminent_moon_shooter(inference: CardInference) -> Seat | None:
    """Return the suspected shooter if it may win this trick and has the queen and most penalties, or else None.

    From `_IMMINENT_MOON_FRACTION` of all penalties, taking any trick costs less than allowing the moon.
    """
    shooter = _find_suspected_moon_shooter(inference)
    if shooter is None or not _can_win_trick(inference, shooter) or QUEEN_OF_SPADES not in inference.piles[shooter]:
        return None
    return (
        shooter
        if inference.penalties[shooter] >= _IMMINENT_MOON_FRACTION * inference.rules.total_penalty_points
        else None
    )


def _can_win_trick(inference: CardInference, seat: Seat) -> bool:
    return inference.winning_play.seat == seat or seat in inference.seats_to_play


def _find_winning_heart_lead(inference: CardInference) -> Card | None:
    """Return a legal heart that is certain to win, or None if there is none or the queen could be discarded on it."""
    hearts = [card for card in filter_by_suit(inference.legal, Suit.HEARTS) if not inference.get_unseen_above(card)]
    return hearts[0] if hearts and not inference.is_queen_unseen else None


def _find_overtaking_card(inference: CardInference) -> Card | None:
    highest = inference.winning_cards[-1]
    trick_points = inference.trick_penalty + inference.rules.get_penalty(highest)
    is_last_chance = trick_points == inference.penalties_left
    is_cheap = (
        estimate_trick_cost(inference, highest) < _MOON_STOP_VALUE_FRACTION * inference.rules.total_penalty_points
    )
    is_queen_absent = QUEEN_OF_SPADES not in (highest, *(play.card for play in inference.trick))
    return (
        highest
        if is_last_chance or (trick_points and is_queen_absent and (is_cheap or not inference.is_queen_unseen))
        else None
    )


def _find_moon_defence_duck(inference: CardInference, shooter: Seat) -> Card | None:
    """Return the highest legal card among those that lose the least stopping power, or None to play normally."""
    if QUEEN_OF_SPADES in inference.legal:
        return min(inference.legal, key=inference.rules.get_penalty) if _would_queen_help_shooter(inference) else None
    return max(
        inference.legal,
        key=lambda card: (
            not inference.rules.get_bonus(card),
            -_estimate_moon_defence_loss(inference, shooter, card),
            card,
        ),
    )


def _find_moon_defence_discard(inference: CardInference, shooter: Seat) -> Card | None:
    harmless = filter_harmless_cards(inference, inference.legal)
    if QUEEN_OF_SPADES in harmless and not _would_queen_help_shooter(inference):
        return QUEEN_OF_SPADES
    endangered_stoppers = list_endangered_moon_stoppers(inference)

    def get_sort_key(card: Card) -> tuple[bool, bool, bool, float, int, int]:
        penalty = inference.rules.get_penalty(card)
        completes_moon = penalty > 0 and inference.trick_penalty + penalty == inference.penalties_left
        is_queen_or_bonus = card == QUEEN_OF_SPADES or bool(inference.rules.get_bonus(card))
        return (
            completes_moon,
            card in endangered_stoppers,
            is_queen_or_bonus,
            _estimate_moon_defence_loss(inference, shooter, card),
            penalty,
            card.rank,
        )

    return min(harmless, key=get_sort_key, default=None)


def _find_moon_stopping_heart(inference: CardInference) -> Card | None:
    """Return the highest legal heart, which stops the moon on a trick that the shooter cannot win.

    Returns None if there is no such heart, or if the normal discard of the queen would stop the moon too.
    """
    hearts = filter_by_suit(inference.legal, Suit.HEARTS)
    return hearts[-1] if hearts and QUEEN_OF_SPADES not in filter_harmless_cards(inference, inference.legal) else None


def _would_queen_help_shooter(inference: CardInference) -> bool:
    """Return whether so few hearts remain that giving the shooter the queen would nearly complete the moon."""
    hearts_left = len(inference.unseen_by_suit[Suit.HEARTS]) + len(inference.held_by_suit[Suit.HEARTS])
    return QUEEN_OF_SPADES in inference.legal and hearts_left < inference.rules.players - 1


def _estimate_moon_defence_loss(inference: CardInference, shooter: Seat, card: Card) -> float:
    held = inference.held_by_suit[card.suit]
    return _estimate_moon_stop_probability(inference, shooter, held) - _estimate_moon_stop_probability(
        inference, shooter, remove_cards(held, [card])
    )


def _estimate_moon_stop_probability(inference: CardInference, shooter: Seat, held: Cards) -> float:
    """Return the approximate probability that `held`, all of one suit, stops the moon of `shooter`.

    The highest card needs one guard for each unseen card that outranks it.
    """
    if not held:
        return 0.0
    *guards, highest = held
    missing_guard_count = max(len(inference.get_unseen_above(highest)) - len(guards), 0)
    win_probability = (
        1 - inference.estimate_holds_none(shooter, inference.get_unseen_below(highest))
    ) * _UNGUARDED_FACTOR**missing_guard_count
    return win_probability + _HELD_HEART_BONUS if highest.suit == Suit.HEARTS else win_probability * _SIDE_SUIT_FACTOR
