"""A season: its weeks, the competitions that count in it, and its standings."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, replace
from datetime import date, datetime, time
from enum import Enum
from fractions import Fraction
from typing import NamedTuple
from zoneinfo import ZoneInfo

from hearts.daily.calendar import ONE_DAY
from hearts.durations import DAY
from hearts.record import PersonId

WEEK_COUNTS, DEFAULT_WEEK_COUNT = (4, 6, 8, 12), 8
MIN_RANKED_PEOPLE = 3
MAX_POINTS = 10
MAX_OVERDUE_SECONDS = DAY  # After this much game time past the end, the system clock is trusted.

# The points of a person's best competition in each week, or 0 for a week without one.
type WeeklyPoints = tuple[Fraction, ...]


class CompetitionKind(Enum):
    WEEKLY = "weekly"
    MEMBER_HOSTED = "members_own"
    RATED_MATCH = "rated_match"


class SeasonCompetition(NamedTuple):
    kind: CompetitionKind
    day: date  # The scheduled day of a weekly tournament, and otherwise the day on which it ended.
    places: Mapping[PersonId, int]  # The finishing position of each ranked person. Lower is better, and ties are equal.


@dataclass(frozen=True, slots=True, kw_only=True)
class Season:
    """A server's season. It is stored as JSON, so its field names must not change."""

    server: int
    number: int  # One-based, within its server.
    channel: int  # Where its champion is announced.
    zone: ZoneInfo  # The server's zone at the start, so that a later change cannot move a competition to another week.
    began_at: float
    weeks: int = DEFAULT_WEEK_COUNT
    counts_members_own: bool = False
    counts_rated_matches: bool = False
    time_lost: float = 0  # Total downtime in seconds, from outages or a clock set ahead, when the season began.
    overdue_since: float | None = None  # The game time at which the system clock was first seen to be past `ends_at`.
    ended_at: float | None = None
    # Set at the end: the number of people with points whom moderators had removed from the leaderboards.
    removed_count: int = 0

    @property
    def over(self) -> bool:
        return self.ended_at is not None

    @property
    def first_day(self) -> date:
        return self.get_day_at(self.began_at)

    @property
    def last_day(self) -> date:
        return self.first_day + (7 * self.weeks - 1) * ONE_DAY

    @property
    def ends_at(self) -> float:
        return datetime.combine(self.last_day + ONE_DAY, time(), self.zone).timestamp()

    @property
    def counted_week_count(self) -> int:
        return self.weeks - self.weeks // 4

    def get_day_at(self, timestamp: float) -> date:
        return datetime.fromtimestamp(timestamp, self.zone).date()

    def get_week_index(self, day: date) -> int:
        """Return the zero-based week that contains `day`. Weeks start on the weekday on which the season began."""
        return (day - self.first_day).days // 7

    def count_weeks_begun(self, now: float) -> int:
        return self.weeks if self.over else max(1, min(self.weeks, self.get_week_index(self.get_day_at(now)) + 1))

    def includes_competition(self, competition: SeasonCompetition) -> bool:
        enabled_by_kind = {
            CompetitionKind.MEMBER_HOSTED: self.counts_members_own,
            CompetitionKind.RATED_MATCH: self.counts_rated_matches,
        }
        return enabled_by_kind.get(competition.kind, True) and self.first_day <= competition.day <= self.last_day

    def is_expiry_confirmed(self, game_time: float) -> bool:
        """Return whether the season has expired by `game_time`, or has been overdue for `MAX_OVERDUE_SECONDS`.

        An outage is indistinguishable from a system clock set ahead, so time that the bot did not observe is not
        trusted.
        """
        overdue_seconds = 0 if self.overdue_since is None else game_time - self.overdue_since
        return game_time + self.time_lost >= self.ends_at or overdue_seconds >= MAX_OVERDUE_SECONDS

    def end_season(self, now: float) -> Season:
        """Return the season ended at `now`. An early end shortens `weeks` to the number of weeks begun."""
        return replace(self, weeks=self.count_weeks_begun(now), ended_at=now)


class SeasonStanding(NamedTuple):
    person: PersonId
    place: int  # Tied people share a place.
    points: Fraction
    weekly_points: WeeklyPoints
    counted_weeks: frozenset[int]  # The indexes of the weeks that `points` sums.


def compute_competition_points(places: Mapping[PersonId, int]) -> dict[PersonId, Fraction]:
    """Return each person's points, from 10 for an outright win to 1 for last.

    Empty with fewer than `MIN_RANKED_PEOPLE`.
    """
    if len(places) < MIN_RANKED_PEOPLE:
        return {}

    def compute_points(place: int) -> Fraction:
        beaten_count = sum(other > place for other in places.values())
        tied_count = sum(other == place for other in places.values()) - 1
        return 1 + (MAX_POINTS - 1) * (beaten_count + Fraction(tied_count, 2)) / (len(places) - 1)

    return {person: compute_points(place) for person, place in places.items()}


def compute_weekly_points(season: Season, competitions: Iterable[SeasonCompetition]) -> dict[PersonId, WeeklyPoints]:
    best: defaultdict[PersonId, list[Fraction]] = defaultdict(lambda: [Fraction(0)] * season.weeks)
    for competition in filter(season.includes_competition, competitions):
        week = season.get_week_index(competition.day)
        for person, points in compute_competition_points(competition.places).items():
            best[person][week] = max(best[person][week], points)
    return {person: tuple(weeks) for person, weeks in best.items()}


def get_season_excluded_people(
    rulings: Mapping[PersonId, PersonId | None], scorers: Collection[PersonId]
) -> set[PersonId]:
    """Return the people whom `rulings` exclude from a season in which `scorers` have points.

    `rulings` maps each person removed from the leaderboards to the moderator responsible, if known. A ruling on someone
    else has no effect while its moderator is in the season's standings.
    """
    excluded = {person for person, moderator in rulings.items() if moderator == person or moderator not in scorers}
    return excluded | {person for person, moderator in rulings.items() if moderator in excluded}


def compute_season_standings(
    season: Season, points_by_person: Mapping[PersonId, WeeklyPoints]
) -> tuple[SeasonStanding, ...]:
    """Return one row per person, best first, scored on their best `season.counted_week_count` weeks."""
    rows = []
    for person, weekly_points in sorted(points_by_person.items()):
        counted_weeks = sorted(range(len(weekly_points)), key=weekly_points.__getitem__, reverse=True)[
            : season.counted_week_count
        ]
        rows.append(
            SeasonStanding(
                person,
                0,
                sum((weekly_points[week] for week in counted_weeks), Fraction(0)),
                weekly_points,
                frozenset(counted_weeks),
            )
        )
    rows.sort(key=lambda row: row.points, reverse=True)
    places: dict[Fraction, int] = {}
    return tuple(row._replace(place=places.setdefault(row.points, position)) for position, row in enumerate(rows, 1))


def count_season_weeks_shown(season: Season, rows: Iterable[SeasonStanding], now: float) -> int:
    """Return the number of weeks begun, or more if a weekly that closed early gave points in a later one."""
    scored = (week + 1 for row in rows for week, points in enumerate(row.weekly_points) if points)
    return max([season.count_weeks_begun(now), *scored])
