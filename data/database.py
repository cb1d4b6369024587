"""One SQLite file in WAL mode, with one connection for writing and one for reading."""

import asyncio
import sqlite3
from collections.abc import AsyncIterator, Callable, Coroutine, Iterator
from contextlib import AsyncExitStack, asynccontextmanager, closing, contextmanager, suppress
from functools import partial, wraps
from pathlib import Path
from typing import Any, Concatenate

import aiosqlite

from data import backup_directory, ids, wal_markers
from data.errors import StorageError
from data.file_monitor import DatabaseFileMonitor
from data.snapshot import write_database_snapshot
from data.sqlite_jobs import Job, connect_sqlite, run_sqlite_job
from data.transaction import SqlRow, Transaction

__all__ = ["Database", "SqlRow", "StorageError", "Transaction", "with_read_snapshot"]

BUSY_TIMEOUT_SECONDS = 1  # Every table waits behind the writer, so a locked file must fail fast.
REPLACED_REASON, CORRUPT_REASON = "was replaced or removed", "is damaged"
DURABLE_SYNCHRONOUS = "FULL"
AUTOCHECKPOINT_PAGES = 1000  # SQLite's default.
# `journal_size_limit` truncates the WAL when it is reused, so that it holds no stale marker.
_PRAGMAS = """
    PRAGMA journal_mode = WAL; PRAGMA journal_size_limit = 0; PRAGMA fullfsync = ON;
    PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON; SELECT count(*) FROM sqlite_master;
"""


class _ConnectionLock:
    """A lock whose release wakes every waiter at once. `asyncio.Lock` wakes one per iteration of the event loop."""

    def __init__(self) -> None:
        self._unlocked = asyncio.Event()
        self._unlocked.set()

    async def wait_until_unlocked(self) -> None:
        while not self._unlocked.is_set():
            await self._unlocked.wait()

    async def __aenter__(self) -> None:
        await self.wait_until_unlocked()
        self._unlocked.clear()

    async def __aexit__(self, *_: object) -> None:
        self._unlocked.set()


class Database:
    """An open database.

    A connection is locked only for work of several round trips; a single job waits until it is unlocked.
    """

    def __init__(self, path: Path, writer: aiosqlite.Connection, reader: aiosqlite.Connection, marker: bytes) -> None:
        self.path, self._writer, self._reader = path, writer, reader
        self.fatal_error = ""  # Once this is set, all writes fail and the bot must stop.
        self.is_checkpoint_pending = False  # A checkpoint was requested, but another process was reading.
        self.erasure_count = 0  # An increase triggers an immediate write of the restore journal.
        self._file_monitor = DatabaseFileMonitor(path, marker)
        self._write_lock, self._read_lock = _ConnectionLock(), _ConnectionLock()
        self._snapshot_task: asyncio.Task[object] | None = None
        self._marked_change_count = 0
        self._id_floor = self._stored_id_floor = 0

    @asynccontextmanager
    async def transaction(self, durable: bool = True) -> AsyncIterator[Transaction]:
        """Commit on exit. With `durable` false the commit isn't synced, so it survives a kill but not a power failure.

        The writer is locked from the first read, so a write-only transaction blocks no other.
        """
        has_begun = False

        async def run_read[T](job: Job[T]) -> T:
            nonlocal has_begun
            if not has_begun:
                await stack.enter_async_context(self._write_lock)
                has_begun, job = True, partial(self._begin_transaction, durable, job)
            return await run_sqlite_job(self._writer, job)

        async with AsyncExitStack() as stack:
            stack.enter_context(self._translate_errors())
            try:
                yield (tx := Transaction(run_read))
            except BaseException:
                if has_begun:
                    await run_sqlite_job(self._writer, _rollback_transaction)
                raise
        # There is no suspension point between releasing the lock and queueing this job, so no other job can interleave.
        job = tx.prepend_writes(lambda _: None)
        await self._run_on_writer(
            partial(self._commit_transaction, job if has_begun else partial(self._begin_transaction, durable, job))
        )

    async def execute_write(self, sql: str, *values: object, durable: bool = True) -> list[SqlRow]:
        """Run one statement as a transaction of its own, and return the rows of its RETURNING clause."""
        job = partial(self._begin_transaction, durable, lambda sqlite: sqlite.execute(sql, values).fetchall())
        return await self._run_on_writer(partial(self._commit_transaction, job))

    async def replace_row(self, table: str, /, *, durable: bool = True, **columns: object) -> None:
        async with self.transaction(durable) as tx:
            tx.replace_row(table, **columns)

    @asynccontextmanager
    async def open_snapshot(self) -> AsyncIterator[None]:
        """Give all of this task's reads one consistent snapshot.

        Other tasks' reads block until exit, so only read inside.
        """
        if self._snapshot_task is asyncio.current_task():
            yield
            return
        async with self._read_lock:
            self._snapshot_task = asyncio.current_task()
            try:
                await self.fetch_all("BEGIN")
                yield
            finally:
                self._snapshot_task = None
                await run_sqlite_job(self._reader, _rollback_transaction)

    async def fetch_all(self, sql: str, *values: object) -> list[SqlRow]:
        return await self._run_on_reader(lambda sqlite: sqlite.execute(sql, values).fetchall())

    async def fetch_one(self, sql: str, *values: object) -> SqlRow | None:
        return next(iter(await self.fetch_all(sql, *values)), None)

    async def run_in_snapshot[T](self, job: Job[T]) -> T:
        """Run `job` on a snapshot, in one round trip to the reader's thread.

        This blocks other reads far less than `open_snapshot`.
        """

        def run_in_savepoint(sqlite: sqlite3.Connection) -> T:
            sqlite.execute("SAVEPOINT inspect")
            try:
                return job(sqlite)
            finally:
                if sqlite.in_transaction:
                    sqlite.execute("RELEASE inspect")

        return await self._run_on_reader(run_in_savepoint)

    def skip_used_ids(self, floor: int = 0) -> None:
        """Make new ids exceed `floor` and the current time in milliseconds.

        This is stored just before the next transaction.
        """
        self._id_floor = max(self._id_floor, floor, ids.get_time_based_min_id())

    async def check_health(self) -> None:
        """Raise StorageError if `fatal_error` is set, or if the file or its WAL has been replaced."""
        await self._run_on_writer(lambda _: self._check_health())

    async def checkpoint_wal(self) -> None:
        """Checkpoint and truncate the WAL, which SQLite's automatic checkpoints do only once it is large."""
        async with self._write_lock, self._read_lock:
            await run_sqlite_job(self._reader, lambda _: None)  # A read in progress would make the checkpoint partial.
            self.is_checkpoint_pending = True
            with self._translate_errors():
                await run_sqlite_job(self._writer, self._run_checkpoint)

    async def try_checkpoint(self) -> None:
        """Checkpoint the WAL, suppressing StorageError. On failure `is_checkpoint_pending` stays set."""
        with suppress(StorageError):
            await self.checkpoint_wal()

    async def purge_deleted_rows(self) -> None:
        """Count an erasure and try a checkpoint, because deleted rows stay in the file and its WAL until then."""
        self.erasure_count += 1
        await self.try_checkpoint()

    async def copy_to(self, backup_path: Path) -> None:
        """Write a backup to `backup_path` without blocking other work. Raise OSError if it can't be written."""

        def write_backup() -> None:
            with closing(sqlite3.connect(f"{self.path.as_uri()}?mode=ro", uri=True)) as source:
                write_database_snapshot(source, backup_path)

        await self.check_health()
        try:  # A checkpoint during this long read would be partial, leaving the file invalid without its WAL.
            await self._writer.execute_fetchall("PRAGMA wal_autocheckpoint = 0")
            with self._translate_errors():
                await asyncio.to_thread(write_backup)
        finally:
            await self._writer.execute_fetchall(f"PRAGMA wal_autocheckpoint = {AUTOCHECKPOINT_PAGES}")

    async def save_orphaned_file(self) -> Path | None:
        """If `self.path` was unlinked or has another inode, copy the open database to the backup directory.

        Return the copy's path, or None if the file is in place. Closing the connection would discard the data.
        """
        if not self._file_monitor.is_file_moved():
            return None
        backup_path = backup_directory.prepare_replaced_file_path(self.path)
        await self._run_on_writer(lambda source: write_database_snapshot(source, backup_path))
        return backup_path

    async def close(self) -> None:
        """Close both connections, without a checkpoint if the file is replaced or corrupt.

        SQLite checkpoints when the last connection closes, unless that one is read-only.
        """
        with suppress(StorageError):
            await self.check_health()
        skip_checkpoint = self.fatal_error in (REPLACED_REASON, CORRUPT_REASON)
        for connection in (self._writer, self._reader) if skip_checkpoint else (self._reader, self._writer):
            await connection.close()

    async def _run_on_reader[T](self, job: Job[T]) -> T:
        if self._snapshot_task is not asyncio.current_task():
            await self._read_lock.wait_until_unlocked()
        with self._translate_errors():
            return await run_sqlite_job(self._reader, job)

    async def _run_on_writer[T](self, job: Job[T]) -> T:
        await self._write_lock.wait_until_unlocked()
        with self._translate_errors():
            return await run_sqlite_job(self._writer, job)

    @contextmanager
    def _translate_errors(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.DatabaseError as error:
            name = getattr(error, "sqlite_errorname", "")
            if name.startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB")):
                self.fatal_error = self.fatal_error or CORRUPT_REASON
            elif name == "SQLITE_IOERR_FSYNC":  # A retry could report success for data that the kernel has dropped.
                self.fatal_error = self.fatal_error or f"couldn't be written to the disk: {error}"
            elif isinstance(error, sqlite3.OperationalError):
                raise StorageError(str(error)) from error
            else:
                raise
            raise StorageError(f"the database {self.fatal_error}") from error

    # The remaining methods run in the writer's thread.

    def _check_health(self) -> None:
        if self._file_monitor.is_file_replaced():  # This overrides `CORRUPT_REASON`, which a replaced file also causes.
            self.fatal_error = REPLACED_REASON
        elif not self.fatal_error and self._file_monitor.is_wal_replaced():
            self.fatal_error = "lost its log"
        if self.fatal_error:
            raise StorageError(f"the database {self.fatal_error}")

    def _begin_transaction[T](self, durable: bool, job: Job[T], sqlite: sqlite3.Connection) -> T:
        self._check_health()
        if (floor := self._id_floor) > self._stored_id_floor:
            script = f"BEGIN IMMEDIATE; {ids.build_skip_used_ids_sql(floor)}"
            self._commit_transaction(lambda _: sqlite.executescript(script), sqlite)
            self._stored_id_floor = floor
        sqlite.executescript(f"PRAGMA synchronous = {DURABLE_SYNCHRONOUS if durable else 'NORMAL'}; BEGIN IMMEDIATE")
        return job(sqlite)

    def _commit_transaction[T](self, job: Job[T], sqlite: sqlite3.Connection) -> T:
        try:
            result = job(sqlite)
            if sqlite.total_changes == self._marked_change_count:  # A new marker would cost a write and a sync.
                sqlite.execute("COMMIT")
            else:
                sqlite.executescript(
                    f"{wal_markers.build_wal_marker_update_sql(marker := wal_markers.generate_wal_marker())}; COMMIT"
                )
                self._file_monitor.latest_marker, self._marked_change_count = marker, sqlite.total_changes
        finally:
            _rollback_transaction(sqlite)
        return result

    def _run_checkpoint(self, sqlite: sqlite3.Connection) -> None:
        self._check_health()
        if sqlite.execute("PRAGMA wal_autocheckpoint").fetchall() == [(0,)]:  # See `copy_to`.
            return
        sqlite.execute("PRAGMA busy_timeout = 0")  # No table may wait for another process's reader.
        try:
            [(is_busy, _, _)] = sqlite.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchall()
        finally:
            sqlite.execute(f"PRAGMA busy_timeout = {BUSY_TIMEOUT_SECONDS * 1000}")
        self.is_checkpoint_pending = bool(is_busy)


def _rollback_transaction(sqlite: sqlite3.Connection) -> None:
    if sqlite.in_transaction:
        sqlite.execute("ROLLBACK")


def with_read_snapshot[**P, T](
    query_function: Callable[Concatenate[Database, P], Coroutine[Any, Any, T]],
) -> Callable[Concatenate[Database, P], Coroutine[Any, Any, T]]:
    """Decorate `query_function` to run in one snapshot, so that its statements never see part of a concurrent save."""

    @wraps(query_function)
    async def run_query(db: Database, /, *args: P.args, **kwargs: P.kwargs) -> T:
        async with db.open_snapshot():
            return await query_function(db, *args, **kwargs)

    return run_query


@asynccontextmanager
async def connect_database(path: Path) -> AsyncIterator[Database]:
    async with AsyncExitStack() as stack:
        try:
            writer = await stack.enter_async_context(connect_sqlite(path, "rw", BUSY_TIMEOUT_SECONDS))
            await writer.executescript(_PRAGMAS)
            reader = await stack.enter_async_context(connect_sqlite(path, "ro", BUSY_TIMEOUT_SECONDS))
            marker = await run_sqlite_job(reader, wal_markers.fetch_wal_marker)
        except sqlite3.Error as error:
            raise OSError(0, str(error)) from error
        stack.push_async_callback((db := Database(path, writer, reader, marker)).close)
        yield db
