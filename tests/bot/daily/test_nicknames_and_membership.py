"""A server shows its own nicknames, and its leaderboards list only current members."""

import asyncio
import json

import discord
import pytest

from bot.people import membership
from bot.ui.custom_ids import ComponentAction, CustomId
from data import daily_posts, leaderboards
from hearts.leaderboards import Leaderboard
from tests.bot.daily.helpers import BEST, PAR, WORST, advance_to_next_day, get_today, play_daily, read_leaderboard
from tests.bot.harness import Player


def set_nickname(harness, player, nick):
    harness.env.backend.edit_member(harness.guild.id, player.actor.id, {"nick": nick})


def join_guild_with_nickname(harness, player, nick):
    guild = harness.env.create_guild("Elsewhere")
    return Player(harness, guild.add_member(player.actor.user, nick=nick), guild.create_text_channel("cards"))


async def read_ranked_names(player, name="all"):
    return [(place, name) for place, name, _ in await read_leaderboard(player, name)]


@pytest.fixture
async def finished_attempts(harness, ann, ben, cleo):
    for player, outcome in (ann, BEST), (ben, PAR), (cleo, WORST):
        await play_daily(harness, player, outcome)


@pytest.fixture
def member_query_timeout(monkeypatch):
    async def raise_timeout(*args, **options):
        raise TimeoutError

    monkeypatch.setattr(discord.Guild, "query_members", raise_timeout)


async def test_a_table_keeps_a_nickname_through_a_restart(harness, ann, ben):
    set_nickname(harness, ann, "Captain")
    await harness.start_match(ann, ben)
    await harness.restart_bot()
    await ben.pass_three_cards()
    assert "Waiting for Captain" in ben.last_private_text


async def test_a_table_tapped_from_another_server_keeps_its_own_servers_nickname(harness, ann, ben):
    set_nickname(harness, ann, "Captain")
    await harness.start_match(ann, ben)
    queenie = join_guild_with_nickname(harness, ann, "Queenie")
    await queenie.tap_custom_id(
        CustomId(ComponentAction.HAND, harness.get_table(ann).id), await queenie.run_command("hearts-settings")
    )
    assert queenie.panel.playable_cards
    await ben.pass_three_cards()
    assert "Waiting for Captain" in ben.last_private_text


async def test_boards_posts_and_moderators_have_this_servers_nickname(harness, ann, member_query_timeout):
    set_nickname(harness, ann, "Captain")
    await play_daily(harness, ann)
    queenie, moderator = (
        join_guild_with_nickname(harness, ann, "Queenie"),
        harness.create_player("Mo", is_moderator=True),
    )
    await queenie.run_command("hearts-daily")
    await daily_posts.set_daily_post_channel(harness.db, harness.guild.id, harness.channel.id)
    await harness.restart_bot()
    assert await read_ranked_names(moderator, "today") == [(0, "Captain")]
    assert await read_ranked_names(queenie, "today") == [(1, "Queenie")]
    await advance_to_next_day(harness)
    await harness.advance_time(65)
    assert "1st Captain" in harness.get_public_messages()[-1].text
    await moderator.tap_button("The winner", harness.get_public_messages()[-1])
    assert "the winner, Captain," in moderator.last_private_text
    await moderator.run_command("hearts-admin")
    await moderator.tap_button("Daily results")
    await moderator.select_options("Take a member", ann)
    await moderator.tap_button("Take off all boards")
    assert "**Captain** is off" in moderator.last_private_text
    await moderator.tap_button("Back")
    assert "in part: Captain." in moderator.last_private_text


async def test_head_to_head_has_a_nickname_chosen_since_the_match(harness, ann, ben):
    await harness.start_match(ann, ben, hands=1)
    await harness.play_match(ann, ben)
    set_nickname(harness, ben, "Bosun")
    assert "against Bosun" in (await ann.run_command("hearts-stats")).text
    assert "against Ben" in (await join_guild_with_nickname(harness, ann, None).run_command("hearts-stats")).text


async def test_a_nickname_is_exported_and_deleted_with_its_owner(harness, ann):
    set_nickname(harness, ann, "Captain")
    await ann.run_command("hearts-settings")
    await ann.tap_button("My data")
    await ann.tap_button("Export")
    exported = json.loads(await ann.private_messages[-1].message.attachments[0].read())
    assert exported["nicknames"] == [{"server": str(harness.guild.id), "name": "Captain", "avatar": None}]
    await ann.tap_button("Delete my data")
    await ann.tap_custom_id(CustomId(ComponentAction.DATA, argument="sure"), ann.panel)
    assert await harness.db.fetch_all("SELECT * FROM nicknames") == []


async def test_duplicate_names_are_disambiguated_on_a_board(harness, ann, ben, cleo, finished_attempts):
    set_nickname(harness, ben, "Ann")
    assert await read_ranked_names(cleo) == [(1, "Ann (ann)"), (2, "Ann (ben)"), (3, "Cleo")]


async def test_a_former_member_is_off_the_boards_until_they_return(harness, ann, ben, cleo, finished_attempts):
    other_guild_player = join_guild_with_nickname(harness, ann, None)
    await other_guild_player.run_command("hearts-daily")
    harness.guild.remove_member(ann.actor)
    assert await read_ranked_names(cleo) == [(1, "Ben"), (2, "Cleo")]
    assert "2 players" in cleo.panel.alt_text
    [winner] = await leaderboards.fetch_daily_deal_winners(harness.db, harness.guild.id, get_today(harness))
    assert (await harness.bot.services.user_cache.fetch_person(winner)).name == "Ben"
    await advance_to_next_day(harness)
    await play_daily(harness, other_guild_player)
    assert (
        await leaderboards.fetch_leaderboard_page(
            harness.db, harness.guild.id, Leaderboard.TODAY.get_key(get_today(harness))
        )
    ).total_count == 0
    assert await read_ranked_names(other_guild_player) == [(1, "Ann")]
    harness.guild.add_member(ann.actor.user)
    assert await read_ranked_names(cleo) == [(1, "Ann"), (2, "Ben"), (3, "Cleo")]


async def test_whoever_uses_the_bot_in_a_server_is_back_on_its_boards(harness, ann, cleo, finished_attempts, request):
    harness.guild.remove_member(ann.actor)
    assert len(await read_ranked_names(cleo)) == 2
    request.getfixturevalue("member_query_timeout")
    rejoined_player = Player(harness, harness.guild.add_member(ann.actor.user), harness.channel)
    assert (await read_ranked_names(rejoined_player))[0] == (1, "Ann")


async def test_the_daily_post_omits_a_former_member(harness, ann, finished_attempts):
    await daily_posts.set_daily_post_channel(harness.db, harness.guild.id, harness.channel.id)
    harness.guild.remove_member(ann.actor)
    await advance_to_next_day(harness)
    await harness.advance_time(65)
    assert "1st Ben" in harness.get_public_messages()[-1].text


@pytest.mark.parametrize("failure", ["an error", "cut short by a reconnection"])
async def test_a_lookup_that_fails_drops_nobody_and_the_board_is_shown(
    harness, cleo, finished_attempts, monkeypatch, failure
):
    async def query_members(*args, **options):
        if failure == "an error":
            raise ConnectionResetError
        return []

    monkeypatch.setattr(discord.Guild, "query_members", query_members)
    assert len(await read_ranked_names(cleo)) == 3


async def test_a_slow_lookup_blocks_nobody_and_its_result_is_stored(harness, ann, finished_attempts, monkeypatch):
    query_released, original_query = asyncio.Event(), discord.Guild.query_members

    async def query_after_release(guild, **options):
        await query_released.wait()
        return await original_query(guild, **options)

    async def count_ranked_players():
        return (
            await leaderboards.fetch_leaderboard_page(
                harness.db, harness.guild.id, Leaderboard.TODAY.get_key(get_today(harness))
            )
        ).total_count

    monkeypatch.setattr(discord.Guild, "query_members", query_after_release)
    monkeypatch.setattr(membership, "MAX_WAIT_SECONDS", 0.01)
    harness.guild.remove_member(ann.actor)
    await harness.bot.services.membership.refresh_members(harness.guild.id)
    assert await count_ranked_players() == 3
    stored = asyncio.Event()
    harness.bot.services.user_cache.on_change = lambda person: stored.set()
    query_released.set()
    await asyncio.wait_for(stored.wait(), 10)
    assert await count_ranked_players() == 2


async def test_a_server_too_large_for_one_lookup_is_scanned_in_the_background(
    harness, ann, cleo, finished_attempts, monkeypatch
):
    monkeypatch.setattr("bot.people.membership.BATCH_SIZE", 1)
    harness.guild.remove_member(cleo.actor)
    assert len(await read_ranked_names(ann)) == 3
    await harness.advance_time(15)
    assert len(await read_ranked_names(ann)) == 2


async def test_lookups_are_limited_however_often_a_board_is_opened(harness, ann, monkeypatch):
    await play_daily(harness, ann)
    await harness.advance_time(61)
    queries = []

    async def query_members(*args, **options):
        queries.append(options)
        return []

    monkeypatch.setattr(discord.Guild, "query_members", query_members)
    for _ in range(membership.MAX_SERVER_LOOKUPS + 3):
        assert await read_ranked_names(ann) == [(1, "Ann")]
    assert len(queries) == membership.MAX_SERVER_LOOKUPS
