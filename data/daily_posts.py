"""Each server's channel for yesterday's results, and the days that have been posted there."""

from collections.abc import Iterable
from datetime import date
from typing import NamedTuple

from data.database import Database


class DailyPostState(NamedTuple):
    server: int
    channel: int
    is_refused: bool  # Whether Discord refused the last post.


_SELECT_SQL = "SELECT server, channel, refused FROM bulletins WHERE channel NOT NULL"
_DUE_SQL = f"{_SELECT_SQL} AND NOT EXISTS (SELECT 1 FROM bulletins_done WHERE server = bulletins.server AND day = ?)"


async def find_daily_post_state(db: Database, server: int) -> DailyPostState | None:
    row = await db.fetch_one(f"{_SELECT_SQL} AND server = ?", server)
    return DailyPostState(*row) if row else None


async def fetch_due_daily_posts(db: Database, day: date) -> list[DailyPostState]:
    return [DailyPostState(*row) for row in await db.fetch_all(_DUE_SQL, str(day))]


async def find_due_daily_post(db: Database, server: int, day: date) -> DailyPostState | None:
    row = await db.fetch_one(f"{_DUE_SQL} AND server = ?", str(day), server)
    return DailyPostState(*row) if row else None


async def has_missed_daily_posts(db: Database, server: int, since: date) -> bool:
    """Return whether `server` has had a post, but none for `since` or any later day."""
    [(last_day,)] = await db.fetch_all("SELECT max(day) FROM bulletins_done WHERE server = ?", server)
    return last_day is not None and last_day < str(since)


async def set_daily_post_channel(db: Database, server: int, channel: int | None) -> None:
    await db.execute_write(
        "INSERT INTO bulletins (server, channel) VALUES (?1, ?2) ON CONFLICT DO UPDATE SET channel = ?2, refused = 0",
        *(server, channel),
    )


async def mark_daily_post_rejected(db: Database, server: int) -> None:
    await db.execute_write("UPDATE bulletins SET refused = 1 WHERE server = ?", server)


async def mark_daily_post_sent(db: Database, server: int, day: date) -> None:
    async with db.transaction() as tx:
        tx.replace_row("bulletins_done", server=server, day=str(day))
        tx.execute("UPDATE bulletins SET refused = 0 WHERE server = ?", server)


async def mark_daily_posts_sent_globally(db: Database, days: Iterable[date]) -> None:
    """Mark `days` as posted in every server.

    A restore calls this for the days that closed after its backup was made.
    """
    async with db.transaction() as tx:
        for day in days:
            tx.execute("INSERT OR IGNORE INTO bulletins_done (server, day) SELECT server, ? FROM bulletins", str(day))
