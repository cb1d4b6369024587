"""A tournament's record of each of its tables, written in the transaction that stores the table's change."""

from dataclasses import replace

from data.database import Database, Transaction
from data.tournaments.store import TABLE_ADAPTER
from hearts.table.state import Table
from hearts.tournament.state import TournamentTable
from hearts.tournament.tables import summarize_tournament_table


def has_table_progress_changed(before: Table, after: Table) -> bool:
    """Return whether, between `before` and `after`, a hand was dealt or finished, someone left, or the table ended."""

    def get_progress(table: Table) -> object:
        return len(table.records), bool(table.records) and table.board.over, table.left, table.over

    return get_progress(before) != get_progress(after)


def record_tournament_table_change(tx: Transaction, before: Table, after: Table) -> None:
    """Update the tournament's record of `after`.

    The record is immutable once the tournament closes or the table is abandoned.
    """
    assert after.tournament
    tournament = after.tournament.id
    if after.sealed_until != before.sealed_until:
        for person in filter(None, after.records[0].people):
            tx.execute(
                "UPDATE hand_outcomes SET sealed_until = ? WHERE person = ? AND match = ?",
                *(after.sealed_until, person, after.id),
            )
    if not has_table_progress_changed(before, after):
        return
    _write_tournament_table(tx, tournament, summarize_tournament_table(after))
    for person in after.left - before.left:
        tx.execute("UPDATE entrants SET withdrawn = 1 WHERE tournament = ? AND person = ?", tournament, person)


async def abandon_tournament_table(db: Database, tournament: int, tournament_table: TournamentTable) -> None:
    """Mark `tournament_table`, whose match can't be loaded, as over."""
    async with db.transaction() as tx:
        _write_tournament_table(tx, tournament, replace(tournament_table, over=True))


def _write_tournament_table(tx: Transaction, tournament: int, tournament_table: TournamentTable) -> None:
    tx.execute(
        "INSERT INTO sittings (match, tournament, state) SELECT ?, id, ? FROM tournaments"
        " WHERE id = ? AND ended_at IS NULL"
        " ON CONFLICT DO UPDATE SET state = excluded.state WHERE NOT json_extract(state, '$.over')",
        *(tournament_table.match, TABLE_ADAPTER.dump_json(tournament_table).decode(), tournament),
    )
