import asyncio
import logging
import os
from random import Random

import pytest

import render
from bot.app.client import HeartsBot
from bot.app.launch import authenticate_client
from bot.app.settings import Settings
from bot.delivery import channel_queue
from bot.features.coach import ReviewQueue
from data.connection import open_database
from hearts.table.dealer import Dealer
from tests.bot import internals
from tests.bot.daily.stub_deals import choose_stub_deal
from tests.bot.harness import FakeRenderer, open_harness
from tests.bot.screen_limits import append_report, record_screens
from tests.helpers import build_deal
from tools.faults import FaultInjectingDiscord


@pytest.fixture(autouse=True)
def stub_daily_deals(monkeypatch):
    """Stub daily deal selection, which every bot runs at startup and which takes seconds."""
    monkeypatch.setattr("hearts.daily.deal_selection.select_daily_deal", choose_stub_deal)


@pytest.fixture(autouse=True)
def no_background_reviews(request, monkeypatch):
    """Disable the background reviews that opening a profile queues, except in the coach's tests.

    Each review takes about a second.
    """
    if request.path.parent.name != "coach":
        monkeypatch.setattr(ReviewQueue, "enqueue_hands", lambda *arguments: True)


@pytest.fixture
def fake_renderer(monkeypatch):
    fake_renderer = FakeRenderer()
    monkeypatch.setattr(render, "render_scene", fake_renderer)
    monkeypatch.setattr(render, "warm_up_caches", lambda: None)
    return fake_renderer


@pytest.fixture
def screen_log(monkeypatch):
    """Return a list with a `Measurement` of each distinct message that the bot has rendered."""
    return record_screens(monkeypatch)


@pytest.fixture(autouse="SCREEN_REPORT" in os.environ)
def screen_report(screen_log):
    """Append `screen_log` to the file that the environment variable `SCREEN_REPORT` names."""
    yield
    append_report(os.environ["SCREEN_REPORT"], screen_log)


@pytest.fixture
async def harness(tmp_path, fake_renderer, caplog):
    """Yield a `GuildHarness`, and fail the test if any record is logged at ERROR level or above."""
    async with open_harness(tmp_path / "hearts.db", fake_renderer) as harness:
        yield harness
    assert not [record for record in caplog.get_records("call") if record.levelno >= logging.ERROR]


@pytest.fixture
def ann(harness):
    return harness.create_player("Ann")


@pytest.fixture
def ben(harness):
    return harness.create_player("Ben")


@pytest.fixture
def cleo(harness):
    return harness.create_player("Cleo")


@pytest.fixture
def used_intermission(monkeypatch):
    """Give everyone the Intermission button on every screen, as if they had used it."""
    monkeypatch.setattr("data.people.UserPreferences.has_intermission_everywhere", True)


@pytest.fixture
def set_hands(monkeypatch):
    """Return `set_hands(*hands)`, which fixes the first seats' cards in every deal.

    It also seats people in join order.
    """

    def patch_dealer(*hands):
        monkeypatch.setattr(Dealer, "deal_cards", lambda _, table: build_deal(*hands, rules=table.rules))
        monkeypatch.setattr(
            Dealer,
            "assign_seats",
            lambda _, table: [*table.people, *[None] * (table.rules.players - len(table.people))],
        )

    return patch_dealer


class UnthrottledBot(HeartsBot):
    async def before_identify_hook(self, shard_id, *, initial=False):
        """Skip discord.py's five-second delay before IDENTIFY."""


@pytest.fixture
async def fake_discord():
    async with FaultInjectingDiscord(rate_limits=False) as fake_discord:
        yield fake_discord


@pytest.fixture
async def bot(fake_discord, tmp_path, fake_renderer, monkeypatch, caplog):
    """Yield an in-process bot connected to `fake_discord`, for tests that need real sockets."""
    internals.restore_urls_after_test(monkeypatch)
    monkeypatch.setattr(channel_queue, "REQUEST_INTERVAL_SECONDS", 0.05)
    monkeypatch.setattr("bot.displays.panel.DOUBLE_TAP_SECONDS", 0)
    settings = Settings(DISCORD_TOKEN=fake_discord.token, api_url=fake_discord.api_url, database=tmp_path / "hearts.db")
    async with open_database(settings.database) as db, UnthrottledBot(db, settings, rng=Random(0)) as bot:
        await authenticate_client(bot, settings)
        connection_task = asyncio.create_task(bot.connect())
        await fake_discord.wait_until_ready(30)
        yield bot
        connection_task.cancel()
    assert not [
        record for record in caplog.get_records("call") if record.levelno >= logging.ERROR and "bot" in record.name
    ]
