"""The Python interface rejects an invalid argument, and names it in the error."""

import copy
import pickle
from random import Random

import pytest

from hearts import Card, Game, Level, Moon, Refusal, Rules, Suit, choose, deal

HAND = deal(Rules(), Random(7))
THREE_CARDS = HAND.view(0).hand[:3]
HOLD_HAND = deal(Rules(), Random(7), 3)


@pytest.mark.parametrize(
    ("name", "value"),
    [
        *[("moon", value) for value in ("Add", "full", None, [])],
        *[("game", value) for value in ("Spot", "bridge", Moon.ADD)],
        *[("jack", value) for value in ("off", "", None, 2)],
        *[("target", value) for value in (-5, "100", 50.5, True, 10**20)],
        *[("hands", value) for value in (-1, "4", 1.5, True)],
        *[("players", value) for value in (2, "4", 4.0, [4])],
    ],
)
def test_an_invalid_rule_is_refused_by_name(name, value):
    with pytest.raises(Refusal, match=name):
        Rules(**{name: value})


def test_a_choice_may_be_given_as_its_string():
    rules = Rules("spot", moon="subtract")
    assert rules.game is Game.SPOT and rules.moon is Moon.SUBTRACT and rules.target == 500
    assert choose("easy", HAND.view(0)) == choose(Level.EASY, HAND.view(0))


@pytest.mark.parametrize(
    ("call", "expected_text"),
    [
        (lambda: Card(Suit.SPADES, 1), "rank"),
        (lambda: Card(Suit.SPADES, 15), "rank"),
        (lambda: Card(Suit.SPADES, "Q"), "rank"),
        (lambda: Card(Suit.SPADES, []), "rank"),
        (lambda: Card(12, Suit.SPADES), "suit"),
        (lambda: Card("S", 12), "suit"),
        (lambda: Card.parse("QS")._replace(rank=0), "rank"),
        (lambda: Card.parse(12), "not a card"),
        (lambda: deal("classic", Random()), "rules"),
        (lambda: deal(Rules(), 7), "rng"),
        (lambda: deal(Rules(), Random(), -1), "number"),
        (lambda: deal(Rules(), Random(), 1, (0, 0)), "totals"),
        (lambda: deal(Rules(), Random(), 1, 26), "totals"),
        (lambda: deal(Rules(), Random(), 1, (0, 0, 0, "26")), "totals"),
        (lambda: Rules().winners((100, 0), 3), "totals"),
        (lambda: Rules().winners((100, 0, 1, 2), -1), "hands_played"),
        (lambda: HAND.view(-1), "seat"),
        (lambda: HAND.view(4), "seat"),
        (lambda: HAND.view("0"), "seat"),
        (lambda: HAND.play(0.0, THREE_CARDS), "seat"),
        (lambda: HAND.play(0, [card.code for card in THREE_CARDS]), "cards"),
        (lambda: HAND.play(0, None), "cards"),
        (lambda: HOLD_HAND.play(HOLD_HAND.board.turn, Card.parse("2C")), "cards"),
        (lambda: HOLD_HAND.play(HOLD_HAND.board.turn, []), "one card"),
        (lambda: HAND.played_out(Level.EASY), "chooser"),
        (lambda: choose("hard", HOLD_HAND.next_view()), "level"),
        (lambda: choose(Level.EASY, HAND), "view"),
    ],
)
def test_a_bad_argument_is_refused_by_name(call, expected_text):
    with pytest.raises(Refusal, match=expected_text):
        call()


def test_a_card_is_the_same_however_it_is_made():
    queen = Card.parse("QS")
    for card in Card(3, 12), Card(suit=Suit.SPADES, rank=12), pickle.loads(pickle.dumps(queen)), copy.deepcopy(queen):
        assert (card, str(card), type(card)) == (queen, "Q♠", Card)
