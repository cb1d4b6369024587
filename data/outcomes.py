"""Outcomes, ratings and standings, written once in the transaction that stores the end of a hand or a match."""

from dataclasses import replace

from data import calendar, ratings, standings
from data.database import Transaction
from data.transaction import format_sql_placeholders
from hearts.daily.scoring import compute_daily_score
from hearts.outcomes import build_match_outcomes, is_finished_before_daily_close, iter_hand_outcomes
from hearts.record import HandRecord, PersonId
from hearts.table.mode import DealSource
from hearts.table.state import Table


async def record_hand_end(tx: Transaction, table: Table, record: HandRecord) -> None:
    if table.day and (closes_at := await calendar.find_daily_deal_close_time(tx, table.day)) is not None:
        table = replace(table, sealed_until=closes_at)
    hand_columns = {"match": table.id, "number": record.board.hand_index, "sealed_until": table.sealed_until}
    is_member = await _fetch_membership_flags(tx, record, table.channel_ref.server)
    for outcome in iter_hand_outcomes(table, record):
        if outcome.person in is_member:
            tx.insert_row("hand_outcomes", **hand_columns, ended_at=record.log[-1].timestamp, **outcome._asdict())
            if not is_member[outcome.person]:
                await standings.insert_server_member(tx, outcome.person, table.channel_ref.server)
    if table.capabilities.deal_source == DealSource.DAILY and is_finished_before_daily_close(table):
        attempt_score = compute_daily_score(record.board, record.people.index(table.host))
        tx.execute("UPDATE attempts SET score = ? WHERE person = ? AND day = ?", attempt_score, table.host, table.day)
        await standings.rebuild_leaderboard_standings(tx, table.host)


async def record_match_end(tx: Transaction, table: Table) -> None:
    if table.result is None:
        return
    ended_at = max(table.moved_at, table.last_activity_at)
    for person in await ratings.update_ratings(tx, table.id, table.result, ended_at):
        await standings.insert_server_member(tx, person, table.channel_ref.server)
        await standings.rebuild_leaderboard_standings(tx, person)
    for outcome in build_match_outcomes(table):
        tx.insert_row("match_outcomes", match=table.id, ended_at=ended_at, **outcome._asdict())


async def _fetch_membership_flags(tx: Transaction, record: HandRecord, server: int | None) -> dict[PersonId, bool]:
    """Return whether each undeleted person in `record` is a member of `server`.

    Every table's writes wait for this read.
    """
    rows = await tx.fetch_all(
        "SELECT id, EXISTS (SELECT 1 FROM members WHERE person = id AND server = ?) FROM people"
        f" WHERE id IN ({format_sql_placeholders(record.people)}) AND discord_id",
        *(server, *record.people),
    )
    return dict(rows)
