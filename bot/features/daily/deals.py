"""Provides each day's deal, and computer replies that are identical for identical plays."""

import asyncio
from contextlib import suppress
from datetime import date
from functools import partial

from bot.runtime.workers import WorkerJobPriority
from bot.services import Services
from data import days
from data.database import StorageError
from data.replies import DealKey
from hearts.cards import Cards
from hearts.daily import deal_selection
from hearts.daily.calendar import ONE_DAY, DailyCalendar
from hearts.daily.deal import DailyDeal, format_decision_key
from hearts.options import Level
from hearts.table.state import Table
from hearts.view import SeatView


class DailyDealService:
    def __init__(self, services: Services) -> None:
        self._services = services
        self._selection_lock = asyncio.Lock()
        self._last_pruned_calendar: DailyCalendar | None = None  # The calendar as of the last pruning.

    async def fetch_or_create_deal(self, day: date) -> DailyDeal:
        """Return the stored deal for `day`. If the bot was not running to prepare it, select and save it now."""
        db = self._services.db
        if deal := await days.find_daily_deal(db, day):
            return deal
        async with self._selection_lock:
            if not (deal := await days.find_daily_deal(db, day)):
                deal = await self._services.workers.run_job(
                    partial(deal_selection.select_daily_deal, await days.get_or_create_daily_deal_secret(db), day),
                    WorkerJobPriority.RARE,
                )
                await days.save_daily_deal(db, deal)
        return deal

    async def prepare_next_deal(self) -> None:
        """Prepare today's deal, or tomorrow's if today's exists, and prune data if the calendar has changed.

        Each call selects at most one deal, to minimize the work done at startup.
        """
        db = self._services.db
        with suppress(StorageError):  # The next periodic run retries.
            calendar, today = await self._services.calendar.refresh_calendar()
            await self.fetch_or_create_deal(today + ONE_DAY if await days.find_daily_deal(db, today) else today)
            if calendar is not self._last_pruned_calendar:
                await days.prune_closed_daily_deal_data(db)
                self._last_pruned_calendar = calendar

    async def choose_archive_move(self, table: Table, level: Level, view: SeatView) -> Cards:
        """Return a computer's move at an archive table, replaying Expert's recorded line where possible.

        A closed day's stored replies are deleted, but a player who repeats Expert's moves must still score par.
        """
        expert_line_replies = dict(
            (await self.fetch_or_create_deal(date.fromisoformat(table.day))).iter_computer_moves()
        )
        return expert_line_replies.get(format_decision_key(view)) or await self._services.computers.compute_move(
            level, view
        )

    async def choose_daily_move(self, table: Table, level: Level, view: SeatView) -> Cards:
        deal = DealKey.from_day(table.day)
        return await self._services.computers.fetch_or_compute_move(deal, format_decision_key(view), level, view)
