"""Background maintenance of a running bot's files: checkpoints, daily backups, and stopping if a file is replaced."""

import asyncio
import logging
import time
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from datetime import date
from math import inf
from pathlib import Path

from data import backup_directory, days, restore_journal, upgrade_backups
from data.connection import open_database
from data.database import CORRUPT_REASON, Database, StorageError

log = logging.getLogger(__name__)
HEALTH_CHECK_INTERVAL_SECONDS = 1
CHECKPOINT_INTERVAL_SECONDS = 20  # The main file is never much further than this behind its WAL.
BLOCKED_WARNING_SECONDS = 60  # Log a warning when a reader has blocked checkpoints for this long.
BACKUP_INTERVAL_SECONDS = 600  # An attempt writes nothing once the day's backup exists.
_BLOCKED_WARNING = (
    "%s can't be brought up to date, nor deleted data overwritten. Close any other program that is reading it."
)


@asynccontextmanager
async def open_database_with_restore_journal(path: Path) -> AsyncIterator[Database]:
    """Open the database and apply the restore journal, in case the file was replaced with a backup."""
    async with open_database(path) as db:
        journal = restore_journal.load_restore_journal(
            db.path, (await db.run_in_snapshot(restore_journal.build_restore_journal)).database_id
        )
        with suppress(OSError):  # The next checkpoint reports an unwritable directory.
            if journal and await restore_journal.apply_restore_journal(db, journal):
                backup_directory.create_data_deletion_marker(db.path, backup_directory.get_utc_date())
        yield db


async def run_database_maintenance(db: Database, on_backup: Callable[[str | None], None] = lambda _: None) -> None:
    """Run health checks, checkpoints and daily backups until cancelled.

    Raise StorageError, with a message for the host, if the bot must stop. `on_backup` is called after each attempt at
    the daily backup, with its error or None.
    """
    with suppress(StorageError):
        # The secret ties a backup to this database, so the first backup must hold it.
        await days.get_or_create_daily_deal_secret(db)
    backup_task = asyncio.create_task(_run_backup_loop(db, on_backup))
    checkpoint_at, erasure_count = 0.0, db.erasure_count
    warn_at = time.monotonic() + BLOCKED_WARNING_SECONDS
    try:
        while True:
            with suppress(StorageError):
                await db.check_health()
            if db.fatal_error:
                raise StorageError(await _prepare_shutdown_message(db))
            if db.is_checkpoint_pending or db.erasure_count != erasure_count or time.monotonic() >= checkpoint_at:
                checkpoint_at, erasure_count = time.monotonic() + CHECKPOINT_INTERVAL_SECONDS, db.erasure_count
                await checkpoint_and_save_journal(db)
            if not db.is_checkpoint_pending:
                warn_at = time.monotonic() + BLOCKED_WARNING_SECONDS
            elif time.monotonic() >= warn_at:
                warn_at = inf
                log.warning(_BLOCKED_WARNING, db.path)
            await asyncio.sleep(HEALTH_CHECK_INTERVAL_SECONDS)
    except asyncio.CancelledError:
        await checkpoint_and_save_journal(db)
        raise
    finally:
        backup_task.cancel()


async def checkpoint_and_save_journal(db: Database) -> None:
    """Checkpoint the WAL, write the restore journal, and erase deleted people from the upgrade backups.

    The journal's data is read before the checkpoint, so that it never holds changes missing from the main file.
    """
    try:
        journal = await db.run_in_snapshot(restore_journal.build_restore_journal)
        await db.checkpoint_wal()
        await asyncio.to_thread(restore_journal.save_restore_journal, db.path, journal)
        await asyncio.to_thread(upgrade_backups.erase_deleted_people, db.path, journal)
    except (StorageError, OSError) as error:
        if not db.fatal_error:
            directory = backup_directory.get_backup_directory(db.path)
            log.warning("Couldn't update %s or its backup directory %s: %s", db.path, directory, error)


async def create_daily_backup(db: Database, today: date) -> str | None:
    """Make the backup for `today` unless it exists. Return the error, or None on success."""
    try:
        try:
            if not (backup_path := backup_directory.prepare_daily_backup_path(db.path, today)).exists():
                await db.copy_to(backup_path)
        finally:
            if not db.fatal_error:  # After a fatal error, the backups may be the only copies.
                backup_directory.prune_backups(db.path, today)
    except (StorageError, OSError) as error:
        log.warning("Today's backup couldn't be made in %s (%s)", backup_directory.get_backup_directory(db.path), error)
        return str(error)
    return None


async def _run_backup_loop(db: Database, on_backup: Callable[[str | None], None]) -> None:
    while True:
        on_backup(await create_daily_backup(db, backup_directory.get_utc_date()))
        await asyncio.sleep(BACKUP_INTERVAL_SECONDS)


async def _prepare_shutdown_message(db: Database) -> str:
    prefix = f"The bot has stopped, because the database {db.path} {db.fatal_error}."
    if db.fatal_error == CORRUPT_REASON:
        return f"{prefix} {backup_directory.format_restore_advice(db.path)}"
    with suppress(StorageError, OSError):
        if saved_path := await db.save_orphaned_file():
            restore_journal.save_restore_journal(
                db.path, await db.run_in_snapshot(restore_journal.build_restore_journal)
            )
            return f"{prefix} All play until now is in {saved_path}, which `hearts restore` can put back."
    return f"{prefix} Start it again to play on with what is there now."
