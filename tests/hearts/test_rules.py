import pytest

from hearts.cards import DECK, Card, format_card_codes, parse_cards, remove_cards
from hearts.errors import Refusal
from hearts.options import TableOptions
from hearts.rules import Game, Moon, Rules

HEARTS = "2H 3H 4H 5H 6H 7H 8H 9H TH JH QH KH AH"
ALL_PENALTIES = f"{HEARTS} QS"


def score_piles(rules, *piles):
    return rules.compute_scores([parse_cards(pile) for pile in piles])


def add_scores(totals, scores):
    return tuple(map(sum, zip(totals, scores, strict=True)))


@pytest.mark.parametrize(
    ("players", "left_out", "hand_size", "opener", "passes"),
    [
        (3, "2D", 17, "2C", "left, right, hold"),
        (4, "", 13, "2C", "left, right, across, hold"),
        (5, "2C 2D", 10, "3C", "left, right, second left, second right, hold"),
        (6, "2C 3C 2D 3D", 8, "4C", "left, right, second left, second right, across, hold"),
    ],
)
def test_the_table_size_sets_the_deck_the_opener_and_the_passes(players, left_out, hand_size, opener, passes):
    rules = Rules(players=players)
    assert format_card_codes(remove_cards(DECK, rules.deck)) == left_out
    assert (rules.hand_size, rules.opening_card.code, ", ".join(rules.pass_cycle)) == (hand_size, opener, passes)


@pytest.mark.parametrize("players", [-1, 0, 2, 7])
def test_a_table_of_another_size_is_refused(players):
    with pytest.raises(Refusal, match=f"3 to 6 players, not {players}"):
        Rules(players=players)


@pytest.mark.parametrize("players", [3, 5, 6])
def test_partnership_is_refused_unless_four_play(players):
    with pytest.raises(Refusal, match=f"needs 4 players, not {players}"):
        Rules(Game.PARTNERSHIP, players)


@pytest.mark.parametrize("code", ["QS", "qs", " Qs\r\n"])
def test_a_card_is_parsed_regardless_of_case_and_spacing(code):
    assert Card.parse(code).name == "queen of spades"


@pytest.mark.parametrize("code", ["", "Q", "1H", "SQ", "QSS"])
def test_what_is_not_a_card_is_refused(code):
    with pytest.raises(ValueError, match="is not a card"):
        Card.parse(code)


def test_a_heart_costs_one_the_queen_thirteen_and_the_rest_nothing():
    assert score_piles(Rules(), "2H AH 3H", "QS 4H 5H 6H 7H", "8H 9H KS AS JD", "TH JH QH KH QC") == (3, 17, 2, 4)


def test_sixteen_points_are_no_moon():
    piles = [parse_cards(pile) for pile in ("JD", "2H 3H 4H 5H 6H 7H 8H 9H TH", "QS JH QH KH", "AH")]
    assert Rules().find_moon_shooter(piles) is None
    assert Rules().compute_scores(piles) == (0, 9, 16, 1)


def test_every_heart_without_the_queen_is_no_moon():
    assert score_piles(Rules(), HEARTS, "QS", "", "") == (13, 13, 0, 0)


@pytest.mark.parametrize(
    ("moon", "piles", "scores"),
    [
        (Moon.ADD, ("", "JD", ALL_PENALTIES, ""), (26, 16, 0, 26)),
        (Moon.ADD, ("", "", f"{ALL_PENALTIES} JD", ""), (26, 26, -10, 26)),
        (Moon.SUBTRACT, ("", "JD", ALL_PENALTIES, ""), (0, -10, -26, 0)),
        (Moon.SUBTRACT, ("", "", f"{ALL_PENALTIES} JD", ""), (0, 0, -36, 0)),
    ],
)
def test_the_jack_is_scored_after_the_moon_and_does_not_affect_it(moon, piles, scores):
    assert score_piles(Rules(jack=True, moon=moon), *piles) == scores


def test_the_jack_takes_ten_off_only_when_it_is_on():
    piles = ("JD", HEARTS, "QS", "")
    assert score_piles(Rules(jack=True), *piles) == (-10, 13, 13, 0)
    assert score_piles(Rules(), *piles) == (0, 13, 13, 0)


@pytest.mark.parametrize(
    ("moon", "totals", "winners"), [(Moon.ADD, (97, 114, 64, 105), (2,)), (Moon.SUBTRACT, (71, 88, 38, 79), ())]
)
def test_a_moon_adds_to_the_others_or_subtracts_from_the_shooter_whoever_won_the_other_tricks(moon, totals, winners):
    rules = Rules(moon=moon)
    assert add_scores((71, 88, 64, 79), score_piles(rules, "2C 3C 4C 5C", "", ALL_PENALTIES, "2D 3D 4D 5D")) == totals
    assert rules.winners(totals, hands_played=9) == winners


@pytest.mark.parametrize("players", [3, 5, 6])
def test_a_moon_costs_each_of_the_others_twenty_six_at_any_table(players):
    assert score_piles(Rules(players=players), ALL_PENALTIES, *[""] * (players - 1)) == (0, *[26] * (players - 1))


def test_in_spot_a_heart_costs_its_rank_and_the_queen_twenty_five():
    piles = ("2H TH", "JH QH KH AH", "QS", "3H 4H 5H 6H 7H 8H 9H JD")
    assert score_piles(Rules(Game.SPOT), *piles) == (12, 50, 25, 42)
    assert score_piles(Rules(Game.SPOT, jack=True), *piles) == (12, 50, 25, 32)


def test_in_spot_a_moon_is_worth_129():
    assert score_piles(Rules(Game.SPOT), "", ALL_PENALTIES, "", "") == (129, 0, 129, 129)
    assert score_piles(Rules(Game.SPOT, moon=Moon.SUBTRACT), "", ALL_PENALTIES, "", "") == (0, -129, 0, 0)


def test_partners_sit_opposite_and_share_a_score():
    piles = ("QS 2H", "3H 4H 5H JD", "6H 7H", "8H 9H TH JH QH KH AH")
    assert score_piles(Rules(Game.PARTNERSHIP), *piles) == (16, 10, 16, 10)
    assert score_piles(Rules(Game.PARTNERSHIP, jack=True), *piles) == (16, 0, 16, 0)


def test_a_partnership_moon_is_worth_52():
    assert score_piles(Rules(Game.PARTNERSHIP), ALL_PENALTIES, "", "", "") == (0, 52, 0, 52)
    assert score_piles(Rules(Game.PARTNERSHIP, moon=Moon.SUBTRACT), ALL_PENALTIES, "", "", "") == (-52, 0, -52, 0)


def test_partners_who_take_everything_between_them_have_no_moon():
    assert score_piles(Rules(Game.PARTNERSHIP), HEARTS, "", "QS", "") == (26, 0, 26, 0)


@pytest.mark.parametrize(
    ("game", "long_limit", "short_limit"),
    [(Game.CLASSIC, 100, 50), (Game.SPOT, 500, 250), (Game.PARTNERSHIP, 200, 100)],
)
def test_each_game_has_a_long_and_a_short_match(game, long_limit, short_limit):
    for target, limit in ((100, long_limit), (50, short_limit)):
        rules = TableOptions(game=game, target=target).build_rules()
        assert rules.winners((limit - 1, 0, limit - 1, 1), hands_played=5) == ()
        assert 1 in rules.winners((limit, 0, limit, 0 if rules.has_partners else 1), hands_played=5)


def test_the_lowest_total_wins_once_anyone_reaches_the_target():
    assert Rules().winners(add_scores((71, 88, 64, 79), (3, 17, 2, 4)), hands_played=12) == (2,)


def test_a_tie_for_lowest_plays_on_until_one_is_lowest_alone():
    tied = add_scores((60, 95, 62, 80), (4, 13, 2, 7))
    assert Rules().winners(tied, hands_played=12) == ()
    assert Rules().winners(add_scores(tied, (0, 13, 1, 12)), hands_played=13) == (0,)


def test_the_match_goes_on_if_minus_points_bring_everyone_back_under_the_target():
    assert Rules(jack=True).winners(add_scores((64, 108, 64, 87), (13, -10, 12, 1)), hands_played=13) == ()


def test_a_total_below_zero_can_win():
    assert Rules(jack=True).winners((-20, 100, 0, -10), hands_played=6) == (0,)


def test_partners_win_together_and_a_tie_between_sides_plays_on():
    rules = Rules(Game.PARTNERSHIP)
    assert rules.winners((205, 190, 205, 190), hands_played=15) == (1, 3)
    assert rules.winners((208, 208, 208, 208), hands_played=16) == ()


def test_a_match_of_a_set_number_of_hands_stops_there_and_shares_a_tie():
    rules = Rules(hands=4)
    assert rules.winners((13, 13, 26, 26), hands_played=3) == ()
    assert rules.winners((13, 13, 39, 39), hands_played=4) == (0, 1)
