"""Filters for moves that players perceive as blunders or as spiteful.

Expert never makes an excluded move, and makes a questionable one only if simulation shows a clear gain.
"""

from collections.abc import Iterator

from hearts.board import Play
from hearts.cards import JACK, QUEEN_OF_SPADES, Cards, Suit, filter_by_suit, remove_cards
from hearts.computers.standard.card_inference import CardInference
from hearts.computers.standard.defence import list_endangered_moon_stoppers, list_immediate_moon_stoppers
from hearts.computers.standard.discarding import list_unguarded_high_spades
from hearts.computers.standard.protected_seats import filter_harmless_cards, list_match_saving_cards
from hearts.rules import Moon
from hearts.view import SeatView

_MAX_LOW_HEART_RANK = 5


def list_excluded_cards(view: SeatView) -> Cards:
    """Return the cards that Expert must not pass or play. At least one legal move always remains."""
    if view.must_pass:
        return _list_sole_low_heart(view.hand)
    if not view.board.trick:
        return ()
    inference = CardInference(view)
    allowed = inference.legal
    for cards in _iter_excluded_card_sets(inference):
        allowed = tuple(card for card in allowed if card not in cards) or allowed
    return remove_cards(inference.legal, allowed)


def list_questionable_cards(view: SeatView) -> Cards:
    """Return cards that look wrong but are sometimes right: they waste the last stopper or keep a bare A♠ or K♠."""
    if not view.board.trick:
        return ()
    inference = CardInference(view)
    return list_endangered_moon_stoppers(inference) or _list_other_legal_cards(
        inference, list_unguarded_high_spades(inference)
    )


def _iter_excluded_card_sets(inference: CardInference) -> Iterator[Cards]:
    """Yield sets of cards to exclude, highest priority first. The caller skips a set that would leave no card."""
    match_may_end = max(inference.board.totals) + inference.rules.total_penalty_points >= inference.rules.target
    if match_may_end:
        yield _list_match_losing_cards(inference)
        yield _list_other_legal_cards(inference, list_match_saving_cards(inference))
    if match_may_end or inference.rules.has_partners:
        yield _list_harmful_queen(inference)
    if not (match_may_end and inference.rules.moon != Moon.ADD):  # Stopping that moon could cost more than allowing it.
        yield _list_other_legal_cards(inference, list_immediate_moon_stoppers(inference))
    if not (match_may_end or inference.rules.has_partners):
        yield _list_dominated_losing_cards(inference)


def _list_other_legal_cards(inference: CardInference, cards: Cards) -> Cards:
    return remove_cards(inference.legal, cards) if cards else ()


def _list_sole_low_heart(hand: Cards) -> Cards:
    """Return the only low heart in `hand`, which guards the higher ones, or () if they are strong enough for a moon."""
    hearts = filter_by_suit(hand, Suit.HEARTS)
    low_hearts = tuple(card for card in hearts if card.rank <= _MAX_LOW_HEART_RANK)
    return low_hearts if len(low_hearts) == 1 and sum(card.rank >= JACK for card in hearts) < 3 else ()


def _list_harmful_queen(inference: CardInference) -> Cards:
    """Return the queen of spades if it would go to a partner or end the match in an opponent's win, or else ()."""
    if QUEEN_OF_SPADES not in inference.legal or QUEEN_OF_SPADES in inference.winning_cards:
        return ()
    return () if filter_harmless_cards(inference, (QUEEN_OF_SPADES,)) else (QUEEN_OF_SPADES,)


def _list_match_losing_cards(inference: CardInference) -> Cards:
    """Return the cards that forgo a certain match win or, if no card wins, those that make a loss certain.

    Returns () unless the seat plays last to the trick and no moon is possible.
    """
    if inference.seats_to_play or _is_moon_possible(inference):
        return ()
    rules, winning, losing = inference.rules, [], []
    unplayed_cards = sum(inference.unseen_by_suit.values(), inference.hand)
    for card in inference.legal:
        totals = inference.board.apply_play(Play(inference.seat, card)).totals_after
        remaining_cards = remove_cards(unplayed_cards, [card])
        lead = min(totals[seat] for seat in rules.seats if seat not in inference.side) - totals[inference.seat]
        if max(totals) + sum(map(rules.get_bonus, remaining_cards)) >= rules.target:
            max_swing = sum(abs(rules.get_points(other)) for other in remaining_cards)
            if lead > max_swing:
                winning.append(card)
            elif lead < -max_swing:
                losing.append(card)
    return remove_cards(inference.legal, winning) if winning else tuple(losing)


def _list_dominated_losing_cards(inference: CardInference) -> Cards:
    """Return the losing cards that have a higher losing card in their suit, or () while a moon is possible.

    The queen of spades is exempt, and so are diamonds while the bonus jack is unplayed.
    """
    if _is_moon_possible(inference):
        return ()
    losers = remove_cards(inference.legal, inference.winning_cards)
    is_jack_unplayed = inference.is_bonus_jack_unseen or any(map(inference.rules.get_bonus, inference.hand))
    return tuple(
        card
        for card in losers
        if card != QUEEN_OF_SPADES
        and card < filter_by_suit(losers, card.suit)[-1]
        and not (is_jack_unplayed and card.suit == Suit.DIAMONDS)
    )


def _is_moon_possible(inference: CardInference) -> bool:
    return len(inference.penalized_seats) < 2
