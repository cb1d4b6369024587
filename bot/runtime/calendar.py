"""The daily deal's calendar, cached and persisted. It is the only source of the current day."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from datetime import date, tzinfo

from bot.runtime.clock import Clock
from bot.runtime.game_clock import GameClock
from data import attempts, calendar
from data.database import Database, StorageError
from hearts.daily.calendar import DailyCalendar, DailyDealWindow
from hearts.record import HandRecord
from hearts.table.state import Table
from hearts.table.view import require_revealed_hand_record


class DailyCalendarService:
    def __init__(self, db: Database, clock: Clock, game_clock: GameClock, timezone: tzinfo) -> None:
        self._db, self._clock, self._game_clock, self._timezone = db, clock, game_clock, timezone
        self._calendar: DailyCalendar | None = None  # Replaced only after the change has been saved.

    async def refresh_calendar(self, force_open: bool = False) -> tuple[DailyCalendar, date]:
        """Return the calendar and today's date. Any day that has just opened or closed is saved first.

        A missed day ends a streak only if it opened, so none opens while the game clock is stopped, unless
        `force_open` is true.
        """
        if self._calendar is None:
            stored_calendar = DailyCalendar(self._timezone, await calendar.load_daily_calendar(self._db))
            self._calendar = self._calendar or stored_calendar
        now, total_downtime = self._clock.now(), self._game_clock.get_downtime()
        try:
            await self._compensate_downtime(self._calendar, total_downtime, now)
        except StorageError:
            if self._calendar.compute_pending_changes(now):  # No day may close before its extension is saved.
                raise
        changes = self._calendar.compute_pending_changes(now)
        if not (self._game_clock.is_running or force_open):
            changes = {day: window for day, window in changes.items() if window.closed}
        await self._save_changes(
            {day: window._replace(downtime_seconds=total_downtime) for day, window in changes.items()}
        )
        return self._calendar, self._calendar.get_day_at(now)

    async def finalize_closed_days(self, days: Iterable[date]) -> set[date]:
        """Return those of `days` whose cards may be revealed, after saving each as permanently closed."""
        (current, _), now = await self.refresh_calendar(), self._clock.now()
        closed_days = {day for day in days if current.has_closed(day, now)}
        await self._save_changes(
            {
                day: current.get_window(day, now)._replace(closed=True)
                for day in closed_days
                if not current.is_permanently_closed(day)
            }
        )
        return closed_days

    async def reveal_hand(self, table: Table, hand_number: int) -> HandRecord:
        """Return a finished hand with every seat's cards.

        Raises `DealHiddenError` for a daily deal that is still open.
        """
        now = self._clock.now()
        if table.day:
            await self.finalize_closed_days([date.fromisoformat(table.day)])
        return require_revealed_hand_record(self.update_reveal_time(table), hand_number, now)

    def update_reveal_time(self, table: Table) -> Table:
        """Return `table` with its reveal time set to its day's close, or to 0 once the day is permanently closed."""
        if not (table.day and self._calendar):
            return table
        day = date.fromisoformat(table.day)
        return replace(
            table, sealed_until=0 if self._calendar.is_permanently_closed(day) else self._calendar.get_close_time(day)
        )

    async def _compensate_downtime(self, current: DailyCalendar, total_downtime: float, now: float) -> None:
        """Extend the close of each open day that has an attempt in progress."""
        changes = {}
        for day, window in current.days.items():
            if not window.closed and window.downtime_seconds != total_downtime:
                downtime = 0 if window.downtime_seconds is None else total_downtime - window.downtime_seconds
                extension = current.compute_outage_extension(day, downtime, now)
                if extension > window.extension_seconds and await attempts.has_daily_attempt_in_progress(self._db, day):
                    window = window._replace(extension_seconds=extension)
                changes[day] = window._replace(downtime_seconds=total_downtime)
        await self._save_changes(changes)

    async def _save_changes(self, changes: Mapping[date, DailyDealWindow]) -> None:
        if changes:
            await calendar.save_day_windows(self._db, changes)
            assert self._calendar is not None
            self._calendar = self._calendar.apply_changes(changes)
