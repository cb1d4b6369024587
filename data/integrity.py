"""Read and validate a database without modifying any of its files, even while the bot is running."""

import shutil
import sqlite3
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from data import backup_directory, files, wal_markers
from data.errors import StorageError

APPLICATION_ID = int.from_bytes(b"HRTS")
WAL_HEADER_BYTES, FIRST_FRAME_TIMEOUT_SECONDS = 32, 0.5
MIN_SQLITE_VERSION = 3, 37  # The first version with STRICT tables.


class CorruptDatabaseError(StorageError):
    """The file is corrupt, empty, or not a SQLite database."""


class WrongApplicationIdError(StorageError):
    """The file is a SQLite database with another program's `application_id`."""


def require_sqlite_version() -> None:
    if sqlite3.sqlite_version_info < MIN_SQLITE_VERSION:
        raise StorageError(
            f"This Python has SQLite {sqlite3.sqlite_version}, "
            f"and Hearts needs {MIN_SQLITE_VERSION[0]}.{MIN_SQLITE_VERSION[1]}"
            " or newer. Upgrade the system, use Docker, or install with `uv tool install --managed-python .`"
        )


@contextmanager
def connect_read_only(path: Path) -> Iterator[sqlite3.Connection]:
    """Yield a connection that modifies no file.

    Plain `mode=ro` would create or rewrite the WAL index, and read a foreign WAL.
    """
    with ExitStack() as stack:
        if (
            not files.get_database_sidecar_path(path, files.WAL_SUFFIX).exists()
            or _has_header_only_wal(path)
            or wal_markers.is_wal_foreign(path)
        ):
            options = "immutable=1"
        elif files.get_database_sidecar_path(path, files.SHM_SUFFIX).exists():
            options = "mode=ro&readonly_shm=1"
        else:  # SQLite must create an index to read the WAL, so open a temporary copy.
            temporary_directory = stack.enter_context(TemporaryDirectory())
            shutil.copy(files.get_database_sidecar_path(path, files.WAL_SUFFIX), temporary_directory)
            path, options = Path(shutil.copy(path, temporary_directory)), "mode=ro"
        yield stack.enter_context(closing(sqlite3.connect(f"{path.as_uri()}?{options}", uri=True)))


def _has_header_only_wal(path: Path) -> bool:
    """Return whether a kill came between the WAL's header and its first frame.

    `readonly_shm` then gives SQLITE_PROTOCOL.
    """
    wal = files.get_database_sidecar_path(path, files.WAL_SUFFIX)
    with suppress(FileNotFoundError):
        if wal.stat().st_size == WAL_HEADER_BYTES:
            time.sleep(FIRST_FRAME_TIMEOUT_SECONDS)  # A running bot syncs the header, and then writes the frame.
            return wal.stat().st_size == WAL_HEADER_BYTES
    return False


def read_validated_schema_version(path: Path, max_version: int) -> int:
    """Return the schema version of `path`, if the file is valid and the version is at most `max_version`.

    Otherwise raise StorageError, whose message is only the problem, such as "is empty".
    """
    if not path.stat().st_size:
        raise CorruptDatabaseError("is empty")
    try:
        with connect_read_only(path) as db:
            [(version, application_id, object_count)] = db.execute(
                "SELECT *, (SELECT count(*) FROM sqlite_master) FROM pragma_user_version, pragma_application_id"
            ).fetchall()
            if not object_count:
                raise CorruptDatabaseError("is empty")
            if application_id != APPLICATION_ID:
                raise WrongApplicationIdError("belongs to another program")
            if version > max_version:
                raise StorageError("was written by a newer release. Upgrade the bot")
            if db.execute("PRAGMA integrity_check(1)").fetchall() != [("ok",)]:
                raise CorruptDatabaseError("is damaged")
    except (sqlite3.Error, UnicodeError) as error:
        code = getattr(error, "sqlite_errorname", "")
        if code.startswith(("SQLITE_BUSY", "SQLITE_CANTOPEN", "SQLITE_READONLY", "SQLITE_PROTOCOL")):
            raise StorageError(f"can't be read just now ({error}). Close any other program that has it open") from None
        raise CorruptDatabaseError(
            "is damaged, or is no database" if code == "SQLITE_NOTADB" else "is damaged"
        ) from None
    return int(version)


def check_database_usable(path: Path, max_version: int) -> int | None:
    """Return the database's schema version, or None if it doesn't exist.

    Raise StorageError, with recovery advice, if it is unusable.
    """
    require_sqlite_version()
    with files.translate_os_errors(path):
        if not path.exists():
            if files.has_nonempty_wal(path):
                raise StorageError(
                    f"The database {path} is missing, but its log {path.name}{files.WAL_SUFFIX} is there. "
                    "Put the database"
                    f" back, or delete the log to start afresh. {backup_directory.format_restore_advice(path)}"
                )
            return None
        try:
            return read_validated_schema_version(path, max_version)
        except CorruptDatabaseError as error:
            raise StorageError(
                f"The database {path} {error}, and is left as it is. To start afresh, move it away or change"
                f" HEARTS_DATABASE. {backup_directory.format_restore_advice(path)}"
            ) from None
        except WrongApplicationIdError as error:
            raise StorageError(f"The database {path} {error}. Set HEARTS_DATABASE to another file.") from None
        except StorageError as error:
            raise StorageError(f"The database {path} {error}.") from None
