"""Subscriptions to a server's calls for players, and the time of its latest call."""

from collections.abc import Collection

from data.database import Database
from hearts.record import PersonId


async def add_lobby_subscription(db: Database, server: int, person: PersonId) -> None:
    await db.execute_write(  # The person may have deleted their data meanwhile.
        "INSERT OR IGNORE INTO call_list (server, person) SELECT ?, id FROM people WHERE id = ? AND discord_id",
        *(server, person),
    )


async def delete_lobby_subscription(db: Database, server: int, person: PersonId) -> None:
    await db.execute_write("DELETE FROM call_list WHERE server = ? AND person = ?", server, person)


async def fetch_subscribed_servers(db: Database, person: PersonId) -> list[int]:
    return [server for (server,) in await db.fetch_all("SELECT server FROM call_list WHERE person = ?", person)]


async def fetch_lobby_subscribers(
    db: Database, server: int, excluded: Collection[PersonId], limit: int
) -> dict[PersonId, int]:
    """Return the Discord ids of up to `limit` subscribers not in `excluded`, by person, least recently called first."""
    rows = await db.fetch_all(
        "SELECT id, discord_id FROM call_list JOIN people ON id = call_list.person"
        " LEFT JOIN members USING (server, person) WHERE server = ? AND NOT coalesce(gone, 0)"
        " ORDER BY called_at, id LIMIT ?",
        *(server, limit + len(excluded)),
    )
    return dict([(row[0], row[1]) for row in rows if row[0] not in excluded][:limit])


async def find_last_call_for_players_time(db: Database, server: int) -> float | None:
    row = await db.fetch_one("SELECT at FROM calls WHERE server = ?", server)
    return row[0] if row else None


async def record_call_for_players(
    db: Database, server: int, recipients: Collection[PersonId], timestamp: float
) -> None:
    async with db.transaction() as tx:
        tx.execute("INSERT OR REPLACE INTO calls (server, at) VALUES (?, ?)", server, timestamp)
        for person in recipients:
            tx.execute("UPDATE call_list SET called_at = ? WHERE server = ? AND person = ?", timestamp, server, person)


async def delete_last_call_for_players(db: Database, server: int) -> None:
    await db.execute_write("DELETE FROM calls WHERE server = ?", server)
