"""Tests that every level but Easy avoids the obvious blunders that players report in other Hearts programs."""

from dataclasses import replace

import pytest

from hearts.options import Level
from hearts.rules import Game, Rules
from tests.helpers import LOW_CLUBS, build_pass_view, build_play_view, choose_card_codes

pytestmark = pytest.mark.parametrize("level", [level for level in Level if level != Level.EASY])

MOON_STOPPED_TRICKS = (LOW_CLUBS, "6C 2H 7C 8C", "9C TC 3H JC")  # Two seats have points, so no moon is possible.
IMMINENT_MOON_TRICKS = ("2C 3C 4C AC", "AS QS 2S 3S", "KC 2H 5C 6C", "AH 3H 4H 5H", "QC 6H 7C 8C", "JC 7H 9C TC")


@pytest.mark.parametrize("jack", [False, True])
def test_it_ducks_a_trick_that_holds_the_queen(level, jack):
    view = build_play_view("QD 4D 6C 9C KC 3H 7H TH 2S 5S 8S JS", LOW_CLUBS, "TD QS 3D", rules=Rules(jack=jack))
    assert choose_card_codes(level, view) == "4D"


def test_it_drops_the_queen_under_the_ace(level):
    assert (
        choose_card_codes(level, build_play_view("KS QS 3D 6D 9D QD 5H 8H JH KC", *MOON_STOPPED_TRICKS, "5S AS"))
        == "QS"
    )


def test_it_takes_a_heart_to_stop_a_moon(level):
    view = build_play_view("QH 9H 3D 4D 5D 4S 5S", *IMMINENT_MOON_TRICKS, "TH 8H 2D")
    assert view.board.points == (0, 20, 0, 0)
    assert choose_card_codes(level, view) == "QH"


def test_it_takes_a_jack_that_costs_nothing(level):
    view = build_play_view("AD 4D 6C 9C KC 3H 7H TH 2S 5S 8S JS", LOW_CLUBS, "5D JD 3D", rules=Rules(jack=True))
    assert choose_card_codes(level, view) == "AD"


@pytest.mark.parametrize("trick", ["AD 3D 4D", "AS 7S 8S"])
def test_it_ends_the_match_with_the_queen_only_if_that_leaves_it_lowest(level, trick):
    view = build_play_view("QS 2S 3S 4S 5S 6S 6C 9C KC 3H 7H TH", LOW_CLUBS, trick, totals=(65, 90, 45, 70))
    assert view.board.trick[0].seat == 1
    assert choose_card_codes(level, view) != "QS"
    assert choose_card_codes(level, replace(view, board=replace(view.board, totals=(45, 90, 65, 70)))) == "QS"


@pytest.mark.parametrize("trick", ["3D AD 4D", "7S AS 8S"])
def test_it_does_not_give_the_queen_to_its_partner(level, trick):
    view = build_play_view("QS 2S 3S 4S 5S 6C 9C KC 3H 7H TH JH", LOW_CLUBS, trick, rules=Rules(Game.PARTNERSHIP))
    assert view.board.trick[1].seat == 2
    assert choose_card_codes(level, view) != "QS"


def test_it_keeps_its_only_low_heart_and_passes_a_middle_one(level):
    passed = set(choose_card_codes(level, build_pass_view("3H TH JH 2C 4C 6C 8C 3D 5D 7D 2S 4S 6S")).split())
    assert "3H" not in passed
    assert passed & {"TH", "JH"}


@pytest.mark.parametrize(
    ("hand", "trick", "stoppers"),
    [("QD 4D 3D 9S 4S 5S 6S", "9D 8H 2D", {"QD"}), ("QD KD 4D AD 4S 5S 6S", "9D 8H", {"QD", "KD", "AD"})],
)
def test_it_takes_the_trick_that_stops_a_moon_though_it_might_get_another_chance(level, hand, trick, stoppers):
    assert choose_card_codes(level, build_play_view(hand, *IMMINENT_MOON_TRICKS, trick)) in stoppers


def test_it_does_not_play_its_stopper_under_a_higher_card(level):
    assert choose_card_codes(level, build_play_view("KD 4D 3D 7S 4S 5S 6S", *IMMINENT_MOON_TRICKS, "AD")) != "KD"


def test_it_does_not_discard_the_heart_that_completes_a_moon(level):
    tricks = (*IMMINENT_MOON_TRICKS, "KH 8H 9H 2D", "QH TH 3D 4D")
    assert choose_card_codes(level, build_play_view("JH KS 4S 5S 6S", *tricks, "AD")) != "JH"


@pytest.mark.parametrize(
    ("hand", "tricks"),
    [
        ("KS KH 6H QH 9H JH QC KC AC TH", "2C 3C 4C 5C, 6C 2H 7C 8C, 9C TC 3H JC, 5D 9D"),
        ("4D 5D 6D 7D 9D 5H QH KS AS", "2C 7C JC 9C, 2S 6S 4S 3S, 3D 2D AD KD, 8S 7S JS 5S, 4C"),
        (
            "7D 8D JD AD 5H KS AS",
            "2C QC 9C 6C, 3C 4C 5C AC, KC JC QH 7S, 3H 2H 4H 8H, 4D AH 5D 3D, 4S 3S 9S JS, 8C 7C KD",
        ),
    ],
)
def test_void_in_the_led_suit_it_discards_a_bare_high_spade(level, hand, tricks):
    assert choose_card_codes(level, build_play_view(hand, *tricks.split(","), rules=Rules(jack=True))) in {"AS", "KS"}


class TestAQueenThatWouldEndTheMatch:
    HAND = "KS 8S 4S 6C 9C KC 2D 4D 7D 3H 7H TH"

    def test_it_takes_the_queen_if_another_seat_taking_it_would_lose_the_match(self, level):
        view = build_play_view(self.HAND, LOW_CLUBS, "3S 7S QS", totals=(30, 5, 50, 89))
        assert view.board.trick[-1].seat == 3
        assert choose_card_codes(level, view) == "KS"

    def test_it_takes_the_queen_before_the_last_seat_has_played(self, level):
        assert choose_card_codes(level, build_play_view(self.HAND, LOW_CLUBS, "7S QS", totals=(30, 5, 50, 89))) == "KS"

    def test_it_takes_the_queen_in_any_suit_and_game(self, level):
        view = build_play_view(self.HAND, LOW_CLUBS, "3D QS 5D", rules=Rules(Game.SPOT), totals=(200, 50, 300, 480))
        assert choose_card_codes(level, view) == "7D"

    @pytest.mark.parametrize("totals", [(5, 30, 50, 89), (30, 5, 50, 70)])
    def test_it_ducks_if_it_is_ahead_or_the_match_would_continue(self, level, totals):
        assert choose_card_codes(level, build_play_view(self.HAND, LOW_CLUBS, "3S 7S QS", totals=totals)) != "KS"
