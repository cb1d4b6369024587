"""`hearts check`, `hearts backup` and `hearts restore`."""

import asyncio
import shutil
import sqlite3
import stat
import sys
from contextlib import closing

import pytest

from data import files
from data.backup import check_database, create_backup
from data.connection import open_database
from data.database import StorageError
from tools.load.process import wait_until
from tools.load.simulated_table import parse_match_id


async def test_a_backup_made_during_play_holds_no_token_and_restores_the_match(
    bot_process, run_cli, fake_discord, simulated_table, auditor, tmp_path
):
    simulated_table.profile = simulated_table.profile._replace(hand_count=0, tap_interval_seconds=0.05)
    async with bot_process:
        match_task = asyncio.create_task(simulated_table.play_match())
        await fake_discord.wait_until(lambda: auditor.passes, timeout_seconds=60)
        # So that the match outlasts the slowest backup.
        simulated_table.profile = simulated_table.profile._replace(tap_interval_seconds=2)
        exit_code, _ = await run_cli("backup", "copy.db")
        assert exit_code == 0
        with closing(sqlite3.connect(bot_process.database_path)) as db:
            [(token,)] = db.execute("SELECT token FROM panels")
        match_task.cancel()
        exit_code, [line] = await run_cli("restore", "copy.db")
        assert (exit_code, "The bot is running" in line) == (1, True)
    assert token
    assert token.encode() not in (tmp_path / "copy.db").read_bytes()
    with closing(sqlite3.connect(tmp_path / "copy.db")) as db:
        assert db.execute("SELECT count(*), count(token) FROM panels").fetchall() == [(1, 0)]

    exit_code, lines = await run_cli("restore", "copy.db")
    assert (exit_code, "set aside as" in lines[1]) == (0, True)
    async with bot_process:
        [ann], panel = simulated_table.people, simulated_table.find_panel(simulated_table.people[0])
        await ann.click_button(panel, "Intermission")
        await fake_discord.wait_until(
            lambda: not any(component.get("label") == "Menu" for component in panel.components), timeout_seconds=30
        )
        hand = (await ann.run_command(fake_discord.channel, "hearts")).message
        await fake_discord.wait_until(lambda: hand.attachments, timeout_seconds=30)
        assert hand.is_ephemeral
        assert parse_match_id(hand) == simulated_table.match_id
    assert bot_process.error_count == 0


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has other permissions, and keeps an open file's name")
async def test_the_bot_keeps_its_files_private_and_stops_with_one_line_if_they_are_replaced(bot_process, tmp_path):
    (tmp_path / ".env").touch(0o644)
    async with bot_process:
        await wait_until(lambda: any(tmp_path.glob("hearts-backups/*-daily.db")))
        # The backup may have delayed a checkpoint.
        await wait_until(lambda: not files.has_nonempty_wal(bot_process.database_path))
        written = [tmp_path / ".env", *tmp_path.glob("hearts*"), *tmp_path.glob("hearts-backups/*.db")]
        assert [file for file in written if stat.S_IMODE(file.stat().st_mode) & 0o077] == []
        shutil.copy(written[-1], bot_process.database_path)
        assert await asyncio.wait_for(bot_process.process.wait(), 30) == 1
    assert "was replaced or removed" in bot_process.log.splitlines()[-1]
    assert "Traceback" not in bot_process.log


async def test_a_playground_backup_is_restored_to_the_playground_and_not_over_the_real_database(run_cli, tmp_path):
    for name in "hearts.db", "hearts-demo.db":
        async with open_database(tmp_path / name):
            pass
    (tmp_path / "hearts-demo-backups").mkdir()
    await create_backup(tmp_path / "hearts-demo.db", tmp_path / "hearts-demo-backups" / "copy.db")
    real_database_bytes = (tmp_path / "hearts.db").read_bytes()
    exit_code, lines = await run_cli("restore", "hearts-demo-backups/copy.db")
    assert (exit_code, "hearts-demo.db from" in lines[0]) == (0, True)
    assert (tmp_path / "hearts.db").read_bytes() == real_database_bytes


async def test_a_backup_with_no_restore_journal_is_restored_only_with_the_explicit_flag(run_cli, tmp_path):
    async with open_database(tmp_path / "copy.db"):
        pass
    exit_code, [line] = await run_cli("restore", "copy.db")
    assert (exit_code, "--without-notes" in line, (tmp_path / "hearts.db").exists()) == (1, True, False)
    exit_code, _ = await run_cli("restore", "copy.db", "--without-notes")
    assert (exit_code, (tmp_path / "hearts.db").exists()) == (0, True)


@pytest.fixture
async def database(tmp_path):
    async with open_database(tmp_path / "hearts.db"):
        yield tmp_path / "hearts.db"


@pytest.mark.parametrize(
    ("name", "reason"),
    [
        ("hearts.db", "live database"),
        ("folder/../hearts.db", "live database"),
        ("hearts.db-wal", "live database"),
        ("hearts.db-journal", "live database"),
        ("notes.txt", "exists already"),
        ("folder", "exists already"),
        ("nowhere/copy.db", "can't be written"),
    ],
)
async def test_a_backup_overwrites_nothing(database, tmp_path, name, reason):
    (tmp_path / "folder").mkdir()
    (tmp_path / "notes.txt").write_text("Mine")
    before = sorted(tmp_path.rglob("*"))
    with pytest.raises(StorageError, match=reason):
        await create_backup(database, tmp_path / name)
    assert sorted(tmp_path.rglob("*")) == before
    assert (tmp_path / "notes.txt").read_text() == "Mine"
    assert await check_database(database) == (0, 0)


async def test_backing_up_a_missing_database_creates_no_file(tmp_path):
    with pytest.raises(StorageError, match="no database at"):
        await create_backup(tmp_path / "hearts.db", tmp_path / "copy.db")
    assert list(tmp_path.iterdir()) == []


async def test_check_passes_before_the_first_start_and_while_the_bot_runs(bot_process, run_cli, fake_discord):
    exit_code, lines = await run_cli("check")
    assert exit_code == 0
    assert "will be made at the first start" in lines[1]
    assert any("doesn't have /hearts, " in line for line in lines)
    assert (fake_discord.metrics.login_count, bool(fake_discord.commands), bot_process.database_path.exists()) == (
        0,
        False,
        False,
    )
    async with bot_process:
        exit_code, lines = await run_cli("check")
    assert exit_code == 0
    assert "is sound" in lines[1]
    assert any("Commands: all" in line for line in lines)
    assert fake_discord.token not in "".join(lines)


async def test_check_reports_every_failure_in_one_run(bot_process, run_cli):
    bot_process.database_path.write_text("My shopping list\n" * 100)
    exit_code, lines = await run_cli("check", DISCORD_TOKEN="wrong")
    database, token = (line for line in lines if line.startswith("WRONG"))
    assert exit_code == 1
    assert "HEARTS_DATABASE" in database
    assert "DISCORD_TOKEN" in token
