"""`hearts check` and `hearts backup`. Both can run while the bot does, and modify none of its files."""

import sqlite3
from pathlib import Path
from typing import NamedTuple

from data import files, integrity
from data.errors import StorageError
from data.migrations import MIGRATIONS
from data.snapshot import write_database_snapshot


class DatabaseSummary(NamedTuple):
    match_count: int
    unfinished_count: int


async def check_database(path: Path) -> DatabaseSummary | None:
    """Return the match counts of the database at `path`, or None if it doesn't exist.

    Raise StorageError if the bot couldn't use it.
    """
    path = files.resolve_writable_path(path)
    if integrity.check_database_usable(path, len(MIGRATIONS)) is None:
        return None
    with integrity.connect_read_only(path) as db:
        [counts] = db.execute("SELECT count(*), count(due_at) FROM matches").fetchall()
    return DatabaseSummary(*counts)


async def create_backup(path: Path, backup_path: Path) -> None:
    """Atomically write a snapshot of the database at `path` to `backup_path`, without the panels' tokens."""
    path = files.resolve_database_path(path)
    try:
        if files.is_database_file(path, backup_path):
            raise StorageError(f"{backup_path} is part of the live database. Give the backup another name.")
        if backup_path.exists() or backup_path.is_symlink():
            raise StorageError(
                f"{backup_path} exists already, and is left as it is. Give the backup a new file's name."
            )
        if integrity.check_database_usable(path, len(MIGRATIONS)) is None:
            raise StorageError(f"There is no database at {path}. Set HEARTS_DATABASE to the bot's.")
        with integrity.connect_read_only(path) as db:
            write_database_snapshot(db, backup_path.absolute())
    except (OSError, sqlite3.Error) as error:
        cause = error.strerror if isinstance(error, OSError) else error
        raise StorageError(f"The backup {backup_path} can't be written ({cause}). Choose another place.") from None
