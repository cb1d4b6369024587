"""How the request timeout interacts with discord.py's rate limiting, and how rejected requests are logged."""

import asyncio
import logging

import pytest

from bot.app.logs import MAX_RECORDS_PER_MINUTE, LogRateLimitFilter
from bot.delivery import errors
from bot.delivery.errors import DeliveryError, translate_discord_errors
from bot.fake_discord import rate_limits

SEND_ROUTE = "POST /channels/*/messages"


@pytest.fixture
def send_message(fake_discord, bot, monkeypatch):
    monkeypatch.setattr(errors, "REQUEST_TIMEOUT_SECONDS", 1)

    async def send_message():
        async with translate_discord_errors():
            return await bot.get_partial_messageable(fake_discord.channel.id).send("Hello")

    return send_message


async def test_a_global_rate_limit_longer_than_the_timeout_blocks_no_later_request_or_login(
    fake_discord, bot, send_message
):
    fake_discord.faults.inject_rate_limit(SEND_ROUTE, 1.5, is_global=True)
    await send_message()
    async with asyncio.timeout(30):
        await bot.fetch_session_start_limits()
    assert len(fake_discord.channel.messages) == 1


async def test_a_request_that_exhausts_a_bucket_succeeds(fake_discord, send_message, monkeypatch):
    exhausted_headers = rate_limits._build_rate_limit_headers("channel", max_requests=1, remaining=0, reset_after=1.5)
    monkeypatch.setattr(rate_limits, "_build_rate_limit_headers", lambda *_: exhausted_headers)
    assert (await send_message()).id in fake_discord.channel.messages


async def test_a_request_that_hangs_after_a_global_rate_limit_still_times_out(fake_discord, send_message, caplog):
    fake_discord.faults.inject_rate_limit(SEND_ROUTE, 0.1, is_global=True)
    fake_discord.faults.inject_delay(SEND_ROUTE)
    with pytest.raises(DeliveryError):
        await send_message()
    assert f"didn't answer {SEND_ROUTE}: TimeoutError" in caplog.text


async def test_a_long_rate_limit_on_one_route_does_not_block_the_caller(fake_discord, send_message):
    fake_discord.faults.inject_rate_limit(SEND_ROUTE, 600)
    with pytest.raises(DeliveryError):
        await send_message()


async def test_each_rejection_is_logged_with_its_route_status_and_code_and_no_token(
    fake_discord, bot, send_message, caplog
):
    fake_discord.faults.inject_rate_limit(SEND_ROUTE, 0.01)
    fake_discord.faults.inject_api_error(SEND_ROUTE, 50013)
    with pytest.raises(DeliveryError):
        await send_message()
    fake_discord.faults.inject_api_error("PATCH /webhooks/*", 10015)
    ann = fake_discord.add_person("Ann")
    await ann.run_command(fake_discord.channel, "hearts-settings")
    await ann.wait_for_message(fake_discord.channel, lambda message: message.components, 30)
    assert [record.getMessage() for record in caplog.records if record.name.startswith("bot")] == [
        "Discord refused POST /channels/*/messages: status 429, code 0",
        "Discord refused POST /channels/*/messages: status 403, code 50013",
        "Discord refused PATCH /webhooks/*/*/messages/@original: status 404, code 10015",
    ]


async def test_a_flood_of_one_rejection_suppresses_no_other_log_line(fake_discord, send_message, caplog):
    codes = [50013] * 2 * MAX_RECORDS_PER_MINUTE + [50001]
    for code in codes:
        fake_discord.faults.inject_api_error(SEND_ROUTE, code)
        with pytest.raises(DeliveryError):
            await send_message()
    logged = filter(
        LogRateLimitFilter().filter, (record for record in caplog.records if record.levelno == logging.WARNING)
    )
    assert [record.args[-1] for record in logged] == [50013] * MAX_RECORDS_PER_MINUTE + [50001]
