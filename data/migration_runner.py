"""Migrate a database to this release's schema, in one transaction."""

import sqlite3
from collections.abc import Awaitable, Callable, Iterator, Sequence
from typing import NamedTuple

from data import wal_markers
from data.integrity import APPLICATION_ID
from data.transaction import Transaction

type UpgradeStep = Callable[[Transaction], Awaitable[None]]


class RecalculationMigration(NamedTuple):
    """A migration that recomputes derived rows with the current code. That needs the latest schema, so it runs last."""

    step: UpgradeStep


# A plain function is for what SQL can't do, and must call no other project code.
type Migration = str | UpgradeStep | RecalculationMigration


async def run_migrations(tx: Transaction, migrations: Sequence[Migration], version: int) -> None:
    tx.execute(wal_markers.CREATE_TABLE_SQL)
    recalculations = []
    for migration in migrations[version:]:
        if isinstance(migration, str):
            for statement in _split_sql_statements(migration):
                tx.execute(statement)
        elif isinstance(migration, RecalculationMigration):
            recalculations.append(migration.step)
        else:
            await migration(tx)
    for step in dict.fromkeys(recalculations):  # Two releases may list the same recalculation.
        await step(tx)
    tx.execute(f"PRAGMA application_id = {APPLICATION_ID}")
    tx.execute(f"PRAGMA user_version = {len(migrations)}")


def _split_sql_statements(script: str) -> Iterator[str]:
    """Yield each statement of `script`. Running it with `executescript` would commit the earlier migrations."""
    statement = ""
    for part in script.split(";"):
        statement += f"{part};"
        if sqlite3.complete_statement(statement):
            yield statement
            statement = ""
    yield statement  # A trailing comment, or a syntax error for SQLite to report.
