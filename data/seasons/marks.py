"""Keyed hashes that identify people in a server's running season, even after they delete their data."""

import hmac
import json
import secrets
from collections.abc import Iterable

from data.database import Database, Transaction
from hearts.record import PersonId
from hearts.seasons.season import Season


async def insert_mark(tx: Transaction, season: Season, person: PersonId, is_referee: bool) -> None:
    """Store that `person` has changed what counts in `season` if `is_referee`, and otherwise that they had points."""
    tx.execute("INSERT OR IGNORE INTO secret (id, secret) VALUES (1, ?)", secrets.token_bytes(32))
    for mark in await _compute_marks(tx, season, [person]):
        tx.replace_row("season_marks", server=season.server, mark=mark, is_referee=is_referee)


async def filter_marked_people(
    db: Database | Transaction, season: Season, people: Iterable[PersonId], is_referee: bool
) -> set[PersonId]:
    rows = await db.fetch_all(
        "SELECT mark FROM season_marks WHERE server = ? AND is_referee = ?", season.server, is_referee
    )
    people_by_mark = await _compute_marks(db, season, people) if rows else {}
    return {people_by_mark[mark] for (mark,) in rows if mark in people_by_mark}


def delete_marks(tx: Transaction, server: int) -> None:
    tx.execute("DELETE FROM season_marks WHERE server = ?", server)


async def _compute_marks(
    db: Database | Transaction, season: Season, people: Iterable[PersonId]
) -> dict[bytes, PersonId]:
    rows = await db.fetch_all(
        "SELECT people.id, secret, discord_id FROM people, secret"
        " WHERE discord_id AND people.id IN (SELECT value FROM json_each(?))",
        json.dumps(list(people)),
    )
    return {
        hmac.digest(secret, f"season {season.server} {season.began_at} {discord_id}".encode(), "sha256"): person
        for person, secret, discord_id in rows
    }
