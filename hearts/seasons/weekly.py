"""The schedule of a tournament that recurs weekly, in the server's time zone."""

from dataclasses import dataclass
from datetime import date, datetime, time, tzinfo
from typing import NamedTuple

from hearts.daily.calendar import MAX_ZONE_SHIFT, ONE_DAY
from hearts.durations import HOUR
from hearts.errors import Refusal
from hearts.tournament.creation import DEAL_COUNTS, DEFAULT_DEAL_COUNT, TournamentConfig
from hearts.tournament.state import TournamentFormat

MAX_WEEKLIES_PER_SERVER = 10
OPEN_DAY_COUNTS = 1, 3, 7  # For the anytime format. A live tournament's card is posted one day ahead.
# How far ahead of today a posted card's day can be, even after a time zone change.
MAX_LEAD_TIME = max(OPEN_DAY_COUNTS) * ONE_DAY + MAX_ZONE_SHIFT
# An occurrence with less time remaining than this, as after an outage, is skipped.
MIN_NOTICE_SECONDS, MIN_PLAY_SECONDS = HOUR // 4, HOUR


class WeeklyOccurrence(NamedTuple):
    day: date
    announce_at: float
    scheduled_at: float  # The start time, or the close time in the anytime format.


@dataclass(frozen=True, slots=True)
class WeeklyTournamentSchedule:
    format: TournamentFormat = TournamentFormat.LIVE
    deals: int = DEFAULT_DEAL_COUNT  # Ignored in the matches format.
    days_ahead: int = 1  # How many days before the occurrence its card is posted.
    weekday: int = 4  # Monday is 0.
    hour: int = 20

    def __post_init__(self) -> None:
        valid_days_ahead = (1,) if self.format.has_rounds else OPEN_DAY_COUNTS
        has_valid_timing = self.days_ahead in valid_days_ahead and self.weekday in range(7) and self.hour in range(24)
        if not has_valid_timing or self.deals not in DEAL_COUNTS:
            raise Refusal("A weekly tournament can't have that length or time.")

    def get_next_occurrence(self, zone: tzinfo, now: float, excluded_day: date | None = None) -> WeeklyOccurrence:
        """Return the first occurrence with enough time remaining after `now`, skipping `excluded_day`."""
        today = datetime.fromtimestamp(now, zone).date()
        day = today + (self.weekday - today.weekday()) % 7 * ONE_DAY
        earliest_at = now + (MIN_NOTICE_SECONDS if self.format.has_rounds else MIN_PLAY_SECONDS)
        while day == excluded_day or self._get_timestamp(day, zone) < earliest_at:
            day += 7 * ONE_DAY
        return WeeklyOccurrence(
            day, self._get_timestamp(day - self.days_ahead * ONE_DAY, zone), self._get_timestamp(day, zone)
        )

    def build_config(self, weekly_id: int, occurrence: WeeklyOccurrence, now: float) -> TournamentConfig:
        remaining_seconds, has_rounds = occurrence.scheduled_at - now, self.format.has_rounds
        return TournamentConfig(
            format=self.format,
            deals=self.deals if self.format.is_duplicate else None,
            starts_in_seconds=remaining_seconds if has_rounds else None,
            closes_in_seconds=None if has_rounds else remaining_seconds,
            series=format_weekly_series_key(weekly_id, occurrence.day),
        )

    def _get_timestamp(self, day: date, zone: tzinfo) -> float:
        """Return the timestamp of `self.hour` on `day`.

        At a DST change, a skipped hour resolves to the next one, and a repeated hour to its first instance.
        """
        return datetime.combine(day, time(self.hour), zone).timestamp()


def format_weekly_series_key(weekly_id: int, day: date) -> str:
    return f"weekly/{weekly_id}/{day}"


def parse_weekly_series_day(series: str) -> date:
    """Return the scheduled day in the key `series`, which holds even if the tournament ran past midnight."""
    return date.fromisoformat(series.rpartition("/")[2])
