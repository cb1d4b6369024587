"""Queries for the people on a server's leaderboards who have finished a given day's deal."""

from datetime import date
from typing import NamedTuple

from data import people
from data.database import Database, with_read_snapshot
from data.pagination import PaginatedResult, fetch_paginated_rows
from data.people import Person
from hearts.record import PersonId

PAGE_SIZE = 8
_OTHER_FINISHERS_SQL = (  # The join starts from `members`, so that a small server doesn't scan every server's attempts.
    "FROM members CROSS JOIN attempts USING (person) WHERE server = ?1 AND day = ?2 AND person != ?3"
    " AND score NOT NULL AND NOT (hidden OR gone)"
    " AND person NOT IN (SELECT person FROM struck WHERE server = ?1 AND day = ?2)"
)


class DailyDealFinisher(NamedTuple):
    person: Person
    score: int
    match: int


@with_read_snapshot
async def fetch_other_daily_finishers(
    db: Database, server: int | None, day: date, viewer: PersonId, page_index: int = 0
) -> PaginatedResult[DailyDealFinisher]:
    """Return a page of the finishers other than `viewer`, lowest score first.

    It is empty if `server` is None. `page_index` is clamped to the last page.
    """
    values = server, str(day), viewer
    page = await fetch_paginated_rows(
        db,
        "person, score, match",
        _OTHER_FINISHERS_SQL,
        *values,
        order_by="score, person",
        page_index=page_index,
        page_size=PAGE_SIZE,
    )
    people_by_id = await people.fetch_people(db, [person for person, _, _ in page.items], server)
    return page.with_items(DailyDealFinisher(people_by_id[person], score, match) for person, score, match in page.items)


async def find_other_daily_finisher(
    db: Database, server: int | None, day: date, viewer: PersonId, person: PersonId
) -> DailyDealFinisher | None:
    row = await db.fetch_one(
        f"SELECT score, match {_OTHER_FINISHERS_SQL} AND person = ?4", server, str(day), viewer, person
    )
    return DailyDealFinisher(await people.fetch_person(db, person, server), *row) if row else None
