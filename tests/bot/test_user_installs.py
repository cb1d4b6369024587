"""Play through a user install where the bot is not a member, and command mentions."""

import re

import pytest

from bot.fake_discord import FakeDiscord
from bot.fake_discord.errors import ClientActionError
from data import members
from tests.bot.harness import CARD_ID_PATTERN

TIMEOUT_SECONDS = 30


def match_label(label):
    return lambda message: any(component.get("label", "").startswith(label) for component in message.enabled_components)


def create_channel_without_bot(fake_discord, person, kind):
    if kind == "group":
        return fake_discord.add_group_dm(person, fake_discord.add_person("Ben"))
    server = fake_discord.add_server("Elsewhere")
    channel = fake_discord.add_channel("general", server)
    fake_discord.remove_bot(server)
    return channel


async def play_hand(fake_discord, person, panel):
    async def tap_button(button):
        before = panel.action_rows
        await person.click_button(panel, button)
        await fake_discord.wait_until(lambda: panel.action_rows != before, timeout_seconds=TIMEOUT_SECONDS)

    def get_card_buttons():
        return [component for component in panel.enabled_components if CARD_ID_PATTERN.search(component["custom_id"])]

    for card in get_card_buttons()[:3]:
        await tap_button(card)
    await tap_button(
        await fake_discord.wait_until(
            lambda: match_label("Pass")(panel) and panel.get_component("Pass"), timeout_seconds=TIMEOUT_SECONDS
        )
    )
    while (
        await fake_discord.wait_until(
            lambda: get_card_buttons() or match_label("Review")(panel), timeout_seconds=TIMEOUT_SECONDS
        )
        is not True
    ):
        await tap_button(get_card_buttons()[0])


@pytest.fixture
def eve(fake_discord):
    eve = fake_discord.add_person("Eve")
    eve.install_app()
    return eve


@pytest.mark.parametrize("kind", ["server", "group"])
async def test_a_person_plays_alone_where_the_bot_is_no_member_and_nothing_is_posted(fake_discord, bot, eve, kind):
    channel = create_channel_without_bot(fake_discord, eve, kind)
    await eve.run_command(channel, "hearts", hands=1, speed="off", level="easy", thread=kind == "server")
    panel = await eve.wait_for_message(channel, match_label("Deal"), TIMEOUT_SECONDS)
    await eve.click_button(panel, "Deal")
    await fake_discord.wait_until(lambda: "Pass three" in panel.content, timeout_seconds=TIMEOUT_SECONDS)
    await play_hand(fake_discord, eve, panel)
    [display] = bot.displays
    assert display.table.winners and display.table.channel_ref.server is None
    assert all(message.is_ephemeral for message in channel.messages.values())
    assert not fake_discord.metrics.error_counts
    assert await members.fetch_nicknames(bot.services.db, display.table.host) == {}


@pytest.mark.parametrize("external_apps", [True, False])
async def test_the_daily_deal_is_played_and_shared_there_and_joins_no_board(fake_discord, bot, eve, external_apps):
    channel = create_channel_without_bot(fake_discord, eve, "server")
    channel.server.allows_external_apps = external_apps
    await eve.run_command(channel, "hearts", speed="off")
    await eve.run_command(channel, "hearts-daily")
    panel = await eve.wait_for_message(channel, lambda message: "Pass three" in message.content, TIMEOUT_SECONDS)
    await play_hand(fake_discord, eve, panel)
    await eve.click_button(panel, "Share")
    shared = await eve.wait_for_message(channel, lambda message: message.id > panel.id, TIMEOUT_SECONDS)
    assert shared.is_ephemeral != external_apps
    assert not await bot.services.db.fetch_all("SELECT * FROM members")


async def test_a_user_install_offers_only_commands_that_need_no_server(fake_discord, bot, eve):
    channel = create_channel_without_bot(fake_discord, eve, "server")
    commands = fake_discord.commands.get_available_commands(channel, eve)
    assert {"hearts", "hearts-daily", "hearts-rules"} <= commands.keys()
    assert not {"hearts-admin", "hearts-leaderboard"} & commands.keys()
    with pytest.raises(ClientActionError):
        await fake_discord.add_person("Ben").run_command(channel, "hearts")


async def test_a_user_install_changes_nothing_where_the_bot_is_a_member(fake_discord, bot, eve):
    await eve.run_command(fake_discord.channel, "hearts")
    assert not (await eve.wait_for_message(fake_discord.channel, match_label("Join"), TIMEOUT_SECONDS)).is_ephemeral


class TestWithoutUserInstalls:
    @pytest.fixture
    async def fake_discord(self):
        async with FakeDiscord(rate_limits=False, user_installs=False) as fake_discord:
            yield fake_discord

    async def test_the_commands_are_registered_for_servers_alone(self, fake_discord, bot):
        assert {
            tuple(command["integration_types"]) for command in fake_discord.commands.get_registered_commands().values()
        } == {(0,)}


async def test_a_command_that_a_message_names_is_a_link(harness, ann):
    await harness.start_match(ann)
    await ann.tap_custom_id("nonsense", ann.panel)
    assert re.search(r"Type </hearts:\d+> to", ann.private_messages[-1].message.content)


@pytest.mark.parametrize(
    ("text", "expected_link_count"),
    [
        ("See `/hearts-rules`, or /hearts.", 2),
        ("To play it: /hearts-replay code: H1", 0),
        ("Type `/hearts thread:True`.", 0),
        ("```\n/hearts\n```", 0),
        ("https://example.org/hearts and /heartsease", 0),
    ],
)
async def test_only_a_bare_command_becomes_a_link(harness, text, expected_link_count):
    assert (
        harness.bot.services.sender.command_links.insert_mentions(text, 2000).count("</hearts") == expected_link_count
    )


async def test_the_about_page_has_the_version_and_leads_to_the_privacy_policy(harness, ann):
    await ann.run_command("hearts-rules")
    await ann.select_options("Contents", "about")
    assert re.search(r"version \d+\.\d+", ann.last_private_text)
    await ann.tap_button("Privacy policy")
    assert "What is kept" in ann.last_private_text
