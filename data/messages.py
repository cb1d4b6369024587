"""The Discord messages that display each table, so that the bot can keep editing them after a restart.

These writes aren't synced: if a power failure loses one, the next tap reactivates the panel.
"""

from dataclasses import dataclass, field
from enum import StrEnum

from data.database import Database
from hearts.record import PersonId


@dataclass(frozen=True, slots=True)
class EphemeralMessageRef:
    """An ephemeral message, and the token that may edit it."""

    channel: int
    message: int
    token: str | None = field(repr=False)
    expires_at: float


class TablePostKind(StrEnum):
    TABLE = "table"
    TURN_NOTIFICATION = "line"
    INVITATION = "invitation"
    CALL = "call"


async def save_panel(db: Database, match: int, person: PersonId, message_ref: EphemeralMessageRef, state: str) -> None:
    """Upsert a panel, unless `person` has deleted their data. `state` is JSON that only the `bot` package parses."""
    await db.execute_write(
        "REPLACE INTO panels (match, person, channel, message, token, expires_at, state)"
        " SELECT ?, id, ?, ?, ?, ?, ? FROM people WHERE id = ? AND discord_id",
        *(match, message_ref.channel, message_ref.message, message_ref.token, message_ref.expires_at, state, person),
        durable=False,
    )


async def delete_panel(db: Database, match: int, person: PersonId) -> None:
    await db.execute_write("DELETE FROM panels WHERE match = ? AND person = ?", match, person, durable=False)


async def fetch_panels(db: Database, match: int) -> dict[PersonId, tuple[EphemeralMessageRef, str]]:
    rows = await db.fetch_all(
        "SELECT person, channel, message, token, expires_at, state FROM panels WHERE match = ?", match
    )
    return {person: (EphemeralMessageRef(*ref_columns), state) for person, *ref_columns, state in rows}


async def fetch_displayed_match_ids(db: Database, now: float) -> list[int]:
    rows = await db.fetch_all("SELECT DISTINCT match FROM panels WHERE token IS NOT NULL AND expires_at > ?", now)
    return [match for (match,) in rows]


async def fetch_match_ids_with_panel(db: Database, person: PersonId, channel: int, now: float) -> list[int]:
    """Return the match ids of `person`'s panels in `channel` whose tokens are still valid at `now`."""
    rows = await db.fetch_all(
        "SELECT match FROM panels WHERE token IS NOT NULL AND expires_at > ? AND person = ? AND channel = ?",
        *(now, person, channel),
    )
    return [match for (match,) in rows]


async def clear_expired_interaction_tokens(db: Database, now: float) -> None:
    """Clear the tokens that have expired at `now`, and delete their panels if the match is over."""
    async with db.transaction(durable=False) as tx:
        expired_sql = "token IS NOT NULL AND expires_at <= ?"
        tx.execute(
            f"DELETE FROM panels WHERE {expired_sql} AND (SELECT due_at FROM matches WHERE id = match) IS NULL", now
        )
        tx.execute(f"UPDATE panels SET token = NULL WHERE {expired_sql}", now)


async def save_table_post(db: Database, match: int, message: int, kind: TablePostKind) -> None:
    await db.replace_row("posts", match=match, message=message, kind=kind, durable=False)


async def delete_table_post(db: Database, match: int, message: int) -> None:
    await db.execute_write("DELETE FROM posts WHERE match = ? AND message = ?", match, message, durable=False)


async def fetch_table_posts(db: Database, match: int) -> dict[int, TablePostKind]:
    """Return the kind of each public post of `match` by message id, oldest first."""
    rows = await db.fetch_all("SELECT message, kind FROM posts WHERE match = ? ORDER BY message", match)
    return {message: TablePostKind(kind) for message, kind in rows}
