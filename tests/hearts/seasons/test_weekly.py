from datetime import UTC, date, datetime
from zoneinfo import ZoneInfo

import pytest

from hearts.errors import Refusal
from hearts.seasons.weekly import WeeklyTournamentSchedule, parse_weekly_series_day
from hearts.tournament.creation import create_tournament
from hearts.tournament.state import TournamentFormat

LONDON, SUNDAY = ZoneInfo("Europe/London"), 6


def to_utc_timestamp(*parts):
    return datetime(*parts, tzinfo=UTC).timestamp()


@pytest.mark.parametrize("zone_name", ["Europe/London", "America/New_York", "Australia/Lord_Howe", "Asia/Kathmandu"])
def test_a_weekly_keeps_its_weekday_and_hour_all_year(zone_name):
    zone, schedule, now, days = (
        ZoneInfo(zone_name),
        WeeklyTournamentSchedule(weekday=SUNDAY, hour=20),
        to_utc_timestamp(2027, 1, 1),
        [],
    )
    for _ in range(52):
        occurrence = schedule.get_next_occurrence(zone, now)
        local_start, local_post_time = (
            datetime.fromtimestamp(timestamp, zone) for timestamp in (occurrence.scheduled_at, occurrence.announce_at)
        )
        assert (f"{local_start:%a %H:%M}", f"{local_post_time:%a %H:%M}") == ("Sun 20:00", "Sat 20:00")
        now, days = occurrence.scheduled_at, [*days, occurrence.day.toordinal()]
    assert days == list(range(days[0], days[0] + 52 * 7, 7))


def test_an_hour_skipped_by_dst_becomes_the_next_and_a_repeated_hour_occurs_once():
    schedule = WeeklyTournamentSchedule(weekday=SUNDAY, hour=1)
    # 02:00 local time.
    assert schedule.get_next_occurrence(LONDON, to_utc_timestamp(2027, 3, 27)).scheduled_at == to_utc_timestamp(
        2027, 3, 28, 1
    )
    assert schedule.get_next_occurrence(LONDON, to_utc_timestamp(2027, 10, 30)).scheduled_at == to_utc_timestamp(
        2027, 10, 31, 0
    )
    assert schedule.get_next_occurrence(LONDON, to_utc_timestamp(2027, 10, 31, 0, 30)).day == date(2027, 11, 7)


def test_a_week_is_skipped_if_it_has_been_opened_or_too_little_of_it_is_left():
    live, anytime = WeeklyTournamentSchedule(), WeeklyTournamentSchedule(TournamentFormat.ANYTIME, days_ahead=3)
    friday, following = date(2027, 1, 8), date(2027, 1, 15)
    assert [live.get_next_occurrence(LONDON, to_utc_timestamp(2027, 1, 8, 19, minute)).day for minute in (45, 46)] == [
        friday,
        following,
    ]
    assert [anytime.get_next_occurrence(LONDON, to_utc_timestamp(2027, 1, 8, 19, minute)).day for minute in (0, 1)] == [
        friday,
        following,
    ]
    assert live.get_next_occurrence(LONDON, to_utc_timestamp(2027, 1, 8), excluded_day=friday).day == following


@pytest.mark.parametrize("format", TournamentFormat)
def test_a_card_that_is_posted_late_keeps_the_set_time(format):
    schedule, now = WeeklyTournamentSchedule(format), to_utc_timestamp(2027, 1, 8, 11, 17)
    tournament = create_tournament(
        schedule.build_config(3, schedule.get_next_occurrence(LONDON, now), now), 1, 1, None, now
    )
    assert (tournament.starts_at or tournament.closes_at) == to_utc_timestamp(2027, 1, 8, 20)
    assert parse_weekly_series_day(tournament.series) == date(2027, 1, 8)


@pytest.mark.parametrize("invalid_fields", [{"hour": 24}, {"weekday": 7}, {"deals": 3}, {"days_ahead": 3}])
def test_a_schedule_that_no_menu_offers_is_refused(invalid_fields):
    with pytest.raises(Refusal):
        WeeklyTournamentSchedule(**invalid_fields)
