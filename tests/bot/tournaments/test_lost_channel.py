"""A live table continues without absent players, so it must not run while its channel is inaccessible."""

from dataclasses import replace

import pytest

from bot.ui.custom_ids import ComponentAction, CustomId
from hearts.tournament.standings import compute_tournament_standings
from tests.bot.daily.helpers import join_new_guild
from tests.bot.seasons.helpers import fetch_person_id
from tests.bot.tournaments.helpers import (
    HOUR,
    create_tournament,
    get_signup_post,
    load_latest_tournament,
    play_deal,
    play_round,
    tap_enter,
)


def delete_channel(harness):
    harness.env.backend.delete_channel(harness.channel.id)


def remove_bot(harness):
    harness.env.backend.emit("GUILD_DELETE", {"id": str(harness.guild.id)})


@pytest.mark.parametrize("lose_channel", [delete_channel, remove_bot])
async def test_a_live_tournament_that_loses_its_channel_before_the_start_is_cancelled_and_changes_no_rating(
    harness, ann, ben, lose_channel
):
    await create_tournament(harness, ann, ben, format="matches", starts="1h")
    lose_channel(harness)
    await harness.skip_time(HOUR)
    tournament = await load_latest_tournament(harness)
    assert tournament.over and not tournament.has_result
    assert (await harness.load_table(tournament.tables[0].match)).over
    assert await harness.db.fetch_all("SELECT * FROM ratings") == []


async def test_an_anytime_tournament_is_playable_after_its_channel_is_deleted(harness, ann):
    await create_tournament(harness, ann)
    delete_channel(harness)
    await harness.advance_time(65)
    ann = join_new_guild(harness, ann)
    await ann.run_command("hearts-games")
    await ann.tap_button(ann.panel.enabled_labels[0])
    await play_deal(harness, ann)


async def test_a_locked_thread_pauses_a_live_round_which_resumes_automatically_when_unlocked(harness, ann, ben):
    await ann.run_command(thread=True)
    [harness.channel] = harness.channel.threads
    ann.channel = ben.channel = harness.channel
    await create_tournament(harness, ann, ben, format="live", starts="15m")
    thread = harness.bot.get_channel(harness.channel.id)
    await thread.edit(locked=True)
    await harness.skip_time(HOUR / 4)
    [tournament_table] = (await load_latest_tournament(harness)).tables
    await harness.advance_time(65)
    assert (await harness.load_table(tournament_table.match)).board.passing
    await thread.edit(locked=False)
    await harness.advance_time(125)
    assert not (await harness.load_table(tournament_table.match)).board.passing


@pytest.mark.parametrize("format", ["live", "matches"])
async def test_a_live_tournament_in_play_survives_channel_deletion_after_a_pause_that_no_player_can_end(
    harness, ben, format
):
    moderator = harness.create_player("Mo", is_moderator=True)
    await create_tournament(harness, moderator, ben, format=format)
    await moderator.tap_button("Start", get_signup_post(harness))
    await harness.advance_time(4)
    [tournament_table] = (await load_latest_tournament(harness)).tables
    delete_channel(harness)
    await harness.advance_time(1)
    assert (await harness.load_table(tournament_table.match)).is_explicitly_paused
    moderator.channel = ben.channel = harness.guild.create_text_channel("other")
    await moderator.run_command("hearts")
    assert "Paused" in moderator.panel.text and not moderator.panel.has_control("Resume")
    await moderator.tap_custom_id(CustomId(ComponentAction.PAUSE, tournament_table.match, 0, "off"), moderator.panel)
    assert any("resumes by itself" in snapshot.text for snapshot in moderator.private_messages)
    await harness.restart_bot()
    await harness.advance_time(9 * 60)
    assert (await harness.load_table(tournament_table.match)).board.passing
    await harness.advance_time(65)
    for player in moderator, ben:
        await player.run_command("hearts")
    await play_round(harness, moderator, ben)
    assert [bool(row.place) for row in compute_tournament_standings(await load_latest_tournament(harness))] == [
        True,
        True,
    ]


@pytest.mark.parametrize("is_moderator", [False, True])
async def test_removing_the_bot_forfeits_only_a_moderators_rated_tournament_match(harness, ben, is_moderator):
    host = harness.create_player("Mo", is_moderator=is_moderator)
    host_id = await fetch_person_id(harness, host)
    await create_tournament(harness, host, ben, format="matches", starts="15m")
    await harness.skip_time(HOUR / 4)
    remove_bot(harness)
    await harness.advance_time(65)
    table = await harness.load_table((await load_latest_tournament(harness)).tables[0].match)
    assert table.over and table.left == ({host_id} if is_moderator else set())
    losers = await harness.db.fetch_all("SELECT person FROM rating_changes WHERE new < old")
    assert losers == [(host_id,)] * is_moderator


async def test_removing_the_bot_keeps_the_finished_deals_and_ranks_moderators_last(harness, ann, ben):
    moderator = harness.create_player("Mo", is_moderator=True)
    moderator_id = await fetch_person_id(harness, moderator)
    await create_tournament(harness, ann, ben, format="live", deals=8)
    await tap_enter(harness, moderator)
    await ann.tap_button("Start", get_signup_post(harness))
    await harness.advance_time(4)
    await play_round(harness, ann, ben, moderator)
    remove_bot(harness)
    await harness.advance_time(65)
    tournament = await load_latest_tournament(harness)
    assert tournament.has_result and tournament.moderators == (moderator_id,)
    assert compute_tournament_standings(tournament)[-1][:2] == (moderator_id, 3)
    for person in tournament.people:
        assert compute_tournament_standings(replace(tournament, moderators=(person,)))[-1][:2] == (person, 3)
