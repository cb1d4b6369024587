"""Queries for listing a person's matches and tournaments."""

from typing import NamedTuple

from data.database import Database
from hearts.record import PersonId


class FinishedMatch(NamedTuple):
    match: int
    ended_at: float
    won: bool
    rated: bool


async def fetch_finished_matches(db: Database, person: PersonId, offset: int, limit: int) -> list[FinishedMatch]:
    """Return up to `limit` matches that have an outcome for `person`, newest first, starting at `offset`."""
    rows = await db.fetch_all(
        "SELECT match, ended_at, won, rated FROM match_outcomes WHERE person = ?"
        " ORDER BY ended_at DESC, match DESC LIMIT ? OFFSET ?",
        *(person, limit, offset),
    )
    return [FinishedMatch(match, ended_at, bool(won), bool(rated)) for match, ended_at, won, rated in rows]


async def fetch_open_tournament_ids(db: Database, person: PersonId) -> list[int]:
    """Return the ids of the open tournaments that `person` has entered or been challenged to, oldest first."""
    rows = await db.fetch_all(
        "SELECT id FROM tournaments WHERE NOT wound_up AND ended_at IS NULL AND (rival = ?1 OR id IN"
        " (SELECT tournament FROM entrants WHERE person = ?1 AND NOT withdrawn)) ORDER BY id",
        person,
    )
    return [tournament_id for (tournament_id,) in rows]
