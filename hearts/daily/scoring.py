"""Scores, stars and streaks for the daily deal."""

from collections.abc import Container, Iterable
from datetime import date
from typing import NamedTuple

from hearts.board import Board
from hearts.daily.calendar import ONE_DAY
from hearts.rules import Seat

MAX_STARS = 3


def compute_daily_score(board: Board, seat: Seat) -> int:
    """Return the score of `seat` on a finished `board`. A moon scores negative, so that it beats a clean hand."""
    return -board.rules.moon_value if board.shooter == seat else board.scores[seat]


def compute_daily_stars(score: int, par: int) -> int:
    return MAX_STARS if score < par else 2 if score == par else 1


class DailyResult(NamedTuple):
    """The result of one ranked attempt at a daily deal."""

    day: date
    score: int
    par: int

    @property
    def stars(self) -> int:
        return compute_daily_stars(self.score, self.par)


class DailyStreak(NamedTuple):
    length: int = 0  # The length of the latest run of days.
    next_day: date = date.min  # The day whose deal would extend that run.
    best: int = 0

    @staticmethod
    def from_results(results: Iterable[DailyResult], skipped_days: Container[date] = ()) -> DailyStreak:
        """Compute the streak in `results`. A run continues across `skipped_days`, on which nobody could play."""
        length, next_day, best = DailyStreak()
        for result in sorted(results):
            length, next_day = length + 1 if result.day == next_day else 1, result.day + ONE_DAY
            while next_day in skipped_days:
                next_day += ONE_DAY
            best = max(best, length)
        return DailyStreak(length, next_day, best)

    def get_current_length(self, today: date) -> int:
        """Return `length` if the deal of `today` could still extend the streak, and otherwise 0."""
        return self.length if today <= self.next_day else 0
