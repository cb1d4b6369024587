"""Buttons that remain in Discord after the database is restored from a backup."""

import shutil

import pytest

from data.backup import create_backup


@pytest.fixture
def backup_path(tmp_path):
    return tmp_path / "copy.db"


async def restore_backup(harness, backup_path):
    await harness.stop_bot()
    shutil.copy(backup_path, harness.settings.database)
    await harness.restart_bot()


async def test_a_lost_matchs_join_button_seats_nobody_at_an_unrelated_table(harness, ann, ben, cleo, backup_path):
    await create_backup(harness.settings.database, backup_path)
    await ann.run_command()
    [stale_lobby] = harness.get_public_messages()
    await restore_backup(harness, backup_path)
    ben.channel = harness.guild.create_text_channel("elsewhere")
    await ben.run_command()
    await cleo.tap_button("Join", stale_lobby)
    [display] = harness.bot.displays
    assert len(display.table.people) == 1
    assert "no record of that match" in cleo.last_private_text


async def test_a_moderators_stale_list_ends_no_other_table(harness, ann, ben, backup_path):
    moderator = harness.create_player("Mod", is_moderator=True)
    await create_backup(harness.settings.database, backup_path)
    await ann.run_command()
    await moderator.run_command("hearts-admin")
    [stale_option] = moderator.panel.get_control("End a table").options
    await restore_backup(harness, backup_path)
    await ben.run_command()
    [display] = harness.bot.displays
    await moderator.select_options("End a table", stale_option.value)
    assert not display.table.over


async def test_a_button_from_before_the_backup_still_works_for_its_own_match(harness, ann, ben, backup_path):
    await ann.run_command()
    await create_backup(harness.settings.database, backup_path)
    await restore_backup(harness, backup_path)
    await ben.tap_button("Join")
    [display] = harness.bot.displays
    assert len(display.table.people) == 2


async def test_moderators_see_a_short_number_for_a_table(harness, ann):
    await harness.restart_bot()
    await ann.run_command()
    moderator = harness.create_player("Mod", is_moderator=True)
    await moderator.run_command("hearts-admin")
    [option] = moderator.panel.get_control("End a table").options
    assert len(option.value) == 13
    assert option.label == f"Table {int(option.value[-4:])}: Ann"
    assert option.value not in moderator.panel.text
