"""Daily attempts: one per person per day. An attempt's score is computed only from its stored plays."""

import hmac
from datetime import date
from typing import NamedTuple

from data import calendar, matches, people, standings
from data.database import Database, Transaction
from data.people import Person
from hearts.daily.scoring import compute_daily_score
from hearts.errors import Refusal
from hearts.outcomes import OutcomeCategory
from hearts.record import PersonId
from hearts.table.state import Table


class PersonDeletedError(Refusal):
    pass


class DailyAttempt(NamedTuple):
    match: int
    score: int | None  # None unless the attempt is ranked.
    is_over: bool


async def find_daily_attempt(db: Database, person: PersonId, day: date) -> DailyAttempt | None:
    row = await db.fetch_one(
        "SELECT match, score, NOT EXISTS (SELECT 1 FROM seats WHERE seats.match = attempts.match)"
        " FROM attempts WHERE person = ? AND day = ?",
        *(person, str(day)),
    )
    return DailyAttempt(row[0], row[1], bool(row[2])) if row else None


async def start_daily_attempt(db: Database, person: Person, table: Table) -> int:
    """Insert `table` as `person`'s attempt, unless they have one for `table.day`. Return the attempt's match id."""
    async with db.transaction() as tx:
        for (match,) in await tx.fetch_all(
            "SELECT match FROM attempts WHERE person = ? AND day = ?", person.id, table.day
        ):
            return int(match)
        attempt_hash = await _fetch_daily_attempt_hash(tx, person, table.day)
        if await tx.fetch_all("SELECT 1 FROM spent WHERE day = ? AND mark = ?", table.day, attempt_hash):
            raise Refusal(
                "You've had your attempt at today's deal, though its record is gone. There's a new one tomorrow."
            )
        if not await people.is_person_registered(tx, person.id):
            raise PersonDeletedError("Your data has just been deleted.")
        stored_table = await matches.insert_match(tx, table)
        tx.insert_row("attempts", person=person.id, day=table.day, match=stored_table.id)
        await standings.insert_server_member(tx, person.id, table.channel_ref.server)
        return stored_table.id


async def record_used_daily_attempts(tx: Transaction, person: Person, since: date) -> None:
    """Store a keyed hash of each of `person`'s attempts at an open day, so data deletion gives no second attempt."""
    open_days_sql = (  # A day before `since` can become current again, if the system clock is ahead.
        "SELECT day FROM attempts WHERE person = ? AND (day >= ? OR day IN (SELECT day FROM calendar WHERE NOT closed))"
    )
    for (day,) in await tx.fetch_all(open_days_sql, person.id, str(since)):
        tx.replace_row("spent", day=day, mark=await _fetch_daily_attempt_hash(tx, person, day))


async def fetch_daily_attempt_dates(db: Database, person: PersonId) -> list[date]:
    return [
        date.fromisoformat(day) for (day,) in await db.fetch_all("SELECT day FROM attempts WHERE person = ?", person)
    ]


async def has_daily_attempt_in_progress(db: Database, day: date) -> bool:
    return bool(await db.fetch_one("SELECT 1 FROM attempts JOIN seats USING (match) WHERE day = ? LIMIT 1", str(day)))


async def fetch_wrongly_unranked_matches(db: Database, now: float) -> list[int]:
    """Return the ids of finished attempts that a wrong clock marked as late, though their day is open at `now`."""
    rows = await db.fetch_all(
        "SELECT match FROM calendar CROSS JOIN attempts USING (day) CROSS JOIN hands USING (match)"
        " WHERE NOT closed AND closes_at + extension > ? AND score IS NULL AND log NOT NULL",
        now,
    )
    return [match for (match,) in rows]


async def mark_daily_attempt_ranked(db: Database, table: Table) -> None:
    """Store the score of `table`, a wrongly unranked attempt, and update the standings, unless its day has closed."""
    attempt_score = compute_daily_score(table.board, table.record.people.index(table.host))
    async with db.transaction() as tx:
        if await calendar.find_daily_deal_close_time(tx, table.day) != 0:
            tx.execute(
                "UPDATE attempts SET score = ? WHERE person = ? AND day = ?", attempt_score, table.host, table.day
            )
            tx.execute(
                "UPDATE hand_outcomes SET kind = ? WHERE (person, match) = (?, ?)",
                OutcomeCategory.UNAIDED,
                table.host,
                table.id,
            )
            await standings.rebuild_leaderboard_standings(tx, table.host)


async def fetch_daily_score_histogram(db: Database, day: date) -> dict[int, int]:
    """Return the number of ranked attempts with each score on `day`, across all servers."""
    return dict(
        await db.fetch_all(
            "SELECT score, count(*) FROM attempts WHERE day = ? AND score NOT NULL GROUP BY score", str(day)
        )
    )


async def find_shared_channel(db: Database, person: PersonId, day: date) -> int | None:
    """Return the channel where the result was last posted, or None."""
    row = await db.fetch_one("SELECT shared_in FROM attempts WHERE person = ? AND day = ?", person, str(day))
    return row[0] if row else None


async def record_result_shared_in_channel(db: Database, person: PersonId, day: date, channel: int | None) -> bool:
    """Record `channel` as where the result was last posted. Return whether the stored value changed."""
    changed = await db.execute_write(
        "UPDATE attempts SET shared_in = ?1 WHERE person = ?2 AND day = ?3 AND shared_in IS NOT ?1 RETURNING 1",
        *(channel, person, str(day)),
    )
    return bool(changed)


def compute_daily_attempt_hash(secret: bytes, day: str, discord_id: int | None) -> bytes:
    return hmac.digest(secret, f"spent {day} {discord_id}".encode(), "sha256")


async def _fetch_daily_attempt_hash(tx: Transaction, person: Person, day: str) -> bytes:
    [(secret,)] = await tx.fetch_all("SELECT secret FROM secret")
    return compute_daily_attempt_hash(secret, day, person.discord_id)
