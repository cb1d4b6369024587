"""Queries for the archive of closed daily deals, with one person's scores for each."""

from datetime import date
from typing import NamedTuple

from data.database import Database, with_read_snapshot
from data.modes import build_match_mode_sql_condition
from data.pagination import PaginatedResult, fetch_paginated_rows
from hearts.daily.deal import DAILY_RULES
from hearts.record import PersonId
from hearts.table.mode import DealSource

PAGE_SIZE = 21
# Selects a person's finished hands whose deals were already known. Those played from the archive have a day.
_UNRANKED_HANDS_SQL = (
    "FROM hand_outcomes JOIN matches ON id = match WHERE person = ?"
    f" AND {build_match_mode_sql_condition(lambda allows: allows.deal_source == DealSource.KNOWN)}"
)
_DAY_SQL = "iif(json_valid(state), json_extract(state, '$.day'), NULL)"


class DailyArchiveEntry(NamedTuple):
    day: date
    par: int
    ranked_score: int | None
    archive_score: int | None  # The score of the person's latest play from the archive.

    @property
    def is_played(self) -> bool:
        return self.ranked_score is not None or self.archive_score is not None


@with_read_snapshot
async def fetch_daily_archive_page(
    db: Database, person: PersonId, latest_day: date, page_index: int
) -> PaginatedResult[DailyArchiveEntry]:
    """Return a page of the days up to `latest_day`, newest first, with `person`'s scores.

    `page_index` is clamped to the last page.
    """
    from_clause = "FROM days LEFT JOIN attempts ON attempts.day = days.day AND person = ? WHERE days.day <= ?"
    days = await fetch_paginated_rows(
        db,
        "days.day, par, score",
        from_clause,
        person,
        str(latest_day),
        order_by="days.day DESC",
        page_index=page_index,
        page_size=PAGE_SIZE,
    )
    scores_sql = f"SELECT {_DAY_SQL}, iif(shot, ?, points) {_UNRANKED_HANDS_SQL} ORDER BY ended_at"
    archive_scores = dict(await db.fetch_all(scores_sql, -DAILY_RULES.moon_value, person))
    return days.with_items(
        DailyArchiveEntry(date.fromisoformat(day), par, score, archive_scores.get(day))
        for day, par, score in days.items
    )


async def find_latest_archive_match(db: Database, person: PersonId, day: date) -> int | None:
    """Return the id of the latest match in which `person` finished `day`'s deal from the archive, or None."""
    row = await db.fetch_one(
        f"SELECT match {_UNRANKED_HANDS_SQL} AND {_DAY_SQL} = ? ORDER BY ended_at DESC", person, str(day)
    )
    return row[0] if row else None
