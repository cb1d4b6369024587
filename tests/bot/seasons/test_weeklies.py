"""Weekly tournaments are configured from menus, and each is posted once, on schedule in the server's time zone."""

from datetime import UTC, date, datetime
from zoneinfo import ZoneInfo

import pytest

from bot.features.seasons.timezones import SELECTABLE_ZONES, ZONES_BY_REGION
from bot.ui.custom_ids import ComponentAction, CustomId
from hearts.seasons import weekly
from hearts.tournament.state import TournamentOutcome
from tests.bot.daily.helpers import advance_to
from tests.bot.seasons.helpers import add_weekly, open_seasons_admin, select_by_label
from tests.bot.tournaments.helpers import get_signup_post, load_latest_tournament

WEDNESDAY, THURSDAY, FRIDAY, SATURDAY = (date(2027, 3, day) for day in (3, 4, 5, 6))


@pytest.fixture
async def moderator(harness):
    await advance_to(harness, WEDNESDAY)
    return harness.create_player("Mo", is_moderator=True)


async def count_tournaments(harness):
    await harness.advance_time(65)
    return (await harness.db.fetch_all("SELECT count(*) FROM tournaments"))[0][0]


def test_every_selectable_zone_exists_and_fits_its_menu():
    assert (
        all(ZoneInfo(name).key == name for name in SELECTABLE_ZONES) and max(map(len, ZONES_BY_REGION.values())) <= 25
    )


async def test_a_weekly_is_posted_once_a_day_ahead_and_keeps_its_hour_across_a_dst_change(harness, moderator, ann):
    await open_seasons_admin(moderator)
    await moderator.tap_button("Time zone")
    await select_by_label(moderator, "The Americas", "New York")
    await add_weekly(moderator, day="Friday", hour="14:00", length="2 deals")
    assert "Fridays at 14:00 · Live, 2 deals" in moderator.panel.text and "New York" in moderator.panel.text
    await advance_to(harness, THURSDAY, 18, 50)
    assert await count_tournaments(harness) == 0
    await advance_to(harness, THURSDAY, 19)
    for downtime_seconds in 0, 600:
        assert await count_tournaments(harness) == len(harness.get_public_messages()) == 1
        await harness.restart_bot(downtime_seconds)
    assert (await load_latest_tournament(harness)).starts_at == pytest.approx(
        datetime(2027, 3, 5, 19, tzinfo=UTC).timestamp(), abs=1
    )
    await ann.tap_button("Enter", get_signup_post(harness))

    await advance_to(harness, date(2027, 3, 18), 18)  # Skips a week, as after a system suspend.
    assert await count_tournaments(harness) == 2
    assert (await load_latest_tournament(harness)).starts_at == pytest.approx(
        datetime(2027, 3, 19, 18, tzinfo=UTC).timestamp(), abs=1
    )


@pytest.mark.parametrize("format", ["Live", "Matches", "In your own time, for 1 day"])
async def test_a_weekly_that_nobody_enters_is_removed_without_a_post(harness, moderator, format):
    await add_weekly(moderator, format=format)
    await advance_to(harness, THURSDAY, 21)
    assert await count_tournaments(harness) == len(harness.get_public_messages()) == 1
    await advance_to(harness, FRIDAY, 20, 1)
    await harness.advance_time(30 * 60)
    assert (
        await load_latest_tournament(harness)
    ).outcome == TournamentOutcome.TOO_FEW and harness.get_public_messages() == harness.get_pinged_ids() == []


async def test_changing_its_hour_or_the_zone_never_opens_a_second_for_the_same_day(harness, moderator):
    await advance_to(harness, FRIDAY, 9)
    await add_weekly(moderator)
    await select_by_label(moderator, "Change or remove", "Fridays at 20:00")
    await select_by_label(moderator, "Hour", "22:00")
    await moderator.tap_button("Save")
    await moderator.tap_button("Time zone")
    await select_by_label(moderator, "Europe", "Paris")
    assert "Fridays at 22:00" in moderator.panel.text and await count_tournaments(harness) == 1

    await select_by_label(moderator, "Change or remove", "Fridays at 22:00")
    save_custom_id = moderator.panel.get_control("Save").custom_id
    await moderator.tap_button("Remove")
    await moderator.tap_custom_id(save_custom_id, moderator.panel)
    assert "has been removed" in moderator.last_private_text
    await advance_to(harness, date(2027, 3, 12), 9)
    assert await count_tournaments(harness) == 1


async def test_a_double_tap_saves_one_and_a_server_has_a_limit(harness, moderator, monkeypatch):
    monkeypatch.setattr("data.seasons.weeklies.MAX_WEEKLIES_PER_SERVER", 1)
    await open_seasons_admin(moderator)
    await moderator.tap_button("Add a weekly")
    save_custom_id = moderator.panel.get_control("Save").custom_id
    for _ in range(2):
        await moderator.tap_custom_id(save_custom_id, moderator.panel)
    assert moderator.last_private_text.count("Fridays") == 1
    await moderator.tap_custom_id(save_custom_id.replace("/20", "/21"), moderator.panel)
    assert "Remove one first" in moderator.last_private_text and weekly.MAX_WEEKLIES_PER_SERVER <= 25


async def test_only_this_servers_moderators_can_change_a_weekly_and_forged_custom_ids_are_refused(
    harness, moderator, ann
):
    await add_weekly(moderator)
    await ann.tap_custom_id(
        CustomId(ComponentAction.MANAGE_SEASONS, argument="weekly/remove/1"),
        await ann.run_command("hearts-leaderboard"),
    )
    assert "Manage Server" in ann.last_private_text
    guild = harness.env.create_guild()
    other_guild_moderator = harness.create_player(
        "Sid", guild=guild, channel=guild.create_text_channel("games"), is_moderator=True
    )
    await other_guild_moderator.tap_custom_id(
        CustomId(ComponentAction.MANAGE_SEASONS, argument="weekly/remove/1"),
        await other_guild_moderator.run_command("hearts-admin"),
    )
    for argument in "zone/Mars/Olympus", "weekly/save/0/live/8/1/4/24", "weekly/save/0/x/8/1/4/1", "season/begin/5/all":
        await moderator.tap_custom_id(CustomId(ComponentAction.MANAGE_SEASONS, argument=argument), moderator.panel)
        assert "don't recognise" in moderator.last_private_text or "can't have that" in moderator.last_private_text
    assert await harness.db.fetch_all("SELECT id FROM weeklies") == [(1,)]


async def test_a_weekly_whose_channel_is_deleted_waits_until_it_is_saved_in_another(harness, moderator):
    other_channel = harness.guild.create_text_channel("club")
    await add_weekly(type(moderator)(harness, moderator.actor, other_channel))
    harness.env.backend.delete_channel(other_channel.id)
    await advance_to(harness, FRIDAY, 9)
    assert await count_tournaments(harness) == 0
    await open_seasons_admin(moderator)
    assert "its channel is gone" in moderator.last_private_text
    await select_by_label(moderator, "Change or remove", "Fridays at 20:00")
    await moderator.tap_button("Save")
    assert await count_tournaments(harness) == len(harness.get_public_messages()) == 1


async def test_a_weekly_does_not_open_while_its_channel_is_hidden_from_the_bot(harness, moderator):
    await add_weekly(moderator)
    channel = harness.bot.get_channel(harness.channel.id)
    await channel.set_permissions(channel.guild.me, view_channel=False)
    await advance_to(harness, FRIDAY, 9)
    assert await count_tournaments(harness) == 0
