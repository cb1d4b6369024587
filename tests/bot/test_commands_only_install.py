"""A server that has the commands but no bot member, as Discord's default Add App link installs it."""

import pytest

from bot.delivery.permissions import build_invite_url
from bot.ui.custom_ids import ComponentAction, CustomId

TIMEOUT_SECONDS = 30


@pytest.fixture
def channel(fake_discord):
    return fake_discord.add_channel("general", fake_discord.add_server("Elsewhere", commands_only=True))


@pytest.fixture
def moderator(fake_discord):
    return fake_discord.add_person("Mo", moderator=True)


async def wait_for_invite(fake_discord, person, channel):
    link = build_invite_url(fake_discord.bot.id)
    return await person.wait_for_message(channel, lambda message: link in message.content, TIMEOUT_SECONDS)


async def test_a_table_is_private_and_offers_the_invite_link(fake_discord, bot, channel, moderator):
    await moderator.run_command(channel, "hearts", thread=True, speed="off")
    panel = await wait_for_invite(fake_discord, moderator, channel)
    assert "I need" not in panel.content
    await moderator.click_button(panel, "Deal")
    await fake_discord.wait_until(lambda: "Pass three" in panel.content, timeout_seconds=TIMEOUT_SECONDS)
    assert all(message.is_ephemeral for message in channel.messages.values())
    assert not fake_discord.metrics.error_counts


@pytest.mark.parametrize(
    ("command", "options"),
    [
        ("hearts-tournament", {"format": "live"}),
        ("hearts-admin", {}),
        ("hearts-leaderboard", {}),
        ("hearts-leaderboard", {"board": "season"}),
    ],
)
async def test_a_server_command_offers_the_invite_link(fake_discord, bot, channel, moderator, command, options):
    await moderator.run_command(channel, command, **options)
    assert (await wait_for_invite(fake_discord, moderator, channel)).is_ephemeral
    assert await bot.services.db.fetch_all("SELECT * FROM tournaments") == []


@pytest.mark.parametrize(
    ("action", "argument"),
    [(ComponentAction.MANAGE_SEASONS, "weekly/save/0/live/8/1/4/20"), (ComponentAction.NOTIFY, "on")],
)
async def test_a_server_button_offers_the_invite_link(fake_discord, bot, channel, moderator, action, argument):
    await moderator.run_command(channel, "hearts-settings")
    page = await moderator.wait_for_message(channel, lambda message: message.components, TIMEOUT_SECONDS)
    await moderator.click_button(page, {"custom_id": str(CustomId(action, argument=argument))})
    assert (await wait_for_invite(fake_discord, moderator, channel)).is_ephemeral


async def test_a_table_that_was_opened_with_the_bot_offers_the_invite_link(fake_discord, bot, moderator):
    await moderator.run_command(fake_discord.channel, "hearts")
    lobby = await moderator.wait_for_message(fake_discord.channel, lambda message: message.components, TIMEOUT_SECONDS)
    fake_discord.remove_bot(fake_discord.server)
    fake_discord.server.commands_only = True
    await moderator.click_button(lobby, "Deal")
    panel = await moderator.wait_for_message(
        fake_discord.channel, lambda message: "Pass three" in message.content, TIMEOUT_SECONDS
    )
    assert build_invite_url(fake_discord.bot.id) in panel.content and "I need" not in panel.content


async def test_tables_are_public_once_the_bot_is_added(fake_discord, bot, channel, moderator):
    fake_discord.add_bot(channel.server)
    await moderator.run_command(channel, "hearts")
    lobby = await moderator.wait_for_message(channel, lambda message: message.components, TIMEOUT_SECONDS)
    assert not lobby.is_ephemeral and "oauth2" not in lobby.content
