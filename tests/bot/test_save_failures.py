"""Time in which nothing can be saved counts against no deadline."""

from contextlib import asynccontextmanager

import pytest

from hearts.durations import HOUR, MINUTE
from tests.bot.daily.helpers import advance_to_next_day, finish_attempt, read_leaderboard
from tests.bot.tournaments.helpers import create_tournament, load_latest_tournament


@asynccontextmanager
async def fail_writes(harness):
    await harness.db._writer.execute("PRAGMA query_only = ON")
    await harness.advance_time(MINUTE)
    yield
    await harness.db._writer.execute("PRAGMA query_only = OFF")
    await harness.advance_time(MINUTE + 5)


async def test_a_tournament_closes_later(harness, ann, ben):
    await create_tournament(harness, ann, ben)
    closes_at = (await load_latest_tournament(harness)).closes_at
    async with fail_writes(harness):
        await harness.skip_time(closes_at - harness.clock.now() + HOUR)
        expected_closes_at = 2 * closes_at + HOUR - (await load_latest_tournament(harness)).opened_at
    tournament = await load_latest_tournament(harness)
    assert not tournament.over and tournament.closes_at == pytest.approx(expected_closes_at, abs=2 * MINUTE)


async def test_a_daily_attempt_is_extended_and_boards_stay_readable(harness, ann, ben):
    await advance_to_next_day(harness, 23, 50)
    await ann.run_command("hearts-daily")
    await advance_to_next_day(harness, 1, 30)
    async with fail_writes(harness):
        await harness.skip_time(10 * MINUTE)
        await harness.bot.services.calendar.refresh_calendar()
        await harness.skip_time(HOUR)
    await ann.run_command("hearts-daily")
    score = await finish_attempt(harness, ann)
    assert await read_leaderboard(ben, "yesterday") == [(1, "Ann", str(score))]
