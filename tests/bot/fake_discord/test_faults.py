import asyncio
import time

import aiohttp
import discord
import pytest

from bot.fake_discord import rate_limits, routes

with_rate_limits = pytest.mark.parametrize("options", [{"rate_limits": True}])
SEND_ROUTE = "POST /channels/*/messages"


@pytest.fixture
async def send_raw_request(fake_discord):
    """Yield `send(method, path)`, which bypasses discord.py's rate limiting and retries."""
    async with aiohttp.ClientSession(headers={"Authorization": f"Bot {fake_discord.token}"}) as session:

        async def send_request(method, path):
            async with session.request(method, fake_discord.api_url + path, json={"content": "x"}) as response:
                return response.status, await response.json()

        yield send_request


@pytest.fixture
def frozen_rate_limit_clock(monkeypatch):
    """Freeze the rate limiter's clock, so that all of a test's requests fall in one window."""
    monkeypatch.setattr(rate_limits, "time", type("Frozen", (), {"monotonic": staticmethod(lambda: 0.0)}))


@with_rate_limits
async def test_the_rate_limit_is_five_requests_per_channel_and_fifty_globally(
    fake_discord, send_raw_request, channel, frozen_rate_limit_clock
):
    statuses = [(await send_raw_request("POST", f"/channels/{channel.id}/messages"))[0] for _ in range(6)]
    assert statuses == [200] * 5 + [429]
    responses = [await send_raw_request("GET", "/users/@me") for _ in range(45)]
    assert [status for status, _ in responses] == [200] * 44 + [429] and responses[-1][1]["global"]
    assert fake_discord.metrics.error_counts == {"429 channel": 1, "429 global": 1}


@with_rate_limits
async def test_each_token_has_a_limit_of_its_own(
    fake_discord, client, send_raw_request, ann, channel, frozen_rate_limit_clock
):
    for _ in range(2):
        interaction, _ = await client.reply_to(ann.run_command(channel, "play"), "panel")
        path = f"/webhooks/{fake_discord.bot.id}/{interaction.token}/messages/@original"
        assert [(await send_raw_request("PATCH", path))[0] for _ in range(6)] == [200] * 5 + [429]


@with_rate_limits
async def test_the_headers_let_discord_py_keep_within_a_limit(fake_discord, channel, bot_channel, monkeypatch):
    monkeypatch.setattr(routes, "CHANNEL_RATE_LIMIT", rate_limits.RateLimit("channel", 2, 0.05))
    for index in range(6):
        await bot_channel.send(str(index))
    assert (len(channel.messages), fake_discord.metrics.error_counts) == (6, {})


@with_rate_limits
async def test_a_message_over_an_hour_old_has_a_lower_edit_limit(
    send_raw_request, channel, clock, frozen_rate_limit_clock
):
    _, table = await send_raw_request("POST", f"/channels/{channel.id}/messages")
    clock.offset_seconds = 3601
    responses = [await send_raw_request("PATCH", f"/channels/{channel.id}/messages/{table['id']}") for _ in range(4)]
    assert [status for status, _ in responses] == [200, 200, 200, 429] and responses[-1][1]["code"] == 30046


@pytest.mark.parametrize("options", [{"latency": 0.05}])
async def test_latency_delays_a_request(send_raw_request):
    started = time.perf_counter()
    await send_raw_request("GET", "/users/@me")
    assert time.perf_counter() - started > 0.03


async def test_any_error_can_be_injected_on_matching_routes(fake_discord, send_raw_request, channel):
    codes = 10062, 40060, 10015, 50027, 10008, 10003, 50001, 50013, 50083, 160005, 30046, 40094, 50035, 40005, 200000
    for code in codes:
        fake_discord.faults.inject_api_error(SEND_ROUTE, code)
        assert (await send_raw_request("GET", "/users/@me"))[0] == 200
        status, response_body = await send_raw_request("POST", f"/channels/{channel.id}/messages")
        assert status >= 400 and response_body["code"] == code
    assert not channel.messages
    assert (await send_raw_request("POST", f"/channels/{channel.id}/messages"))[0] == 200


async def test_discord_py_retries_an_injected_429_and_raises_on_a_503(fake_discord, channel, bot_channel):
    fault = fake_discord.faults.inject_rate_limit(SEND_ROUTE, 0.01, times=2)
    await bot_channel.send("through")
    assert (fault.hit_count, len(channel.messages)) == (2, 1)
    fake_discord.faults.inject_server_error(SEND_ROUTE, 503, times=None)
    for _ in range(2):
        with pytest.raises(discord.DiscordServerError):
            await bot_channel.send("lost")
    fake_discord.faults.clear()
    await bot_channel.send("through")
    assert len(channel.messages) == 2


@pytest.mark.parametrize("applied", [False, True])
async def test_a_reset_or_a_hang_comes_before_or_after_the_request_takes_effect(
    fake_discord, send_raw_request, channel, applied
):
    fake_discord.faults.inject_connection_reset(SEND_ROUTE, applied=applied)
    with pytest.raises(aiohttp.ClientOSError):
        await send_raw_request("POST", f"/channels/{channel.id}/messages")
    fault = fake_discord.faults.inject_delay(SEND_ROUTE, applied=applied)
    hanging_request = asyncio.create_task(send_raw_request("POST", f"/channels/{channel.id}/messages"))
    while not fault.hit_count:
        await send_raw_request("GET", "/users/@me")
    assert not hanging_request.done() and len(channel.messages) == 2 * applied
    hanging_request.cancel()


async def test_a_resumed_session_receives_each_missed_event_once(fake_discord, client, ann, channel):
    await client.reply_to(ann.run_command(channel, "play", hands=1), "before")
    fake_discord.disconnect_gateway(resumable=True)
    interaction, _ = await client.reply_to(ann.run_command(channel, "play", hands=2), "during")
    assert (interaction.namespace.hands, fake_discord.metrics.login_count, client.received_interactions.qsize()) == (
        2,
        1,
        0,
    )


async def test_an_invalidated_session_logs_in_again_and_misses_the_events_in_between(
    fake_discord, client, ann, channel
):
    message_event = client.expect_event("message")
    fake_discord.disconnect_gateway(resumable=False)
    guild_available = client.expect_event("guild_available")
    missed = ann.send_message(channel, "missed")
    assert (await guild_available).get_channel(channel.id).last_message_id == missed.id
    after = ann.send_message(channel, "heard")
    assert ((await message_event).id, fake_discord.metrics.login_count) == (after.id, 2)


@pytest.mark.parametrize("options", [{"shards": 2}])
async def test_each_servers_events_arrive_once_on_its_own_shard(fake_discord, client, ann, channel):
    other_channel = fake_discord.add_channel("elsewhere", fake_discord.add_server("Second"))
    received = [
        (await client.reply_to(ann.run_command(target, "play"), "ok"))[0] for target in (channel, other_channel)
    ]
    assert {interaction.guild.shard_id for interaction in received} == {0, 1}
    assert client.received_interactions.empty()


async def test_a_privileged_intent_is_refused(fake_discord):
    async with discord.Client(intents=discord.Intents(guilds=True, message_content=True)) as client:
        with pytest.raises(discord.PrivilegedIntentsRequired):
            await client.start(fake_discord.token)
