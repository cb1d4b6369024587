"""Seasons across a database restore."""

import pytest

from data import days
from data.backup import create_backup
from hearts.daily.calendar import ONE_DAY
from tests.bot.daily.helpers import advance_to, get_today
from tests.bot.seasons.helpers import (
    add_weekly,
    insert_finished_tournament,
    open_seasons_admin,
    read_season_standings,
    start_season,
)
from tests.bot.tournaments.helpers import HOUR, create_tournament, delete_data, play_all_deals, tap_play
from tests.bot.tournaments.test_restore import backup_path, restore_and_restart  # noqa: F401


@pytest.fixture
async def moderator(harness):
    await days.get_or_create_daily_deal_secret(harness.db)
    return harness.create_player("Mo", is_moderator=True)


def get_champion_headlines(harness):
    return [
        snapshot.text.partition("\n")[0] for snapshot in harness.get_public_messages() if " of season " in snapshot.text
    ]


@pytest.mark.parametrize("ended_early", [False, True])
async def test_a_season_that_has_ended_since_the_backup_keeps_its_champion(
    harness,
    moderator,
    backup_path,  # noqa: F811
    ended_early,
):
    ann, ben, cleo, dev = harness.create_players(4)
    await start_season(moderator)
    await insert_finished_tournament(harness, ann, ben, cleo)
    await create_backup(harness.settings.database, backup_path)
    await advance_to(harness, get_today(harness) + 7 * ONE_DAY)
    await insert_finished_tournament(harness, ben, cleo, dev, ann)
    await delete_data(cleo)
    if ended_early:
        await open_seasons_admin(moderator)
        await moderator.tap_button("End the season")
        await moderator.tap_button("End it")
    else:
        await advance_to(harness, get_today(harness) + 21 * ONE_DAY)
    await harness.advance_time(200)
    assert await read_season_standings(ann) == [
        (1, "Ben", "15.5"),
        (2, "Ann", "11.0"),
        (3, "Someone", "8.0"),
        (4, "Dev", "4.0"),
    ]

    await restore_and_restart(harness, backup_path)
    await advance_to(harness, get_today(harness) + 28 * ONE_DAY)
    await harness.advance_time(65)
    assert get_champion_headlines(harness) == ["🏆 **Ben is the champion of season 1!**"]
    # Dev is not in the backup.
    assert await read_season_standings(ann) == [(1, "Ben", "15.5"), (2, "Ann", "11.0"), (3, "Someone", "8.0")]


async def test_a_tournament_that_closed_before_the_restore_counts_in_its_own_week(harness, moderator, backup_path):  # noqa: F811
    players = harness.create_players(3)
    await start_season(moderator, counts="Weekly and members' own tournaments")
    await create_tournament(harness, *players, closes="1h")
    for player in players:
        await play_all_deals(harness, player)
    await create_backup(harness.settings.database, backup_path)
    await harness.skip_time(HOUR)
    await advance_to(harness, get_today(harness) + 8 * ONE_DAY)
    await read_season_standings(players[0])
    before = players[0].last_private_text
    await restore_and_restart(harness, backup_path)
    await read_season_standings(players[0])
    assert "Your weeks: 5.5" in before and players[0].last_private_text == before


async def test_an_anytime_weekly_continues_across_a_restore_and_scores(harness, moderator, backup_path):  # noqa: F811
    players = harness.create_players(3)
    await start_season(moderator)
    await add_weekly(moderator, format="In your own time, for 7 days", length="2 deals")
    await create_backup(harness.settings.database, backup_path)
    await tap_play(harness, *players)
    await restore_and_restart(harness, backup_path)
    await tap_play(harness, *players)
    await advance_to(harness, get_today(harness) + 8 * ONE_DAY)
    await harness.advance_time(65)
    assert len(await read_season_standings(players[0])) == 3


async def test_a_restore_that_lacks_a_person_leaves_them_in_a_later_backups_final_table(
    harness,
    moderator,
    backup_path,  # noqa: F811
    tmp_path,
):
    await start_season(moderator)
    await create_backup(harness.settings.database, older_backup_path := tmp_path / "older.db")
    await insert_finished_tournament(harness, *(players := harness.create_players(3)))
    await create_backup(harness.settings.database, backup_path)
    await advance_to(harness, get_today(harness) + 28 * ONE_DAY)
    await harness.advance_time(200)
    expected = await read_season_standings(players[0])
    await restore_and_restart(harness, older_backup_path)
    await restore_and_restart(harness, backup_path)
    assert len(expected) == 3 and await read_season_standings(players[0]) == expected
