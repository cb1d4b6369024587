"""A season, from its start to the list of champions."""

from datetime import date

import pytest

from bot.ui.custom_ids import ComponentAction, CustomId
from data import moderation
from data.database import StorageError
from data.seasons import seasons
from hearts.daily.calendar import ONE_DAY
from hearts.seasons.season import compute_competition_points
from tests.bot.daily.helpers import advance_to, get_today, join_new_guild
from tests.bot.daily.test_privacy import delete_data, export_data
from tests.bot.interrupted_posts import get_last_nonce, interrupt_posts
from tests.bot.seasons.helpers import (
    add_weekly,
    download_csv,
    fetch_person_id,
    insert_finished_tournament,
    open_seasons_admin,
    read_season_standings,
    select_by_label,
    start_season,
)
from tests.bot.tournaments.helpers import (
    get_result_posts,
    get_signup_post,
    play_all_deals,
    play_deal,
    tap_enter,
    tap_play,
)

FIRST_DAY = date(2027, 3, 3)
LAST_DAY = FIRST_DAY + 27 * ONE_DAY


@pytest.fixture
async def moderator(harness):
    await advance_to(harness, FIRST_DAY)
    return harness.create_player("Mo", is_moderator=True)


def get_champion_posts(harness):
    return [snapshot for snapshot in harness.get_public_messages() if snapshot.text.startswith("🏆")]


async def test_a_weekly_tournament_is_played_and_counts_and_its_file_keeps_open_deals_hidden(
    harness, moderator, ann, ben
):
    formula_player = harness.create_player("=1+1", username="sly")
    await start_season(moderator)
    await add_weekly(moderator, format="In your own time, for 3 days", length="2 deals")
    for player in ann, ben, formula_player:
        await tap_enter(harness, player)
    await play_all_deals(harness, ann)
    await ben.tap_custom_id(CustomId(ComponentAction.CSV, argument="tournament/1"), get_signup_post(harness))
    assert "no standings" in ben.last_private_text
    await tap_play(harness, ben)
    await play_deal(harness, ben, last=True)
    await ben.tap_button("Standings")
    assert (await download_csv(ben))[0] == ["Place", "Name", "Username", "Total", "Deal 1 score", "Deal 1 result"]
    other_guild_player = join_new_guild(harness, moderator)
    await other_guild_player.tap_custom_id(
        CustomId(ComponentAction.CSV, argument="tournament/1"),
        await other_guild_player.run_command("hearts-leaderboard"),
    )
    assert "another server" in other_guild_player.last_private_text
    await tap_play(harness, formula_player)
    await play_deal(harness, formula_player)
    assert await read_season_standings(ann) == []

    await advance_to(harness, FIRST_DAY + 2 * ONE_DAY, 20, 1)
    await harness.advance_time(65)
    await moderator.tap_button("Standings", get_result_posts(harness)[0])
    _, *rows = await download_csv(moderator)
    by_username = {row[2]: row for row in rows}
    assert by_username["sly"][1] == "'=1+1" and by_username["sly"][6] == ""
    points = compute_competition_points({row[1].removeprefix("'"): int(row[0]) for row in rows})
    assert {name: float(value) for _, name, value in await read_season_standings(ann)} == pytest.approx(
        points, abs=0.051
    )
    assert ["'=1+1", "sly", *[f"{float(points['=1+1']):g}"] * 2] in [row[1:] for row in await download_csv(ann)]


async def test_the_champion_is_posted_once_and_stays_among_the_past_champions(harness, moderator, ann, ben, cleo):
    assert "no season yet" in (await ann.run_command("hearts-leaderboard", board="season")).text
    await insert_finished_tournament(harness, cleo, ben, ann)  # Before the season starts.
    await harness.skip_time(60)
    await start_season(moderator)
    assert "Season 1 has begun" in harness.get_public_messages()[0].text
    for order in (ann, ben, cleo), (ben, cleo, ann), (ann, cleo, ben), (ann, ben, cleo):
        await insert_finished_tournament(harness, *order)
        assert get_champion_posts(harness) == []
        await advance_to(harness, get_today(harness) + 7 * ONE_DAY)
    for downtime_seconds in 0, 3600:
        await harness.advance_time(65)
        await harness.restart_bot(downtime_seconds)
    [post] = get_champion_posts(harness)
    assert "Ann is the champion of season 1" in post.text
    await insert_finished_tournament(harness, cleo, ben, ann)  # After the season ends.
    assert await read_season_standings(ann) == [(1, "Ann", "30.0"), (2, "Ben", "21.0"), (3, "Cleo", "12.0")]
    assert "Your weeks: 10.0 · (1.0 dropped) · 10.0 · 10.0" in ann.last_private_text

    await harness.skip_time(60)
    await start_season(moderator)
    assert await read_season_standings(ben) == [] and "Season 2" in ben.last_private_text
    await ben.tap_button("Past champions", post)
    assert "Season 1 · 🏆 **Ann** · 3 Mar to 30 Mar 2027" in ben.last_private_text
    await select_by_label(ben, "See a season's", "Season 1")
    assert "final table" in ben.last_private_text


async def test_moderators_choose_whether_members_tournaments_and_rated_matches_count(
    harness, moderator, ann, ben, cleo
):
    await start_season(moderator)
    await insert_finished_tournament(harness, ann, ben, cleo, weekly=False)
    order = [await fetch_person_id(harness, player) for player in (cleo, ben, ann)]
    async with harness.db.transaction() as tx:
        for match_id, server, mode in (
            (1, harness.guild.id, "rated"),
            (2, 5, "rated"),
            (3, harness.guild.id, "tournament match"),
        ):
            tx.insert_row("matches", id=match_id, server=server, channel=1, opened_by=1, mode=mode, state="")
            for place, person in enumerate(order if match_id == 1 else order[::-1], 1):
                row = person, match_id, harness.clock.now(), place
                tx.execute("INSERT INTO match_outcomes VALUES (?, ?, ?, 'easy', 'classic', ?, 0, 0, 0, 1)", *row)
    assert await read_season_standings(ann) == []
    await select_by_label(moderator, "What counts", "Weekly and members' own tournaments")
    assert await read_season_standings(ann) == [(1, "Ann", "10.0"), (2, "Ben", "5.5"), (3, "Cleo", "1.0")]
    await select_by_label(moderator, "What counts", "Weekly tournaments and rated matches")
    assert await read_season_standings(ann) == [(1, "Cleo", "10.0"), (2, "Ben", "5.5"), (3, "Ann", "1.0")]


async def test_a_season_waits_for_a_weekly_tournament_of_its_last_day(harness, moderator, ann, ben, cleo):
    await start_season(moderator)
    await insert_finished_tournament(harness, ann, ben, cleo)
    await advance_to(harness, LAST_DAY, 9)
    await add_weekly(
        moderator, format="In your own time, for 1 day", length="2 deals", day=f"{LAST_DAY:%A}", hour="23:00"
    )
    await harness.restart_bot(downtime_seconds=3 * 3600)  # Extends the tournament by the downtime.
    await advance_to(harness, LAST_DAY + ONE_DAY, 1)
    await harness.advance_time(65)
    assert get_champion_posts(harness) == []
    await advance_to(harness, LAST_DAY + ONE_DAY, 3)
    await harness.advance_time(130)
    assert len(get_champion_posts(harness)) == 1


async def test_a_moderator_ends_it_early_or_cancels_it_after_confirming(harness, moderator, ann, ben, cleo):
    await start_season(moderator)
    await moderator.tap_button("End the season")
    assert not moderator.panel.has_control("End it")
    await moderator.tap_button("Cancel the season")
    await ann.tap_button("Season table", harness.get_public_messages()[0])
    assert "may have been cancelled" in ann.last_private_text

    await start_season(moderator)
    await moderator.tap_custom_id(
        CustomId(ComponentAction.MANAGE_SEASONS, argument="season/begin/4/all"), moderator.panel
    )
    assert "Season 1 is running already" in moderator.last_private_text
    await insert_finished_tournament(harness, ann, ben, cleo)
    await insert_finished_tournament(harness, ben, ann, cleo)
    await moderator.tap_button("End the season")
    assert "Ann and Ben" in moderator.panel.text and get_champion_posts(harness) == []
    end_custom_id = moderator.panel.get_control("End it").custom_id
    for _ in range(2):
        await moderator.tap_custom_id(end_custom_id, moderator.panel)
    await harness.advance_time(65)
    [post] = get_champion_posts(harness)
    assert "Ann and Ben are the champions" in post.text and "Season 1 is over" in moderator.last_private_text


async def test_a_season_in_which_nobody_scored_ends_without_a_post(harness, moderator):
    await start_season(moderator)
    await advance_to(harness, LAST_DAY + ONE_DAY, 0, 1)
    await harness.advance_time(65)
    await open_seasons_admin(moderator)
    assert "No season is running" in moderator.last_private_text and len(harness.get_public_messages()) == 1


async def end_season(harness, moderator):
    await start_season(moderator)
    await insert_finished_tournament(harness, *harness.create_players(3))
    await seasons.update_season(harness.db, harness.guild.id, 1, lambda season: season.end_season(harness.clock.now()))


@pytest.mark.parametrize("downtime_seconds", [5, 3600])
async def test_a_post_interrupted_by_a_crash_is_sent_again_with_the_same_nonce(harness, moderator, downtime_seconds):
    await end_season(harness, moderator)
    nonces = interrupt_posts(harness)
    await harness.advance_time(65)
    await harness.restart_bot(downtime_seconds)
    await harness.advance_time(125)
    assert len(get_champion_posts(harness)) == 1 and nonces == {get_last_nonce(harness)}


async def test_a_champion_is_posted_after_days_of_downtime_and_a_server_error(harness, moderator):
    await end_season(harness, moderator)
    harness.env.inject_error("POST", "/channels/*/messages", status=503, code=0)
    await harness.restart_bot(downtime_seconds=4 * 86400)
    await harness.advance_time(125)
    assert len(get_champion_posts(harness)) == 1


async def test_a_post_that_cannot_be_recorded_as_sent_is_not_repeated(harness, moderator, monkeypatch):
    async def fail_to_save(*arguments):
        raise StorageError("database or disk is full")

    monkeypatch.setattr(seasons, "mark_season_announced", fail_to_save)
    await end_season(harness, moderator)
    await harness.advance_time(300)
    assert len([request for request in harness.get_channel_requests() if request.method == "POST"]) == 1


async def test_a_refused_post_is_retried_after_fifteen_minutes(harness, moderator):
    await start_season(moderator)
    await insert_finished_tournament(harness, *harness.create_players(3))
    harness.env.inject_error("POST", "/channels/*/messages", status=403, code=50001, times=1)
    await advance_to(harness, LAST_DAY + ONE_DAY, 0, 1)
    await harness.advance_time(600)
    assert get_champion_posts(harness) == []
    await harness.advance_time(420)
    assert len(get_champion_posts(harness)) == 1


@pytest.mark.parametrize("is_over", [False, True], ids=["running", "over"])
async def test_deleting_your_data_changes_nobody_elses_points_or_place(harness, moderator, ann, ben, cleo, is_over):
    cheater = harness.create_player("Cheat")
    await start_season(moderator)
    await insert_finished_tournament(harness, cheater, ann, ben, cleo)
    await cheater.run_command("hearts-daily")
    await moderation.set_member_hidden(harness.db, harness.guild.id, await fetch_person_id(harness, cheater), True)
    if is_over:
        await advance_to(harness, LAST_DAY + ONE_DAY)
        await harness.advance_time(65)
    assert await read_season_standings(ben) == [(1, "Ann", "7.0"), (2, "Ben", "4.0"), (3, "Cleo", "1.0")]
    data = await export_data(ann)
    assert data["seasons"] == [
        {"server": str(harness.guild.id), "season": 1, "over": is_over, "place": 1, "points": 7, "weeks": [7, 0, 0, 0]}
    ]
    await delete_data(ann)
    await delete_data(cheater)
    assert await read_season_standings(ben) == [(1, "Someone", "7.0"), (2, "Ben", "4.0"), (3, "Cleo", "1.0")]
    assert (await download_csv(ben))[1][:4] == ["1", "Someone", "", "7"] and (await export_data(ann))["seasons"] == []


async def test_a_full_table_of_long_names_fits_its_message_and_has_your_row_on_every_page(harness, moderator):
    players = [harness.create_player("*_" * 15 + f"{index:02}", username=f"u{index}") for index in range(9)]
    await start_season(moderator, 12, "All tournaments and rated matches")
    await add_weekly(moderator)
    await insert_finished_tournament(harness, *players)
    last = players[-1]
    assert (
        len(await read_season_standings(last)) == 7
        and "(you)" in last.last_private_text
        and "The next weekly" in last.last_private_text.splitlines()[-1]
    )
    await last.tap_button("Next")
    assert [line.place for line in (await last.panel.read_scene()).rows] == [8, 9]
    await last.tap_button("Rules and more")
    assert last.last_private_text.endswith("Weeks begin on Wednesday.")


async def test_deleting_your_data_in_mid_season_restarts_your_points_from_zero(harness, moderator, ann, ben, cleo):
    await start_season(moderator)
    await insert_finished_tournament(harness, ann, ben, cleo)
    await delete_data(ann)
    await advance_to(harness, FIRST_DAY + 7 * ONE_DAY)
    await insert_finished_tournament(harness, ben, cleo, ann)
    await delete_data(ben)
    await advance_to(harness, LAST_DAY + ONE_DAY)
    await harness.advance_time(65)
    assert "**Someone is the champion" in get_champion_posts(harness)[0].text
    assert await read_season_standings(ann) == [
        (1, "Someone", "15.5"),
        (2, "Someone (2)", "10.0"),
        (3, "Cleo", "6.5"),
        (4, "Ann", "1.0"),
    ]


@pytest.mark.parametrize(("player_count", "step_count", "omitted_count"), [(4, 4, 0), (7, 4, 3)])
async def test_the_podium_accounts_for_everyone_who_ties(harness, moderator, player_count, step_count, omitted_count):
    await start_season(moderator)
    await insert_finished_tournament(harness, *harness.create_players(player_count))
    await harness.db.execute_write("UPDATE entrants SET place = min(place, 3)")
    await advance_to(harness, LAST_DAY + ONE_DAY, 0, 1)
    await harness.advance_time(65)
    [post] = get_champion_posts(harness)
    scene = await post.read_scene()
    assert (len(scene.rows), scene.omitted_count) == (step_count, omitted_count)
    assert "3\\. Dev" in post.text and ("And 3 more" in post.text) == bool(omitted_count)
    assert "early" not in post.text
