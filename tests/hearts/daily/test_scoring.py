from datetime import date

from hearts.computers import easy
from hearts.daily.deal import DAILY_RULES
from hearts.daily.scoring import DailyResult, DailyStreak, compute_daily_score, compute_daily_stars
from hearts.hand import Hand
from hearts.rules import Direction
from tests.helpers import build_deal


def test_a_moon_scores_minus_26_for_its_shooter_and_26_for_the_rest():
    cards = build_deal("2C 3C 4C 5C 6C 7C 8C 9C TC JC QC KC AC")
    board = Hand.from_deal(DAILY_RULES, cards, Direction.HOLD).played_out(easy.choose_move).board
    assert [compute_daily_score(board, seat) for seat in DAILY_RULES.seats] == [-26, 26, 26, 26]


def test_stars_are_three_for_beating_par_two_for_par_and_one_for_finishing():
    assert [compute_daily_stars(hand_score, 6) for hand_score in (-26, 5, 6, 7, 26)] == [3, 3, 2, 1, 1]


def test_a_streak_lasts_until_a_whole_day_is_missed():
    streak = DailyStreak.from_results(DailyResult(date(2027, 1, day), 0, 5) for day in (1, 2, 3, 5, 6))
    assert [streak.get_current_length(date(2027, 1, day)) for day in (6, 7, 8)] == [2, 2, 0]
    assert streak.best == 3
    assert DailyStreak.from_results([]).get_current_length(date(2027, 1, 1)) == 0
