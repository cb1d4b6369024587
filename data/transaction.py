"""A transaction with buffered writes."""

from collections.abc import Awaitable, Callable, Collection, Sequence
from sqlite3 import Connection
from typing import Any

from data.sqlite_jobs import Job

SqlRow = Any


class Transaction:
    """Buffers writes until a read or the commit needs them, so that they take no round trip of their own."""

    def __init__(self, run_job: Callable[[Job[Any]], Awaitable[Any]]) -> None:
        self._run_job = run_job
        self._pending: list[tuple[str, Sequence[object]]] = []

    def execute(self, sql: str, *values: object) -> None:
        self._pending.append((sql, values))

    def insert_row(self, table: str, /, **columns: object) -> None:
        self.execute(f"INSERT {_format_into_clause(table, columns)}", *columns.values())

    def replace_row(self, table: str, /, **columns: object) -> None:
        self.execute(f"REPLACE {_format_into_clause(table, columns)}", *columns.values())

    async def fetch_all(self, sql: str, *values: object) -> list[SqlRow]:
        return await self.run_in_snapshot(lambda sqlite: sqlite.execute(sql, values).fetchall())

    async def run_in_snapshot[T](self, job: Job[T]) -> T:
        """Run `job` in SQLite's thread, after the buffered writes."""
        result: T = await self._run_job(self.prepend_writes(job))
        return result

    def prepend_writes[T](self, job: Job[T]) -> Job[T]:
        """Empty the buffer, and return a job that executes its statements and then `job`."""
        statements, self._pending = self._pending, []

        def run_writes_and_job(sqlite: Connection) -> T:
            for statement in statements:
                sqlite.execute(*statement)
            return job(sqlite)

        return run_writes_and_job


def format_sql_placeholders(values: Collection[object]) -> str:
    return ", ".join("?" * len(values))


def _format_into_clause(table: str, columns: Collection[str]) -> str:
    """Return an `INTO ... VALUES` clause that names `columns`, so that a migration can add a column."""
    return f"INTO {table} ({', '.join(columns)}) VALUES ({format_sql_placeholders(columns)})"
