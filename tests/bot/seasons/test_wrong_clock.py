"""Setting the system clock weeks ahead and then correcting it does not affect seasons or weeklies."""

from datetime import date

import pytest

from data.seasons import seasons
from hearts.seasons.weekly import parse_weekly_series_day
from tests.bot.daily.helpers import advance_to, get_today
from tests.bot.seasons.helpers import add_weekly, start_season
from tests.bot.tournaments.helpers import DAY, load_latest_tournament


@pytest.fixture
async def moderator(harness):
    await advance_to(harness, date(2027, 3, 3))  # A Wednesday.
    return harness.create_player("Mo", is_moderator=True)


async def skew_and_correct_clock(harness):
    for offset_seconds in 40 * DAY, 0:
        harness.clock.offset_seconds = offset_seconds
        await harness.advance_time(130)


async def is_season_over(harness):
    await harness.advance_time(65)
    return (await seasons.fetch_server_seasons(harness.db, harness.guild.id))[0].season.over


async def test_repeated_clock_skew_ends_no_season(harness, moderator):
    await start_season(moderator)
    for _ in range(2):
        await skew_and_correct_clock(harness)
        assert not await is_season_over(harness)
        await harness.skip_time(2 * DAY)
    await advance_to(harness, date(2027, 3, 31), 0)
    assert await is_season_over(harness)


async def test_a_season_that_expired_in_an_outage_ends_once_the_bot_has_run_for_a_day(harness, moderator):
    await start_season(moderator)
    await harness.restart_bot(downtime_seconds=40 * DAY)
    for _ in range(2):
        assert not await is_season_over(harness)
        await harness.skip_time(DAY / 2)
        await harness.advance_time(65)
        await harness.restart_bot()
    assert await is_season_over(harness)


async def test_an_expired_season_ends_immediately_if_discord_has_confirmed_the_time(harness, moderator):
    await start_season(moderator)
    await harness.restart_bot(downtime_seconds=40 * DAY)
    harness.clock.is_synchronized = True
    assert await is_season_over(harness)


async def test_a_live_weekly_keeps_its_starting_time(harness, moderator):
    await add_weekly(moderator, day="Wednesday")
    starts_at = (await load_latest_tournament(harness)).starts_at
    await skew_and_correct_clock(harness)
    assert (await load_latest_tournament(harness)).starts_at == starts_at


async def test_a_weekly_opened_early_by_clock_skew_neither_replaces_nor_counts_in_its_scheduled_week(
    harness, moderator
):
    await add_weekly(moderator, format="In your own time, for 7 days", length="2 deals")
    await skew_and_correct_clock(harness)
    early = await load_latest_tournament(harness)
    assert (early.id, parse_weekly_series_day(early.series)) == (2, get_today(harness))
    await advance_to(harness, date(2027, 4, 12))
    await harness.advance_time(65)
    scheduled = await load_latest_tournament(harness)
    assert (scheduled.id, parse_weekly_series_day(scheduled.series)) == (3, date(2027, 4, 16))
