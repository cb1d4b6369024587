"""Builds the result page of a finished attempt, and refreshes it as other people finish."""

from contextlib import suppress
from datetime import date
from typing import NamedTuple

from bot.displays.registry import DisplayRegistry
from bot.displays.screens import PageContext
from bot.features.daily.deals import DailyDealService
from bot.features.daily.open_days import fetch_streak_reference_day
from bot.features.daily.screens import DailyAttemptReport, build_daily_result_page
from bot.services import Services
from bot.ui.content import MessageContent
from data import attempts, finishers, leaderboards, reminders, standings
from data.database import StorageError
from hearts.daily.calendar import ONE_DAY, find_skipped_days
from hearts.daily.scoring import DailyResult, DailyStreak, compute_daily_score
from hearts.leaderboards import Leaderboard
from hearts.table.mode import DealSource
from hearts.table.state import Table

MEMBERSHIP_MAX_AGE_SECONDS = 600  # Result pages load too often to query Discord's member list each time.
MAX_REFRESHES_PER_RUN = 20  # Keeps a burst of finishers from starving table image rendering.


class _VisibleDailyResultPage(NamedTuple):
    """A result page whose panel can still be edited."""

    day: date
    finisher_count: int  # As of the last render.
    expires_at: float


class DailyResultUpdater:
    def __init__(self, services: Services, deals: DailyDealService, displays: DisplayRegistry) -> None:
        self._services, self._deals, self._displays = services, deals, displays
        self._visible_results: dict[int, _VisibleDailyResultPage] = {}  # By match id, least recently refreshed first.

    async def refresh_stale_results(self) -> None:
        """Reload up to `MAX_REFRESHES_PER_RUN` visible results whose day has gained finishers."""
        now = self._services.clock.now()
        self._visible_results = {
            match_id: result for match_id, result in self._visible_results.items() if now < result.expires_at
        }
        days = {result.day for result in self._visible_results.values()}
        finisher_counts = {}
        with suppress(StorageError):  # The next periodic run retries.
            finisher_counts = {
                day: sum((await attempts.fetch_daily_score_histogram(self._services.db, day)).values()) for day in days
            }
        stale_match_ids = [
            match_id
            for match_id, result in self._visible_results.items()
            if result.finisher_count < finisher_counts.get(result.day, 0)
        ]
        for display in await self._displays.load_displays(stale_match_ids[:MAX_REFRESHES_PER_RUN]):
            # The reload re-adds it if the panel still shows the result.
            self._visible_results.pop(display.table.id, None)
            if panel := display.panels.get(display.table.host):
                await panel.reload_page()

    async def load_result_page(self, page_context: PageContext) -> MessageContent | None:
        """Return the result page, or None if the hand is not over.

        An attempt can be opened from any server, and the page shows the player's place in the viewer's current server.
        """
        table, server = page_context.require_display().table, page_context.channel_ref.server
        if not table.board.over:
            return None
        report = await self.fetch_report(table, server)
        panel = (await self._displays.load_display(table.id)).panels.get(table.host)
        self._visible_results.pop(table.id, None)
        if panel:
            self._visible_results[table.id] = _VisibleDailyResultPage(
                report.result.day, sum(report.score_histogram.values()), panel.expires_at
            )
        others = await finishers.fetch_other_daily_finishers(self._services.db, server, report.result.day, table.host)
        shared_channel = await attempts.find_shared_channel(self._services.db, table.host, report.result.day)
        can_share = report.is_ranked and shared_channel != page_context.channel_ref.channel
        return build_daily_result_page(
            page_context.build_screen_context(), report, others, server is not None, can_share
        )

    async def fetch_report(self, table: Table, server: int | None) -> DailyAttemptReport:
        db, person, day = self._services.db, table.host, date.fromisoformat(table.day)
        (calendar, today), results = (
            await self._services.calendar.refresh_calendar(),
            await standings.fetch_daily_results(db, person),
        )
        deal = await self._deals.fetch_or_create_deal(day)
        result = DailyResult(day, compute_daily_score(table.board, deal.seat), deal.par)
        is_archive = table.capabilities.deal_source != DealSource.DAILY
        is_recent = (today - day).days <= 1 and not is_archive  # No daily leaderboard is older than yesterday.
        if server and is_recent:
            await self._services.membership.refresh_members(server, max_age_seconds=MEMBERSHIP_MAX_AGE_SECONDS)
        page = (
            await leaderboards.fetch_leaderboard_page(db, server, Leaderboard.TODAY.get_key(day), viewer=person)
            if server and is_recent
            else None
        )
        place = page.viewer_record.place if page and page.viewer_record else None
        previous_attempt = await attempts.find_daily_attempt(db, person, day - ONE_DAY) if day == today else None
        reminder = await reminders.find_reminder(db, person)
        return DailyAttemptReport(
            result,
            is_ranked=result in results and not is_archive,
            is_archive=is_archive,
            score_histogram=await attempts.fetch_daily_score_histogram(db, day),
            # A moderator's place also counts the rivals whom they removed, so it can exceed `total_count`.
            server_standing=(place, max(place, page.total_count)) if page and place else None,
            streak=DailyStreak.from_results(
                (day_result for day_result in results if day_result.day <= today), find_skipped_days(calendar.days)
            ).get_current_length(await fetch_streak_reference_day(self._services, person)),
            today=today,
            next_deal_at=calendar.get_end_time(today),
            stars_by_day={
                day_result.day: day_result.stars for day_result in results if abs(day_result.day - day) < 7 * ONE_DAY
            },
            has_reminder=bool(reminder and not reminder.refused),
            played_yesterday=bool(previous_attempt and previous_attempt.is_over),
            ranked_score=next((day_result.score for day_result in results if day_result.day == day), None),
        )
