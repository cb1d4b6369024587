"""Queries for a server's leaderboards."""

from collections import Counter
from collections.abc import Mapping, Sequence
from datetime import date
from typing import NamedTuple

from data import moderation, people
from data.database import Database, with_read_snapshot
from data.pagination import fetch_paginated_rows
from data.people import Person
from hearts.daily.calendar import ONE_DAY
from hearts.leaderboards import BEST_DAYS_PER_WEEK, Leaderboard, get_week_start
from hearts.record import PersonId

PAGE_SIZE = 8
_BOARD_SQL = "FROM standings WHERE server = ? AND board = ?"


class LeaderboardQuery(NamedTuple):
    """A FROM clause that provides `person`, `merit` and `detail`, with its parameters.

    `sql` ends in a WHERE condition.
    """

    sql: str
    values: tuple[int | str, ...]
    key: str  # From `Leaderboard.get_key`.
    excluded_days: Sequence[date] = ()


class LeaderboardRecord(NamedTuple):
    person: Person
    place: int  # Ties share a place. On a page that hides scores, `place`, `merit` and `detail` are 0.
    merit: int
    detail: int


class LeaderboardPage(NamedTuple):
    page_index: int  # Zero-based.
    total_count: int  # The row count over all pages.
    page_count: int
    records: tuple[LeaderboardRecord, ...]
    viewer_record: LeaderboardRecord | None = None  # Set whether or not the viewer is on this page.


@with_read_snapshot
async def fetch_leaderboard_page(
    db: Database, server: int, board_key: str, page_index: int = 0, viewer: PersonId | None = None
) -> LeaderboardPage:
    """Return a page of the leaderboard `board_key` in `server`. `page_index` is clamped to the last page."""
    board = LeaderboardQuery(_BOARD_SQL, (server, board_key), board_key)
    return await _fetch_ranked_leaderboard_page(db, server, board, page_index, viewer)


@with_read_snapshot
async def fetch_stars_page_excluding_days(
    db: Database, server: int, leaderboard: Leaderboard, days: Sequence[date], page_index: int, viewer: PersonId
) -> LeaderboardPage:
    """Return a page of a stars leaderboard as if `days`, which are within its period, had not been played."""
    aliases = [f"day{index}" for index in range(len(days))]
    excluded_stars_sql = " + ".join(f"coalesce({alias}.detail, 0)" for alias in aliases)
    stars_sql = f"span.merit - ({excluded_stars_sql})"
    if leaderboard == Leaderboard.WEEK:  # An uncounted day replaces an excluded one, and has at least one star.
        recounted_sql = f"iif({excluded_stars_sql} > 1, ({_build_week_stars_sql(days)}), span.merit)"
        stars_sql = f"iif(span.detail > {BEST_DAYS_PER_WEEK}, {recounted_sql}, {stars_sql})"
    excluded_count_sql = "".join(f" - ({alias}.person NOT NULL)" for alias in aliases)
    joins = "".join(
        f" LEFT JOIN standings AS {alias}"
        f" ON {alias}.person = span.person AND {alias}.server = span.server AND {alias}.board = ?"
        for alias in aliases
    )
    # A page queries its leaderboard several times, so compute it once, into a temporary table that the snapshot's
    # rollback drops. Starting from `members` makes SQLite read `standings` in storage order.
    await db.fetch_all(
        f"CREATE TEMP TABLE recounted AS SELECT span.person, {stars_sql} AS merit,"
        f" span.detail{excluded_count_sql} AS detail"
        f" FROM members CROSS JOIN standings AS span USING (server, person){joins}"
        " WHERE members.server = ? AND span.board = ?",
        *(*map(Leaderboard.TODAY.get_key, days), server, leaderboard.get_key(days[0])),
    )
    board = LeaderboardQuery("FROM recounted WHERE detail > 0", (), leaderboard.get_key(days[0]), days)
    return await _fetch_ranked_leaderboard_page(db, server, board, page_index, viewer)


@with_read_snapshot
async def fetch_grace_period_streaks_page(
    db: Database, server: int, today: date, page_index: int, viewer: PersonId
) -> LeaderboardPage:
    """Return a page of Streaks while yesterday is still open.

    Anyone still playing its deal keeps their previous streak.
    """
    sql = (
        f"FROM (SELECT person, merit, detail {_BOARD_SQL} UNION ALL SELECT person, merit, detail"
        " FROM attempts CROSS JOIN standings AS old USING (person)"
        " WHERE day = ? AND score IS NULL AND server = ? AND board = ?"
        f" AND NOT EXISTS (SELECT 1 {_BOARD_SQL} AND person = old.person)) WHERE true"
    )
    today_values, yesterday_values = ((server, Leaderboard.STREAKS.get_key(day)) for day in (today, today - ONE_DAY))
    return await _fetch_ranked_leaderboard_page(
        db,
        server,
        LeaderboardQuery(sql, (*today_values, str(today - ONE_DAY), *yesterday_values, *today_values), today_values[1]),
        page_index,
        viewer,
    )


@with_read_snapshot
async def fetch_leaderboard_without_scores(
    db: Database, server: int, board_key: str, page_index: int = 0
) -> LeaderboardPage:
    """Return a page of a leaderboard's people without their scores, ordered by id so that it reveals no ranking."""
    page_index, total_count, page_count, rows = await fetch_paginated_rows(
        db, "person", _BOARD_SQL, server, board_key, order_by="person", page_index=page_index, page_size=PAGE_SIZE
    )
    people_by_id = await people.fetch_people(db, [person for (person,) in rows], server)
    return LeaderboardPage(
        page_index,
        total_count,
        page_count,
        tuple(LeaderboardRecord(people_by_id[person], 0, 0, 0) for (person,) in rows),
    )


async def fetch_leaderboard_person_ids(
    db: Database, server: int, board_key: str, page_index: int, limit: int
) -> list[PersonId]:
    """Return up to `limit` people from the start of page `page_index`: those on it, and those who would move up."""
    rows = await db.fetch_all(
        f"SELECT person {_BOARD_SQL} ORDER BY merit DESC, person LIMIT ? OFFSET ?",
        server,
        board_key,
        limit,
        page_index * PAGE_SIZE,
    )
    return [person for (person,) in rows]


async def fetch_daily_deal_winners(db: Database, server: int, day: date) -> list[PersonId]:
    """Return everyone who has the best score of `day` on the leaderboards of `server`.

    A moderator who has removed a better score is omitted.
    """
    # The unary plus makes SQLite scan by score and stop at the first member, however large the server.
    eligible_sql = (
        "FROM attempts WHERE day = ?2 AND score NOT NULL"
        " AND +person IN (SELECT person FROM members WHERE server = ?1 AND hidden = 0 AND gone = 0)"
        " AND person NOT IN (SELECT person FROM struck WHERE server = ?1 AND day = ?2)"
    )
    rows = await db.fetch_all(
        f"SELECT person, score {eligible_sql} AND score = (SELECT score {eligible_sql} ORDER BY score LIMIT 1)"
        " ORDER BY person",
        *(server, str(day)),
    )
    key, merits = Leaderboard.TODAY.get_key(day), {person: -score for person, score in rows}
    removed_counts = await _count_removed_rivals(db, server, LeaderboardQuery(_BOARD_SQL, (server, key), key), merits)
    return [person for person in merits if not removed_counts[person]]


def _build_week_stars_sql(days: Sequence[date]) -> str:
    """Return SQL for the counted stars of the row aliased `span` in the week of `days`, excluding `days`."""
    week_start, excluded_days_sql = get_week_start(days[0]), ", ".join(f"'{day}'" for day in days)
    return (
        "SELECT sum(stars) FROM (SELECT 1 + (score <= par) + (score < par) AS stars FROM attempts JOIN days USING (day)"
        f" WHERE attempts.person = span.person AND attempts.day BETWEEN '{week_start}' AND '{week_start + 6 * ONE_DAY}'"
        f" AND attempts.day NOT IN ({excluded_days_sql}) AND score NOT NULL AND NOT EXISTS"
        " (SELECT 1 FROM struck WHERE (server, person, day) = (span.server, span.person, attempts.day))"
        f" ORDER BY stars DESC LIMIT {BEST_DAYS_PER_WEEK})"
    )


async def _fetch_ranked_leaderboard_page(
    db: Database, server: int, board: LeaderboardQuery, page_index: int, viewer: PersonId | None
) -> LeaderboardPage:
    page_index, total_count, page_count, rows = await fetch_paginated_rows(
        db,
        "person, merit, detail",
        board.sql,
        *board.values,
        order_by="merit DESC, person",
        page_index=page_index,
        page_size=PAGE_SIZE,
    )
    viewer_row = await db.fetch_one(f"SELECT person, merit, detail {board.sql} AND person = ?", *board.values, viewer)
    places = {rows[0][1]: await _fetch_leaderboard_rank(db, board, rows[0][1]) if page_index else 1} if rows else {}
    for position, (_, merit, _) in enumerate(rows, start=page_index * PAGE_SIZE + 1):
        places.setdefault(merit, position)
    if viewer_row and viewer_row[1] not in places:
        places[viewer_row[1]] = await _fetch_leaderboard_rank(db, board, viewer_row[1])
    all_rows = [*rows, viewer_row] if viewer_row else rows
    people_by_id = await people.fetch_people(db, [person for person, _, _ in all_rows], server)
    removed_counts = await _count_removed_rivals(db, server, board, {person: merit for person, merit, _ in all_rows})
    records = [
        LeaderboardRecord(people_by_id[person], places[merit] + removed_counts[person], merit, detail)
        for person, merit, detail in all_rows
    ]
    page_records = tuple(sorted(records[: len(rows)], key=lambda record: record.place))
    return LeaderboardPage(page_index, total_count, page_count, page_records, records[-1] if viewer_row else None)


async def _count_removed_rivals(
    db: Database, server: int, board: LeaderboardQuery, merits: Mapping[PersonId, int]
) -> Counter[PersonId]:
    """Return, for each moderator in `merits`, how many people are no longer ahead of them because of their rulings."""
    counts: Counter[PersonId] = Counter()
    for moderator in merits.keys() & await moderation.fetch_ruling_moderators(db, server):
        own_merit = merits[moderator]
        rival_merits = await moderation.fetch_rival_merits(db, server, moderator, board.key, board.excluded_days)
        for rival, merit in rival_merits.items():
            if merit > own_merit and not await db.fetch_one(
                f"SELECT 1 {board.sql} AND person = ? AND merit > ?", *board.values, rival, own_merit
            ):
                counts[moderator] += 1
    return counts


async def _fetch_leaderboard_rank(db: Database, board: LeaderboardQuery, merit: int) -> int:
    [(ahead_count,)] = await db.fetch_all(f"SELECT count(*) {board.sql} AND merit > ?", *board.values, merit)
    return int(ahead_count) + 1
