import pickle
from concurrent.futures import ThreadPoolExecutor
from random import Random
from statistics import fmean

import pytest

from hearts.cards import parse_cards
from hearts.computers import expert
from hearts.computers.expert import player
from hearts.computers.expert.move_filters import list_excluded_cards, list_questionable_cards
from hearts.computers.expert.network import WEIGHTS_PATH
from hearts.hand import generate_deal
from hearts.rules import Direction, Game, Moon, Rules
from tests.helpers import CLASSIC, LOW_CLUBS, build_pass_view, build_play_view, format_rules_id, iter_hand_states


@pytest.mark.parametrize(
    "rules",
    [Rules(Game.SPOT, 3, moon=Moon.SUBTRACT), Rules(players=6, jack=True, hands=1), Rules(Game.PARTNERSHIP, jack=True)],
    ids=format_rules_id,
)
def test_it_plays_a_whole_hand_legally(rules):
    *_, final_hand = iter_hand_states(rules, seed=0, chooser=expert.choose_move)
    assert final_hand.board.over


def test_the_same_view_gets_the_same_move_in_any_order_and_thread():
    views = [hand.next_view() for hand in list(iter_hand_states(CLASSIC, seed=2))[:-1:3]]
    with ThreadPoolExecutor(4) as pool:
        reversed_moves = list(pool.map(expert.choose_move, pickle.loads(pickle.dumps(views[::-1]))))
    assert reversed_moves[::-1] == list(map(expert.choose_move, views))


def test_the_only_low_heart_may_be_passed_only_for_a_moon():
    assert list_excluded_cards(build_pass_view("3H 9H KH 2C 4C 6C 8C 3D 5D 7D 2S 4S 6S")) == parse_cards("3H")
    assert list_excluded_cards(build_pass_view("3H QH KH AH 4C 6C 8C 3D 5D 7D 2S 4S 6S")) == ()


def build_fourth_trick_view(hand, trick, totals):
    """Return the view of the last seat to play to seat 1's lead, after two seats have each taken one heart."""
    return build_play_view(hand, LOW_CLUBS, "6C 2H 7C 8C", "9C TC 3H JC", trick, totals=totals)


def test_it_discards_the_queen_when_that_guarantees_a_match_win():
    hand = "QS 2S 3S 4S 5S 6S 4H 5H QC KC"
    assert expert.choose_move(build_fourth_trick_view(hand, "AD 3D 4D", (40, 90, 70, 70))) == parse_cards("QS")
    assert list_excluded_cards(build_fourth_trick_view(hand, "AD 3D 4D", (65, 90, 70, 70))) == ()


def test_with_no_moon_to_stop_it_sheds_the_higher_of_two_losers():
    hand = "KS QS 2S 4H AH 2D 6D KD QC KC"
    assert list_excluded_cards(build_fourth_trick_view(hand, "5D AD 3D", (0, 0, 0, 0))) == parse_cards("2D 6D")
    assert list_excluded_cards(build_fourth_trick_view(hand, "5S AS 3S", (0, 0, 0, 0))) == parse_cards("2S")
    assert list_excluded_cards(build_play_view(f"{hand} 7C 8C", LOW_CLUBS, "5D AD 3D")) == ()


def test_it_does_not_put_itself_over_the_target():
    assert list_excluded_cards(
        build_fourth_trick_view("AH 4H 2S 3S 4S 5S 6S 2D QC KC", "5H 6H 7H", (96, 40, 70, 70))
    ) == parse_cards("AH")


def test_a_questionable_card_with_no_gain_is_not_played_even_if_the_network_prefers_it(monkeypatch):
    view = build_fourth_trick_view("KS KH 6H QH 9H JH QC KC AC TH", "5D 9D 3D", (0, 0, 0, 0))
    assert list_questionable_cards(view) == parse_cards("QC KC AC 6H 9H TH JH QH KH")
    monkeypatch.setattr(
        player, "_search_best_move", lambda *_, excluded_cards=(): parse_cards("KS" if excluded_cards else "KH")
    )
    assert expert.choose_move(view) == parse_cards("KS")


def test_a_questionable_card_is_played_if_rollouts_show_a_clear_gain():
    """The only alternative, the J♥, would complete the opponent's moon."""
    tricks = "2C 3C 4C AC", "AS QS 2S 3S", "KC 2H 5C 6C", "AH 3H 4H 5H", "QC 6H 7C 8C", "JC 7H 9C TC", "KH 8H 9H 2D"
    view = build_play_view("JH KS", *tricks, "QH TH 3D 4D", "AD 5D 6D 7D", "KD 8D 9D 4S", "QD TD 5S 6S", "JD")
    assert list_questionable_cards(view) == expert.choose_move(view) == parse_cards("KS")


def test_the_weights_are_small_enough_to_ship():
    assert WEIGHTS_PATH.stat().st_size < 3_000_000


def run_seeded_playouts(deal_seed, temperature, playout_count=12, seed=0):
    return expert.run_playouts(
        CLASSIC, generate_deal(CLASSIC, Random(deal_seed)), Direction.LEFT, 2, playout_count, temperature, seed
    )


def test_playouts_at_temperature_zero_are_identical():
    assert len(set(run_seeded_playouts(0, temperature=0, playout_count=3))) == 1


def test_playouts_depend_only_on_their_seed():
    assert run_seeded_playouts(1, 5) == run_seeded_playouts(1, 5) != run_seeded_playouts(1, 5, seed=1)


def test_high_temperature_playouts_score_worse():
    low_temperature_mean, high_temperature_mean = (
        fmean(fmean(run_seeded_playouts(deal_seed, temperature)) for deal_seed in range(3)) for temperature in (0.3, 30)
    )
    assert high_temperature_mean > low_temperature_mean + 2
