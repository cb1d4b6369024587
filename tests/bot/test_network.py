"""Transport-level faults, which need real sockets: the bot runs in this process against `FakeDiscord`."""

import asyncio
from random import Random

import pytest

from bot.delivery import errors
from bot.displays import channel_messages
from hearts.table.dealer import Dealer
from hearts.table.lobby import start_match
from tools.load.audit import DisplayAuditor
from tools.load.simulated_table import ClientProfile, SimulatedTable

TIMEOUT_SECONDS = 30


@pytest.fixture
async def play_with_fault(fake_discord, bot, tmp_path):
    """`await play_with_fault(inject_fault)` has two people play a hand, and calls `inject_fault` in its third trick."""
    auditor, profile = (
        DisplayAuditor(),
        ClientProfile(tap_interval_seconds=0, timeout_seconds=5, speed="off", hand_count=1),
    )
    simulated_table = SimulatedTable(
        fake_discord,
        fake_discord.channel,
        [fake_discord.add_person(name) for name in ("Ann", "Ben")],
        "easy",
        profile,
        auditor,
    )

    async def play_match(inject_fault):
        async with asyncio.timeout(4 * TIMEOUT_SECONDS), asyncio.TaskGroup() as group:
            group.create_task(simulated_table.play_match())
            await fake_discord.wait_until(
                lambda: len(simulated_table.metrics.card_latencies) >= 4, timeout_seconds=TIMEOUT_SECONDS
            )
            await inject_fault()
        findings = await auditor.audit_database(tmp_path / "hearts.db")
        assert (findings.lost_count, findings.unfinished_count) == (0, 0)
        assert await bot.services.db.fetch_all("SELECT count(*) FROM match_outcomes") == [(2,)]

    play_match.people = simulated_table.people
    return play_match


def get_public_messages(channel):
    return [message for message in channel.messages.values() if message.author.is_bot and not message.is_ephemeral]


FAULTS = {
    "a 429": lambda faults, route: faults.inject_rate_limit(route, 0.1),
    "a 500": lambda faults, route: faults.inject_server_error(route),
    "a 503 after it took effect": lambda faults, route: faults.inject_server_error(route, 503, applied=True),
    "a reset": lambda faults, route: faults.inject_connection_reset(route),
    "a reset after it took effect": lambda faults, route: faults.inject_connection_reset(route, applied=True),
    "a reply that hangs": lambda faults, route: faults.inject_delay(route, applied=True),
}


@pytest.mark.parametrize("fault", FAULTS)
async def test_a_match_finishes_despite_an_http_fault(fake_discord, play_with_fault, monkeypatch, fault):
    injected_faults = []
    # Expire the interaction token, so that edits use the bot token.
    monkeypatch.setattr(channel_messages, "TOKEN_LIFETIME_SECONDS", 0)

    async def inject_fault():
        monkeypatch.setattr(errors, "REQUEST_TIMEOUT_SECONDS", 2)
        routes = "POST /interactions/*", "PATCH /webhooks/*", "PATCH /channels/*"
        injected_faults.extend(FAULTS[fault](fake_discord.faults, route) for route in routes)

    await play_with_fault(inject_fault)
    await fake_discord.wait_until(
        lambda: ["🏆" in message.content for message in get_public_messages(fake_discord.channel)] == [True],
        timeout_seconds=TIMEOUT_SECONDS,
    )
    assert [injected.hit_count for injected in injected_faults] == [1, 1, 1]


@pytest.mark.parametrize("resumable", [True, False])
async def test_a_match_finishes_despite_a_gateway_disconnect(fake_discord, play_with_fault, resumable):
    async def inject_fault():
        fake_discord.disconnect_gateway(resumable=resumable)

    await play_with_fault(inject_fault)
    assert fake_discord.metrics.login_count == (1 if resumable else 2)


async def test_a_match_is_paused_by_the_bots_removal_from_its_server_and_can_be_resumed(
    fake_discord, bot, play_with_fault
):
    async def inject_fault(ann):
        fake_discord.remove_bot(fake_discord.server)
        fake_discord.add_bot(fake_discord.server)
        panel = await ann.wait_for_message(
            fake_discord.channel,
            lambda message: any(component.get("label") == "Resume" for component in message.components),
            TIMEOUT_SECONDS,
        )
        await ann.click_button(panel, "Resume")

    await bot.wait_until_ready()
    await play_with_fault(lambda: inject_fault(play_with_fault.people[0]))


async def test_a_table_in_an_archived_thread_is_reposted(fake_discord, bot):
    ann, ben = fake_discord.add_person("Ann"), fake_discord.add_person("Ben")
    await ann.run_command(fake_discord.channel, "hearts", thread=True)
    [thread] = await fake_discord.wait_until(
        lambda: fake_discord.list_threads(fake_discord.channel), timeout_seconds=TIMEOUT_SECONDS
    )
    lobby = await ann.wait_for_message(thread, lambda message: message.components, TIMEOUT_SECONDS)
    await ben.click_button(lobby, "Join")
    await fake_discord.wait_until(lambda: "Ben" in lobby.content, timeout_seconds=TIMEOUT_SECONDS)

    fake_discord.update_thread(thread, archived=True)
    [display] = bot.displays
    await bot.services.tables.apply_event(
        display.table.id, lambda table, now: start_match(table, now, table.host, Dealer(Random(0)))
    )
    await fake_discord.wait_until(
        lambda: ["hand 1" in message.content for message in get_public_messages(thread)] == [True],
        timeout_seconds=TIMEOUT_SECONDS,
    )
    assert get_public_messages(thread)[0].attachments and not thread.archived
