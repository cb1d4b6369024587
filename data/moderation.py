"""The people and results that moderators have removed from a server's leaderboards. All removals are reversible."""

from collections.abc import Collection
from datetime import date
from typing import NamedTuple

from data import calendar, standings
from data.database import Database, with_read_snapshot
from hearts.daily.calendar import find_skipped_days
from hearts.errors import Refusal
from hearts.leaderboards import Leaderboard, iter_leaderboard_entries
from hearts.record import PersonId


class MemberModerationState(NamedTuple):
    is_hidden: bool
    removed_days: frozenset[date]
    is_hidden_by_other: bool  # Hidden by a moderator other than this person, who therefore cannot undo it.


@with_read_snapshot
async def find_member_moderation_state(db: Database, server: int, person: PersonId) -> MemberModerationState | None:
    """Return `person`'s moderation state in `server`, or None if they have never played there."""
    row = await db.fetch_one(
        "SELECT hidden, hidden_by != person FROM members WHERE person = ? AND server = ?", person, server
    )
    removed_rows = await db.fetch_all("SELECT day FROM struck WHERE server = ? AND person = ?", server, person)
    removed_days = frozenset(date.fromisoformat(day) for (day,) in removed_rows)
    return MemberModerationState(bool(row[0]), removed_days, bool(row[1])) if row else None


async def fetch_moderated_people(db: Database, server: int, limit: int) -> list[PersonId]:
    rows = await db.fetch_all(
        "SELECT person FROM members WHERE server = ?1 AND hidden = 1"
        " UNION SELECT person FROM struck WHERE server = ?1 ORDER BY person DESC LIMIT ?2",
        *(server, limit),
    )
    return [person for (person,) in rows]


async def count_members_with_removed_results(db: Database, server: int, leaderboard: Leaderboard, today: date) -> int:
    """Return how many members have a result that moderators have removed from `leaderboard`."""
    [(member_count,)] = await db.fetch_all(
        "SELECT count(*) FROM (SELECT person FROM struck WHERE server = ?1 AND day BETWEEN ?2 AND ?3"
        " UNION SELECT person FROM members WHERE server = ?1 AND hidden"
        " AND iif(?4, person IN (SELECT person FROM ratings),"
        " EXISTS (SELECT 1 FROM attempts WHERE person = members.person AND day BETWEEN ?2 AND ?3 AND score NOT NULL)))",
        *(server, str(leaderboard.get_first_day(today)), str(leaderboard.find_day(today) or today)),
        leaderboard == Leaderboard.RATINGS,
    )
    return int(member_count)


async def fetch_rival_merits(
    db: Database, server: int, moderator: PersonId, board_key: str, excluded_days: Collection[date] = ()
) -> dict[PersonId, int]:
    """Return the merit on `board_key` that each person whom `moderator` has ruled on would have without those rulings.

    Results of `excluded_days` are not counted.
    """
    rows = await db.fetch_all(
        "SELECT person, (SELECT coalesce(group_concat(day), '') FROM struck"
        " WHERE server = ?1 AND person = members.person AND removed_by IS NOT ?2)"
        " FROM members WHERE person IN (SELECT person FROM members WHERE server = ?1 AND hidden = 1"
        " UNION SELECT person FROM struck WHERE server = ?1 AND removed_by = ?2)"
        " AND server = ?1 AND person != ?2 AND NOT gone AND (NOT hidden OR hidden_by = ?2)",
        *(server, moderator),
    )
    merits = {}
    skipped_days = find_skipped_days(await calendar.load_daily_calendar(db))
    for rival, removed_days in rows:
        results = [
            result
            for result in await standings.fetch_daily_results(db, rival)
            if result.day not in excluded_days and str(result.day) not in removed_days.split(",")
        ]
        for entry in iter_leaderboard_entries(results, await standings.fetch_rating(db, rival), skipped_days):
            if entry.board == board_key:
                merits[rival] = entry.merit
    return merits


async def fetch_ruling_moderators(db: Database, server: int) -> set[PersonId]:
    rows = await db.fetch_all(
        "SELECT hidden_by FROM members WHERE server = ?1 AND hidden = 1"
        " UNION SELECT removed_by FROM struck WHERE server = ?1",
        server,
    )
    return {moderator for (moderator,) in rows}


async def set_member_hidden(
    db: Database, server: int, person: PersonId, hidden: bool, moderator: PersonId | None = None
) -> None:
    """Hide `person` from the leaderboards or unhide them.

    `moderator` cannot undo another moderator's ruling on them.
    """
    async with db.transaction() as tx:
        other_ruling_sql = "SELECT 1 FROM members WHERE person = ? AND server = ? AND hidden_by != person"
        if moderator == person and not hidden and await tx.fetch_all(other_ruling_sql, person, server):
            raise Refusal("Only another moderator can put you back on the boards.")
        tx.execute(
            "UPDATE members SET hidden = ?1, hidden_by = ?2 WHERE person = ?3 AND server = ?4 AND hidden != ?1",
            *(hidden, moderator if hidden else None, person, server),
        )
        await standings.rebuild_leaderboard_standings(tx, person)


async def set_daily_result_removed(
    db: Database, server: int, person: PersonId, day: date, is_removed: bool, moderator: PersonId | None = None
) -> None:
    """Remove `person`'s result of `day` or put it back. `moderator` cannot undo another moderator's ruling on them."""
    ruling_sql, key = "FROM struck WHERE (server, person, day) = (?, ?, ?)", (server, person, str(day))
    async with db.transaction() as tx:
        if is_removed:
            tx.execute("INSERT OR IGNORE INTO struck VALUES (?, ?, ?, ?)", *key, moderator)
        elif moderator == person and await tx.fetch_all(f"SELECT 1 {ruling_sql} AND removed_by != person", *key):
            raise Refusal("Only another moderator can put that result back.")
        else:
            tx.execute(f"DELETE {ruling_sql}", *key)
        await standings.rebuild_leaderboard_standings(tx, person)
