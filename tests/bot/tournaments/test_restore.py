"""Restoring a backup lets nobody replay a tournament deal that they have seen."""

import shutil

import pytest

from bot.features.tournaments.screens.context import TournamentAction
from bot.ui.custom_ids import ComponentAction, CustomId
from data import daily_posts, days, maintenance
from data.backup import create_backup
from data.restore import restore_backup
from hearts.tournament.standings import compute_tournament_standings
from tests.bot.daily.helpers import advance_to_next_day, play_daily
from tests.bot.tournaments.helpers import (
    HOUR,
    create_tournament,
    get_result_posts,
    get_signup_post,
    load_latest_tournament,
    play_all_deals,
    play_deal,
    tap_play,
)


@pytest.fixture
def backup_path(tmp_path):
    return tmp_path / "copy.db"


async def restore_and_restart(harness, backup_path, is_manual=False):
    await maintenance.checkpoint_and_save_journal(harness.db)
    await harness.stop_bot()
    replaced_path = None
    if is_manual:
        shutil.copy(backup_path, harness.settings.database)
        async with maintenance.open_database_with_restore_journal(harness.settings.database):
            pass
    else:
        replaced_path = (await restore_backup(harness.settings.database, backup_path)).set_aside_path
    await harness.restart_bot()
    await harness.advance_time(65)
    return replaced_path


@pytest.mark.parametrize(("has_started", "is_manual"), [(False, False), (True, True)])
async def test_a_deal_partly_played_since_the_backup_gets_par_and_the_tournament_continues(
    harness, ann, backup_path, has_started, is_manual
):
    await create_tournament(harness, ann)
    if has_started:
        await tap_play(harness, ann)
    await create_backup(harness.settings.database, backup_path)
    await (ann.pass_three_cards() if has_started else tap_play(harness, ann))
    await restore_and_restart(harness, backup_path, is_manual)
    await tap_play(harness, ann)
    assert "went back to a backup. Deal 1 can't be played again, so it counts as par." in ann.panel.text
    tournament = await load_latest_tournament(harness)
    assert tournament.tables[0].hands[0].scores == tournament.pars[0]
    assert await harness.db.fetch_all("SELECT * FROM hand_outcomes") == []
    await ann.tap_button("Review")
    await harness.advance_time(2)
    assert "went wrong" not in ann.last_private_text
    await tap_play(harness, ann)
    await ann.tap_button("Next hand")
    assert "Deal 2 of 2" in ann.panel.text and len(ann.panel.playable_cards) == 13


@pytest.mark.parametrize("is_in_backup", [True, False])
async def test_a_deal_finished_since_the_backup_keeps_its_score(harness, ann, ben, backup_path, is_in_backup):
    await create_tournament(harness, ann, *[ben] * is_in_backup, deals=4)
    await create_backup(harness.settings.database, backup_path)
    await tap_play(harness, ben)
    await play_deal(harness, ben, last=True)
    await ben.tap_button("Next hand")
    await ben.pass_three_cards()
    expected = (await load_latest_tournament(harness)).tables[0].hands[0].scores
    await restore_and_restart(harness, backup_path)
    await tap_play(harness, ben)
    assert "Your score for deal 1 was kept. Deal 2 can't be played again" in ben.panel.text
    tournament = await load_latest_tournament(harness)
    assert [hand.scores for hand in tournament.tables[0].hands] == [expected, tournament.pars[1]]


async def test_restoring_the_replaced_file_undoes_a_restore(harness, ann, ben, backup_path):
    await create_tournament(harness, ann, closes="1w")
    await create_backup(harness.settings.database, backup_path)
    await tap_play(harness, ann)
    await ann.pass_three_cards()
    await ben.run_command("hearts-daily")
    await ben.pass_three_cards()
    await harness.advance_time(5)
    tables = [harness.get_table(ann), harness.get_table(ben)]
    await restore_and_restart(harness, await restore_and_restart(harness, backup_path))
    assert not (await load_latest_tournament(harness)).over
    for table in tables:
        restored = await harness.load_table(table.id)
        assert not restored.over and restored.record.hand == table.record.hand
    await ben.run_command("hearts-daily")
    assert ben.panel.playable_cards


@pytest.mark.parametrize("component_action", [ComponentAction.HAND, ComponentAction.TOURNAMENT])
async def test_a_deal_opened_after_it_got_par_keeps_par_when_the_restore_is_undone(
    harness, ann, backup_path, component_action
):
    await create_tournament(harness, ann)
    await tap_play(harness, ann)
    await create_backup(harness.settings.database, backup_path)
    await ann.pass_three_cards()
    match_id = harness.get_table(ann).id
    replaced_path = await restore_and_restart(harness, backup_path)
    custom_id = (
        CustomId(component_action, match_id)
        if component_action == ComponentAction.HAND
        else CustomId(component_action, argument=f"1/{TournamentAction.STANDINGS}")
    )
    await ann.tap_custom_id(custom_id, get_signup_post(harness))
    await restore_and_restart(harness, replaced_path)
    table = await harness.load_table(match_id)
    assert table.board.over and table.par_hands == {0}


async def test_undoing_a_restore_puts_a_live_tournament_and_its_signup_post_back(harness, ann, ben, backup_path):
    await create_tournament(harness, ann, ben, format="live")
    await create_backup(harness.settings.database, backup_path)
    await ann.tap_button("Start", get_signup_post(harness))
    await harness.advance_time(25)
    replaced_path = await restore_and_restart(harness, backup_path)
    assert "went back to a backup" in get_signup_post(harness).text
    await restore_and_restart(harness, replaced_path)
    assert not (await load_latest_tournament(harness)).over
    assert "went back to a backup" not in get_signup_post(harness).text


async def test_a_result_announced_since_the_backup_is_kept_with_the_play_that_it_depends_on(
    harness, ann, ben, backup_path
):
    await create_tournament(harness, ann, ben, closes="1h")
    await create_backup(harness.settings.database, backup_path)
    await play_all_deals(harness, ann, last=True)
    await tap_play(harness, ben)
    await play_deal(harness, ben)
    await ben.tap_button("Next hand")
    await harness.skip_time(HOUR)
    expected = compute_tournament_standings(await load_latest_tournament(harness))
    await restore_and_restart(harness, backup_path)
    assert expected and compute_tournament_standings(await load_latest_tournament(harness)) == expected
    assert len(get_result_posts(harness)) == 1


async def test_a_rated_match_that_a_restore_cancels_is_rated_for_nobody(harness, ann, ben, backup_path):
    await create_tournament(harness, ann, ben, format="matches")
    await ann.tap_button("Start", old_card := get_signup_post(harness))
    await create_backup(harness.settings.database, backup_path)
    await ann.pass_three_cards()
    await restore_and_restart(harness, backup_path)
    [tournament_table] = (await load_latest_tournament(harness)).tables
    assert (await harness.load_table(tournament_table.match)).over
    await ann.tap_custom_id(CustomId(ComponentAction.HAND, tournament_table.match), old_card)
    assert "went back to a backup" in ann.panel.text
    assert await harness.db.fetch_all("SELECT * FROM ratings") == []


async def test_a_tournament_that_has_closed_since_the_backup_keeps_its_result(harness, ann, backup_path):
    await create_tournament(harness, ann, closes="1h")
    await tap_play(harness, ann)
    await play_deal(harness, ann)
    await harness.advance_time(65)
    await create_backup(harness.settings.database, backup_path)
    await harness.skip_time(HOUR)
    await restore_and_restart(harness, backup_path)
    assert (await load_latest_tournament(harness)).has_result  # All its play is in the backup.
    assert len(get_result_posts(harness)) == 1


async def test_yesterdays_results_are_not_posted_again(harness, ann, backup_path):
    await daily_posts.set_daily_post_channel(harness.db, harness.guild.id, harness.channel.id)
    await play_daily(harness, ann)
    await create_backup(harness.settings.database, backup_path)
    await advance_to_next_day(harness)
    await harness.advance_time(65)
    await restore_and_restart(harness, backup_path)
    await harness.advance_time(200)
    assert len(harness.get_public_messages()) == 1


async def test_a_tournament_whose_play_is_all_in_the_backup_continues(harness, ann, backup_path):
    await create_tournament(harness, ann)
    await tap_play(harness, ann)
    await create_backup(harness.settings.database, backup_path)
    await restore_and_restart(harness, backup_path)
    await tap_play(harness, ann)
    assert len(ann.panel.playable_cards) == 13


async def test_restoring_an_older_backup_first_gives_no_attempt_back(harness, ann, backup_path, tmp_path):
    await days.get_or_create_daily_deal_secret(harness.db)
    await create_backup(harness.settings.database, older_backup_path := tmp_path / "older.db")
    await create_tournament(harness, ann)
    await create_backup(harness.settings.database, backup_path)
    await tap_play(harness, ann)
    await restore_and_restart(harness, older_backup_path)
    await restore_and_restart(harness, backup_path)
    assert len((await load_latest_tournament(harness)).tables[0].finished_hands) == 1
