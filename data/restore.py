"""`hearts restore`: replace the database with a backup."""

import os
import shutil
import sqlite3
from contextlib import suppress
from dataclasses import replace
from functools import reduce
from pathlib import Path
from typing import NamedTuple

from data import backup_directory, days, files, former_ids, integrity, restore_journal
from data.connection import open_database
from data.database import StorageError
from data.migrations import MIGRATIONS
from data.restore_journal import RestoreJournal
from data.snapshot import write_database_snapshot
from hearts.record import PersonId


class RestoreResult(NamedTuple):
    set_aside_path: Path | None  # Where the replaced files were copied.
    is_journal_applied: bool


def get_restore_target(path: Path, backup: Path) -> Path:
    """Return the database that `backup` should replace.

    That is the playground's for its automatic backups, and otherwise `path`.
    """
    playground_path = files.get_playground_database_path(path)
    is_playground_backup = Path(os.path.realpath(backup)).parent == backup_directory.get_backup_directory(
        Path(os.path.realpath(playground_path))
    )
    return playground_path if is_playground_backup else path


async def restore_backup(path: Path, backup: Path, allow_missing_journal: bool = False) -> RestoreResult:
    """Replace the database at `path` with `backup`. No existing file is modified until its replacement is ready.

    Raise StorageError if no journal records the deletions since the backup, unless `allow_missing_journal` is set.
    """
    integrity.require_sqlite_version()
    path, backup = files.resolve_writable_path(path), _validate_backup(backup)
    if files.is_database_file(path, backup):
        raise StorageError(
            f"{backup} is the live database itself. "
            f"Name a backup, such as one in {backup_directory.get_backup_directory(path)}."
        )
    files.require_same_file_owner(path, files.get_database_sidecar_path(path, files.LOCK_SUFFIX), *path.parents)
    with files.lock_database(path, f"The bot is running on {path}. Stop it, and then restore."):
        try:
            current_journal = await _build_current_restore_journal(path)
            with files.create_staging_path(path) as staging_path:
                with integrity.connect_read_only(backup) as source:
                    write_database_snapshot(source, staging_path)
                is_journal_applied = await _apply_restore_journals(
                    path, backup, staging_path, current_journal, allow_missing_journal
                )
                set_aside_path = _back_up_replaced_database(path)
                files.replace_atomically(staging_path, path)
        except (OSError, sqlite3.Error) as error:
            cause = error.strerror if isinstance(error, OSError) else error
            raise StorageError(f"{backup} couldn't be restored ({cause}). Is there room on the disk?") from None
    return RestoreResult(set_aside_path, is_journal_applied)


def _validate_backup(backup: Path) -> Path:
    try:
        if not backup.is_file():
            raise StorageError("isn't a file" if backup.exists() else "doesn't exist")
        backup.open("rb").close()
        integrity.read_validated_schema_version(backup.resolve(), len(MIGRATIONS))
    except OSError as error:
        raise StorageError(f"The backup {backup} can't be read ({error.strerror}). Nothing has changed.") from None
    except StorageError as storage_error:
        raise StorageError(f"The backup {backup.absolute()} {storage_error}. Nothing has changed.") from None
    return backup.resolve()


async def _build_current_restore_journal(path: Path) -> RestoreJournal | None:
    if not path.exists():
        return None
    try:
        if integrity.read_validated_schema_version(path, len(MIGRATIONS)) < len(MIGRATIONS):
            with files.create_staging_path(path) as staging_path:
                with integrity.connect_read_only(path) as source:
                    write_database_snapshot(source, staging_path)
                async with open_database(staging_path) as upgraded:
                    return await upgraded.run_in_snapshot(restore_journal.build_restore_journal)
    except integrity.WrongApplicationIdError as storage_error:
        raise StorageError(f"The database {path} {storage_error}. Set HEARTS_DATABASE to the bot's.") from None
    except StorageError:
        pass  # The file is corrupt or from a newer release, and may still be partly readable.
    with suppress(sqlite3.Error, ValueError, TypeError), integrity.connect_read_only(path) as source:
        return restore_journal.salvage_restore_journal(source)
    return None


async def _apply_restore_journals(
    path: Path, backup: Path, staging_path: Path, current_journal: RestoreJournal | None, allow_missing_journal: bool
) -> bool:
    """Apply this database's journals to `staging_path`, and return whether there were any.

    An unrelated database's journal is ignored, because its ids refer to other people.
    """
    async with open_database(staging_path) as db:
        backup_state = await db.run_in_snapshot(restore_journal.build_restore_journal)
        database_id = backup_state.database_id
        journal_path = backup_directory.get_restore_journal_path(path, database_id)
        # On a new machine, the old backup directory may be anywhere.
        loaded_journals = map(
            restore_journal.load_restore_journal_file, sorted({journal_path, backup.with_name(journal_path.name)})
        )
        matching_journals = [
            candidate
            for candidate in (*loaded_journals, current_journal)
            if candidate and candidate.database_id == database_id
        ]
        if not (matching_journals or allow_missing_journal):
            raise StorageError(
                f"Nothing here says who has deleted their data since {backup} was made, so it could bring them back."
                f" Put the bot's folder of backups at {backup_directory.get_backup_directory(path)}, "
                "and restore again. If that folder"
                " is lost, add --without-notes. Nothing has changed."
            )
        journal = reduce(RestoreJournal.merge, matching_journals) if matching_journals else backup_state
        journal = replace(journal, deleted=journal.deleted | _find_deletions_in_sibling_backups(backup, database_id))
        await restore_journal.apply_restore_journal(db, journal)
        if current_journal and current_journal.database_id == database_id:
            with suppress(sqlite3.Error), integrity.connect_read_only(path) as source:
                await former_ids.insert_missing_former_person_ids(db, former_ids.fetch_person_hashes(source))
        # Each open tournament's card may have been edited since, so its stored digest is stale.
        await db.execute_write(
            "UPDATE tournament_posts SET shown = 0 WHERE message AND tournament IN"
            " (SELECT id FROM tournaments WHERE NOT wound_up)"
        )
        db.skip_used_ids(current_journal.last_id if current_journal else 0)
        # Any write stores the id floor, and the journal's file name depends on this secret.
        await days.get_or_create_daily_deal_secret(db)
        restore_journal.save_restore_journal(
            path, journal := journal.merge(await db.run_in_snapshot(restore_journal.build_restore_journal))
        )
    if journal.deleted:  # The file about to be set aside may predate a deletion.
        backup_directory.create_data_deletion_marker(path, backup_directory.get_utc_date())
    return bool(matching_journals)


def _find_deletions_in_sibling_backups(backup: Path, database_id: str) -> frozenset[PersonId]:
    """Return the people who are deleted in any backup of `database_id` in `backup`'s directory.

    The host may have kept nothing else.
    """
    deleted: frozenset[PersonId] = frozenset()
    for sibling_path in backup.parent.glob("*") if database_id else ():
        if sibling_path.suffix == backup.suffix and sibling_path.is_file():
            with suppress(OSError, sqlite3.Error, TypeError), integrity.connect_read_only(sibling_path) as db:
                if restore_journal.fetch_database_id(db) == database_id:
                    deleted |= restore_journal.fetch_deleted_people(db)
    return deleted


def _back_up_replaced_database(path: Path) -> Path | None:
    """Copy the database and its WAL to the backup directory, and return the copy's path, or None if neither exists.

    The file is copied rather than moved, so that a crash never leaves `path` missing.
    """
    target_path = (
        backup_directory.prepare_replaced_file_path(path) if path.exists() or files.has_nonempty_wal(path) else None
    )
    for suffix in "", files.WAL_SUFFIX:
        if target_path and files.get_database_sidecar_path(path, suffix).exists():
            with files.create_staging_path(target_path) as staging_path:
                files.replace_atomically(
                    Path(shutil.copyfile(files.get_database_sidecar_path(path, suffix), staging_path)),
                    files.get_database_sidecar_path(target_path, suffix),
                )
    for suffix in files.WAL_SUFFIX, files.SHM_SUFFIX, files.JOURNAL_SUFFIX:
        files.get_database_sidecar_path(path, suffix).unlink(missing_ok=True)
    return target_path
