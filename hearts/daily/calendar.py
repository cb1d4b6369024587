"""The opening, end and close times of each daily deal. One calendar applies to all servers.

The host's time zone determines a day's times only until the day opens, after which they are fixed. Once a day is
permanently closed, no change of time zone or clock reopens it.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from datetime import date, datetime, time, timedelta, tzinfo
from itertools import pairwise
from typing import NamedTuple

from hearts.durations import HOUR

ONE_DAY = timedelta(days=1)
GRACE_SECONDS = 2 * HOUR  # Elapsed time from a day's end to its close, regardless of DST changes.
MIN_DAY_SECONDS = 12 * HOUR  # Applies after an eastward zone change, so that no date is skipped and no streak broken.
MAX_ZONE_SHIFT = 2 * ONE_DAY  # The largest possible difference between two time zones' dates.


class DailyDealWindow(NamedTuple):
    """The fixed times of a day that has opened."""

    opens_at: float
    closes_at: float  # Excludes `extension_seconds`.
    closed: bool = False  # Permanently, regardless of later clock changes.
    extension_seconds: float = 0  # Downtime added to the close.
    downtime_seconds: float | None = None  # The game clock's total downtime when `extension_seconds` was last computed.

    @property
    def ends_at(self) -> float:
        return self.closes_at - GRACE_SECONDS


def find_skipped_days(opened_days: Iterable[date]) -> set[date]:
    """Return the days between `opened_days` that never opened, because the bot was offline throughout."""
    pairs = pairwise(sorted(opened_days))
    return {first + offset * ONE_DAY for first, last in pairs for offset in range(1, (last - first).days)}


@dataclass(frozen=True, slots=True)
class DailyCalendar:
    zone: tzinfo
    days: Mapping[date, DailyDealWindow] = field(default_factory=dict)

    def get_day_at(self, timestamp: float) -> date:
        """Return the day whose deal is current at `timestamp`. It is never a closed day."""
        open_days = [
            day
            for day, window in self.days.items()
            if window.opens_at <= timestamp < window.ends_at and not window.closed
        ]
        if open_days:
            return min(open_days)
        day = datetime.fromtimestamp(timestamp, self.zone).date()
        next_day = max((ended_day + ONE_DAY for ended_day in self._get_ended_days(timestamp)), default=day)
        if abs(next_day - day) <= MAX_ZONE_SHIFT and timestamp < self.get_end_time(next_day):
            day = next_day
        while self.has_closed(day, timestamp) or timestamp >= self.get_end_time(day):
            day += ONE_DAY
        return day

    def get_end_time(self, day: date) -> float:
        """Return the timestamp at which the next deal replaces the deal of `day`."""
        if day in self.days:
            return self.days[day].ends_at
        midnight = datetime.combine(day + ONE_DAY, time(), self.zone).timestamp()
        previous_window = self.days.get(day - ONE_DAY)
        return max(midnight, previous_window.ends_at + MIN_DAY_SECONDS) if previous_window else midnight

    def get_close_time(self, day: date) -> float:
        """Return the timestamp at which the results of `day` are final and its cards may be shown."""
        return self.get_end_time(day) + GRACE_SECONDS + (self.days[day].extension_seconds if day in self.days else 0)

    def has_closed(self, day: date, timestamp: float) -> bool:
        return self.is_permanently_closed(day) or timestamp >= self.get_close_time(day)

    def is_permanently_closed(self, day: date) -> bool:
        return day in self.days and self.days[day].closed

    def get_window(self, day: date, timestamp: float) -> DailyDealWindow:
        """Return the stored window of `day`, or the window that it would get if it opened at `timestamp`."""
        return self.days.get(day) or DailyDealWindow(
            min(timestamp, self.get_end_time(day - ONE_DAY)), self.get_close_time(day)
        )

    def compute_pending_changes(self, timestamp: float) -> dict[date, DailyDealWindow]:
        """Return the windows to store at `timestamp`: today's if it is new, and expired ones marked closed.

        If a day's close is first observed more than a day late, the system clock may be wrong. That day is closed
        permanently only once two later days have ended, or when its cards are shown. Until then, correcting the clock
        restores it.
        """
        today, ended_days = self.get_day_at(timestamp), self._get_ended_days(timestamp)
        changes = {} if today in self.days else {today: self.get_window(today, timestamp)}
        for day, window in self.days.items():
            if window.closed or timestamp < self.get_close_time(day):
                continue
            if timestamp < window.closes_at + 24 * HOUR or sum(other > day for other in ended_days) >= 2:
                changes[day] = window._replace(closed=True)
        return changes

    def compute_outage_extension(self, day: date, outage_seconds: float, timestamp: float) -> float:
        """Return the extension of `day` after an outage of `outage_seconds` that ended at `timestamp`.

        Only downtime between the day's end and its close is added. Leaderboards and posts look back one day, so the
        close stays at least `GRACE_SECONDS` before the next day's end, and a longer outage adds nothing.
        """
        window, latest_close = self.days[day], self.get_end_time(day + ONE_DAY) - GRACE_SECONDS
        began_at = max(timestamp - outage_seconds, window.ends_at)
        if not began_at < min(timestamp, self.get_close_time(day)) or timestamp >= latest_close:
            return window.extension_seconds
        return min(window.extension_seconds + timestamp - began_at, latest_close - window.closes_at)

    def apply_changes(self, changes: Mapping[date, DailyDealWindow]) -> DailyCalendar:
        return replace(self, days={**self.days, **changes})

    def _get_ended_days(self, timestamp: float) -> list[date]:
        return [day for day, window in self.days.items() if window.ends_at <= timestamp]
