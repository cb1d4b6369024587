"""A gateway connection that drops without closing costs nobody a turn."""

import asyncio

import discord
import pytest

from bot.app import gateway_probe, launch
from bot.app.gateway_probe import GatewayProbe
from bot.app.settings import Settings
from bot.fake_discord.gateway import GatewayConnection
from tests.bot import internals
from tests.bot.test_server_outage import count_covered_moves
from tools.load.process import wait_until


@pytest.fixture
def gateway(harness, monkeypatch):
    """Install the gateway probe, as `HostedBot` does. Its requests time out while `is_silent` is true."""

    class StubGateway:
        is_silent, request_count = False, 0

    async def query_members(guild, **options):
        StubGateway.request_count += 1
        if StubGateway.is_silent:
            raise TimeoutError
        return []

    monkeypatch.setattr(discord.Guild, "query_members", query_members)
    harness.bot.services.game_clock.check_connection = GatewayProbe(harness.bot).check_connection
    return StubGateway


@pytest.mark.parametrize("reconnects", [True, False])
@pytest.mark.parametrize("remaining_seconds", [2, 40])
async def test_a_turn_keeps_its_remaining_time(harness, ann, ben, gateway, remaining_seconds, reconnects):
    await harness.start_match(ann, ben, clock=30)
    match = harness.get_table(ann).id
    await harness.advance_time(60 - remaining_seconds)
    gateway.is_silent = True
    await harness.advance_time(60)
    gateway.is_silent = False
    if reconnects:
        await harness.bot.on_shard_disconnect(0)
        await harness.bot.on_shard_resumed(0)
    await harness.advance_time(remaining_seconds)
    assert await count_covered_moves(harness, match) == 0
    await harness.advance_time(12)
    assert await count_covered_moves(harness, match) == 2


async def test_a_live_connection_delays_no_timeout_and_simultaneous_checks_share_a_request(harness, ann, ben, gateway):
    await harness.start_match(ann, ben, clock=30)
    await harness.advance_time(61)
    assert await count_covered_moves(harness, harness.get_table(ann).id) == 2
    assert gateway.request_count <= 13


async def test_an_untimed_table_sends_no_probe(harness, ann, gateway):
    await harness.start_match(ann)
    await harness.advance_time(60)
    assert gateway.request_count == 0


async def test_a_hosted_bot_detects_a_silent_socket_and_its_recovery(
    fake_discord, tmp_path, fake_renderer, monkeypatch
):
    internals.restore_urls_after_test(monkeypatch)
    monkeypatch.setattr(gateway_probe, "MIN_PROBE_INTERVAL_SECONDS", 0)
    settings = Settings(DISCORD_TOKEN=fake_discord.token, api_url=fake_discord.api_url, database=tmp_path / "hearts.db")
    async with launch._open_authenticated_bot(settings) as bot:
        game_clock, connection = bot.services.game_clock, asyncio.create_task(bot.connect())
        await bot.wait_until_ready()
        await game_clock.check_connection()
        assert game_clock.is_running
        with monkeypatch.context() as patch:
            patch.setattr(gateway_probe, "PROBE_TIMEOUT_SECONDS", 0.1)
            patch.setattr(GatewayConnection, "send_frame", lambda connection, frame: None)
            await game_clock.check_connection()
            assert bot.is_connected and not game_clock.is_running
        await wait_until(lambda: game_clock.is_running)
        connection.cancel()
