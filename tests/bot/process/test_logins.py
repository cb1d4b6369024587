import asyncio

import discord
import pytest

from bot.app.identify_throttle import DAY, compute_login_delay
from bot.fake_discord import FakeDiscord
from tools.load.process import BotProcess, wait_until


def build_session_limits(remaining, now):
    return discord.SessionStartLimits(
        total=1000, remaining=remaining, reset_after=1000 * (DAY - now), max_concurrency=1
    )


@pytest.mark.parametrize("shard_count", [1, 4, 50])
def test_five_starts_in_a_row_are_never_delayed(shard_count):
    assert [
        compute_login_delay(build_session_limits(1000 - login_count, now=0)) for login_count in range(5 * shard_count)
    ] == [0] * 5 * shard_count


@pytest.mark.parametrize("kill_after_seconds", [10, 300, DAY])
def test_a_supervisor_that_restarts_immediately_cannot_exhaust_the_daily_logins(kill_after_seconds):
    now, remaining, max_wait = 0, 1000, 0
    while (
        now := now + 1 + min(wait := compute_login_delay(build_session_limits(remaining, now)), kill_after_seconds)
    ) < DAY:
        remaining -= wait <= kill_after_seconds
        max_wait = max(max_wait, wait)
    assert 20 <= remaining < 30
    assert max_wait < 125


def test_fifteen_idle_minutes_after_a_crash_loop_allow_five_immediate_starts():
    assert compute_login_delay(build_session_limits(720, now=0)) > 0
    assert compute_login_delay(build_session_limits(720 - 4, now=15 * 60)) == 0


def test_the_last_logins_wait_for_the_reset():
    assert compute_login_delay(build_session_limits(20, now=DAY - 600)) == 600


async def test_the_real_program_waits_and_says_why(bot_process, fake_discord):
    fake_discord.metrics.login_count = 900
    await bot_process.spawn_process()
    try:
        await wait_until(lambda: "Only 100 of today's 1000 logins are left" in bot_process.log)
        await asyncio.sleep(0.3)
        assert fake_discord.metrics.login_count == 900
    finally:
        await bot_process.kill()


async def test_each_shard_takes_one_login_and_answers_its_own_servers(tmp_path):
    async with FakeDiscord(shards=2) as fake_discord:
        ann, second_channel = (
            fake_discord.add_person("Ann"),
            fake_discord.add_channel("hearts", fake_discord.add_server("Second")),
        )
        async with BotProcess(fake_discord, tmp_path):
            lobbies = [
                (await ann.run_command(channel, "hearts")).message for channel in (fake_discord.channel, second_channel)
            ]
            await fake_discord.wait_until(lambda: all(lobby.components for lobby in lobbies), timeout_seconds=30)
        assert fake_discord.metrics.login_count == 2
