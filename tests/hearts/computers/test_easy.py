import pytest

from hearts.computers import easy
from hearts.options import Level
from hearts.rules import Game, Rules
from tests.helpers import (
    ALL_RULE_SETS,
    LOW_CLUBS,
    build_pass_view,
    build_play_view,
    choose_card_codes,
    format_rules_id,
    iter_hand_states,
)

BASE_HAND = "6C 9C KC 3H 7H TH 2S 5S 8S"  # Each test adds the cards that it depends on.


def choose_card_code(hand, *tricks, **options):
    return choose_card_codes(Level.EASY, build_play_view(hand, LOW_CLUBS, *tricks, **options))


def test_it_passes_the_queen_and_its_highest_cards():
    assert choose_card_codes(Level.EASY, build_pass_view(f"{BASE_HAND} QS AD 4D 2D")) == "KC AD QS"


def test_it_leads_its_lowest_card():
    assert choose_card_code(f"{BASE_HAND} QS AD 4D") == "2S"


def test_it_follows_low_where_a_better_player_would_duck_high():
    assert choose_card_code(f"{BASE_HAND} 2D 9D KD", "QD") == "2D"


def test_it_gives_the_queen_away_at_the_first_chance():
    assert choose_card_code(f"{BASE_HAND} QS AH AC", "5D") == "QS"
    assert choose_card_code(f"{BASE_HAND} QS AH AC", "AS") == "QS"


def test_it_gives_no_penalty_to_its_partner():
    assert choose_card_code(f"{BASE_HAND} QS AH AC", "5D AD 6D", rules=Rules(Game.PARTNERSHIP)) == "AC"


def test_it_keeps_the_jack_and_takes_one_that_is_played():
    rules = Rules(jack=True)
    assert choose_card_codes(Level.EASY, build_pass_view(f"{BASE_HAND} JD 4D 3D 2D", rules=rules)) == "9C KC TH"
    assert choose_card_code(f"{BASE_HAND} 2D 9D KD", "JD", rules=rules) == "KD"


@pytest.mark.parametrize("rules", ALL_RULE_SETS, ids=format_rules_id)
def test_it_plays_every_game_legally(rules):
    *_, final_hand = iter_hand_states(rules, seed=0, chooser=easy.choose_move)
    assert final_hand.board.over
