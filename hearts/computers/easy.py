"""The Easy computer player. It reads only its hand and the current trick, counts no cards and ignores moons."""

from hearts.board import Play
from hearts.cards import QUEEN_OF_SPADES, Card, Cards, Suit
from hearts.rules import PASS_SIZE
from hearts.view import SeatView


def choose_move(view: SeatView) -> Cards:
    if view.must_pass:
        return tuple(sorted(_exclude_bonus_cards(view, view.hand), key=get_card_danger_sort_key)[-PASS_SIZE:])
    if view.board.led_suit is None:
        return (min(_exclude_bonus_cards(view, view.legal), key=get_card_danger_sort_key),)
    return (_choose_card_following_suit(view) if view.legal[0].suit == view.board.led_suit else _choose_discard(view),)


def _choose_card_following_suit(view: SeatView) -> Card:
    """Return the lowest card in the led suit, unless an opponent can be given the queen or the jack can be won."""
    trick = view.board.trick
    winning_play = _get_winning_play(view)
    if QUEEN_OF_SPADES in view.legal and winning_play.card > QUEEN_OF_SPADES and not _is_partner_winning(view):
        return QUEEN_OF_SPADES
    if view.legal[-1] > winning_play.card and sum(view.rules.get_points(play.card) for play in trick) < 0:
        return view.legal[-1]
    return min(_exclude_bonus_cards(view, view.legal), key=get_card_danger_sort_key)


def _choose_discard(view: SeatView) -> Card:
    """Return the highest-scoring card if an opponent is winning, or the highest harmless one if a partner is."""
    value_sign = -1 if _is_partner_winning(view) else 1
    return max(view.legal, key=lambda card: (value_sign * view.rules.get_points(card), card.rank))


def _is_partner_winning(view: SeatView) -> bool:
    return _get_winning_play(view).seat in view.rules.get_side(view.seat)


def _get_winning_play(view: SeatView) -> Play:
    winning_play = view.board.find_winning_play(view.board.trick)
    assert winning_play, "A non-empty single-deck trick must have a winning play."
    return winning_play


def _exclude_bonus_cards(view: SeatView, held: Cards) -> Cards:
    """Return `held` without the bonus-scoring jack of diamonds, or all of `held` if no other card remains."""
    return tuple(card for card in held if not view.rules.get_bonus(card)) or held


def get_card_danger_sort_key(card: Card) -> tuple[bool, int, bool]:
    return card == QUEEN_OF_SPADES, card.rank, card.suit == Suit.HEARTS
