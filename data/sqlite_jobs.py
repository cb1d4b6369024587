"""Running several statements in one round trip to an aiosqlite connection's thread.

A round trip takes at least one iteration of the event loop, which is slow under load. If each statement of a
transaction took one, with the write lock held throughout, the writer would limit the whole bot's throughput.
"""

import sqlite3
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, override

import aiosqlite

type Job[T] = Callable[[sqlite3.Connection], T]

_RUN_JOBS_SENTINEL = "-- run jobs"


class _SqliteJobConnection(sqlite3.Connection):
    """A `factory` for `sqlite3.connect`. aiosqlite calls its `executemany` in the connection's thread."""

    @override
    def executemany(self, sql: str, parameters: Iterable[Any], /) -> sqlite3.Cursor:
        if sql != _RUN_JOBS_SENTINEL:
            return super().executemany(sql, parameters)
        for (job,) in parameters:
            job(self)
        return self.cursor()


def connect_sqlite(path: Path, mode: str, busy_timeout_seconds: float = 0) -> aiosqlite.Connection:
    uri = f"{path.as_uri()}?mode={mode}"
    return aiosqlite.connect(uri, uri=True, timeout=busy_timeout_seconds, autocommit=True, factory=_SqliteJobConnection)


async def run_sqlite_job[T](connection: aiosqlite.Connection, job: Job[T]) -> T:
    """Return `job`'s result. Jobs run in the order of the calls, and cancelling the caller doesn't stop one."""
    results: list[T] = []
    await connection.executemany(_RUN_JOBS_SENTINEL, [[lambda sqlite: results.append(job(sqlite))]])
    return results[0]
