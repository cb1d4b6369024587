"""Erase deleted people from the backups made before upgrades.

A host downgrades by copying such a backup into place, so it keeps its schema and can't depend on the restore journal.
"""

import json
import sqlite3
from contextlib import closing
from pathlib import Path

from data import backup_directory, privacy, restore_journal
from data.restore_journal import RestoreJournal

_UNERASED_SQL = "SELECT id FROM people WHERE discord_id NOT NULL AND id IN (SELECT value FROM json_each(?))"


def erase_deleted_people(path: Path, journal: RestoreJournal) -> None:
    """Erase `journal.deleted` from each upgrade backup.

    Delete a backup whose schema doesn't fit the erasure, and raise OSError if one can't be written.
    """
    for backup in backup_directory.list_upgrade_backups(path) if journal.deleted else ():
        try:
            _erase_from_backup(backup, journal)
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode != sqlite3.SQLITE_ERROR:
                raise OSError(0, f"{backup.name}: {error}") from error
            backup.unlink()
        except sqlite3.DatabaseError:
            continue  # It is corrupt, so no release opens it, and it expires like any other backup.


def _erase_from_backup(backup: Path, journal: RestoreJournal) -> None:
    with closing(sqlite3.connect(f"{backup.as_uri()}?mode=rw", uri=True)) as db, db:
        db.execute("PRAGMA secure_delete = ON")
        # In another database, the same id is someone else.
        if restore_journal.fetch_database_id(db) != journal.database_id:
            return
        if person_ids := db.execute(_UNERASED_SQL, (json.dumps(list(journal.deleted)),)).fetchall():
            for statement in privacy.list_erase_person_statements(db):
                db.executemany(statement, person_ids)
            # Format 1 displays the stored name.
            db.executemany("UPDATE people SET name = 'Someone' WHERE id = ?", person_ids)
