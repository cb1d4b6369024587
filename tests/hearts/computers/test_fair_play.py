from functools import reduce
from random import Random

import pytest

from hearts.board import Play
from hearts.cards import QUEEN_OF_SPADES, Suit
from hearts.computers import choose
from hearts.errors import NotYourTurnError
from hearts.hand import Hand, PassAction
from hearts.options import Level
from tests.helpers import CLASSIC, VARIANTS, format_rules_id, iter_hand_states


def redeal_hidden_cards(hand, seat, rng):
    """Return `hand` with the same passes and plays, but with the cards hidden from `seat` shuffled between seats."""
    board, view = hand.board, hand.view(seat)
    seen = {*view.hand, *view.passed, *(play.card for play in board.plays), board.rules.opening_card, QUEEN_OF_SPADES}
    swaps = {card: card for card in board.rules.deck}
    for suit in Suit:  # Shuffle within each suit, so that every play stays legal.
        hidden = [card for card in board.rules.deck if card.suit == suit and card not in seen]
        swaps.update(zip(hidden, rng.sample(hidden, len(hidden)), strict=True))
    deal = tuple(tuple(map(swaps.get, held)) for held in hand.dealt_cards)
    moves = [
        move if isinstance(move, Play) else PassAction(move.seat, tuple(map(swaps.get, move.cards)))
        for move in hand.actions
    ]
    return reduce(Hand.apply_action, moves, Hand.from_deal(board.rules, deal, board.direction))


@pytest.mark.parametrize("rules", VARIANTS, ids=format_rules_id)
def test_dealing_the_hidden_cards_differently_never_changes_the_view_that_a_computer_gets(rules):
    rng = Random(0)
    for hand in list(iter_hand_states(rules, seed=1))[:36:7]:
        view = hand.next_view()
        redealt_hand = redeal_hidden_cards(hand, view.seat, rng)
        assert redealt_hand.held_cards != hand.held_cards
        assert redealt_hand.view(view.seat) == view


@pytest.mark.parametrize("level", Level)
def test_a_computer_has_no_move_out_of_turn(level):
    hand = list(iter_hand_states(CLASSIC, seed=1))[6]
    with pytest.raises(NotYourTurnError):
        choose(level, hand.view((hand.board.turn + 1) % 4))
