"""A follow-up has no nonce, so discord.py must not retry one that may have been posted."""

import pytest

from bot.delivery.errors import DeliveryError, DeliveryErrorKind
from bot.ui.content import MessageContent

ROUTE = "POST /webhooks/*"


@pytest.fixture
async def send_follow_up(fake_discord, bot):
    ann, interaction_future = fake_discord.add_person("Ann"), bot.wait_for("interaction", timeout=30)
    await ann.run_command(fake_discord.channel, "hearts-settings")
    interaction = await interaction_future
    await ann.wait_for_message(fake_discord.channel, lambda message: message.components, 30)
    return lambda: bot.services.sender.send_follow_up(interaction, MessageContent("Note"))


def count_notes(fake_discord):
    return sum(message.content == "Note" for message in fake_discord.channel.messages.values())


async def test_a_follow_up_is_not_repeated_after_a_server_error(fake_discord, send_follow_up):
    fake_discord.faults.inject_server_error(ROUTE, 502, applied=True)
    with pytest.raises(DeliveryError) as raised:
        await send_follow_up()
    assert (raised.value.kind, count_notes(fake_discord)) == (DeliveryErrorKind.TRANSIENT, 1)


async def test_a_follow_up_is_repeated_after_a_rate_limit(fake_discord, send_follow_up):
    fake_discord.faults.inject_rate_limit(ROUTE, 0.01)
    await send_follow_up()
    assert count_notes(fake_discord) == 1
