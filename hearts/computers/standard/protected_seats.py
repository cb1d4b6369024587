"""Seats that must not be given points: a partner, or a seat whose points would end the match in an opponent's win."""

from collections.abc import Sequence

from hearts.cards import Card, Cards
from hearts.computers.standard.card_inference import CardInference
from hearts.computers.standard.risk import estimate_overtake_probability
from hearts.rules import Seat, get_lowest_scoring_seats

_RECOVERABLE_DEFICIT_FRACTION = 1 / 2  # Of the remaining points: a leader seldom takes more than this extra.


def filter_harmless_cards(inference: CardInference, cards: Cards) -> Cards:
    """Return those of `cards`, possibly none, that can go to the trick's winner without harming this seat's side."""
    if _is_partner_likely_to_win(inference):
        return tuple(card for card in cards if not inference.rules.get_penalty(card))
    return tuple(
        card for card in cards if not (inference.rules.get_penalty(card) and _would_lose_match(inference, card))
    )


def list_match_saving_cards(inference: CardInference) -> Cards:
    """Return the cards that prolong the match if ducking would end it in a near-certain loss, or else ().

    A moon by the seat that exceeds the target is ignored, because it is too rare to play for.
    """
    if not inference.trick or not _can_end_by_points(inference):
        return ()
    if any(estimate_overtake_probability(inference, seat) > 0.5 for seat in inference.seats_to_play):
        return ()
    trick, saving_cards, would_lose = tuple(play.card for play in inference.trick), [], False
    for card in inference.legal:
        taker = inference.seat if card in inference.winning_cards else inference.winning_play.seat
        piles = _add_to_pile(inference, taker, (*trick, card))
        if not inference.rules.winners(_compute_totals(inference, piles), inference.board.hand_index + 1):
            saving_cards.append(card)
        elif taker != inference.seat:
            would_lose |= _is_match_lost(inference, piles)
    return tuple(saving_cards) if would_lose else ()


def should_allow_moon(inference: CardInference, shooter: Seat) -> bool:
    """Return whether a moon by `shooter` wins this seat the match, or prolongs one that it would otherwise lose."""
    if winners := compute_winners_after_moon(inference, shooter):
        return inference.seat in winners
    return _is_match_lost(inference, inference.piles)


def has_partner_won_trick(inference: CardInference) -> bool:
    return inference.winning_play.seat in inference.side and not (
        inference.seats_to_play and inference.get_unseen_above(inference.winning_play.card)
    )


def compute_winners_after_moon(inference: CardInference, shooter: Seat) -> tuple[Seat, ...]:
    """Return the match winners if `shooter` takes all remaining cards, or () if the match would continue."""
    taken_by_others = {card for seat, pile in enumerate(inference.piles) if seat != shooter for card in pile}
    shooter_pile = tuple(card for card in inference.rules.deck if card not in taken_by_others)
    piles = [shooter_pile if seat == shooter else pile for seat, pile in enumerate(inference.piles)]
    return inference.rules.winners(_compute_totals(inference, piles), inference.board.hand_index + 1)


def _can_end_by_points(inference: CardInference) -> bool:
    return max(inference.board.totals) + inference.rules.moon_value >= inference.rules.target


def _is_match_lost(inference: CardInference, piles: Sequence[Cards]) -> bool:
    """Return whether `piles` loses this seat the match, assuming no moon.

    That requires a total that reaches the target even with the jack bonus, and an unrecoverable deficit to the leader.
    """
    totals, taken = _compute_totals(inference, piles), {card for pile in piles for card in pile}
    remaining_cards = [card for card in inference.rules.deck if card not in taken]
    match_ends = max(totals) + sum(map(inference.rules.get_bonus, remaining_cards)) >= inference.rules.target
    max_swing = sum(abs(inference.rules.get_points(card)) for card in remaining_cards)
    return match_ends and totals[inference.seat] - min(totals) > _RECOVERABLE_DEFICIT_FRACTION * max_swing


def _is_partner_likely_to_win(inference: CardInference) -> bool:
    partners_to_play = (seat for seat in inference.seats_to_play if seat in inference.side)
    return inference.winning_play.seat in inference.side or any(
        estimate_overtake_probability(inference, seat) > 0.5 for seat in partners_to_play
    )


def _would_lose_match(inference: CardInference, card: Card) -> bool:
    """Return whether `card` takes the trick's winner to the target score while this seat's total is not the lowest."""
    trick = tuple(play.card for play in inference.trick)
    before, after = (
        _compute_totals(inference, _add_to_pile(inference, inference.winning_play.seat, taken))
        for taken in (trick, (*trick, card))
    )
    return max(before) < inference.rules.target <= max(after) and inference.seat not in get_lowest_scoring_seats(after)


def _add_to_pile(inference: CardInference, taker: Seat, taken: Cards) -> list[Cards]:
    return [pile + taken if seat == taker else pile for seat, pile in enumerate(inference.piles)]


def _compute_totals(inference: CardInference, piles: Sequence[Cards]) -> list[int]:
    totals = inference.board.totals
    scores = inference.rules.compute_scores(piles, totals, inference.board.hand_index)
    return [total + score for total, score in zip(totals, scores, strict=True)]
