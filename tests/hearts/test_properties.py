"""Invariants that hold in every hand under every valid set of rules."""

from functools import cache, reduce

import pytest

from hearts.board import Play
from hearts.errors import RuleError
from hearts.hand import Hand
from hearts.rules import Game, Moon
from tests.helpers import ALL_RULE_SETS, format_rules_id, iter_hand_states

pytestmark = pytest.mark.parametrize("rules", ALL_RULE_SETS, ids=format_rules_id)


@cache
def generate_histories(rules):
    """Return one random hand per pass direction, each as the list of all its states."""
    first_seed = ALL_RULE_SETS.index(rules) * 10
    return [list(iter_hand_states(rules, first_seed + index)) for index in range(len(rules.pass_cycle))]


def test_every_card_is_in_exactly_one_location(rules):
    for history in generate_histories(rules):
        for hand in history:
            pending_passes = hand.passed_cards if hand.board.passing else ()
            locations = (*hand.held_cards, *pending_passes, *hand.board.piles, [play.card for play in hand.board.trick])
            assert sorted(card for location in locations for card in location) == list(rules.deck)


def test_the_seat_on_turn_always_has_a_legal_card_and_no_other_seat_has(rules):
    for history in generate_histories(rules):
        for hand in history:
            assert bool(hand.board.seats_to_act) != hand.board.over
            for seat in rules.seats:
                assert bool(hand.view(seat).legal) == (seat == hand.board.turn)


def test_every_card_that_is_not_legal_is_refused(rules):
    for hand in generate_histories(rules)[0]:
        for view in map(hand.view, hand.board.seats_to_act):
            for card in set(view.hand) - set(view.legal):
                with pytest.raises(RuleError):
                    hand.apply_action(Play(view.seat, card))


def test_a_hand_ends_when_its_last_card_is_played(rules):
    for *earlier, last in generate_histories(rules):
        assert not any(hand.board.over for hand in earlier)
        assert not any(last.held_cards)
        assert len(last.board.plays) == len(rules.deck)


def test_points_are_conserved(rules):
    penalties = 129 if rules.game == Game.SPOT else 26
    jack = -10 * rules.jack
    sides = {rules.get_side(seat) for seat in rules.seats}
    for *_, last in generate_histories(rules):
        board = last.board
        moon = rules.moon_value * (len(sides) - 1 if rules.moon != Moon.SUBTRACT else -1)
        assert sum(board.points) == penalties + jack
        assert sum(board.scores[side[0]] for side in sides) == (penalties if board.shooter is None else moon) + jack


def test_replaying_the_actions_gives_the_same_hand(rules):
    first, *_, last = generate_histories(rules)[0]
    assert reduce(Hand.apply_action, last.actions, first) == last
