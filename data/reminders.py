"""Subscriptions to the daily deal's reminder, and the day on which each was last sent."""

from datetime import date
from typing import NamedTuple

from data.database import Database
from hearts.record import PersonId


class DailyReminder(NamedTuple):
    person: PersonId
    channel: int  # The person's DM channel with the bot.
    hours_before: int  # Hours before the end of the day.
    last_day: str  # The latest day that has been processed, or empty.
    unanswered: int  # Consecutive reminders since the person last started a deal.
    refused: bool  # Discord refused the message, which disables the reminder.


_COLUMNS = ", ".join(DailyReminder._fields)
_UNFINISHED_SQL = "NOT EXISTS (SELECT 1 FROM attempts WHERE person = reminders.person AND day = ?1 AND score NOT NULL)"


async def find_reminder(db: Database, person: PersonId) -> DailyReminder | None:
    row = await db.fetch_one(f"SELECT {_COLUMNS} FROM reminders WHERE person = ?", person)
    return DailyReminder(*row) if row else None


async def save_reminder(db: Database, reminder: DailyReminder) -> None:
    """Upsert `reminder`, unless its person has deleted their data."""
    await db.execute_write(
        f"REPLACE INTO reminders ({_COLUMNS}) SELECT id, ?2, ?3, ?4, ?5, ?6 FROM people WHERE id = ?1 AND discord_id",
        *reminder,
    )


async def delete_reminder(db: Database, person: PersonId) -> None:
    await db.execute_write("DELETE FROM reminders WHERE person = ?", person)


async def fetch_due_reminders(db: Database, today: date, hours_left: float, limit: int) -> list[DailyReminder]:
    rows = await db.fetch_all(
        f"SELECT {_COLUMNS} FROM reminders WHERE last_day != ?1 AND hours_before >= ?2 AND NOT refused"
        f" AND {_UNFINISHED_SQL} ORDER BY hours_before LIMIT ?3",
        *(str(today), hours_left, limit),
    )
    return [DailyReminder(*row) for row in rows]


async def find_due_reminder(db: Database, person: PersonId, today: date) -> DailyReminder | None:
    """Return the reminder with `today`'s counted in `unanswered`, or None if none is due for `person`."""
    has_played_sql = "EXISTS (SELECT 1 FROM attempts WHERE person = ?2 AND day >= last_day)"
    row = await db.fetch_one(
        f"SELECT person, channel, hours_before, last_day, iif({has_played_sql}, 1, unanswered + 1), refused"
        " FROM reminders"
        f" WHERE person = ?2 AND last_day != ?1 AND NOT refused AND {_UNFINISHED_SQL}",
        *(str(today), person),
    )
    return DailyReminder(*row) if row else None


async def mark_reminder_sent(db: Database, person: PersonId, today: date, unanswered: int) -> None:
    await db.execute_write(
        "UPDATE reminders SET last_day = ?, unanswered = ? WHERE person = ?", str(today), unanswered, person
    )


async def mark_reminder_rejected(db: Database, person: PersonId) -> None:
    await db.execute_write("UPDATE reminders SET refused = 1 WHERE person = ?", person)
