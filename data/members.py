"""Each person's nickname and membership status in each server."""

from collections.abc import Collection, Mapping
from typing import NamedTuple

from data import standings
from data.database import Database, Transaction
from data.transaction import format_sql_placeholders
from hearts.record import PersonId


class ServerMemberProfile(NamedTuple):
    """A person's server-specific name and avatar."""

    name: str | None = None
    avatar: str | None = None


async def update_server_members(
    db: Database, server: int, nicknames: Mapping[PersonId, ServerMemberProfile | None]
) -> list[PersonId]:
    """Store `nicknames` from Discord, where None means that the person has left `server`.

    Return the people who changed.
    """
    rows = await db.fetch_all(
        "SELECT id, nickname, nicknames.avatar, gone FROM people"
        " LEFT JOIN nicknames ON nicknames.person = id AND nicknames.server = ?1"
        " LEFT JOIN members ON members.person = id AND members.server = ?1"
        f" WHERE id IN ({format_sql_placeholders(nicknames)})",
        *(server, *nicknames),
    )
    changed = [
        person
        for person, name, avatar, gone in rows
        if (name, avatar) != (nicknames[person] or ServerMemberProfile())
        or (gone is not None and gone != (nicknames[person] is None))
    ]
    if changed:
        async with db.transaction() as tx:
            for person in changed:
                await _write_member(tx, server, person, nicknames[person])
    return changed


async def fetch_member_lookup_batch(
    db: Database, server: int, priority_people: Collection[PersonId], limit: int
) -> dict[int, PersonId]:
    """Return up to `limit` people by Discord id: `priority_people` first, then others who have played in `server`."""
    rows = await db.fetch_all(
        f"SELECT discord_id, id FROM people WHERE discord_id AND id IN ({format_sql_placeholders(priority_people)})",
        *priority_people,
    )
    return dict([*(dict(rows) | await fetch_next_member_batch(db, server, 0, limit)).items()][:limit])


async def fetch_next_member_batch(db: Database, server: int, person: PersonId, limit: int) -> dict[int, PersonId]:
    """Return, by Discord id, the next `limit` people who have played in `server`, in id order after `person`."""
    rows = await db.fetch_all(
        "SELECT discord_id, id FROM members JOIN people ON id = person"
        " WHERE server = ? AND person > ? ORDER BY person LIMIT ?",
        *(server, person, limit),
    )
    return dict(rows)


async def fetch_leaderboard_names(db: Database, server: int) -> dict[PersonId, str]:
    return dict(
        await db.fetch_all(
            "SELECT id, coalesce(nickname, name) FROM members JOIN people ON id = members.person"
            " LEFT JOIN nicknames USING (person, server) WHERE members.server = ? AND NOT (hidden OR gone)",
            server,
        )
    )


async def has_left_server(db: Database, server: int, person: PersonId) -> bool:
    return bool(await db.fetch_one("SELECT 1 FROM members WHERE person = ? AND server = ? AND gone", person, server))


async def fetch_nicknames(db: Database, person: PersonId) -> dict[int, ServerMemberProfile]:
    rows = await db.fetch_all("SELECT server, nickname, avatar FROM nicknames WHERE person = ?", person)
    return {server: ServerMemberProfile(name, avatar) for server, name, avatar in rows}


async def _write_member(tx: Transaction, server: int, person: PersonId, nickname: ServerMemberProfile | None) -> None:
    tx.execute("DELETE FROM nicknames WHERE person = ? AND server = ?", person, server)
    if nickname and any(nickname):
        tx.execute(  # The person may have deleted their data during the request to Discord.
            "INSERT INTO nicknames (person, server, nickname, avatar)"
            " SELECT id, ?, ?, ? FROM people WHERE id = ? AND discord_id",
            *(server, *nickname, person),
        )
    if await tx.fetch_all(
        "UPDATE members SET gone = ?3 WHERE person = ?1 AND server = ?2 AND gone != ?3 RETURNING 1",
        *(person, server, nickname is None),
    ):
        await standings.rebuild_leaderboard_standings(tx, person)
