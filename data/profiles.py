"""One person's statistics."""

from collections.abc import Mapping
from math import inf
from typing import NamedTuple

from data import people, standings
from data.database import Database, with_read_snapshot
from data.people import Person
from hearts.daily.scoring import DailyResult
from hearts.outcomes import OutcomeCategory
from hearts.ratings import Rating
from hearts.record import PersonId
from hearts.rules import Game

TREND_HAND_COUNT, MAX_RIVALS = 100, 5
_UNSEALED_HANDS_SQL = (
    "FROM hand_outcomes WHERE person = ?1 AND (sealed_until <= ?2"
    " OR match IN (SELECT match FROM attempts JOIN calendar USING (day) WHERE person = ?1 AND closed))"
)


class HandStats(NamedTuple):
    played: int = 0
    mean_points: float | None = None  # The mean points per hand, in four-player Classic.
    clean_count: int = 0
    queen_count: int = 0
    moons_shot: int = 0
    moons_suffered: int = 0
    scored_count: int = 0  # The number of hands in `mean_points`.


class MatchStats(NamedTuple):
    game: Game
    level: str
    is_assisted: bool
    is_short: bool
    played: int
    won: int


class HeadToHeadRecord(NamedTuple):
    rival: Person
    ahead: int
    behind: int
    tied: int


class PlayerProfile(NamedTuple):
    hands: Mapping[OutcomeCategory, HandStats]
    trend: tuple[int, ...]  # The points of the latest unassisted hands, oldest first.
    matches: tuple[MatchStats, ...]
    results: tuple[DailyResult, ...]  # Oldest first.
    rating: Rating
    rivalries: tuple[HeadToHeadRecord, ...]

    @property
    def is_empty(self) -> bool:
        return not (self.hands or self.matches or self.results)


@with_read_snapshot
async def fetch_player_profile(
    db: Database, person: PersonId, viewer: PersonId, now: float, server: int | None = None
) -> PlayerProfile:
    """Return `person`'s profile as `viewer` may see it.

    Another viewer sees no daily hand until its day has closed, and no rival but themselves.
    """
    unsealed_values = person, inf if viewer == person else now
    hands = await db.fetch_all(
        "SELECT kind, count(*), avg(points), sum(clean), sum(queen), sum(shot), sum(suffered), count(points)"
        f" {_UNSEALED_HANDS_SQL} GROUP BY kind",
        *unsealed_values,
    )
    trend = await db.fetch_all(
        f"SELECT points {_UNSEALED_HANDS_SQL} AND kind = ? AND points NOT NULL"
        " ORDER BY ended_at DESC, match DESC, number DESC LIMIT ?",
        *(*unsealed_values, OutcomeCategory.UNAIDED, TREND_HAND_COUNT),
    )
    matches = await db.fetch_all(
        "SELECT game, level, helped, short, count(*), sum(won) FROM match_outcomes WHERE person = ?"
        " GROUP BY 1, 2, 3, 4",
        person,
    )
    return PlayerProfile(
        {OutcomeCategory(kind): HandStats(*sums) for kind, *sums in hands},
        tuple(points for (points,) in reversed(trend)),
        tuple(
            MatchStats(Game(game), level, bool(helped), bool(short), *sums)
            for game, level, helped, short, *sums in matches
        ),
        await standings.fetch_daily_results(db, person),
        await standings.fetch_rating(db, person),
        await _fetch_head_to_head_records(db, person, None if viewer == person else viewer, server),
    )


async def _fetch_head_to_head_records(
    db: Database, person: PersonId, only_rival: PersonId | None, server: int | None
) -> tuple[HeadToHeadRecord, ...]:
    rows = await db.fetch_all(
        "SELECT other.person, sum(own.place < other.place), sum(own.place > other.place), sum(own.place = other.place)"
        " FROM match_outcomes AS own CROSS JOIN match_outcomes AS other USING (match)"
        " WHERE own.person = ?1 AND other.person != ?1 AND (?2 IS NULL OR other.person = ?2)"
        " GROUP BY 1 ORDER BY count(*) DESC, 1 LIMIT ?3",
        *(person, only_rival, MAX_RIVALS),
    )
    people_by_id = await people.fetch_people(db, [rival for rival, *_ in rows], server)
    return tuple(HeadToHeadRecord(people_by_id[rival], *sums) for rival, *sums in rows)
