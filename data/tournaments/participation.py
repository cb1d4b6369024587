"""One person's participation in tournaments, for data export and deletion."""

import hmac
import secrets
from fractions import Fraction
from typing import NamedTuple

from data.database import Database, Transaction
from data.people import Person
from data.tournaments import store
from hearts.errors import Refusal
from hearts.record import PersonId
from hearts.tournament import entries
from hearts.tournament.state import TournamentMetadata


class TournamentParticipation(NamedTuple):
    tournament: TournamentMetadata
    entered: bool
    withdrawn: bool
    place: int | None  # `place` and `total` are None until the end, and for an unranked person.
    total: Fraction | None


async def fetch_tournament_participations(db: Database, person: PersonId) -> list[TournamentParticipation]:
    """Return each tournament that `person` has entered or hosted, oldest first."""
    rows = await db.fetch_all(
        "SELECT state, person NOT NULL, withdrawn, place, total FROM tournaments"
        " LEFT JOIN entrants ON tournament = id AND person = ?1"
        " WHERE host = ?1 OR id IN (SELECT tournament FROM entrants WHERE person = ?1) ORDER BY id",
        person,
    )
    return [
        TournamentParticipation(
            store.METADATA_ADAPTER.validate_json(state),
            bool(entered),
            bool(withdrawn),
            place,
            total and Fraction(total),
        )
        for state, entered, withdrawn, place, total in rows
    ]


async def erase_tournament_participation(tx: Transaction, person: Person) -> None:
    """Remove `person` from tournaments for a data deletion.

    Their results are kept anonymized, because the others' depend on them.
    """
    for tournament_id in await store.fetch_person_tournament_ids(tx, person.id):
        before = await store.load_tournament(tx, tournament_id)
        assert before
        if not before.over and before.get_person_tables(person.id):
            await _record_used_tournament_entry(tx, tournament_id, person)
        store.write_tournament(tx, before, entries.remove_deleted_entrant(before, before.opened_at, person.id))
    for tournament_id in await store.fetch_barred_tournament_ids(tx, person.id):
        await _record_used_tournament_entry(tx, tournament_id, person)


async def require_first_tournament_entry(tx: Transaction, tournament: int, person: PersonId) -> None:
    [(discord_id,)] = await tx.fetch_all("SELECT discord_id FROM people WHERE id = ?", person)
    if discord_id is None:
        raise Refusal("Your data has just been deleted. Try again to start afresh.")
    if await was_involved_before_deletion(tx, tournament, discord_id):
        raise Refusal("You were in this tournament before you deleted your data, so you can't enter it again.")


async def was_involved_before_deletion(tx: Transaction, tournament: int, discord_id: int) -> bool:
    """Return whether `discord_id` played in, refereed or was removed from `tournament`, and then deleted their data."""
    entrant_hash = await fetch_entrant_hash(tx, tournament, discord_id)
    return bool(
        await tx.fetch_all("SELECT 1 FROM tournament_spent WHERE tournament = ? AND mark = ?", tournament, entrant_hash)
    )


async def _record_used_tournament_entry(tx: Transaction, tournament: int, person: Person) -> None:
    """Store `person`'s keyed hash for `tournament`, so that deleting their data gives no second attempt."""
    if person.discord_id:
        tx.replace_row(
            "tournament_spent", tournament=tournament, mark=await fetch_entrant_hash(tx, tournament, person.discord_id)
        )


async def fetch_entrant_hash(tx: Transaction, tournament: int, discord_id: int) -> bytes:
    tx.execute("INSERT OR IGNORE INTO secret (id, secret) VALUES (1, ?)", secrets.token_bytes(32))
    [(secret,)] = await tx.fetch_all("SELECT secret FROM secret")
    return compute_entrant_hash(secret, tournament, discord_id)


def compute_entrant_hash(secret: bytes, tournament: int, discord_id: int) -> bytes:
    return hmac.digest(secret, f"tournament {tournament} {discord_id}".encode(), "sha256")
