"""An outage of one server pauses that server's deadlines, and no other server's."""

import pytest

from bot.fake_discord import InteractionTimeoutError
from bot.runtime.game_clock import GameClock
from hearts.durations import DAY, HOUR, MINUTE
from hearts.record import MoveSource
from hearts.table.state import MatchEndReason
from tests.bot import internals
from tests.bot.tournaments.helpers import create_tournament, get_signup_post, load_latest_tournament, tap_play
from tools.load.process import wait_until


async def start_outage(harness):
    harness.env.backend.emit("GUILD_DELETE", {"id": str(harness.guild.id), "unavailable": True})
    await harness.env.settle()


async def end_outage(harness):
    harness.env.backend.emit("GUILD_CREATE", internals.serialize_guild(harness.env, harness.guild.id))
    await harness.env.settle()


async def count_covered_moves(harness, match_id):
    return sum(
        move.actor == MoveSource.COVER
        for record in (await harness.load_table(match_id)).records
        for move in record.moves
    )


async def start_live_tournament(harness, ann, ben):
    await create_tournament(harness, ann, ben, format="live")
    await ann.tap_button("Start", get_signup_post(harness))
    return harness.get_table(ann).id


async def test_a_turn_keeps_its_remaining_time_and_other_servers_clocks_run(harness, ann, ben):
    guild = harness.env.create_guild()
    channel = guild.create_text_channel("hearts")
    others = [harness.create_player(name, guild=guild, channel=channel) for name in ("Cleo", "Dev")]
    await harness.start_match(ann, ben, clock=30)
    await harness.start_match(*others, clock=30)
    match_id, other_match_id = harness.get_table(ann).id, harness.get_table(others[0]).id
    await harness.advance_time(50)
    await start_outage(harness)
    await harness.advance_time(75)
    assert await count_covered_moves(harness, other_match_id)
    await end_outage(harness)
    await harness.advance_time(9)
    assert await count_covered_moves(harness, match_id) == 0
    await harness.advance_time(2)
    assert await count_covered_moves(harness, match_id) == 2


async def test_a_live_round_keeps_its_remaining_time(harness, ann, ben):
    match_id = await start_live_tournament(harness, ann, ben)
    await start_outage(harness)
    await harness.advance_time(75)
    await end_outage(harness)
    await harness.advance_time(59)
    assert await count_covered_moves(harness, match_id) == 0
    await harness.advance_time(2)
    assert await count_covered_moves(harness, match_id) >= 2


@pytest.mark.parametrize("scope", ["server", "shard"])
async def test_a_covered_seat_is_not_played_while_its_person_cannot_return(harness, ann, ben, scope):
    match_id = await start_live_tournament(harness, ann, ben)
    while harness.get_table(ann).present_seat_states:
        await harness.advance_time(10)
    await (start_outage(harness) if scope == "server" else harness.bot.on_shard_disconnect(0))
    move_count = await count_covered_moves(harness, match_id)
    await harness.advance_time(75)
    assert await count_covered_moves(harness, match_id) == move_count
    await (end_outage(harness) if scope == "server" else harness.bot.on_shard_resumed(0))
    await harness.advance_time(10)
    assert await count_covered_moves(harness, match_id) > move_count


async def test_a_lobby_does_not_expire_during_an_outage(harness, ann):
    await ann.run_command()
    await ann.tap_button("Options")
    match_id = harness.get_table(ann).id
    await start_outage(harness)
    await harness.advance_time(16 * MINUTE)
    await end_outage(harness)
    await harness.advance_time(14 * MINUTE)
    assert not (await harness.load_table(match_id)).over
    await harness.advance_time(2 * MINUTE)
    assert (await harness.load_table(match_id)).end_reason == MatchEndReason.EXPIRED


async def test_a_match_that_is_not_in_memory_is_not_loaded_before_its_extended_expiry(harness, ann):
    await harness.start_match(ann)
    match_id = harness.get_table(ann).id
    await harness.skip_time(29 * DAY)
    await start_outage(harness)
    await harness.skip_time(3 * DAY)
    assert not list(harness.bot.services.tables)
    await end_outage(harness)
    await harness.restart_bot()
    await harness.skip_time(DAY - HOUR)
    assert not list(harness.bot.services.tables) and not (await harness.load_table(match_id)).over
    await harness.skip_time(2 * HOUR)
    assert (await harness.load_table(match_id)).end_reason == MatchEndReason.EXPIRED


async def test_a_crash_during_an_outage_loses_no_downtime_compensation(harness, ann, ben, monkeypatch):
    await harness.start_match(ann, ben, clock=30)
    match_id = harness.get_table(ann).id
    await harness.advance_time(30)
    await start_outage(harness)
    await harness.advance_time(200)
    with monkeypatch.context() as patch:
        patch.setattr(GameClock, "save_state", lambda self: harness.db.fetch_all("SELECT 1"))
        await harness.stop_bot()
    await harness.restart_bot(downtime_seconds=100)
    await harness.advance_time(29)
    assert await count_covered_moves(harness, match_id) == 0
    await harness.advance_time(7)
    assert await count_covered_moves(harness, match_id) == 2


async def test_a_start_that_falls_in_an_outage_is_postponed(harness, ann, ben):
    await create_tournament(harness, ann, ben, format="live", starts="15m")
    await harness.skip_time(14 * MINUTE)
    await start_outage(harness)
    await harness.advance_time(2 * MINUTE)
    await end_outage(harness)
    await harness.advance_time(30)
    assert not (await load_latest_tournament(harness)).has_started
    await harness.advance_time(40)
    assert (await load_latest_tournament(harness)).has_started


async def test_an_own_time_tournament_closes_later_by_the_length_of_the_outage(harness, ann):
    await create_tournament(harness, ann, closes="1h")
    await tap_play(harness, ann)
    closes_at = (await load_latest_tournament(harness)).closes_at
    await start_outage(harness)
    await harness.skip_time(2 * HOUR)
    await end_outage(harness)
    await harness.advance_time(1)
    tournament = await load_latest_tournament(harness)
    assert not tournament.over and tournament.closes_at == pytest.approx(closes_at + 2 * HOUR, abs=5)


@pytest.mark.parametrize("known_at_login", [False, True])
async def test_an_outage_on_the_gateway_stops_that_servers_clock(fake_discord, bot, monkeypatch, known_at_login):
    game_clock, server, ann = bot.services.game_clock, fake_discord.server, fake_discord.add_person("Ann")
    other_server = fake_discord.add_server("Second")
    await bot.wait_until_ready()
    if known_at_login:
        fake_discord.disconnect_gateway(resumable=False)
    fake_discord.start_outage(server)
    await wait_until(
        lambda: game_clock.is_running_in_server(other_server.id) and not game_clock.is_running_in_server(server.id)
    )
    with monkeypatch.context() as patch, pytest.raises(InteractionTimeoutError):
        patch.setattr("bot.fake_discord.interactions.RESPONSE_TIMEOUT_SECONDS", 0.1)
        await ann.run_command(fake_discord.channel, "hearts")
    fake_discord.end_outage(server)
    await wait_until(lambda: game_clock.is_running_in_server(server.id))
    assert game_clock.get_downtime(server.id) > game_clock.get_downtime(other_server.id)
