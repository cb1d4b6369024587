"""The playground's clock, which can skip ahead."""

import asyncio
import time

import pytest

from bot.fake_discord import ClientActionError
from bot.playground import serve_playground
from bot.playground.clock import MAX_STEPS_PER_SKIP, OffsetClock
from bot.playground.time_skip import DAY, HOUR, TimeSkipper
from bot.runtime.clock import ResettableTimer
from bot.runtime.errors import StartupError
from bot.runtime.game_clock import GameClock


async def test_timers_fire_in_order_at_their_own_times_and_one_may_schedule_the_next():
    clock, fire_times = OffsetClock(), []
    started_at = clock.now()

    def record_firing():
        fire_times.append(clock.now() - started_at)
        if len(fire_times) == 1:
            clock.call_at(clock.now() + 600, record_firing)

    for seconds in 2400, 600, 2 * HOUR:
        clock.call_at(started_at + seconds, record_firing)
    clock.call_at(started_at + 300, record_firing).cancel()
    await clock.advance_time(HOUR)
    assert fire_times == pytest.approx([600, 1200, 2400], abs=30)
    assert len(clock.timers) == 1


async def test_a_time_skip_shortens_the_delay_of_a_timer_that_it_does_not_reach():
    clock, fired = OffsetClock(), asyncio.Event()
    clock.call_at(clock.now() + HOUR + 0.1, fired.set)
    await clock.advance_time(HOUR)
    await asyncio.wait_for(fired.wait(), 30)


async def test_a_time_skip_waits_for_the_work_that_a_timer_started():
    clock, jobs, ended_at = OffsetClock(), [], []
    clock.is_busy = lambda: not all(job.done() for job in jobs)

    async def run_job():
        await asyncio.sleep(0.05)
        ended_at.append(clock.offset_seconds)

    clock.call_at(clock.now() + 600, lambda: jobs.append(asyncio.create_task(run_job())))
    await clock.advance_time(HOUR)
    assert ended_at == pytest.approx([600], abs=30)


async def test_a_periodic_job_runs_throughout_a_long_time_skip_a_limited_number_of_times():
    clock, fire_times = OffsetClock(), []

    def run_periodic_job():
        fire_times.append(clock.offset_seconds)
        timer.set_deadline(clock.now() + 60)

    timer = ResettableTimer(clock, run_periodic_job)
    timer.set_deadline(clock.now() + 60)
    await clock.advance_time(DAY)
    timer.set_deadline(None)
    assert fire_times == pytest.approx([DAY * (step + 1) / MAX_STEPS_PER_SKIP for step in range(MAX_STEPS_PER_SKIP)])


async def test_a_time_skip_counts_as_neither_downtime_nor_a_system_clock_change():
    clock = OffsetClock()
    game_clock = GameClock(clock, db=None)
    await clock.advance_time(DAY)
    assert game_clock.get_downtime() == 0
    assert game_clock.now() == pytest.approx(time.time() + DAY, abs=30)


async def test_fake_discord_uses_the_clock_and_the_offset_persists_across_runs(tmp_path):
    async with serve_playground(0, database_path=tmp_path / "demo.db") as site:
        await site.clock.advance_time(DAY)
        assert site.fake_discord.now() == pytest.approx(time.time() + DAY, abs=30)
    async with serve_playground(0, database_path=tmp_path / "demo.db") as site:
        assert site.fake_discord.now() == pytest.approx(time.time() + DAY, abs=30)


@pytest.mark.parametrize("content", ["", "soon", "-1", "NaN", "1e30"])
def test_the_error_for_a_corrupt_clock_file_names_the_file(tmp_path, content):
    (file := tmp_path / "clock.json").write_text(content)
    with pytest.raises(StartupError, match=r"clock\.json can't be read"):
        OffsetClock(file)


async def test_a_time_skip_is_refused_before_the_bot_connects():
    async with serve_playground(0) as site:
        with pytest.raises(ClientActionError, match="isn't connected"):
            await TimeSkipper(site.fake_discord, site.clock).skip_time("1 day")
        assert site.clock.offset_seconds == 0
