from dataclasses import replace
from datetime import UTC, date, datetime
from fractions import Fraction
from random import Random
from zoneinfo import ZoneInfo

import pytest

from hearts.daily.calendar import ONE_DAY
from hearts.seasons.season import (
    CompetitionKind,
    Season,
    SeasonCompetition,
    compute_competition_points,
    compute_season_standings,
    compute_weekly_points,
    get_season_excluded_people,
)
from hearts.tournament.standings import format_one_decimal

FIRST_DAY = date(2027, 3, 3)
START_TIMESTAMP = datetime(2027, 3, 3, 15, tzinfo=UTC).timestamp()
SEASON = Season(server=1, number=1, channel=1, zone=ZoneInfo("Europe/London"), began_at=START_TIMESTAMP)


def build_event(day_offset, *ranked_people, kind=CompetitionKind.WEEKLY):
    return SeasonCompetition(
        kind, FIRST_DAY + day_offset * ONE_DAY, {person: place for place, person in enumerate(ranked_people, 1)}
    )


def compute_points_table(season, *events):
    return [
        (row.place, row.person, row.points)
        for row in compute_season_standings(season, compute_weekly_points(season, events))
    ]


def test_an_outright_win_gives_10_and_last_place_1():
    assert compute_competition_points({1: 1, 2: 2, 3: 3}) == {1: 10, 2: Fraction(11, 2), 3: 1}


def test_one_of_five_who_ties_for_second_gets_6_point_6():
    awarded = compute_competition_points({1: 1, 2: 2, 3: 2, 4: 4, 5: 5})
    assert awarded[2] == awarded[3] == Fraction(53, 8) and format_one_decimal(awarded[2]) == "6.6"


def test_an_event_with_fewer_than_three_ranked_gives_nothing():
    assert compute_competition_points({1: 1, 2: 2}) == {} and compute_points_table(SEASON, build_event(0, 1, 2)) == []


def test_an_event_gives_five_and_a_half_points_per_person_regardless_of_ties():
    rng = Random(0)
    for size in range(3, 33):
        awarded = compute_competition_points({person: rng.randrange(1, 6) for person in range(size)})
        assert (
            sum(awarded.values()) == Fraction(11, 2) * size
            and 1 <= min(awarded.values()) <= max(awarded.values()) <= 10
        )


def test_only_your_best_event_of_each_week_counts():
    assert compute_points_table(SEASON, build_event(0, 1, 2, 3), build_event(6, 3, 2, 1)) == [
        (1, 1, 10),
        (1, 3, 10),
        (3, 2, 5.5),
    ]
    assert compute_points_table(SEASON, build_event(0, 1, 2, 3), build_event(7, 3, 2, 1)) == [
        (1, 1, 11),
        (1, 2, 11),
        (1, 3, 11),
    ]


@pytest.mark.parametrize(("weeks", "counted"), [(8, 6), (6, 5), (4, 3), (12, 9), (3, 3)])
def test_the_worst_quarter_of_the_weeks_is_dropped(weeks, counted):
    events = [build_event(7 * week, *([1, 2, 3] if week >= weeks - counted else [3, 2, 1])) for week in range(weeks)]
    assert compute_points_table(replace(SEASON, weeks=weeks), *events)[:2] == [
        (1, 1, 10 * counted),
        (2, 2, 5.5 * counted),
    ]


def test_a_missed_week_is_among_those_dropped():
    assert compute_points_table(SEASON, *(build_event(7 * week, 1, 2, 3) for week in range(6)))[0] == (1, 1, 60)


def test_weekly_tournaments_always_count_and_the_rest_as_moderators_choose():
    events = (
        build_event(0, 1, 2, 3),
        build_event(7, 1, 2, 3, kind=CompetitionKind.MEMBER_HOSTED),
        build_event(14, 2, 1, 3, kind=CompetitionKind.RATED_MATCH),
    )
    assert compute_points_table(SEASON, *events)[0] == (1, 1, 10)
    assert compute_points_table(replace(SEASON, counts_members_own=True), *events)[0] == (1, 1, 20)
    assert compute_points_table(replace(SEASON, counts_rated_matches=True), *events)[0] == (1, 1, 15.5)


def test_a_season_runs_from_its_first_day_to_the_local_midnight_after_its_last():
    assert compute_points_table(
        SEASON, build_event(-1, 1, 2, 3), build_event(56, 1, 2, 3)
    ) == [] and compute_points_table(SEASON, build_event(55, 1, 2, 3))
    assert SEASON.ends_at == datetime(2027, 4, 27, 23, tzinfo=UTC).timestamp()  # DST has started.


def test_a_season_that_is_ended_early_drops_a_quarter_of_the_weeks_that_it_had():
    ended = SEASON.end_season(START_TIMESTAMP + 22 * 86400)
    assert (ended.weeks, ended.counted_week_count) == (4, 3)


@pytest.mark.parametrize(
    ("rulings", "expected"),
    [({1: 9}, {1}), ({1: None}, {1}), ({1: 1}, {1}), ({1: 2}, set()), ({1: 2, 2: 9}, {1, 2}), ({1: 2, 2: 1}, set())],
)
def test_a_ruling_excludes_someone_only_while_its_moderator_is_not_in_the_table(rulings, expected):
    assert get_season_excluded_people(rulings, scorers={1, 2, 3}) == expected
