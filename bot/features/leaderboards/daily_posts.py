"""Posts yesterday's results once a day in each server that has enabled the daily post."""

from datetime import date
from functools import partial

from bot.delivery.errors import DeliveryError, DeliveryErrorKind
from bot.features.leaderboards import screens
from bot.people.membership import BATCH_SIZE
from bot.services import Services
from bot.ui.content import MessageContent
from data import daily_posts, days, leaderboards, moderation
from hearts.daily.calendar import ONE_DAY
from hearts.leaderboards import Leaderboard, get_week_start


class DailyLeaderboardPostJob:
    def __init__(self, services: Services) -> None:
        self._services = services

    async def enqueue_due_posts(self) -> None:
        outbox, day = self._services.outbox, await self._fetch_due_day()
        for server, channel, was_refused in (
            await daily_posts.fetch_due_daily_posts(self._services.db, day) if day else ()
        ):
            if not was_refused:  # A moderator may have selected the channel again.
                outbox.cancel_rejection_backoff(("bulletin", server))
            outbox.enqueue_job(("bulletin", server), channel, partial(self._send_post, server))

    async def _fetch_due_day(self) -> date | None:
        """Return yesterday if it has closed and the bot is connected, or else None."""
        calendar, today = await self._services.calendar.refresh_calendar()
        is_due = (
            calendar.has_closed(today - ONE_DAY, self._services.clock.now()) and self._services.game_clock.is_running
        )
        return today - ONE_DAY if is_due else None

    async def _send_post(self, server: int) -> bool:
        db, day = self._services.db, await self._fetch_due_day()
        if not day or not (post_state := await daily_posts.find_due_daily_post(db, server, day)):
            return False
        if content := await self._load_post_content(server, day):
            try:
                await self._services.outbox.post_message(
                    post_state.channel, content, f"{server:x}-{day:%Y%m%d}", silent=True
                )
            except DeliveryError as error:
                if error.kind != DeliveryErrorKind.TRANSIENT:
                    await daily_posts.mark_daily_post_rejected(db, server)
                raise
        await daily_posts.mark_daily_post_sent(db, server, day)
        return True

    async def _load_post_content(self, server: int, day: date) -> MessageContent | None:
        db, today = self._services.db, day + ONE_DAY
        keys = [Leaderboard.YESTERDAY.get_key(today), Leaderboard.STREAKS.get_key(today)]
        sunday = get_week_start(today) - ONE_DAY
        if day == sunday or await daily_posts.has_missed_daily_posts(db, server, since=sunday):
            keys.append(Leaderboard.WEEK.get_key(sunday))
        leaders = [
            await leaderboards.fetch_leaderboard_person_ids(db, server, key, 0, BATCH_SIZE // len(keys)) for key in keys
        ]
        await self._services.membership.refresh_members(
            server, {person for board_leaders in leaders for person in board_leaders}
        )
        page, streak_page, *week_pages = [await leaderboards.fetch_leaderboard_page(db, server, key) for key in keys]
        week_page, deal = next(iter(week_pages), None), await days.find_daily_deal(db, day)
        if not (page.total_count or (week_page and week_page.total_count)):
            return None
        par = deal.par if deal else None
        get_badge = await self._services.user_cache.create_badge_builder(server)
        widest_board = (Leaderboard.WEEK, sunday) if week_page else (Leaderboard.YESTERDAY, today)
        removed_count = await moderation.count_members_with_removed_results(db, server, *widest_board)
        view = screens.LeaderboardView(Leaderboard.YESTERDAY, today, page, get_badge, par, removed_count=removed_count)
        return screens.build_daily_leaderboard_post(view, streak_page, week_page)
