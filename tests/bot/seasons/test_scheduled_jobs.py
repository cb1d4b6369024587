"""Weeklies and champions' posts obey the current settings, and the moderators' page shows why one is blocked."""

from datetime import UTC, date, datetime

import discord
import pytest
from simcord.backend.models.channel import Overwrite
from simcord.enums import OverwriteType

from data import daily_posts, servers
from data.servers import ServerSettings
from tests.bot.daily.helpers import advance_to
from tests.bot.harness import Player
from tests.bot.seasons.helpers import (
    add_weekly,
    insert_finished_tournament,
    open_seasons_admin,
    select_by_label,
    start_season,
)
from tests.bot.tournaments.helpers import get_signup_post, load_latest_tournament


@pytest.fixture
async def moderator(harness):
    await advance_to(harness, date(2027, 3, 3))  # A Wednesday.
    return harness.create_player("Mo", is_moderator=True)


def get_timestamp(day, hour):
    return datetime(2027, 3, day, hour, tzinfo=UTC).timestamp()


async def count_tournaments(harness):
    await harness.advance_time(65)
    return (await harness.db.fetch_all("SELECT count(*) FROM tournaments"))[0][0]


async def cancel_weekly(harness, moderator):
    await moderator.tap_button("Menu", get_signup_post(harness))
    await moderator.tap_button("Cancel it")
    await moderator.tap_button("Yes, cancel")


async def change_hour(moderator):
    await open_seasons_admin(moderator)
    await select_by_label(moderator, "Change or remove", "Wednesdays at 20:00")
    await select_by_label(moderator, "Hour", "21:00")
    preview = moderator.panel.text
    await moderator.tap_button("Save")
    return preview


async def set_send_permission(harness, allowed):
    denied = discord.Permissions(send_messages=not allowed).value
    harness.env.backend.set_overwrite(
        harness.channel.id, Overwrite(harness.bot.user.id, OverwriteType.MEMBER, deny=denied)
    )
    await harness.advance_time(1)


@pytest.mark.parametrize("cancels_first", [True, False])
async def test_a_cancelled_weekly_gets_a_new_signup_post_when_its_hour_is_changed(harness, moderator, cancels_first):
    await add_weekly(moderator, day="Wednesday")
    if cancels_first:
        await cancel_weekly(harness, moderator)
        assert await count_tournaments(harness) == 1
        assert f"<t:{get_timestamp(3, 21):.0f}:F>" in await change_hour(moderator)
    else:
        await change_hour(moderator)
        await cancel_weekly(harness, moderator)
    assert await count_tournaments(harness) == 2
    assert f"<t:{get_timestamp(3, 21):.0f}:f>" in get_signup_post(harness).text
    await cancel_weekly(harness, moderator)
    await harness.restart_bot()
    assert await count_tournaments(harness) == 2


@pytest.mark.parametrize(("is_cancelled", "expected"), [(False, (3, 20)), (True, (10, 20))])
async def test_the_season_page_gives_the_time_of_the_next_weekly_that_will_be_held(
    harness, moderator, is_cancelled, expected
):
    await add_weekly(moderator, day="Wednesday")
    await (cancel_weekly(harness, moderator) if is_cancelled else change_hour(moderator))
    assert (
        f"<t:{get_timestamp(*expected):.0f}:"
        in (await moderator.run_command("hearts-leaderboard", board="season")).text
    )


async def test_a_weekly_waits_for_a_lost_permission_which_the_moderators_page_names(harness, moderator):
    await add_weekly(moderator)
    await set_send_permission(harness, False)
    await advance_to(harness, date(2027, 3, 5), 9)
    await open_seasons_admin(moderator)
    assert "Send Messages" in moderator.last_private_text and await count_tournaments(harness) == 0
    await set_send_permission(harness, True)
    assert await count_tournaments(harness) == 1


async def test_the_daily_results_page_names_a_lost_permission(harness, moderator):
    await daily_posts.set_daily_post_channel(harness.db, harness.guild.id, harness.channel.id)
    await set_send_permission(harness, False)
    await moderator.run_command("hearts-admin")
    await moderator.tap_button("Daily results")
    assert "Send Messages" in moderator.last_private_text


async def test_a_weekly_waits_while_its_channel_is_not_allowed_and_can_be_moved(harness, moderator):
    other_channel = harness.guild.create_text_channel("games")
    await add_weekly(moderator)
    await servers.save_server_settings(harness.db, harness.guild.id, ServerSettings(channels=(other_channel.id,)))
    await advance_to(harness, date(2027, 3, 5), 9)
    assert await count_tournaments(harness) == 0
    await open_seasons_admin(moderator := Player(harness, moderator.actor, other_channel))
    assert "isn't allowed" in moderator.last_private_text
    await select_by_label(moderator, "Change or remove", "Fridays at 20:00")
    await moderator.tap_button("Save")
    assert (await count_tournaments(harness), (await load_latest_tournament(harness)).channel) == (1, other_channel.id)


@pytest.mark.parametrize("is_deleted", [False, True])
async def test_a_champions_post_waits_while_its_channel_is_blocked_and_can_be_moved(harness, moderator, is_deleted):
    other_channel = harness.guild.create_text_channel("games")
    await start_season(moderator)
    await insert_finished_tournament(harness, *harness.create_players(3))
    if is_deleted:
        harness.env.backend.delete_channel(harness.channel.id)
    else:
        await servers.save_server_settings(harness.db, harness.guild.id, ServerSettings(channels=(other_channel.id,)))
    await advance_to(harness, date(2027, 3, 31), 1)
    await harness.advance_time(130)
    assert not any("champion" in snapshot.text for snapshot in harness.get_public_messages())
    await open_seasons_admin(moderator := Player(harness, moderator.actor, other_channel))
    assert "champion can't be announced" in moderator.last_private_text
    await moderator.tap_button("Announce here")
    await harness.advance_time(65)
    [post] = harness.get_public_messages(other_channel)
    assert "Ann is the champion" in post.text
