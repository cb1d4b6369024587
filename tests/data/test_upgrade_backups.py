"""A deleted person is erased from the backup made before an upgrade, in every format."""

import shutil
import sqlite3
from contextlib import closing
from datetime import date
from pathlib import Path

import pytest

from data import backup_directory, maintenance, people, privacy
from data.connection import open_database
from data.migration_runner import RecalculationMigration
from data.migrations import MIGRATIONS

SAMPLES_DIRECTORY = Path(__file__).parents[1] / "release"
# A recalculation needs the current format, so it cannot be part of an upgrade to an earlier one.
SCHEMA_MIGRATIONS = [
    "SELECT 1" if isinstance(migration, RecalculationMigration) else migration for migration in MIGRATIONS
]
NEXT_RELEASE_MIGRATIONS = [*MIGRATIONS, "CREATE TABLE diaries (author INTEGER REFERENCES people, text TEXT)"]
NAME, DISCORD_ID = "Zebedee", 987654321987654321


def execute_sql(path, sql, *values):
    with closing(sqlite3.connect(path)) as db, db:
        return db.execute(sql, values).fetchall()


async def upgrade_and_delete(path, person_id, migrations=NEXT_RELEASE_MIGRATIONS):
    """Return the path of the backup that the upgrade made."""
    execute_sql(path, "UPDATE people SET name = ?, discord_id = ? WHERE id = ?", NAME, DISCORD_ID, person_id)
    [(version,)] = execute_sql(path, "PRAGMA user_version")
    backup = backup_directory.prepare_upgrade_backup_path(path, version)
    async with open_database(path, migrations) as db:
        assert NAME.encode() in backup.read_bytes()
        await privacy.erase_personal_data(db, await people.fetch_person(db, person_id), date(2027, 3, 1))
        await maintenance.checkpoint_and_save_journal(db)
    return backup


def assert_erased(backup, person_id):
    assert NAME.encode() not in backup.read_bytes()
    assert DISCORD_ID.to_bytes(8) not in backup.read_bytes()
    for table, column in execute_sql(backup, privacy.PEOPLE_REFERENCES_SQL):
        if table not in privacy.ANONYMIZED_TABLES:
            assert execute_sql(backup, f"SELECT * FROM {table} WHERE {column} = ?", person_id) == []
    assert (
        execute_sql(backup, "SELECT * FROM matches WHERE opened_by = ? AND server IS NULL AND channel", person_id) == []
    )
    assert execute_sql(backup, "SELECT id FROM people WHERE discord_id")
    assert execute_sql(backup, "PRAGMA integrity_check") == [("ok",)]


@pytest.mark.parametrize("version", range(1, len(MIGRATIONS) + 1))
async def test_a_deleted_person_is_erased_from_a_backup_of_each_format(tmp_path, version):
    path = Path(shutil.copy(SAMPLES_DIRECTORY / "version-1.sqlite", tmp_path / "hearts.db"))
    async with open_database(path, SCHEMA_MIGRATIONS[:version]):
        pass
    backup = await upgrade_and_delete(path, 1)
    assert_erased(backup, 1)
    assert execute_sql(backup, "PRAGMA user_version") == [(version,)]


async def test_the_name_that_they_gave_a_tournament_is_erased_too(tmp_path):
    path = Path(shutil.copy(SAMPLES_DIRECTORY / "version-2.sqlite", tmp_path / "hearts.db"))
    [(host,)] = execute_sql(path, "SELECT max(host) FROM tournaments JOIN people ON people.id = host WHERE discord_id")
    execute_sql(path, "UPDATE tournaments SET state = json_set(state, '$.name', ?) WHERE host = ?", f"{NAME} Cup", host)
    assert_erased(await upgrade_and_delete(path, host), host)


async def test_a_backup_whose_schema_does_not_fit_the_erasure_is_removed(tmp_path):
    path = Path(shutil.copy(SAMPLES_DIRECTORY / "version-1.sqlite", tmp_path / "hearts.db"))
    async with open_database(path, [*MIGRATIONS, "ALTER TABLE people RENAME username TO handle"]):
        pass
    migrations = [*MIGRATIONS, "", "ALTER TABLE people RENAME handle TO username"]
    assert not (await upgrade_and_delete(path, 1, migrations)).exists()
