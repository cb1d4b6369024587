"""Tests of each strategy heuristic that Standard follows."""

import pytest

from hearts.computers import standard
from hearts.hand import Hand
from hearts.options import Level
from hearts.rules import Direction, Game, Moon, Rules
from tests.helpers import (
    ALL_RULE_SETS,
    CLASSIC,
    LOW_CLUBS,
    build_deal,
    build_pass_view,
    build_play_view,
    choose_card_codes,
    format_rules_id,
    iter_hand_states,
)

JACK_RULES = Rules(jack=True)
PARTNERSHIP_RULES = Rules(Game.PARTNERSHIP)
MOON_HAND = "AS KS QS JS 9S 7S 4S AH KH QH TH 3D 5C"
# One seat wins all these tricks, taking the queen and five hearts, and leads next.
MOON_THREAT_TRICKS = ("2C 3C 4C AC", "AS QS 2S 3S", "KC 2H 5C 6C", "AH 3H 4H 5H")


def choose_pass_codes(hand, **options):
    return set(choose_card_codes(Level.STANDARD, build_pass_view(hand, **options)).split())


def choose_card_code(hand, *tricks, **options):
    return choose_card_codes(Level.STANDARD, build_play_view(hand, *tricks, **options))


@pytest.mark.parametrize("rules", ALL_RULE_SETS, ids=format_rules_id)
def test_it_plays_every_game_legally(rules):
    *_, final_hand = iter_hand_states(rules, ALL_RULE_SETS.index(rules), standard.choose_move)
    assert final_hand.board.over


class TestPassing:
    def test_it_passes_a_short_queen_and_keeps_the_low_spades(self):
        assert choose_pass_codes("QS 4S 3S 2C 5C 9C 3D 6D TD 2H 4H 5H 9H") & {"QS", "4S", "3S"} == {"QS"}

    def test_it_keeps_a_queen_with_four_guards(self):
        assert not choose_pass_codes("QS 9S 7S 4S 3S 5C 9C 3D 6D TD 2H 4H 9H") & {"QS", "9S", "7S", "4S", "3S"}

    def test_it_passes_the_ace_and_king_from_short_spades(self):
        assert choose_pass_codes("AS KS 3S 2C 5C 9C 3D 6D TD 2H 4H 5H 9H") >= {"AS", "KS"}

    def test_it_passes_unguarded_high_hearts_but_never_the_lowest(self):
        assert choose_pass_codes("8H JH KH 2C 3C 5C 6C 2D 4D 5D 7D 2S 4S") & {"8H", "JH", "KH"} == {"JH", "KH"}

    def test_it_passes_the_middle_heart_if_only_one_heart_fits(self):
        assert choose_pass_codes("AS KS 3H TH AH 2C 5C 9C 3D 6D TD 8D 2S") == {"AS", "KS", "TH"}

    def test_it_keeps_the_lowest_heart_even_when_every_other_card_is_worth_keeping(self):
        assert "KH" not in choose_pass_codes("3D 7D QD KD AD KH 2S 3S 5S 7S 9S JS KS", rules=JACK_RULES)

    def test_the_rest_of_the_pass_voids_a_minor_suit_and_never_spades(self):
        assert choose_pass_codes("JS 9D 4D KD 2C 3C 5C 8C QC 2H 3H 5H 7H") == {"4D", "9D", "KD"}

    def test_with_the_jack_bonus_it_keeps_the_jack_and_the_high_diamonds(self):
        hand = "JD KD AD 2C 5C 8C TC 2H 4H 7H 3S 6S 9S"
        assert choose_pass_codes(hand) == {"JD", "KD", "AD"}
        assert not choose_pass_codes(hand, rules=JACK_RULES) & {"JD", "KD", "AD"}

    def test_it_passes_a_queen_with_three_guards_to_an_opponent_but_not_to_a_partner(self):
        hand = "QS 7S 4S 3S 5C 9C 3D 6D TD 2H 4H 5H 9H"
        assert "QS" in choose_pass_codes(hand, rules=PARTNERSHIP_RULES)
        assert "QS" not in choose_pass_codes(hand, rules=PARTNERSHIP_RULES, direction=Direction.ACROSS)


class TestFollowing:
    OTHER_CARDS = "6C 9C KC 2S 5S 8S 2D 4D 7D"

    def test_it_plays_the_highest_card_that_still_loses(self):
        assert choose_card_code(f"{self.OTHER_CARDS} 3H 9H KH", "2C 3C 2H 5C", "TH") == "9H"

    def test_playing_last_and_forced_to_win_it_plays_the_highest_card(self):
        assert choose_card_code(f"{self.OTHER_CARDS} 8H 9H KH", "2C 3C 2H 5C", "3H 4H 5H") == "KH"

    def test_playing_last_and_forced_to_win_it_withholds_the_queen(self):
        assert choose_card_code("QS JS 9S 6C 9C KC 2D 4D 7D 3H 7H TH", LOW_CLUBS, "2S 3S 4S") == "JS"

    def test_it_sheds_a_high_club_on_the_first_trick(self):
        assert choose_card_code("AC 3C 2S 5S 8S 2D 4D 7D 9D 3H 7H TH JH", "2C 9C") == "AC"

    def test_it_sheds_the_king_of_spades_only_where_the_queen_cannot_follow(self):
        hand = "KS 3S 6C 9C KC 2D 4D 7D 9D 3H 7H TH"
        assert choose_card_code(hand, LOW_CLUBS, "5S 6S 7S") == "KS"
        assert choose_card_code(hand, LOW_CLUBS, "5S 6S") == "3S"

    def test_it_remembers_who_was_passed_the_queen(self):
        hand = "KS 3S 6C 9C KC 2D 4D 7D 9D 3H 7H TH"
        exchange = {"passed": "QS AS AH", "received": "6C 9C KC"}
        assert choose_card_code(hand, LOW_CLUBS, "5S 6S", direction=Direction.LEFT, **exchange) == "3S"
        assert choose_card_code(hand, LOW_CLUBS, "5S 6S", direction=Direction.RIGHT, **exchange) == "KS"

    def test_it_wins_with_the_jack_when_it_can_and_otherwise_keeps_it(self):
        hand = "JD 3D KD 6C 9C KC 2S 5S 8S 3H 7H TH"
        assert choose_card_code(hand, LOW_CLUBS, "5D 6D 7D", rules=JACK_RULES) == "JD"
        assert choose_card_code(hand, LOW_CLUBS, "5D AD 7D", rules=JACK_RULES) == "3D"


class TestLeading:
    def test_it_leads_low_spades_while_it_holds_none_of_the_top_three(self):
        assert choose_card_code("4S 9S 6C 9C KC 2D 4D 7D 9D 3H 7H TH", LOW_CLUBS) in {"4S", "9S"}

    @pytest.mark.parametrize("honour", ["QS", "KS", "AS"])
    def test_it_does_not_lead_short_spades_while_it_holds_one_of_the_top_three(self, honour):
        assert not choose_card_code(f"4S {honour} 6C 9C KC 2D 4D 7D 9D 3H 7H TH", LOW_CLUBS).endswith("S")

    def test_it_opens_hearts_with_the_lowest(self):
        assert choose_card_code("3H 4H 5H 9H JH AC KC QC AS KS", "2C 3C 4C 5C", "6C 7C 2H 8C", "2D 3D 6H AD") == "3H"

    def test_it_does_not_lead_a_suit_that_nobody_else_holds(self):
        tricks = (LOW_CLUBS, "7C 8C 9C TC", "JC QC KC 2H", "AC 3H QS 4H", "2D 3D 4D AD")
        assert choose_card_code("6C 7D 9D KD 8S JS 9H KH", *tricks) != "6C"

    def test_it_cashes_the_jack_once_it_is_the_top_diamond(self):
        tricks = (LOW_CLUBS, "QD KD 2D AD")
        assert choose_card_code("JD 3D 6C 9C KC 2S 5S 8S 3H 7H TH", *tricks, rules=JACK_RULES) == "JD"


class TestDiscarding:
    def test_it_discards_the_queen_then_higher_spades_then_high_hearts(self):
        other_cards = "QC 3S 6C 7C 8C 4H AH 9C TC"
        assert choose_card_code(f"{other_cards} QS KS JC", LOW_CLUBS, "9D") == "QS"
        assert choose_card_code(f"{other_cards} 5H KS JC", LOW_CLUBS, "9D") == "KS"
        assert choose_card_code(f"{other_cards} 5H 4S JC", LOW_CLUBS, "9D") == "AH"

    def test_a_singleton_jack_is_not_discarded_to_make_a_void(self):
        assert choose_card_code("JD 6H JH KH AH 5S 7S 9S TS 2S 3S 4S", LOW_CLUBS, "JC", rules=JACK_RULES) != "JD"

    def test_a_partner_is_given_the_jack_and_an_opponent_is_not(self):
        hand, rules = "JD 3D 4D 6C 9C KC 3H 7H TH JH 5D 8D", Rules(Game.PARTNERSHIP, jack=True)
        assert choose_card_code(hand, LOW_CLUBS, "3S AS 4S", rules=rules) == "JD"
        assert choose_card_code(hand, LOW_CLUBS, "AS 3S 4S", rules=rules) != "JD"

    def test_the_queen_is_kept_from_a_trick_that_a_partner_will_have_to_win(self):
        hand = "QS 2S 3S 4S 5S 6C 9C KC 3H 7H TH JH"
        assert choose_card_code(hand, LOW_CLUBS, "2D", rules=PARTNERSHIP_RULES) != "QS"
        assert choose_card_code(hand, LOW_CLUBS, "AD", rules=PARTNERSHIP_RULES) == "QS"


class TestShooting:
    def test_a_moon_hand_passes_low(self):
        assert choose_pass_codes(MOON_HAND) == {"3D", "5C", "4S"}

    def test_high_spades_without_the_hearts_are_no_moon_hand(self):
        assert "QS" in choose_pass_codes("AS KS QS JS 9S 8H 7H 3H 2H 3D 9D 5C KC")

    def test_it_runs_the_long_suit_from_the_top(self):
        assert choose_card_code("AS KS QS JS 9S 7S 4S AH KH QH TH AD", LOW_CLUBS) == "AS"

    def test_it_shoots_the_moon_with_a_moon_hand_against_standard_opponents(self):
        hand = Hand.from_deal(CLASSIC, build_deal("AS KS QS JS 9S 7S 4S AH KH QH JH AD AC"), Direction.HOLD)
        while not hand.board.over:
            view = hand.view(hand.board.turn)
            hand = hand.play(view.seat, standard.choose_move(view))
        assert hand.board.shooter == 0

    def test_it_does_not_shoot_when_the_moon_would_end_the_match_in_anothers_favour(self):
        totals = (80, 90, 30, 50)
        assert choose_pass_codes(MOON_HAND, totals=totals) != choose_pass_codes(MOON_HAND)
        assert choose_pass_codes(MOON_HAND, totals=totals, rules=Rules(moon=Moon.SUBTRACT)) == choose_pass_codes(
            MOON_HAND
        )


class TestStoppingAMoon:
    def test_it_keeps_the_top_heart_and_discards_another_suit(self):
        assert not choose_card_code("KH 6H 7C 8C 9C 4S 5S 6S 7S", *MOON_THREAT_TRICKS, "AD").endswith("H")

    def test_it_does_not_play_its_highest_heart_under_the_shooters_heart(self):
        assert choose_card_code("QH 6H 7C 8C 9C 4S 5S 6S 7S", *MOON_THREAT_TRICKS, "KH") == "6H"

    def test_it_gives_a_heart_to_anyone_else(self):
        assert choose_card_code("6H 7H QC JC 9C KS JS 6S 7S", *MOON_THREAT_TRICKS, "9D AD 3D").endswith("H")

    def test_it_allows_a_moon_that_wins_it_the_match(self):
        hand, trick = "KH 6H 7C 8C 9C 4S 5S 6S 7S", "TH 7H 2D"
        assert choose_card_code(hand, *MOON_THREAT_TRICKS, trick, totals=(10, 60, 80, 50)) == "6H"
        assert (
            choose_card_code(hand, *MOON_THREAT_TRICKS, trick, totals=(10, 60, 80, 50), rules=Rules(moon=Moon.SUBTRACT))
            == "KH"
        )

    def test_it_allows_a_moon_whose_failure_would_lose_it_the_match(self):
        hand, trick = "KH 6H 7C 8C 9C 4S 5S 6S 7S", "TH 7H 2D"
        assert choose_card_code(hand, *MOON_THREAT_TRICKS, trick, totals=(60, 85, 20, 50)) == "6H"

    def test_it_does_not_stop_a_partner(self):
        hand, trick = "KH 6H 7C 8C 9C 4S 5S 6S 7S", "TH 7H"
        assert choose_card_code(hand, *MOON_THREAT_TRICKS, trick) == "KH"
        assert choose_card_code(hand, *MOON_THREAT_TRICKS, trick, rules=PARTNERSHIP_RULES) == "6H"

    def test_it_does_not_complete_a_moon_with_the_queen(self):
        tricks = ("2C 3C 4C AC", "KC 2H 5C 6C", "AH 3H 4H 5H", "KH 6H 7H 8H", "QH 9H TH JH")
        assert choose_card_code("QS 2S 3S 4S 7C 8C 9C TC", *tricks, "AD") != "QS"
