"""The daily deal feature: deals, attempts, results, the archive and reminders."""

from functools import partial

from bot.displays.registry import DisplayRegistry
from bot.features.daily import archive, comparison, handlers, reminders, sharing
from bot.features.daily.deals import DailyDealService
from bot.features.daily.open_days import fetch_playable_daily_dates, fetch_streak_reference_day
from bot.features.daily.results import DailyResultUpdater
from bot.features.daily.screens import (
    build_daily_archive_button,
    build_own_daily_result_button,
    build_play_daily_button,
    build_play_history_buttons,
    format_daily_archive_heading,
    format_daily_heading,
)
from bot.interactions.commands import SlashCommandSpec
from bot.interactions.feature import BotFeature
from bot.services import Services
from bot.ui.custom_ids import ComponentAction
from bot.ui.location import Screen
from data import attempts
from hearts.table.mode import TableMode

__all__ = [
    "build_daily_archive_button",
    "build_own_daily_result_button",
    "build_play_daily_button",
    "build_play_history_buttons",
    "create_daily_deal_feature",
    "fetch_playable_daily_dates",
    "fetch_streak_reference_day",
]


def create_daily_deal_feature(services: Services, displays: DisplayRegistry) -> BotFeature:
    deals = DailyDealService(services)
    result_updater = DailyResultUpdater(services, deals, displays)

    async def run_maintenance() -> None:
        """Prepare upcoming deals, rank attempts that a wrong clock marked late, and refresh visible results."""
        services.workers.spawn_task(deals.prepare_next_deal())
        for table in await services.tables.load_tables(
            await attempts.fetch_wrongly_unranked_matches(services.db, services.clock.now())
        ):
            await attempts.mark_daily_attempt_ranked(services.db, table)
        services.workers.spawn_task(result_updater.refresh_stale_results())

    description = "Play today's deal: one hand, the same cards for everyone"
    return BotFeature(
        commands=[SlashCommandSpec("hearts-daily", description, partial(handlers.handle_play_daily_deal, deals))],
        tap_handlers={
            ComponentAction.DAILY: partial(handlers.handle_daily_deal_tap, deals),
            ComponentAction.SHARE: partial(sharing.handle_share_daily_result, result_updater),
            ComponentAction.ARCHIVE: archive.handle_daily_archive_tap,
            ComponentAction.REMIND: reminders.handle_reminder_tap,
        },
        pages={
            Screen.DAILY_PLAY: handlers.load_daily_play_history_page,
            Screen.DAILY_COMPARISON: comparison.load_daily_comparison_page,
            Screen.ARCHIVE: archive.load_daily_archive_page,
            Screen.REMINDER: reminders.load_reminder_page,
        },
        jobs=[run_maintenance, reminders.DailyReminderJob(services).enqueue_due_reminders],
        choose_move={TableMode.DAILY: deals.choose_daily_move, TableMode.ARCHIVE: deals.choose_archive_move},
        headings={TableMode.DAILY: format_daily_heading, TableMode.ARCHIVE: format_daily_archive_heading},
        final_pages={
            TableMode.DAILY: result_updater.load_result_page,
            TableMode.ARCHIVE: result_updater.load_result_page,
        },
    )
