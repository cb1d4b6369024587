"""Committed data reaches the disk, and deleted data doesn't stay on it."""

import asyncio
import sqlite3
import threading
from contextlib import closing
from datetime import date

import pytest

from data import privacy
from data.connection import open_database
from data.database import AUTOCHECKPOINT_PAGES, StorageError
from tests.data.file_faults import copy_as_if_killed, create_people, load_people_names, read_all_files

MONDAY = date(2027, 3, 1)


@pytest.fixture
async def db(tmp_path):
    async with open_database(tmp_path / "hearts.db") as db:
        yield db


async def write_many_pages(db):
    """Write enough pages to trigger an automatic checkpoint."""
    await db.execute_write("CREATE TABLE IF NOT EXISTS padding (bytes)")
    await db.execute_write("INSERT INTO padding VALUES (zeroblob(?))", AUTOCHECKPOINT_PAGES * 4096)


async def test_sqlite_syncs_every_commit_that_is_not_marked_otherwise(db):
    levels = [await db.execute_write("PRAGMA synchronous", **options) for options in ({}, {"durable": False}, {})]
    async with db.transaction() as tx:
        levels.append(await tx.fetch_all("PRAGMA synchronous"))
    full, normal = [(2,)], [(1,)]
    assert levels == [full, normal, full, full]


async def test_a_failed_sync_fails_its_save_and_all_later_ones(db):
    error = sqlite3.OperationalError("disk I/O error")
    error.sqlite_errorname = "SQLITE_IOERR_FSYNC"
    with pytest.raises(StorageError, match="I/O error"):
        async with db.transaction():
            raise error
    with pytest.raises(StorageError, match="I/O error"):
        await create_people(db, "Ben")


async def test_a_busy_database_checkpoints_its_wal_and_a_kill_then_loses_nothing(db, tmp_path):
    for count in range(1, 4):
        await create_people(db, f"P{count}")
        killed = copy_as_if_killed(tmp_path / "hearts.db", tmp_path / f"killed-{count}")
        await write_many_pages(db)
        main_file_copy = copy_as_if_killed(tmp_path / "hearts.db", tmp_path / f"alone-{count}", [""])
        assert len(await load_people_names(killed)) == len(await load_people_names(main_file_copy)) == count


async def test_a_partial_checkpoint_is_not_mistaken_for_a_replaced_file(db, tmp_path):
    await db.execute_write("CREATE TABLE padding (bytes)")
    await db.execute_write("INSERT INTO padding VALUES (zeroblob(100000))")
    with closing(sqlite3.connect(tmp_path / "hearts.db")) as other_connection:
        other_connection.executescript("BEGIN; SELECT * FROM people")
        await db.execute_write("UPDATE padding SET bytes = randomblob(100000)")
        await create_people(db, "Ann")
        await write_many_pages(db)
        await create_people(db, "Ben")
        assert await load_people_names(copy_as_if_killed(tmp_path / "hearts.db", tmp_path / "killed")) == ["Ann", "Ben"]


async def test_a_copy_from_before_an_automatic_checkpoint_ignores_a_later_wal(db, tmp_path):
    await create_people(db, "Ann")
    await write_many_pages(db)
    earlier = (tmp_path / "hearts.db").read_bytes()
    await create_people(db, "Ben")
    await write_many_pages(db)
    await create_people(db, "Cleo")
    killed = copy_as_if_killed(tmp_path / "hearts.db", tmp_path / "killed")
    killed.write_bytes(earlier)
    assert await load_people_names(killed) == ["Ann"]


async def test_the_main_file_stays_valid_without_its_wal_during_a_backup(db, tmp_path, monkeypatch):
    is_reading, may_finish = threading.Event(), threading.Event()

    def read_slowly(source, _):
        source.executescript("BEGIN; SELECT * FROM people")
        is_reading.set()
        may_finish.wait(10)

    monkeypatch.setattr("data.database.write_database_snapshot", read_slowly)
    await create_people(db, "Ann")
    before = (tmp_path / "hearts.db").read_bytes()
    backup = asyncio.create_task(db.copy_to(tmp_path / "copy.db"))
    await asyncio.to_thread(is_reading.wait, 10)
    await write_many_pages(db)
    await db.checkpoint_wal()
    assert (tmp_path / "hearts.db").read_bytes() == before
    may_finish.set()
    await backup
    await db.checkpoint_wal()
    assert await load_people_names(copy_as_if_killed(tmp_path / "hearts.db", tmp_path / "alone", [""])) == ["Ann"]


async def test_deletion_leaves_no_name_in_any_file_though_the_bot_is_reading(db, tmp_path):
    [person] = await create_people(db, "Zebedee")
    slow_sql = (
        "WITH RECURSIVE n(i) AS (SELECT id FROM people UNION ALL SELECT i + 1 FROM n LIMIT 2e6) SELECT max(i) FROM n"
    )
    await asyncio.gather(db.fetch_all(slow_sql), privacy.erase_personal_data(db, person, MONDAY))
    assert [file for file, content in read_all_files(tmp_path).items() if b"Zebedee" in content] == []


async def test_deletion_leaves_no_name_once_another_program_has_finished_reading(db, tmp_path):
    [person] = await create_people(db, "Zebedee")
    with closing(sqlite3.connect(tmp_path / "hearts.db")) as other_connection:
        other_connection.executescript("BEGIN; SELECT * FROM people")
        await privacy.erase_personal_data(db, person, MONDAY)
    assert db.is_checkpoint_pending
    await db.checkpoint_wal()
    assert [file for file, content in read_all_files(tmp_path).items() if b"Zebedee" in content] == []


async def test_a_transaction_that_changes_no_row_writes_nothing(db, tmp_path):
    await create_people(db, "Ann")
    before = (tmp_path / "hearts.db-wal").read_bytes()
    await db.execute_write("DELETE FROM people WHERE name = 'Ben'")
    async with db.transaction() as tx:
        await tx.fetch_all("SELECT * FROM people")
    assert (tmp_path / "hearts.db-wal").read_bytes() == before
