import asyncio
import inspect
import re

import pytest

from data.connection import open_database
from data.database import StorageError
from data.migration_runner import RecalculationMigration
from data.migrations import MIGRATIONS

FIRST_MIGRATION, SECOND_MIGRATION = "CREATE TABLE notes (text)", "ALTER TABLE notes ADD COLUMN at"


async def test_a_database_is_upgraded_with_its_rows_kept(tmp_path):
    async with open_database(tmp_path / "db", [FIRST_MIGRATION]) as db:
        await db.execute_write("INSERT INTO notes VALUES ('kept')")
    async with open_database(tmp_path / "db", [FIRST_MIGRATION, SECOND_MIGRATION]) as db:
        assert await db.fetch_all("SELECT text, at FROM notes") == [("kept", None)]


async def uppercase_notes(tx):
    for (text,) in await tx.fetch_all("SELECT text FROM notes"):
        tx.execute("UPDATE notes SET text = ? WHERE text = ?", text.upper(), text)


async def uppercase_then_fail(tx):
    await uppercase_notes(tx)
    raise ZeroDivisionError


async def test_a_migration_may_be_a_function(tmp_path):
    async with open_database(
        tmp_path / "db", [FIRST_MIGRATION, "INSERT INTO notes VALUES ('a;b'); -- c; d", uppercase_notes]
    ) as db:
        assert await db.fetch_all("SELECT text FROM notes") == [("A;B",)]


async def test_a_recalculation_runs_once_on_the_newest_format_and_only_when_it_is_new(tmp_path):
    async def insert_note(tx):
        tx.execute("INSERT INTO notes (text, at) VALUES ('done', 1)")

    migrations = [
        FIRST_MIGRATION,
        RecalculationMigration(insert_note),
        SECOND_MIGRATION,
        RecalculationMigration(insert_note),
    ]
    for later in [], ["CREATE TABLE more (text)"]:
        async with open_database(tmp_path / "db", [*migrations, *later]) as db:
            assert await db.fetch_all("SELECT text, at FROM notes") == [("done", 1)]


def test_no_migration_but_a_recalculation_uses_code_that_may_change():
    functions = [migration for migration in MIGRATIONS if callable(migration)]
    imported = re.findall(
        r"^(?:from|import) ((?:data|hearts)\S*)", "".join(map(get_module_source, functions)), re.MULTILINE
    )
    assert functions and set(imported) == {"data.transaction"}


def get_module_source(function):
    return inspect.getsource(inspect.getmodule(function))


@pytest.mark.parametrize("last_migration", ["NONSENSE", "SELECT 'unclosed", uppercase_then_fail])
async def test_a_failed_upgrade_leaves_the_file_usable_by_the_previous_release(tmp_path, last_migration):
    async with open_database(tmp_path / "db", [FIRST_MIGRATION]):
        pass
    with pytest.raises(StorageError, match="left as it was"):
        async with open_database(tmp_path / "db", [FIRST_MIGRATION, SECOND_MIGRATION, last_migration]):
            pass
    async with open_database(tmp_path / "db", [FIRST_MIGRATION]) as db:
        assert len(await db.fetch_all("PRAGMA table_info(notes)")) == 1


async def test_one_transaction_never_commits_anothers_work(tmp_path):
    async with open_database(tmp_path / "db", [FIRST_MIGRATION]) as db:

        async def write_note(text, should_fail):
            async with db.transaction() as tx:
                await tx.fetch_all("INSERT INTO notes VALUES (?)", text)
                await asyncio.sleep(0)
                assert not should_fail

        await asyncio.gather(
            write_note("lost", should_fail=True), write_note("kept", should_fail=False), return_exceptions=True
        )
        assert await db.fetch_all("SELECT text FROM notes") == [("kept",)]


async def insert_notes(db, *texts):
    async with db.transaction() as tx:
        for text in texts:
            tx.insert_row("notes", text=text)


async def test_a_write_only_transaction_that_fails_undoes_no_other(tmp_path):
    async with open_database(tmp_path / "db", ["CREATE TABLE notes (text NOT NULL)"]) as db:
        await asyncio.gather(*(insert_notes(db, number) for number in range(50)))
        outcomes = await asyncio.gather(
            insert_notes(db, "a"), insert_notes(db, "lost", None), insert_notes(db, "b"), return_exceptions=True
        )
        assert [bool(outcome) for outcome in outcomes] == [False, True, False]
        assert [text for (text,) in await db.fetch_all("SELECT text FROM notes")] == [*range(50), "a", "b"]


async def test_a_cancelled_transaction_blocks_no_other_and_closing_waits_for_the_rest(tmp_path):
    async with open_database(tmp_path / "db", [FIRST_MIGRATION]) as db:
        cancelled_task, kept_task = (asyncio.create_task(insert_notes(db, text)) for text in ("either", "kept"))
        await asyncio.sleep(0)
        cancelled_task.cancel()
    await kept_task
    async with open_database(tmp_path / "db", [FIRST_MIGRATION]) as db:
        assert ("kept",) in await db.fetch_all("SELECT text FROM notes")


async def test_a_transaction_that_has_read_excludes_other_writes_until_it_ends(tmp_path):
    async with open_database(tmp_path / "db", [FIRST_MIGRATION]) as db:

        async def append_row_count():
            async with db.transaction() as tx:
                [(row_count,)] = await tx.fetch_all("SELECT count(*) FROM notes")
                await asyncio.sleep(0)
                tx.insert_row("notes", text=row_count)

        def append_in_one_statement():
            return db.execute_write("INSERT INTO notes SELECT count(*) FROM notes")

        await asyncio.gather(*(append() for append in [append_row_count, append_in_one_statement] * 10))
        assert await db.fetch_all("SELECT text FROM notes") == [(index,) for index in range(20)]


async def test_a_transaction_cancelled_after_a_read_stores_nothing_and_unlocks_the_writer(tmp_path):
    async with open_database(tmp_path / "db", [FIRST_MIGRATION]) as db:
        has_read = asyncio.Event()

        async def insert_and_wait():
            async with db.transaction() as tx:
                await tx.fetch_all("INSERT INTO notes VALUES ('lost')")
                has_read.set()
                await asyncio.Future()

        task = asyncio.create_task(insert_and_wait())
        await has_read.wait()
        task.cancel()
        await insert_notes(db, "kept")
        assert await db.fetch_all("SELECT text FROM notes") == [("kept",)]
