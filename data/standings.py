"""Maintain each server's leaderboard rows. After any change, all of a person's rows are rebuilt."""

from datetime import date

from data import calendar
from data.database import Database, Transaction
from hearts.daily.calendar import find_skipped_days
from hearts.daily.scoring import DailyResult
from hearts.leaderboards import iter_leaderboard_entries
from hearts.ratings import Rating
from hearts.record import PersonId


async def insert_server_member(tx: Transaction, person: PersonId, server: int | None) -> None:
    """Record within `tx` that `person` has played in `server`, which adds them to its leaderboards."""
    if server is not None and await tx.fetch_all(
        "INSERT OR IGNORE INTO members (person, server)"
        " SELECT id, ? FROM people WHERE id = ? AND discord_id RETURNING 1",
        *(server, person),
    ):
        await rebuild_leaderboard_standings(tx, person)


async def register_server_member(db: Database, person: PersonId, server: int | None) -> None:
    async with db.transaction() as tx:
        await insert_server_member(tx, person, server)


async def rebuild_leaderboard_standings(tx: Transaction, person: PersonId) -> None:
    results, rating = await fetch_daily_results(tx, person), await fetch_rating(tx, person)
    skipped_days = find_skipped_days(await calendar.load_daily_calendar(tx)) if results else set()
    tx.execute("DELETE FROM standings WHERE person = ?", person)
    for server, removed_days in await tx.fetch_all(
        "SELECT server, coalesce(group_concat(day), '') FROM members LEFT JOIN struck USING (server, person)"
        " WHERE person = ? AND NOT (hidden OR gone) GROUP BY server",
        person,
    ):
        counted_results = [result for result in results if str(result.day) not in removed_days.split(",")]
        for standing in iter_leaderboard_entries(counted_results, rating, skipped_days):
            tx.insert_row("standings", person=person, server=server, **standing._asdict())


async def fetch_rating(db: Database | Transaction, person: PersonId) -> Rating:
    rows = await db.fetch_all("SELECT mu, sigma, matches FROM ratings WHERE person = ?", person)
    return Rating(*rows[0]) if rows else Rating()


async def fetch_daily_results(db: Database | Transaction, person: PersonId) -> tuple[DailyResult, ...]:
    """Return `person`'s ranked daily results, oldest first."""
    rows = await db.fetch_all(
        "SELECT day, score, par FROM attempts JOIN days USING (day) WHERE person = ? AND score NOT NULL ORDER BY day",
        person,
    )
    return tuple(DailyResult(date.fromisoformat(day), score, par) for day, score, par in rows)
