"""Passing: first the spades that risk taking the queen, then an unguarded high heart, then a short suit."""

from collections.abc import Iterator

from hearts.cards import JACK_OF_DIAMONDS, QUEEN_OF_SPADES, Card, Cards, Suit, remove_cards
from hearts.computers.standard.card_inference import CardInference
from hearts.computers.standard.risk import estimate_card_removal_gains, filter_low_spades
from hearts.rules import PASS_SIZE

_MAX_LOW_HEART_RANK = 6
_MAX_HARMLESS_RANK = 7  # A suit with no higher card is as safe as a void.


def choose_cards_to_pass(inference: CardInference) -> Cards:
    chosen = [*_iter_unguarded_high_spades(inference), *_choose_heart_to_pass(inference)][:PASS_SIZE]
    chosen += _choose_suit_to_void(inference, max_count=PASS_SIZE - len(chosen))
    removal_gains = estimate_card_removal_gains(inference, remove_cards(inference.hand, chosen))
    lowest_heart = inference.held_by_suit[Suit.HEARTS][:1]
    chosen += sorted(
        removal_gains,
        key=lambda card: (card in lowest_heart, _should_keep_card(inference, card), -removal_gains[card], -card.rank),
    )
    return tuple(chosen[:PASS_SIZE])


def _iter_unguarded_high_spades(inference: CardInference) -> Iterator[Card]:
    """Yield the held queen, ace and king of spades, in that order, unless enough low spades guard them."""
    spades = inference.held_by_suit[Suit.SPADES]
    min_guard_count = max(3, inference.rules.hand_size // 3)  # 4 with four players.
    # The queen costs the same in a partner's hand.
    if inference.board.get_pass_receiver(inference.seat) in inference.side:
        min_guard_count -= 1
    if len(filter_low_spades(spades)) < min_guard_count:
        if QUEEN_OF_SPADES in spades:
            yield QUEEN_OF_SPADES
        yield from (card for card in reversed(spades) if card > QUEEN_OF_SPADES)


def _choose_heart_to_pass(inference: CardInference) -> Cards:
    """Return one high heart to pass if the hand has at most one low heart, or else (). It is never the lowest heart.

    Of several, it is the second highest, which hinders the receiver's moon while the highest stays as a stopper.
    """
    hearts = inference.held_by_suit[Suit.HEARTS]
    if sum(card.rank <= _MAX_LOW_HEART_RANK for card in hearts) > 1:
        return ()
    high_hearts = tuple(card for card in hearts[1:] if card.rank > _MAX_LOW_HEART_RANK)
    return high_hearts[-2:-1] or high_hearts


def _choose_suit_to_void(inference: CardInference, max_count: int) -> Cards:
    """Return all the held clubs or all the held diamonds if they number at most `max_count`, or else ()."""
    suits = [inference.held_by_suit[Suit.CLUBS], inference.held_by_suit[Suit.DIAMONDS]]
    short_suits = [
        held
        for held in suits
        if 0 < len(held) <= max_count and not any(_should_keep_card(inference, card) for card in held)
    ]
    short_suits = [held for held in short_suits if held[-1].rank > _MAX_HARMLESS_RANK]
    return max(short_suits, key=lambda held: sum(card.rank for card in held) / len(held), default=())


def _should_keep_card(inference: CardInference, card: Card) -> bool:
    """Return whether `card` is a spade (a guard against the Q♠) or, with the jack bonus, the J♦ or a higher diamond."""
    if card.suit == Suit.DIAMONDS:
        return inference.rules.jack and card >= JACK_OF_DIAMONDS
    return card.suit == Suit.SPADES
