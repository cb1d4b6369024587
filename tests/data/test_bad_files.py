"""Startup and `hearts check` both reject an unusable file with a one-line message, and leave it unmodified."""

import os
import shutil
import sqlite3
import stat
import sys
from contextlib import closing

import pytest

from data.backup import check_database, create_backup
from data.connection import open_database
from data.database import StorageError
from tests.data.file_faults import copy_as_if_killed, corrupt_table, create_people, load_people_names, read_all_files

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="It needs links or permissions")


@pytest.fixture
async def path(tmp_path):
    async with open_database(tmp_path / "hearts.db") as db:
        await create_people(db, "Ann")
    return tmp_path / "hearts.db"


@pytest.fixture(params=["start", "check"])
def get_rejection_message(request, tmp_path):
    async def get_message(path):
        before = read_all_files(tmp_path)
        with pytest.raises(StorageError) as exception_info:
            await (check_database if request.param == "check" else load_people_names)(path)
        assert read_all_files(tmp_path) == before
        assert "\n" not in str(exception_info.value)
        return str(exception_info.value)

    return get_message


@pytest.mark.parametrize(
    ("corrupt_file", "expected_text"),
    [
        (lambda path: corrupt_table(path, "hands"), "is damaged"),
        (lambda path: os.truncate(path, 0), "is empty"),
        (lambda path: os.truncate(path, 8192), "is damaged"),
        (lambda path: path.write_text("My shopping list\n" * 100), "no database"),
    ],
    ids=["a damaged page", "empty", "cut short", "text"],
)
async def test_a_corrupt_file_is_rejected_with_restore_advice(path, get_rejection_message, corrupt_file, expected_text):
    backup = path.parent / "hearts-backups" / "2027-03-01-daily.db"
    backup.parent.mkdir()
    await create_backup(path, backup)
    corrupt_file(path)
    message = await get_rejection_message(path)
    assert expected_text in message
    assert f'hearts restore "{backup}"' in message


async def test_a_wal_without_its_database_is_rejected_and_kept(path, get_rejection_message):
    async with open_database(path) as db:
        await create_people(db, "Ben")
        missing = copy_as_if_killed(path, path.parent / "killed", ["-wal"])
    assert "its log hearts.db-wal is there" in await get_rejection_message(missing)


async def test_another_programs_database_is_refused(tmp_path, get_rejection_message):
    with closing(sqlite3.connect(tmp_path / "other.db")) as db:
        db.execute("CREATE TABLE recipes (name)")
    assert "another program" in await get_rejection_message(tmp_path / "other.db")


@posix_only
@pytest.mark.parametrize("name", ["folder", "hearts.db/hearts.db", "loop", "pipe", "x" * 300, "/", "nul\0"], ids=len)
async def test_a_path_that_cant_be_a_database_names_the_setting(path, get_rejection_message, name):
    (path.parent / "folder").mkdir()
    (path.parent / "loop").symlink_to("loop")
    os.mkfifo(path.parent / "pipe")
    assert "HEARTS_DATABASE" in await get_rejection_message(path.parent / name)


async def test_an_old_sqlite_version_is_reported(path, get_rejection_message, monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 36, 0))
    monkeypatch.setattr(sqlite3, "sqlite_version", "3.36.0")
    assert "has SQLite 3.36.0, and Hearts needs 3.37" in await get_rejection_message(path)


@pytest.mark.parametrize("suffixes", [["", "-wal", "-shm"], ["", "-wal"], [""]], ids=len)
async def test_check_and_backup_change_no_file_that_a_kill_has_left(path, suffixes):
    async with open_database(path) as db:
        await create_people(db, "Ben")
        killed = copy_as_if_killed(path, path.parent / "killed", suffixes)
    before = read_all_files(killed.parent)
    assert await check_database(killed) == (0, 0)
    await create_backup(killed, path.parent / "copy.db")
    assert read_all_files(killed.parent) == before
    assert await load_people_names(path.parent / "copy.db") == (["Ann", "Ben"] if "-wal" in suffixes else ["Ann"])


@posix_only
@pytest.mark.parametrize("link", [os.symlink, os.link])
async def test_a_link_does_not_bypass_the_lock(path, link):
    async with open_database(path):
        link(path, path.parent / "link.db")
        with pytest.raises(StorageError, match=r"in use by another copy|hard link"):
            await load_people_names(path.parent / "link.db")


@pytest.mark.parametrize("copy_method", ["backup", "plain copy"])
async def test_a_backup_copied_next_to_a_stale_wal_opens_unchanged(path, copy_method, caplog):
    backup = path.parent / "copy.db"
    await create_backup(path, backup) if copy_method == "backup" else shutil.copy(path, backup)
    async with open_database(path) as db:
        await create_people(db, *(f"P{index}" for index in range(300)))
    async with open_database(path) as db:
        await create_people(db, "Ben")
        killed = copy_as_if_killed(path, path.parent / "killed")
    shutil.copy(backup, killed)
    assert await load_people_names(killed) == ["Ann"]
    [wal_path] = (killed.parent / "hearts-backups").glob("*-set-aside-1.db-wal")
    assert str(wal_path) in caplog.text


@posix_only
async def test_files_that_others_could_read_become_private(path):
    async with open_database(path) as db:
        await create_people(db, "Ben")
        killed = copy_as_if_killed(path, path.parent / "killed")
    for file in killed.parent.iterdir():
        file.chmod(0o644)
    async with open_database(killed):
        modes = {file.name: stat.S_IMODE(file.stat().st_mode) for file in killed.parent.iterdir()}
    assert modes == dict.fromkeys(["hearts.db", "hearts.db-wal", "hearts.db-shm", "hearts.db.lock"], 0o600)


async def test_an_upgrade_first_makes_a_backup_that_the_previous_release_opens(tmp_path):
    first_migration, path = "CREATE TABLE notes (text); INSERT INTO notes VALUES ('kept')", tmp_path / "hearts.db"
    for migrations in [first_migration], [first_migration, "DELETE FROM notes"]:
        async with open_database(path, migrations):
            pass
    [backup] = (tmp_path / "hearts-backups").glob("*-before-upgrade-1.db")
    async with open_database(backup, [first_migration]) as db:
        assert await db.fetch_all("SELECT text FROM notes") == [("kept",)]


async def test_a_database_that_cant_be_backed_up_is_not_upgraded(tmp_path):
    first_migration, path = "CREATE TABLE notes (text)", tmp_path / "hearts.db"
    async with open_database(path, [first_migration]):
        (tmp_path / "hearts-backups").write_text("A file is in the folder's way.")
    with pytest.raises(StorageError, match="left as it was"):
        async with open_database(path, [first_migration, "DROP TABLE notes"]):
            pass
    async with open_database(path, [first_migration]) as db:
        assert await db.fetch_all("SELECT * FROM notes") == []


async def test_a_kill_after_the_wal_header_was_written_leaves_a_usable_database(path):
    async with open_database(path) as db:
        await create_people(db, "Ben")
        killed_path = copy_as_if_killed(path, path.parent / "killed")
    os.truncate(f"{killed_path}-wal", 32)
    assert await check_database(killed_path) == (0, 0)
    assert await load_people_names(killed_path) == ["Ann"]
