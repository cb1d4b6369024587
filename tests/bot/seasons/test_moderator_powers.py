"""A moderator who plays in a season or a tournament cannot improve their own result."""

from datetime import date
from random import Random

import pytest

from bot.ui.custom_ids import ComponentAction, CustomId
from data.seasons import seasons
from tests.bot.daily.helpers import advance_to
from tests.bot.seasons.helpers import (
    add_weekly,
    fetch_person_id,
    insert_finished_tournament,
    join_boards,
    open_seasons_admin,
    read_season_standings,
    start_season,
)
from tests.bot.tournaments.helpers import (
    create_tournament,
    delete_data,
    get_result_posts,
    get_signup_post,
    load_latest_tournament,
    tap_play,
)


@pytest.fixture
async def moderator(harness):
    await advance_to(harness, date(2027, 3, 3))
    return harness.create_player("Mo", is_moderator=True)


async def send_tap(player, component_action, argument):
    await player.tap_custom_id(
        CustomId(component_action, argument=argument), await player.run_command("hearts-leaderboard")
    )


async def assert_has_no_powers(harness, moderator, opponent):
    before = await load_latest_tournament(harness)
    await moderator.tap_button("Menu", get_signup_post(harness))
    assert not any(map(moderator.panel.has_control, ["Cancel it", "Close early", "Remove an entrant"]))
    for action in "cancel/sure", "close/sure", f"remove/{await fetch_person_id(harness, opponent)}/sure":
        await send_tap(moderator, ComponentAction.TOURNAMENT, f"{before.id}/{action}")
        assert "another moderator" in moderator.last_private_text
    assert await load_latest_tournament(harness) == before


@pytest.mark.parametrize("is_challenge", [False, True])
async def test_a_moderator_who_has_entered_gains_no_power_by_deleting_their_data(harness, moderator, ann, is_challenge):
    await create_tournament(harness, moderator, **{"against": ann.actor} if is_challenge else {})
    await tap_play(harness, moderator, ann)
    await assert_has_no_powers(harness, moderator, ann)
    await delete_data(moderator)
    await harness.advance_time(65)
    await assert_has_no_powers(harness, moderator, ann)


async def test_a_moderator_who_has_removed_a_player_cannot_enter_even_after_deleting_their_data(
    harness, moderator, ann, ben
):
    await create_tournament(harness, ann, ben)
    await tap_play(harness, ben)
    await send_tap(moderator, ComponentAction.TOURNAMENT, f"1/remove/{await fetch_person_id(harness, ben)}/sure")
    await tap_play(harness, moderator)
    assert "moderated" in moderator.last_private_text
    await delete_data(moderator)
    await tap_play(harness, moderator)
    assert "can't enter" in moderator.last_private_text and len((await load_latest_tournament(harness)).people) == 1


async def test_a_moderator_with_season_points_has_no_power_over_a_weekly_in_play(harness, moderator, ann, ben):
    await start_season(moderator)
    await insert_finished_tournament(harness, moderator, ann, ben)
    await add_weekly(moderator, format="In your own time, for 3 days", length="2 deals")
    await tap_play(harness, ann)
    await assert_has_no_powers(harness, moderator, ann)


async def test_a_weekly_in_which_nobody_plays_a_card_gives_no_medals_or_points(harness, moderator):
    await start_season(moderator)
    await add_weekly(moderator, format="In your own time, for 3 days", length="2 deals")
    await tap_play(harness, *harness.create_players(3))
    await advance_to(harness, date(2027, 3, 5), 20, 1)
    await harness.advance_time(65)
    assert "Too little was played" in get_signup_post(harness).text
    assert (get_result_posts(harness), await read_season_standings(moderator)) == ([], [])


@pytest.mark.parametrize("seed", range(4))
async def test_no_power_over_a_season_improves_its_moderators_place_or_points(harness, moderator, seed):
    rng, players = Random(seed), [moderator, *harness.create_players(3)]
    own_id, *_ = person_ids = await join_boards(harness, *players)
    await start_season(moderator)
    for weekly in True, False:
        await insert_finished_tournament(harness, *rng.sample(players, 4), weekly=weekly)

    async def get_own_result():
        [stored_season] = await seasons.fetch_server_seasons(harness.db, harness.guild.id)
        assert not stored_season.season.over
        return next(
            (
                (row.place, row.points)
                for row in await seasons.fetch_season_standing_rows(harness.db, stored_season)
                if row.person == own_id
            ),
            None,
        )

    expected = await get_own_result()
    taps = [(ComponentAction.MANAGE_SEASONS, f"season/{action}") for action in ("end/1", "cancel/1", "count/1/all")]
    taps += [
        (ComponentAction.MODERATE, f"{action}/{person}") for action in ("hide", "hide", "show") for person in person_ids
    ]
    for component_action, argument in rng.sample(taps, len(taps)):
        await send_tap(moderator, component_action, argument)
        assert await get_own_result() in (expected, None), argument


async def test_a_playing_moderators_ruling_leaves_a_rival_in_the_season_even_if_they_delete_their_data(
    harness, moderator
):
    ann, ben = harness.create_players(2)
    [opponent] = await join_boards(harness, ann)
    await start_season(moderator)
    await send_tap(moderator, ComponentAction.MODERATE, f"hide/{opponent}")
    await insert_finished_tournament(harness, ann, moderator, ben)
    assert [name for _, name, _ in await read_season_standings(ben)] == ["Ann", "Mo", "Ben"]
    await delete_data(ann)
    assert [name for _, name, _ in await read_season_standings(ben)] == ["Someone", "Mo", "Ben"]


async def test_a_moderator_cannot_undo_another_moderators_ruling_on_them(harness, moderator, ann, ben):
    [own_id] = await join_boards(harness, moderator)
    await start_season(moderator)
    await insert_finished_tournament(harness, moderator, ann, ben)
    await send_tap(harness.create_player("Max", is_moderator=True), ComponentAction.MODERATE, f"hide/{own_id}")
    for action in "hide", "show":
        await send_tap(moderator, ComponentAction.MODERATE, f"{action}/{own_id}")
    assert "another moderator" in moderator.last_private_text
    assert [name for _, name, _ in await read_season_standings(ben)] == ["Ann", "Ben"]


async def test_ending_a_season_early_names_the_leader_who_becomes_champion_and_the_post_says_so(harness, moderator):
    ann, ben, cleo = harness.create_players(3)
    await start_season(moderator, weeks=8)
    for week, order in enumerate([(ann, ben, cleo), (ann, ben, cleo), (ben, cleo, ann), (cleo, ben, ann)]):
        await advance_to(harness, date(2027, 3, 4 + 7 * week))
        await insert_finished_tournament(harness, *order)
    await open_seasons_admin(moderator)
    await moderator.tap_button("End the season")
    assert "In the lead so far: Ann and Ben." in moderator.panel.text
    await moderator.tap_button("End it")
    await harness.advance_time(65)
    assert "Ann and Ben are the champions" in harness.get_public_messages()[-1].text
    assert "ended the season early" in harness.get_public_messages()[-1].text


async def test_the_season_table_and_the_champions_post_disclose_a_removal(harness, moderator):
    ann, ben, cleo = harness.create_players(3)
    [cheater_id] = await join_boards(harness, ann)
    await start_season(moderator)
    await insert_finished_tournament(harness, ann, ben, cleo)
    await read_season_standings(ben)
    assert "removed" not in ben.last_private_text
    await send_tap(moderator, ComponentAction.MODERATE, f"hide/{cheater_id}")
    await read_season_standings(ben)
    assert "Moderators have removed results of 1 player." in ben.last_private_text
    await send_tap(moderator, ComponentAction.MANAGE_SEASONS, "season/end/1")
    await harness.advance_time(65)
    assert "Moderators have removed results of 1 player." in harness.get_public_messages()[-1].text


async def test_a_moderator_with_season_points_gains_no_power_by_deleting_their_data(harness, moderator, ann, ben):
    await start_season(moderator)
    await insert_finished_tournament(harness, ann, ben, moderator)
    await delete_data(moderator)
    for action in "end/1", "cancel/1", "count/1/all":
        await send_tap(moderator, ComponentAction.MANAGE_SEASONS, f"season/{action}")
        assert "only another moderator can do it" in moderator.last_private_text
    await add_weekly(moderator, format="In your own time, for 3 days", length="2 deals")
    await tap_play(harness, ann)
    await assert_has_no_powers(harness, moderator, ann)
    await send_tap(harness.create_player("Max", is_moderator=True), ComponentAction.MANAGE_SEASONS, "season/end/1")
    assert await harness.db.fetch_all("SELECT * FROM season_marks") == []


@pytest.mark.parametrize("has_scorers", [False, True])
async def test_a_moderator_who_changes_what_counts_after_others_have_scored_gets_no_row(
    harness, moderator, ann, ben, has_scorers
):
    await start_season(moderator, counts="Weekly and members' own tournaments")
    if has_scorers:
        await insert_finished_tournament(harness, ann, ben, harness.create_player("Cleo"), weekly=False)
    await send_tap(moderator, ComponentAction.MANAGE_SEASONS, "season/count/1/weekly")
    for _ in range(2):
        await insert_finished_tournament(harness, moderator, ann, ben)
        assert ((await read_season_standings(ben))[0][1] == "Ann") == has_scorers
        await delete_data(moderator)
