"""Differential tests against OpenSpiel's Hearts, an independent implementation."""

import importlib
import os
import sys
from itertools import pairwise, product
from random import Random

import pytest

from hearts.hand import Hand
from hearts.rules import Direction, Passing, Rules
from tests.helpers import build_deal, format_rules_id, iter_hand_states

if sys.version_info >= (3, 15):
    pytest.skip("OpenSpiel has no wheel for Python 3.15", allow_module_level=True)
if os.environ.get("CI"):
    pyspiel = importlib.import_module("pyspiel")
else:
    pyspiel = pytest.importorskip("pyspiel", reason="OpenSpiel is not installed: pip install open-spiel")


def to_openspiel_action(card):
    return (card.rank - 2) * 4 + card.suit


def create_openspiel_state(game, hand):
    state = game.new_initial_state()
    state.apply_action(hand.board.direction.get_seat_offset(4))
    for round_of_cards in zip(*hand.dealt_cards, strict=True):
        for card in round_of_cards:
            state.apply_action(to_openspiel_action(card))
    return state


def build_equivalent_rules(parameters):
    """Return the `Rules` equivalent to OpenSpiel's game `parameters`.

    `can_lead_hearts_instead_of_qs` has no effect unless `must_break_hearts` is set.
    """
    with_queen = "with_queen" if parameters["can_lead_hearts_instead_of_qs"] else "broken"
    return Rules(
        jack=parameters["jd_bonus"],
        queen_breaks=parameters["qs_breaks_hearts"],
        heart_leads=with_queen if parameters["must_break_hearts"] else "any",
        first_trick_points=not parameters["no_pts_on_first_trick"],
        passing=Passing.CYCLE if parameters["pass_cards"] else Passing.NONE,
    )


def iter_random_hand_states(rules, cards, rng):
    hand = Hand.from_deal(rules, cards, Direction.HOLD)
    yield hand
    while not hand.board.over:
        view = hand.next_view()
        hand = hand.play(view.seat, [rng.choice(view.legal)])
        yield hand


def compare_with_openspiel(game, history):
    """Replay `history` in OpenSpiel, asserting equal turns, legal cards and scores. Return our final board."""
    history = [hand for hand in history if not hand.board.passing]
    openspiel_state = create_openspiel_state(game, history[0])
    for card in (card for passed in history[0].passed_cards for card in passed):
        openspiel_state.apply_action(to_openspiel_action(card))
    for hand, following in pairwise(history):
        seat = hand.board.turn
        assert seat == openspiel_state.current_player()
        assert sorted(map(to_openspiel_action, hand.view(seat).legal)) == openspiel_state.legal_actions()
        openspiel_state.apply_action(to_openspiel_action(following.board.plays[-1].card))
    board = history[-1].board
    assert openspiel_state.is_terminal()
    assert board.scores == tuple(26 - round(reward) for reward in openspiel_state.returns())
    return board


@pytest.mark.parametrize(("jack", "seeds"), [(False, range(1000)), (True, range(1000, 2000))], ids=["plain", "jack"])
def test_legal_cards_and_scores_agree_with_openspiel(jack, seeds):
    game = pyspiel.load_game("hearts", {"qs_breaks_hearts": False, "jd_bonus": jack})
    boards = [compare_with_openspiel(game, iter_hand_states(Rules(jack=jack), seed)) for seed in seeds]
    assert any(board.shooter is not None for board in boards), "these hands should test the moon too"


PARAMETER_NAMES = (
    *("jd_bonus", "pass_cards", "no_pts_on_first_trick"),
    *("qs_breaks_hearts", "must_break_hearts", "can_lead_hearts_instead_of_qs"),
)
COMBINATIONS = [
    dict(zip(PARAMETER_NAMES, values, strict=True)) for values in product((False, True), repeat=len(PARAMETER_NAMES))
]
# Random deals rarely leave a leader with only hearts and the queen, or a seat with no clubs.
RARE_DEALS = (
    ("AC QS 2H 3H 4H 5H 6H 7H 8H 9H TH JH QH", "2C 3C 4C 5C KH 2D 3D 4D 5D 2S 3S 4S 5S"),
    ("QS 2H 3H 4H 5H 6H 7H 2D 3D 4D 2S 3S 4S",),
    ("QS 2H 3H 4H 5H 6H 7H 8H 9H TH JH QH KH",),
)


@pytest.mark.parametrize(
    "parameters", COMBINATIONS, ids=lambda parameters: format_rules_id(build_equivalent_rules(parameters))
)
def test_every_combination_of_house_rules_agrees_with_openspiel(parameters):
    game, rules = pyspiel.load_game("hearts", parameters), build_equivalent_rules(parameters)
    rng = Random(str(parameters))
    for _ in range(12):
        compare_with_openspiel(game, iter_hand_states(rules, rng.randrange(10**6)))
    for rare_deal in RARE_DEALS:
        compare_with_openspiel(game, iter_random_hand_states(rules, build_deal(*rare_deal), rng))
