"""The ids of people whom a restore has dropped.

Such a person gets a new id when they return. Deleting their data must cover the old id too, because the file that holds
it may be restored next.
"""

import hmac
import sqlite3
from contextlib import suppress

from data.database import Database, Transaction
from hearts.record import PersonId


def fetch_person_hashes(db: sqlite3.Connection) -> dict[PersonId, bytes]:
    """Return the keyed hash of the Discord id of each present or former person, as far as `db` can be read."""
    person_hashes: dict[PersonId, bytes] = {}
    with suppress(sqlite3.Error):
        for person, secret, discord_id in db.execute(
            "SELECT people.id, secret, discord_id FROM people, secret WHERE discord_id"
        ):
            person_hashes[person] = _compute_person_hash(secret, discord_id)
        person_hashes.update(db.execute("SELECT former_id, mark FROM former_ids"))
    return person_hashes


async def insert_missing_former_person_ids(db: Database, person_hashes: dict[PersonId, bytes]) -> None:
    async with db.transaction() as tx:
        for person, person_hash in person_hashes.items():
            tx.execute(
                "INSERT OR IGNORE INTO former_ids SELECT ?1, ?2 WHERE ?1 NOT IN (SELECT id FROM people)",
                person,
                person_hash,
            )


async def erase_former_person_ids(tx: Transaction, person: PersonId, discord_id: int | None) -> None:
    """Insert a blank `people` row for each of `person`'s former ids, which the restore journal counts as a deletion."""
    tx.execute("DELETE FROM former_ids WHERE former_id = ?", person)
    for (secret,) in await tx.fetch_all("SELECT secret FROM secret"):
        person_hash = _compute_person_hash(secret, discord_id)
        tx.execute(
            "INSERT OR IGNORE INTO people (id, name, username) SELECT former_id, '', '' FROM former_ids WHERE mark = ?",
            person_hash,
        )
        tx.execute("DELETE FROM former_ids WHERE mark = ?", person_hash)


def _compute_person_hash(secret: bytes, discord_id: int | None) -> bytes:
    return hmac.digest(secret, f"person {discord_id}".encode(), "sha256")
