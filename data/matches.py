"""Storage for tables, with their deals and logs."""

from collections.abc import Sequence
from dataclasses import fields, replace
from functools import partial
from sqlite3 import Connection
from typing import NamedTuple

from pydantic import TypeAdapter

from data import outcomes, serialization
from data.database import Database, SqlRow, Transaction
from data.modes import build_match_mode_sql_condition
from data.tournaments import table_records
from hearts.hand import Hand
from hearts.record import HandRecord, PersonId
from hearts.rules import Direction, Scores
from hearts.table.mode import TableMode
from hearts.table.schedule import LOBBY_TTL_SECONDS, get_next_table_task
from hearts.table.state import PublicTableState, Table

_STATE_ADAPTER = TypeAdapter(PublicTableState)


class CorruptMatchError(Exception):
    """A match's rows can't be deserialized. The message is only the cause's type name, so it can't reveal a card."""


class UnfinishedMatch(NamedTuple):
    id: int
    channel: int
    mode: TableMode


class StoredMatch(NamedTuple):
    """A match's raw rows.

    Fetching them is fast; `deserialize_match_table` does the slow part, which is to replay every hand.
    """

    state: str
    hands: Sequence[SqlRow]
    actions: Sequence[SqlRow]
    tournament_deals: Sequence[SqlRow]


async def create_match(db: Database, table: Table) -> Table:
    async with db.transaction() as tx:
        return await insert_match(tx, table)


async def insert_match(tx: Transaction, table: Table) -> Table:
    """Insert a new `table` within `tx`, and return it with its id set."""
    [(match_id,)] = await tx.fetch_all(
        "INSERT INTO matches (server, channel, opened_by, mode, state) VALUES (?, ?, ?, ?, '') RETURNING id",
        *(table.channel_ref.server, table.channel_ref.channel, table.host, table.mode),
    )
    table = replace(table, id=match_id)
    await _write_match_rows(tx, replace(table, joined=(), admitted=(), records=()), table)
    return table


async def save_match_changes(db: Database, before: Table, after: Table) -> None:
    """Atomically store the changes from `before` to `after`."""
    async with db.transaction() as tx:
        await _write_match_rows(tx, before, after)


async def load_match_table(db: Database | Transaction, match: int) -> Table | None:
    stored = await fetch_stored_match(db, match)
    return deserialize_match_table(stored) if stored else None


async def fetch_stored_match(db: Database | Transaction, match: int) -> StoredMatch | None:
    return await db.run_in_snapshot(partial(select_match_rows, match))


def select_match_rows(match: int, sqlite: Connection) -> StoredMatch | None:
    def fetch_rows(sql: str, key: int = match) -> list[SqlRow]:
        return sqlite.execute(sql, (key,)).fetchall()

    match_rows = fetch_rows(
        "SELECT state, iif(json_valid(state), json_extract(state, '$.tournament.id'), NULL) FROM matches WHERE id = ?"
    )
    if not match_rows:
        return None
    [(state, tournament)] = match_rows
    deals_sql = "SELECT deal FROM tournament_deals WHERE tournament = ? ORDER BY number"
    return StoredMatch(
        state,
        fetch_rows("SELECT direction, deal, people, log FROM hands WHERE match = ? ORDER BY number"),
        fetch_rows("SELECT entry FROM actions WHERE match = ? ORDER BY position"),
        fetch_rows(deals_sql, tournament) if tournament else (),
    )


def deserialize_match_table(stored: StoredMatch) -> Table:
    state, hands, actions, tournament_deals = stored
    try:
        public_state = _STATE_ADAPTER.validate_json(state)
        records: list[HandRecord] = []
        totals: Scores = ()
        for direction, deal, people, log in hands:
            hand = Hand.from_deal(
                public_state.rules, serialization.parse_deal(deal), Direction(direction), len(records), totals
            )
            entries = (
                serialization.decompress_hand_log(log)
                if log
                else [serialization.parse_hand_log_entry(entry) for (entry,) in actions]
            )
            records.append(HandRecord(hand, serialization.parse_person_ids(people)).apply_entries(entries))
            totals = records[-1].board.totals_after if public_state.capabilities.has_running_totals else ()
        table = Table(
            **{field.name: getattr(public_state, field.name) for field in fields(public_state)}, records=tuple(records)
        )
        if public_state.tournament:
            deal_rows = tournament_deals[public_state.tournament.first_deal :][: public_state.options.hands]
            table = replace(table, preset_deals=tuple(serialization.parse_deal(deal) for (deal,) in deal_rows))
        get_next_table_task(table)
    except Exception as error:
        raise CorruptMatchError(type(error).__name__) from None
    return table


async def mark_match_corrupt(db: Database, match: int) -> None:
    """Flag `match` as corrupt, so that it is neither scheduled nor counted. Its other data is unchanged."""
    await db.execute_write("UPDATE matches SET damaged = 1 WHERE id = ?", match)


async def fetch_corrupt_match_ids(db: Database) -> list[int]:
    return [match for (match,) in await db.fetch_all("SELECT id FROM matches WHERE damaged")]


async def clear_match_corrupt_flag(db: Database, match: int) -> None:
    await db.execute_write("UPDATE matches SET damaged = 0 WHERE id = ?", match)


async def fetch_due_match_ids(db: Database, game_time: float) -> list[int]:
    """Return the matches that are due at the global game clock's `game_time`, allowing for each server's outages."""
    rows = await db.fetch_all(
        "SELECT id FROM matches LEFT JOIN server_outages USING (server) WHERE due_at <= ?1 AND NOT damaged"
        " AND due_at + coalesce(seconds, 0) <= coalesce(started_at, ?1)",
        game_time,
    )
    return [match for (match,) in rows]


async def fetch_unfinished_matches(db: Database, person: PersonId) -> list[UnfinishedMatch]:
    """Return the unfinished tables that `person` has joined or asked to join, newest first."""
    rows = await db.fetch_all(
        "SELECT id, channel, mode FROM seats JOIN matches ON id = match WHERE person = ? AND NOT damaged"
        " ORDER BY id DESC",
        person,
    )
    return [UnfinishedMatch(match, channel, TableMode(mode)) for match, channel, mode in rows]


async def fetch_server_unfinished_match_ids(db: Database, server: int, limit: int) -> list[int]:
    """Return the ids of up to `limit` unfinished matches in `server` whose mode has a lobby.

    The most recently active come first.
    """
    rows = await db.fetch_all(
        "SELECT id FROM matches WHERE due_at IS NOT NULL AND server = ? AND NOT damaged"
        f" AND {build_match_mode_sql_condition(lambda allows: allows.has_lobby)} ORDER BY live_at DESC, "
        "id DESC LIMIT ?",
        *(server, limit),
    )
    return [match for (match,) in rows]


async def fetch_channel_unfinished_match_ids(db: Database, channel: int) -> list[int]:
    rows = await db.fetch_all(
        "SELECT id FROM matches WHERE due_at IS NOT NULL AND channel = ? AND NOT damaged", channel
    )
    return [match for (match,) in rows]


async def count_active_tables_in_channel(db: Database, channel: int, game_time: float) -> int:
    """Return the number of public tables in `channel` with recent activity. Paused and idle tables don't count."""
    [(table_count,)] = await db.fetch_all(
        "SELECT count(*) FROM matches WHERE channel = ? AND live_at > ? AND NOT damaged",
        channel,
        game_time - LOBBY_TTL_SECONDS,
    )
    return int(table_count)


async def _write_match_rows(tx: Transaction, before: Table, after: Table) -> None:
    next_task = get_next_table_task(after)
    is_active = after.channel_ref.public and not (after.over or after.is_paused)
    # These two columns use the game clock, so that downtime doesn't invalidate them.
    live_at = after.last_activity_at - after.downtime_seconds if is_active else None
    due_at = next_task.due_at - after.downtime_seconds if next_task else None
    tx.execute(
        "UPDATE matches SET mode = ?, live_at = ?, due_at = ?, state = ? WHERE id = ?",
        *(after.mode, live_at, due_at, _STATE_ADAPTER.dump_json(after).decode(), after.id),
    )
    if _get_participants(before) != _get_participants(after):
        tx.execute("DELETE FROM seats WHERE match = ?", after.id)
        for person in _get_participants(after):
            tx.insert_row("seats", match=after.id, person=person)
    for hand_index in range(max(len(before.records) - 1, 0), len(after.records)):
        previous_record = before.records[hand_index] if hand_index < len(before.records) else None
        if previous_record is not after.records[hand_index]:
            await _write_hand_row(tx, after, previous_record, after.records[hand_index])
    if after.over and not before.over:
        tx.execute("DELETE FROM panels WHERE match = ? AND token IS NULL", after.id)
        await outcomes.record_match_end(tx, after)
    if after.tournament:
        table_records.record_tournament_table_change(tx, before, after)


async def _write_hand_row(
    tx: Transaction, table: Table, previous_record: HandRecord | None, record: HandRecord
) -> None:
    match, hand_index = table.id, record.board.hand_index
    if previous_record is None:
        deal, people = (
            serialization.serialize_deal(record.hand.dealt_cards),
            serialization.serialize_person_ids(record.people),
        )
        tx.insert_row(
            "hands", match=match, number=hand_index, direction=record.board.direction, deal=deal, people=people
        )
    if record.board.over:
        log = serialization.compress_hand_log(record.log)
        tx.execute("UPDATE hands SET log = ? WHERE match = ? AND number = ?", log, match, hand_index)
        tx.execute("DELETE FROM actions WHERE match = ?", match)
        await outcomes.record_hand_end(tx, table, record)
        return
    saved_count = len(previous_record.log) if previous_record else 0
    for position, entry in enumerate(record.log[saved_count:], saved_count):
        tx.insert_row("actions", match=match, position=position, entry=serialization.serialize_hand_log_entry(entry))


def _get_participants(table: Table) -> set[PersonId]:
    return set() if table.over else {*table.people, *table.seat_requests, *table.admitted}
