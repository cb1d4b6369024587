"""Each server's seasons. A season's table is computed from its events until it ends, and is then stored permanently."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable
from dataclasses import replace
from fractions import Fraction
from math import inf
from typing import NamedTuple

from pydantic import TypeAdapter

from data.database import Database, Transaction
from data.modes import build_match_mode_sql_condition
from data.seasons import marks
from data.tournaments import history, store
from hearts.errors import Refusal
from hearts.record import PersonId
from hearts.seasons.season import (
    CompetitionKind,
    Season,
    SeasonCompetition,
    SeasonStanding,
    WeeklyPoints,
    compute_season_standings,
    compute_weekly_points,
    get_season_excluded_people,
)
from hearts.seasons.weekly import parse_weekly_series_day
from hearts.tournament.state import TournamentMetadata

_SEASON_ADAPTER = TypeAdapter(Season)
_SELECT_SQL = "SELECT id, state FROM seasons"
_RUNNING_FOR_PERSON_SQL = (
    "ends_at NOT NULL AND server IN (SELECT server FROM members WHERE person = ?1"
    " UNION SELECT server FROM entrants JOIN tournaments ON tournaments.id = tournament WHERE person = ?1)"
)


class StoredSeason(NamedTuple):
    id: int
    season: Season


class SeasonResult(NamedTuple):
    """A finished season's result, as the restore journal records it."""

    ended_at: float
    announced: bool
    weeks: dict[PersonId, str]  # In the format of `season_places.weeks`.


class SeasonNotFoundError(Refusal):
    def __init__(self) -> None:
        super().__init__("This server has no such season. It may have been cancelled.")


async def fetch_season(db: Database | Transaction, server: int, season_id: int) -> StoredSeason:
    for stored in await _fetch_seasons(db, "WHERE server = ? AND id = ?", server, season_id):
        return stored
    raise SeasonNotFoundError


async def fetch_server_seasons(db: Database | Transaction, server: int) -> list[StoredSeason]:
    """Return the seasons of `server`, newest first. Only the first can be running."""
    return await _fetch_seasons(db, "WHERE server = ? ORDER BY id DESC", server)


async def start_season(db: Database, season: Season) -> StoredSeason:
    """Insert `season` as its server's next, overriding `season.number`. Raise `Refusal` if a season is running."""
    async with db.transaction() as tx:
        earlier_seasons = await fetch_server_seasons(tx, season.server)
        if earlier_seasons and not earlier_seasons[0].season.over:
            raise Refusal(f"Season {earlier_seasons[0].season.number} is running already.")
        season = replace(season, number=len(earlier_seasons) + 1)
        [(season_id,)] = await tx.fetch_all(
            "INSERT INTO seasons (server, ends_at, state) VALUES (?, ?, ?) RETURNING id",
            *(season.server, season.ends_at, _SEASON_ADAPTER.dump_json(season).decode()),
        )
        return StoredSeason(season_id, season)


async def update_season(
    db: Database, server: int, season_id: int, transition: Callable[[Season], Season], moderator: PersonId | None = None
) -> None:
    """Apply `transition` to a running season, on behalf of `moderator` if given.

    If that ends it, store its final table. A moderator who changes it once anyone has points is excluded from it.
    """
    async with db.transaction() as tx:
        after = transition(before := await _fetch_running_season(tx, server, season_id))
        if moderator:
            await require_no_season_points(tx, before, moderator)
            await require_no_season_points(tx, after, moderator)
            is_changed = after != before and not after.over
            if is_changed and (
                await _compute_all_season_points(tx, before) or await _compute_all_season_points(tx, after)
            ):
                await marks.insert_mark(tx, after, moderator, is_referee=True)
        if after.over:
            weeks, removed_count = await _compute_visible_season_points(tx, StoredSeason(season_id, after))
            after = replace(after, removed_count=removed_count)
            _write_season_standings(tx, season_id, compute_season_standings(after, weeks))
        _write_season(tx, season_id, after)


async def apply_journaled_season_result(db: Database, season_id: int, result: SeasonResult) -> None:
    """End a season that is still running in a restored backup with `result`, omitting people who aren't in `db`."""
    async with db.transaction() as tx:
        for _, season in await _fetch_seasons(tx, "WHERE id = ? AND ends_at NOT NULL", season_id):
            person_exists_sql = "SELECT 1 FROM people WHERE id = ?"
            weeks = {
                person: _parse_weekly_points(text)
                for person, text in result.weeks.items()
                if await tx.fetch_all(person_exists_sql, person)
            }
            _write_season(tx, season_id, season := season.end_season(result.ended_at))
            _write_season_standings(tx, season_id, compute_season_standings(season, weeks))
        if result.announced:
            tx.execute("UPDATE seasons SET announced = 1 WHERE id = ?", season_id)


async def has_season_points(db: Database | Transaction, season: Season, person: PersonId) -> bool:
    """Return whether `person` has points in the running `season`, or had when they deleted their data."""
    return person in await _compute_all_season_points(db, season) or bool(
        await marks.filter_marked_people(db, season, [person], is_referee=False)
    )


async def require_no_season_points(db: Database | Transaction, season: Season, moderator: PersonId) -> None:
    """Raise `Refusal` if `moderator` has points in `season`."""
    if await has_season_points(db, season, moderator):
        raise Refusal("This would affect your own season result, so only another moderator can do it.")


async def has_season_points_at_stake(
    db: Database, tournament: TournamentMetadata, person: PersonId, now: float
) -> bool:
    """Return whether `person` has points in a running season that will count `tournament`."""
    for _, season in await _fetch_seasons(db, "WHERE server = ? AND ends_at NOT NULL", tournament.server):
        if not tournament.is_challenge and season.includes_competition(
            _build_season_competition(season, tournament, now, {})
        ):
            return await has_season_points(db, season, person)
    return False


async def set_season_channel(db: Database, server: int, season_id: int, channel: int) -> None:
    await db.execute_write(
        "UPDATE seasons SET state = json_set(state, '$.channel', ?) WHERE server = ? AND id = ? AND NOT announced",
        *(channel, server, season_id),
    )


async def cancel_season(db: Database, server: int, season_id: int, moderator: PersonId) -> None:
    async with db.transaction() as tx:
        await require_no_season_points(tx, await _fetch_running_season(tx, server, season_id), moderator)
        tx.execute("DELETE FROM season_places WHERE season = ?", season_id)
        tx.execute("DELETE FROM seasons WHERE id = ?", season_id)
        marks.delete_marks(tx, server)


async def fetch_season_standing_rows(db: Database, stored: StoredSeason) -> tuple[SeasonStanding, ...]:
    return (await load_season_standings(db, stored))[0]


async def load_season_standings(db: Database, stored: StoredSeason) -> tuple[tuple[SeasonStanding, ...], int]:
    """Return the season's rows, and the number of people whom moderators have removed from them."""
    if not stored.season.over:
        points, removed_count = await _compute_visible_season_points(db, stored)
        return compute_season_standings(stored.season, points), removed_count
    rows = await db.fetch_all("SELECT person, weeks FROM season_places WHERE season = ?", stored.id)
    return compute_season_standings(
        stored.season, {person: _parse_weekly_points(weeks) for person, weeks in rows}
    ), stored.season.removed_count


async def fetch_season_champions(db: Database, season_id: int) -> list[PersonId]:
    rows = await db.fetch_all(
        "SELECT person FROM season_places WHERE season = ? AND place = 1 ORDER BY person", season_id
    )
    return [person for (person,) in rows]


async def update_season_overdue_times(db: Database, now: float, game_time: float) -> None:
    """Set `overdue_since` to `game_time` for each season whose end has passed. Clear it if the clock has gone back."""
    where_clause = "WHERE NOT announced AND (ends_at <= ?) = (json_extract(state, '$.overdue_since') IS NULL)"
    for season_id, season in await _fetch_seasons(db, where_clause, now):
        await db.execute_write(
            "UPDATE seasons SET state = json_set(state, '$.overdue_since', ?) WHERE id = ?",
            *(game_time if season.ends_at <= now else None, season_id),
        )


async def fetch_seasons_due_to_close(
    db: Database, now: float, game_time: float, is_clock_trusted: bool, get_downtime_seconds: Callable[[int], float]
) -> list[StoredSeason]:
    """Return the ended seasons in which no open tournament could still count.

    `get_downtime_seconds` takes a server's id.
    """
    due_seasons = []
    for stored in await _fetch_seasons(db, "WHERE NOT announced AND ends_at <= ?", now):
        downtime_seconds = get_downtime_seconds(stored.season.server)
        open_tournaments = await store.fetch_recent_tournaments(db, stored.season.server, inf)
        has_open_tournament = any(
            _can_still_count_for_season(stored.season, tournament, now, downtime_seconds)
            for tournament in open_tournaments
        )
        if (is_clock_trusted or stored.season.is_expiry_confirmed(game_time)) and not has_open_tournament:
            due_seasons.append(stored)
    return due_seasons


async def fetch_unannounced_seasons(db: Database) -> list[StoredSeason]:
    return await _fetch_seasons(db, "WHERE NOT announced AND ends_at IS NULL")


async def is_season_announced(db: Database, season_id: int) -> bool:
    return bool(await db.fetch_all("SELECT 1 FROM seasons WHERE id = ? AND announced", season_id))


async def mark_season_announced(db: Database, season_id: int) -> None:
    await db.execute_write("UPDATE seasons SET announced = 1 WHERE id = ?", season_id)


async def fetch_person_season_rows(db: Database, person: PersonId) -> list[tuple[Season, SeasonStanding]]:
    """Return `person`'s row in each running or finished season that has one."""
    where_clause = f"WHERE id IN (SELECT season FROM season_places WHERE person = ?1) OR ({_RUNNING_FOR_PERSON_SQL})"
    stored_seasons = await _fetch_seasons(db, f"{where_clause} ORDER BY id", person)
    return [
        (stored.season, row)
        for stored in stored_seasons
        for row in await fetch_season_standing_rows(db, stored)
        if row.person == person
    ]


async def preserve_restrictions(tx: Transaction, person: PersonId) -> None:
    """Keep `person`'s exclusion from running seasons, and their conflict of interest, after their data is deleted.

    A moderator's ruling is deleted with its person, who would otherwise reappear anonymously and displace others.
    """
    for stored in await _fetch_seasons(tx, f"WHERE {_RUNNING_FOR_PERSON_SQL}", person):
        if person in (points := await _compute_all_season_points(tx, stored.season)):
            await marks.insert_mark(tx, stored.season, person, is_referee=False)
        if person in await _fetch_excluded_people(tx, stored, {person, *points}):
            tx.execute("INSERT OR IGNORE INTO season_places (season, person) VALUES (?, ?)", stored.id, person)


def _write_season(tx: Transaction, season_id: int, season: Season) -> None:
    if season.over:
        marks.delete_marks(tx, season.server)
    tx.execute(
        "UPDATE seasons SET ends_at = ?, state = ? WHERE id = ?",
        *(None if season.over else season.ends_at, _SEASON_ADAPTER.dump_json(season).decode(), season_id),
    )


def _write_season_standings(tx: Transaction, season_id: int, rows: Iterable[SeasonStanding]) -> None:
    tx.execute("DELETE FROM season_places WHERE season = ?", season_id)
    for row in rows:
        weeks = " ".join(map(str, row.weekly_points))
        tx.insert_row("season_places", season=season_id, person=row.person, place=row.place, weeks=weeks)


def _parse_weekly_points(text: str) -> WeeklyPoints:
    return tuple(map(Fraction, text.split()))


async def _fetch_seasons(db: Database | Transaction, condition: str, *values: object) -> list[StoredSeason]:
    rows = await db.fetch_all(f"{_SELECT_SQL} {condition}", *values)
    return [StoredSeason(season_id, _SEASON_ADAPTER.validate_json(state)) for season_id, state in rows]


async def _fetch_running_season(tx: Transaction, server: int, season_id: int) -> Season:
    _, season = await fetch_season(tx, server, season_id)
    if season.over:
        raise Refusal(f"Season {season.number} is over.")
    return season


async def _compute_visible_season_points(
    db: Database | Transaction, stored: StoredSeason
) -> tuple[dict[PersonId, WeeklyPoints], int]:
    """Return the weekly points of the people in the table, and the number excluded. Exclusion changes no points."""
    points = await _compute_all_season_points(db, stored.season)
    excluded = await _fetch_excluded_people(db, stored, points)
    return {person: weeks for person, weeks in points.items() if person not in excluded}, len(excluded & points.keys())


async def _fetch_excluded_people(
    db: Database | Transaction, stored: StoredSeason, scorers: Collection[PersonId]
) -> set[PersonId]:
    rulings = await db.fetch_all(
        "SELECT person, hidden_by FROM members WHERE server = ? AND hidden"
        " UNION SELECT person, NULL FROM season_places WHERE season = ? AND place IS NULL",
        *(stored.season.server, stored.id),
    )
    referees = await marks.filter_marked_people(db, stored.season, scorers, is_referee=True)
    return get_season_excluded_people({row[0]: row[1] for row in rulings} | dict.fromkeys(referees), scorers)


async def _compute_all_season_points(db: Database | Transaction, season: Season) -> dict[PersonId, WeeklyPoints]:
    """Return everyone's weekly points, including those of people who are hidden from the leaderboards."""
    events = [
        _build_season_competition(
            season, tournament, tournament.ended_at or 0, {placing.person: placing.place for placing in placings}
        )
        for tournament, placings in await history.fetch_finished_tournaments(db, season.server, season.began_at, inf)
    ]
    return compute_weekly_points(
        season, events + (await _fetch_rated_match_competitions(db, season) if season.counts_rated_matches else [])
    )


def _can_still_count_for_season(
    season: Season, tournament: TournamentMetadata, now: float, downtime_seconds: float
) -> bool:
    if tournament.series:
        return parse_weekly_series_day(tournament.series) <= season.last_day
    unrefunded_seconds = downtime_seconds - tournament.downtime_seconds
    earliest_end = tournament.closes_at or max(now - unrefunded_seconds, tournament.starts_at or 0)
    return not tournament.is_challenge and season.includes_competition(
        _build_season_competition(season, tournament, earliest_end, {})
    )


def _build_season_competition(
    season: Season, tournament: TournamentMetadata, ended_at: float, places: dict[PersonId, int]
) -> SeasonCompetition:
    if tournament.series:
        return SeasonCompetition(CompetitionKind.WEEKLY, parse_weekly_series_day(tournament.series), places)
    day = season.get_day_at(ended_at)
    if ended_at - tournament.delay_seconds < season.ends_at:
        day = min(day, season.last_day)
    return SeasonCompetition(CompetitionKind.MEMBER_HOSTED, day, places)


async def _fetch_rated_match_competitions(db: Database | Transaction, season: Season) -> list[SeasonCompetition]:
    """Return an event for each rated match of `season`. A tournament's matches count only through its standings."""
    rows = await db.fetch_all(
        "SELECT match, ended_at, person, place FROM match_outcomes CROSS JOIN matches ON id = match"
        " WHERE rated AND ended_at >= ? AND ended_at < ? AND server = ?"
        f" AND {build_match_mode_sql_condition(lambda allows: allows.has_lobby)}"
        " AND NOT EXISTS (SELECT 1 FROM json_each(iif(json_valid(state), state, '{}'), '$.result.placings')"
        " WHERE json_extract(value, '$.person') = person AND NOT json_extract(value, '$.ranked'))",
        *(season.began_at, season.ends_at, season.server),
    )
    places: defaultdict[tuple[int, float], dict[PersonId, int]] = defaultdict(dict)
    for match, ended_at, person, place in rows:
        places[match, ended_at][person] = place
    return [
        SeasonCompetition(CompetitionKind.RATED_MATCH, season.get_day_at(ended_at), match_places)
        for (_, ended_at), match_places in places.items()
    ]
