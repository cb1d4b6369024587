"""Concurrent commands and taps are subject to the same limits as sequential ones."""

import asyncio

import pytest

from bot.interactions.limits import MAX_MATCHES_PER_PERSON, MAX_TABLES_PER_CHANNEL
from data import matches
from tests.bot import internals
from tests.bot.harness import Player


@pytest.fixture
def delay_responses(harness):
    """`delay_responses()` blocks Discord's responses, and returns an async function that releases them all."""
    adapter, released = internals.get_webhook_adapter(harness.env), asyncio.Event()
    original_request = adapter.request

    async def request_with_delay(*arguments, **options):
        response = await original_request(*arguments, **options)
        if not released.is_set():
            await harness.env.external_wait(released.wait(), reason="latency")
        return response

    async def release_responses():
        released.set()
        await harness.advance_time(5)

    def install_delay():
        adapter.request = request_with_delay
        return release_responses

    return install_delay


async def fetch_unfinished_match_ids(harness):
    return [match_id for (match_id,) in await harness.db.fetch_all("SELECT id FROM matches WHERE due_at NOT NULL")]


def create_player_in_new_channel(harness, player, index):
    return Player(harness, player.actor, harness.guild.create_text_channel(f"room-{index}"))


@pytest.mark.parametrize("options", [{}, {"private": True}, {"thread": True}])
async def test_two_hearts_commands_open_one_table(harness, ann, delay_responses, options):
    release = delay_responses()
    for _ in range(2):
        await ann.actor.slash(harness.channel, "hearts", **options)
    await release()
    assert len(await fetch_unfinished_match_ids(harness)) == 1
    assert "just opened a table" in ann.last_private_text
    assert not [snapshot for snapshot in harness.get_public_messages() if "Ann" not in snapshot.text]


async def test_eight_commands_in_eight_channels_open_only_a_persons_five_matches(harness, ann, delay_responses):
    channels = [create_player_in_new_channel(harness, ann, index).channel for index in range(8)]
    release = delay_responses()
    for channel in channels:
        await ann.actor.slash(channel, "hearts")
    await release()
    assert len(await fetch_unfinished_match_ids(harness)) == MAX_MATCHES_PER_PERSON


async def test_concurrent_commands_create_at_most_ten_tables_in_a_channel(harness, delay_responses):
    players = [harness.create_player(f"P{index}") for index in range(MAX_TABLES_PER_CHANNEL + 2)]
    release = delay_responses()
    for player in players:
        await player.actor.slash(harness.channel, "hearts")
    await release()
    assert len(await fetch_unfinished_match_ids(harness)) == MAX_TABLES_PER_CHANNEL


async def test_joining_many_lobbies_at_once_seats_a_person_at_only_five(harness, ann, delay_responses):
    lobbies = [await harness.create_player(f"P{index}").run_command() for index in range(MAX_MATCHES_PER_PERSON + 2)]
    await ann.run_command("hearts-rules")
    release = delay_responses()
    for lobby in lobbies:
        await ann.send_custom_id(lobby.get_control("Join").custom_id, lobby)
    await release()
    [(person_id,)] = await harness.db.fetch_all("SELECT id FROM people WHERE discord_id = ?", ann.actor.id)
    assert len(await matches.fetch_unfinished_matches(harness.db, person_id)) == MAX_MATCHES_PER_PERSON


async def test_concurrent_watch_commands_create_one_table(harness, ann, delay_responses):
    release = delay_responses()
    for _ in range(4):
        await ann.actor.slash(harness.channel, "hearts-watch")
    await release()
    assert len(await fetch_unfinished_match_ids(harness)) == 1
