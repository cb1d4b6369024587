"""Open the database: create a new file, or validate and upgrade the existing one."""

import logging
import shutil
import sqlite3
from collections.abc import AsyncIterator, Sequence
from contextlib import AsyncExitStack, asynccontextmanager
from functools import partial
from pathlib import Path

from data import backup_directory, files, integrity, wal_markers
from data.database import Database, StorageError, Transaction, connect_database
from data.migration_runner import Migration, run_migrations
from data.migrations import MIGRATIONS
from data.sqlite_jobs import connect_sqlite, run_sqlite_job

log = logging.getLogger(__name__)


@asynccontextmanager
async def open_database(path: Path, migrations: Sequence[Migration] = MIGRATIONS) -> AsyncIterator[Database]:
    """Open the database at `path`, creating or upgrading it as needed. An unusable file is left unmodified."""
    path = files.resolve_writable_path(path)
    in_use_message = (
        f"The database {path} is in use by another copy of the bot. Stop that one, or change HEARTS_DATABASE."
    )
    async with AsyncExitStack() as stack:
        stack.enter_context(files.lock_database(path, in_use_message))
        version = integrity.check_database_usable(path, len(migrations))
        with files.translate_os_errors(path):
            if version is None:
                await _create_database(path, migrations)
                if backup_directory.find_latest_daily_backup(path):
                    log.warning(
                        "%s was missing, so this is a new one. %s", path, backup_directory.format_restore_advice(path)
                    )
            elif wal_markers.is_wal_foreign(path):
                _quarantine_foreign_wal(path)
            files.restrict_file_permissions(
                *(files.get_database_sidecar_path(path, suffix) for suffix in files.FILE_SUFFIXES)
            )
            db = await stack.enter_async_context(connect_database(path))
        if version is not None:
            if version < len(migrations):
                await _back_up_and_upgrade(db, migrations, version)
            if await db.fetch_one("SELECT 1 FROM sqlite_master WHERE name = 'sqlite_sequence'"):
                db.skip_used_ids()
        yield db


async def _create_database(path: Path, migrations: Sequence[Migration]) -> None:
    """Create the file atomically, so that an empty file always indicates corruption."""
    with files.create_staging_path(path) as staging_path:
        try:
            async with connect_sqlite(staging_path, "rwc") as connection:
                await connection.executescript("PRAGMA synchronous = OFF; PRAGMA foreign_keys = ON; BEGIN")
                await run_migrations(tx := Transaction(partial(run_sqlite_job, connection)), migrations, 0)
                await tx.fetch_all(wal_markers.build_wal_marker_update_sql(wal_markers.generate_wal_marker()))
                await connection.executescript("COMMIT; PRAGMA journal_mode = WAL")
        except sqlite3.Error as error:
            raise OSError(0, str(error)) from error
        files.replace_atomically(staging_path, path)


async def _back_up_and_upgrade(db: Database, migrations: Sequence[Migration], version: int) -> None:
    try:
        await db.copy_to(backup_directory.prepare_upgrade_backup_path(db.path, version))
        async with db.transaction() as tx:
            await run_migrations(tx, migrations, version)
    except Exception as error:
        raise StorageError(
            f"The database {db.path} can't be backed up and upgraded ({type(error).__name__}: {error}), and is left"
            " as it was. The release that you had before still opens it."
        ) from None
    await db.try_checkpoint()


def _quarantine_foreign_wal(path: Path) -> None:
    target_path = files.get_database_sidecar_path(backup_directory.prepare_replaced_file_path(path), files.WAL_SUFFIX)
    shutil.move(files.get_database_sidecar_path(path, files.WAL_SUFFIX), target_path)
    files.restrict_file_permissions(target_path)
    files.get_database_sidecar_path(path, files.SHM_SUFFIX).unlink(missing_ok=True)
    log.warning("The log beside %s belonged to another file, and has been moved to %s", path, target_path)
