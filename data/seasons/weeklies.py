"""Each server's time zone and weekly tournaments."""

from datetime import date, datetime
from typing import NamedTuple
from zoneinfo import ZoneInfo

from pydantic import TypeAdapter

from data.database import Database, SqlRow, Transaction
from hearts.errors import Refusal
from hearts.seasons.weekly import (
    MAX_LEAD_TIME,
    MAX_WEEKLIES_PER_SERVER,
    WeeklyTournamentSchedule,
    format_weekly_series_key,
)
from hearts.tournament.state import TournamentOutcome

_SCHEDULE_ADAPTER = TypeAdapter(WeeklyTournamentSchedule)
# Selects the tournaments of a series that are open or have a result, and so were not cancelled.
_HELD_TOURNAMENTS_SQL = (
    "SELECT 1 FROM tournaments WHERE series != '' AND (ended_at IS NULL OR json_extract(state, '$.outcome') IN"
    f" ('{TournamentOutcome.FINISHED}', '{TournamentOutcome.CLOSED_EARLY}')) AND series ="
)
_SELECT_SQL = (
    "SELECT id, server, channel, schedule, zone,"
    f" iif(changed AND NOT EXISTS ({_HELD_TOURNAMENTS_SQL} 'weekly/' || weeklies.id || '/' || last_day), NULL, "
    "last_day)"
    " FROM weeklies JOIN server_zones USING (server)"
)


class WeeklyTournament(NamedTuple):
    id: int
    server: int
    channel: int
    schedule: WeeklyTournamentSchedule
    zone: ZoneInfo
    # The day of its latest tournament. None if that was cancelled and the weekly has since changed.
    last_day: date | None


async def find_server_timezone(db: Database | Transaction, server: int) -> ZoneInfo | None:
    rows = await db.fetch_all("SELECT zone FROM server_zones WHERE server = ?", server)
    return ZoneInfo(rows[0][0]) if rows else None


async def set_server_timezone(db: Database, server: int, zone: ZoneInfo) -> None:
    async with db.transaction() as tx:
        if await find_server_timezone(tx, server) != zone:
            tx.execute("UPDATE weeklies SET changed = 1 WHERE server = ?", server)
        tx.replace_row("server_zones", server=server, zone=zone.key)


async def has_weekly_tournament_on_day(db: Database | Transaction, weekly_id: int, day: date) -> bool:
    """Return whether `weekly_id` has a tournament for `day` that is open or has a result."""
    return bool(await db.fetch_all(f"{_HELD_TOURNAMENTS_SQL} ?", format_weekly_series_key(weekly_id, day)))


async def fetch_all_weekly_tournaments(db: Database) -> list[WeeklyTournament]:
    return [_parse_weekly_tournament_row(row) for row in await db.fetch_all(_SELECT_SQL)]


async def fetch_server_weekly_tournaments(db: Database | Transaction, server: int) -> list[WeeklyTournament]:
    """Return the weekly tournaments of `server`, sorted by weekday and hour."""
    weeklies = map(
        _parse_weekly_tournament_row, await db.fetch_all(f"{_SELECT_SQL} WHERE server = ? ORDER BY id", server)
    )
    return sorted(weeklies, key=lambda weekly: (weekly.schedule.weekday, weekly.schedule.hour))


async def save_weekly_tournament(
    db: Database, server: int, weekly_id: int, channel: int, schedule: WeeklyTournamentSchedule, zone: ZoneInfo
) -> None:
    """Update a weekly tournament, or insert one if `weekly_id` is 0.

    `zone` becomes the server's time zone if it has none.
    """
    schedule_json = _SCHEDULE_ADAPTER.dump_json(schedule).decode()
    async with db.transaction() as tx:
        tx.execute("INSERT OR IGNORE INTO server_zones (server, zone) VALUES (?, ?)", server, zone.key)
        existing = {
            weekly.id: (weekly.channel, weekly.schedule) for weekly in await fetch_server_weekly_tournaments(tx, server)
        }
        if weekly_id and weekly_id not in existing:
            raise Refusal("That weekly tournament has been removed.")
        if any(settings == (channel, schedule) for other_id, settings in existing.items() if other_id != weekly_id):
            if weekly_id:
                raise Refusal("This server has another weekly tournament just like that.")
        elif weekly_id:
            if existing[weekly_id] != (channel, schedule):
                update_sql = "UPDATE weeklies SET channel = ?, schedule = ?, changed = 1 WHERE id = ?"
                tx.execute(update_sql, channel, schedule_json, weekly_id)
        elif len(existing) < MAX_WEEKLIES_PER_SERVER:
            tx.insert_row("weeklies", server=server, channel=channel, schedule=schedule_json)
        else:
            raise Refusal(f"A server can have {MAX_WEEKLIES_PER_SERVER} weekly tournaments. Remove one first.")


async def delete_weekly_tournament(db: Database, server: int, weekly_id: int) -> None:
    await db.execute_write("DELETE FROM weeklies WHERE id = ? AND server = ?", weekly_id, server)


async def claim_weekly_occurrence(tx: Transaction, weekly: WeeklyTournament, day: date) -> bool:
    """Record that `weekly` opens a tournament for `day`.

    Return False if `weekly` is stale or already has one for `day`.
    """
    if weekly not in await fetch_server_weekly_tournaments(tx, weekly.server):
        return False
    tx.execute("UPDATE weeklies SET last_day = ?, changed = 0 WHERE id = ?", str(day), weekly.id)
    return not await has_weekly_tournament_on_day(tx, weekly.id, day)


async def reassign_early_weekly_occurrences(db: Database, weekly: WeeklyTournament, now: float) -> None:
    """Reassign to today each tournament that a wrong clock opened weeks early, so that its own week still gets one.

    A tournament that is still waiting for its start time keeps its week.
    """
    today = datetime.fromtimestamp(now, weekly.zone).date()
    if weekly.last_day is None or weekly.last_day <= today + MAX_LEAD_TIME:
        return
    async with db.transaction() as tx:
        tx.execute("UPDATE weeklies SET last_day = NULL WHERE id = ?", weekly.id)
        tx.execute(
            "UPDATE tournaments SET series = ?1, state = json_set(state, '$.series', ?1)"
            " WHERE series > ?2 AND series <= ?3 AND (ended_at NOT NULL OR json_extract(state, '$.starts_at') IS NULL"
            " OR id IN (SELECT tournament FROM sittings))",
            *(
                f"early/{today}",
                format_weekly_series_key(weekly.id, today + MAX_LEAD_TIME),
                format_weekly_series_key(weekly.id, date.max),
            ),
        )


def _parse_weekly_tournament_row(row: SqlRow) -> WeeklyTournament:
    weekly_id, server, channel, schedule, zone, last_day = row
    day = date.fromisoformat(last_day) if last_day else None
    return WeeklyTournament(weekly_id, server, channel, _SCHEDULE_ADAPTER.validate_json(schedule), ZoneInfo(zone), day)
