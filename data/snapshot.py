"""Write a consistent snapshot of a database to a single file."""

import sqlite3
from contextlib import closing
from pathlib import Path

from data import files, wal_markers


def write_database_snapshot(source: sqlite3.Connection, target_path: Path) -> None:
    """Atomically write a copy of `source` to `target_path`, with owner-only permissions and without panel tokens."""
    with files.create_staging_path(target_path) as staging_path:
        try:
            source.execute("VACUUM INTO ?", (str(staging_path),))
            with closing(sqlite3.connect(staging_path, isolation_level=None)) as db:
                db.execute("PRAGMA synchronous = OFF")
                if db.execute("SELECT 1 FROM sqlite_master WHERE name = 'panels'").fetchall():
                    db.execute("UPDATE panels SET token = NULL")
                db.execute(wal_markers.CREATE_TABLE_SQL)
                # No existing WAL matches the copy.
                db.execute("REPLACE INTO stamps VALUES (1, ?, NULL)", (wal_markers.generate_wal_marker(),))
                db.execute("VACUUM")  # This removes the tokens from free pages.
        except sqlite3.OperationalError as error:
            raise OSError(0, str(error)) from error
        files.replace_atomically(staging_path, target_path)
