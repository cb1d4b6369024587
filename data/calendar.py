"""Each day's opening and closing times, and whether it has closed permanently."""

from collections.abc import Mapping
from datetime import date

from data.database import Database, Transaction
from hearts.daily.calendar import DailyDealWindow


async def load_daily_calendar(db: Database | Transaction) -> dict[date, DailyDealWindow]:
    rows = await db.fetch_all("SELECT day, opens_at, closes_at, closed, extension, time_lost FROM calendar")
    return {
        date.fromisoformat(day): DailyDealWindow(opens_at, closes_at, bool(closed), extension, downtime_seconds)
        for day, opens_at, closes_at, closed, extension, downtime_seconds in rows
    }


async def save_day_windows(db: Database, changes: Mapping[date, DailyDealWindow]) -> None:
    async with db.transaction() as tx:
        merge_day_windows(tx, changes)


def merge_day_windows(tx: Transaction, days: Mapping[date, DailyDealWindow]) -> None:
    """Upsert `days`. A day that is already stored keeps its times, never reopens, and never loses an extension."""
    for day, window in days.items():
        tx.execute(
            "INSERT INTO calendar (day, opens_at, closes_at, closed, extension, time_lost) VALUES (?, ?, ?, ?, ?, ?)"
            " ON CONFLICT DO UPDATE SET closed = closed OR excluded.closed,"
            " extension = max(extension, excluded.extension), time_lost = coalesce(excluded.time_lost, time_lost)",
            *(str(day), *window),
        )
        if window.extension_seconds:
            tx.execute(
                "UPDATE hand_outcomes SET sealed_until = max(sealed_until, ?)"
                " WHERE (person, match) IN (SELECT person, match FROM attempts WHERE day = ?)",
                *(window.closes_at + window.extension_seconds, str(day)),
            )


async def find_daily_deal_close_time(tx: Transaction, day: str) -> float | None:
    """Return the timestamp at which `day` closes: 0 once it has closed permanently, and None if it has no row."""
    rows = await tx.fetch_all("SELECT iif(closed, 0, closes_at + extension) FROM calendar WHERE day = ?", day)
    return rows[0][0] if rows else None
