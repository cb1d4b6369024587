"""Markers that show whether a WAL belongs to its database file.

SQLite applies any WAL that it finds, so a backup copied in next to an old WAL would be corrupted. Every commit
therefore stores a new random marker, along with the previous one. A file's marker is then always in its own WAL.
"""

import secrets
import sqlite3
from contextlib import closing
from pathlib import Path

from data import files

_MARKER_PREFIX = b"\0hearts-stamp\0"
NULL_MARKER = _MARKER_PREFIX + bytes(16)
CREATE_TABLE_SQL = (
    "CREATE TABLE IF NOT EXISTS stamps (id INTEGER PRIMARY KEY CHECK (id = 1), stamp BLOB, previous BLOB) STRICT"
)


def generate_wal_marker() -> bytes:
    return _MARKER_PREFIX + secrets.token_bytes(16)


def build_wal_marker_update_sql(marker: bytes) -> str:
    return (
        f"INSERT INTO stamps VALUES (1, x'{marker.hex()}', x'{NULL_MARKER.hex()}')"
        " ON CONFLICT DO UPDATE SET previous = stamp, stamp = excluded.stamp"
    )


def fetch_wal_marker(db: sqlite3.Connection) -> bytes:
    if not db.execute("SELECT 1 FROM sqlite_master WHERE name = 'stamps'").fetchall():
        return NULL_MARKER
    return next((marker for (marker,) in db.execute("SELECT stamp FROM stamps").fetchall()), NULL_MARKER)


def read_main_file_wal_marker(path: Path) -> bytes | None:
    """Return the marker in the main file at `path`, ignoring its WAL. Return None if the file is unreadable without the
    WAL.
    """
    try:
        with closing(sqlite3.connect(f"{path.as_uri()}?immutable=1", uri=True)) as db:
            db.execute("PRAGMA writable_schema = ON")  # Tolerates the wrong page count of a partial checkpoint.
            return fetch_wal_marker(db)
    except sqlite3.Error:
        return None


def is_wal_foreign(path: Path) -> bool:
    if not files.has_nonempty_wal(path):
        return False
    with path.open("rb") as file:
        if file.read(20)[18:] == b"\1\1":  # The header says that the file isn't in WAL mode, as in a fresh backup.
            return True
    marker, wal_bytes = (
        read_main_file_wal_marker(path),
        files.get_database_sidecar_path(path, files.WAL_SUFFIX).read_bytes(),
    )
    if _MARKER_PREFIX not in wal_bytes:  # Version 1 wrote this WAL, and had no markers.
        return False
    # Read the marker again, because a running bot may have started a new WAL meanwhile.
    return marker is not None and marker not in wal_bytes and marker == read_main_file_wal_marker(path)
