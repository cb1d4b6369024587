"""The leaderboard kinds, and the entries that a person's results produce on each."""

from collections.abc import Container, Iterable, Iterator, Sequence
from datetime import date
from enum import StrEnum
from typing import NamedTuple

from hearts.daily.calendar import ONE_DAY
from hearts.daily.scoring import DailyResult, DailyStreak
from hearts.ratings import MIN_LISTED_MATCHES, Rating

BEST_DAYS_PER_WEEK = 5  # Only a person's best days count, so that one missed day does not lose the week.
# Results that get entries: today's, yesterday's, and two that a wrong clock may have dated in the future.
RECENT_RESULT_COUNT = 4


class Leaderboard(StrEnum):
    TODAY = "today"
    YESTERDAY = "yesterday"
    WEEK = "week"
    MONTH = "month"
    ALL = "all"
    STREAKS = "streaks"
    RATINGS = "ratings"

    def find_day(self, today: date) -> date | None:
        """Return the date that a single-day leaderboard shows as of `today`, or None for any other kind."""
        return {Leaderboard.TODAY: today, Leaderboard.YESTERDAY: today - ONE_DAY}.get(self)

    def get_first_day(self, today: date) -> date:
        """Return the first day whose results count on this board as of `today`."""
        starts = {
            Leaderboard.WEEK: get_week_start(today),
            Leaderboard.MONTH: today.replace(day=1),
            Leaderboard.RATINGS: date.max,
        }
        return self.find_day(today) or starts.get(self, date.min)

    def get_key(self, today: date) -> str:
        """Return the storage key of the period covered as of `today`.

        A new day, week or month has a new key, so it starts empty.
        """
        if day := self.find_day(today):
            return f"day {day}"
        period_starts = {
            Leaderboard.WEEK: get_week_start(today),
            Leaderboard.MONTH: today.replace(day=1),
            Leaderboard.STREAKS: today,
        }
        return f"{self} {period_starts[self]}" if self in period_starts else self


class LeaderboardEntry(NamedTuple):
    board: str  # From `Leaderboard.get_key`.
    merit: int  # The sort value, higher being better: a day's negated score, stars, a streak length or a rating.
    detail: int  # The secondary value: a day's stars, days played, the best streak or the rated match count.


def get_week_start(day: date) -> date:
    return day - day.weekday() * ONE_DAY


def sum_week_stars(stars: Iterable[int]) -> int:
    return sum(sorted(stars)[-BEST_DAYS_PER_WEEK:])


def iter_leaderboard_entries(
    results: Sequence[DailyResult], rating: Rating, skipped_days: Container[date] = ()
) -> Iterator[LeaderboardEntry]:
    """Yield one person's entry on each leaderboard that can still be requested. `results` must be oldest first."""
    if rating.matches >= MIN_LISTED_MATCHES:
        yield LeaderboardEntry(Leaderboard.RATINGS, rating.display_value, rating.matches)
    entries = {
        entry.board: entry
        for result in results[-RECENT_RESULT_COUNT:]
        for entry in _iter_leaderboard_entries_as_of(result, results, skipped_days)
    }
    # Keep the previous week's entry, because the post that names its champion may be late.
    if earlier := [result for result in results if result.day < get_week_start(results[-1].day)]:
        key = Leaderboard.WEEK.get_key(earlier[-1].day)
        entries[key] = next(
            entry for entry in _iter_leaderboard_entries_as_of(earlier[-1], results, skipped_days) if entry.board == key
        )
    yield from entries.values()


def _iter_leaderboard_entries_as_of(
    last_result: DailyResult, results: Sequence[DailyResult], skipped_days: Container[date]
) -> Iterator[LeaderboardEntry]:
    """Yield the leaderboard entries as they were immediately after `last_result`."""
    results = [result for result in results if result.day <= last_result.day]
    yield LeaderboardEntry(Leaderboard.TODAY.get_key(last_result.day), -last_result.score, last_result.stars)
    for board in Leaderboard.WEEK, Leaderboard.MONTH, Leaderboard.ALL:
        stars = [result.stars for result in results if result.day >= board.get_first_day(last_result.day)]
        total = sum_week_stars(stars) if board == Leaderboard.WEEK else sum(stars)
        yield LeaderboardEntry(board.get_key(last_result.day), total, len(stars))
    streak = DailyStreak.from_results(results, skipped_days)
    for day in last_result.day, last_result.day + ONE_DAY, streak.next_day:
        yield LeaderboardEntry(Leaderboard.STREAKS.get_key(day), streak.length, streak.best)
