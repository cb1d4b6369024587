"""The bot's clock follows Discord's time, regardless of the system clock."""

import time
from types import SimpleNamespace

import pytest

from bot.app.client import HeartsBot
from bot.app.settings import Settings
from bot.runtime import clock
from bot.runtime.clock import MAX_CLOCK_SKEW_SECONDS, DiscordClock
from data.connection import open_database
from tests.bot import internals

HOUR_SECONDS = 3600


@pytest.fixture
def clock_skew(monkeypatch):
    """Skew the wall and monotonic clocks for the bot only, so the fake Discord keeps the real time."""
    skew = SimpleNamespace(offset_seconds=0, suspended_seconds=0)
    fake_time = SimpleNamespace(
        time=lambda: time.time() + skew.offset_seconds, monotonic=lambda: time.monotonic() - skew.suspended_seconds
    )
    monkeypatch.setattr(clock, "time", fake_time)
    return skew


async def test_the_clock_is_accurate_after_an_initial_offset_a_clock_change_and_a_suspend(
    clock_skew, fake_discord, tmp_path, monkeypatch
):
    def is_clock_accurate():
        return bot.services.clock.now() == pytest.approx(time.time(), abs=HOUR_SECONDS / 10)

    internals.redirect_to_fake_discord(monkeypatch, fake_discord)  # The bot treats the fake server as Discord.
    clock_skew.offset_seconds = 20 * HOUR_SECONDS
    async with open_database(tmp_path / "hearts.db") as db, HeartsBot(db, Settings()) as bot:
        assert not is_clock_accurate()
        await internals.log_in_without_setup(bot, fake_discord.token)
        assert is_clock_accurate()
        clock_skew.offset_seconds = -3 * HOUR_SECONDS
        assert is_clock_accurate()
        clock_skew.suspended_seconds = 8 * HOUR_SECONDS
        await bot.on_shard_resumed(0)
        assert is_clock_accurate()


@pytest.mark.parametrize(
    ("age_seconds", "latency_seconds", "is_adjusted"), [(1, 0, False), (60, 60, False), (60, 1, True), (-60, 60, True)]
)
def test_the_clock_is_adjusted_only_when_latency_cannot_explain_the_difference(
    age_seconds, latency_seconds, is_adjusted
):
    discord_clock = DiscordClock()
    discord_clock.synchronize_time(time.time() - age_seconds, latency_seconds)
    assert discord_clock.now() == pytest.approx(
        time.time() - (age_seconds if is_adjusted else 0), abs=MAX_CLOCK_SKEW_SECONDS
    )
