from dataclasses import replace
from datetime import UTC, date, datetime
from random import Random
from zoneinfo import ZoneInfo

import pytest

from hearts.daily.calendar import ONE_DAY, DailyCalendar

HOUR = 3600


def parse_utc_timestamp(text):
    return datetime.fromisoformat(text).replace(tzinfo=UTC).timestamp()


def test_a_timestamps_day_is_determined_by_the_hosts_zone():
    timestamp = parse_utc_timestamp("2027-01-15 23:30")
    assert DailyCalendar(ZoneInfo("Asia/Tokyo")).get_day_at(timestamp) == date(2027, 1, 16)
    assert DailyCalendar(ZoneInfo("America/New_York")).get_day_at(timestamp) == date(2027, 1, 15)


@pytest.mark.parametrize(("day", "hours"), [(date(2027, 3, 14), 23), (date(2027, 11, 7), 25)])
def test_a_day_with_a_dst_change_still_ends_at_midnight(day, hours):
    calendar = DailyCalendar(ZoneInfo("America/New_York"))
    assert calendar.get_end_time(day) - calendar.get_end_time(day - ONE_DAY) == hours * HOUR


def test_a_day_closes_two_real_hours_after_it_ends():
    assert DailyCalendar(ZoneInfo("Europe/London")).get_close_time(date(2027, 3, 27)) == parse_utc_timestamp(
        "2027-03-28 02:00"
    )
    assert DailyCalendar(ZoneInfo("Europe/London")).get_close_time(date(2027, 10, 30)) == parse_utc_timestamp(
        "2027-10-31 01:00"
    )


@pytest.mark.parametrize("zone", ["UTC", "Europe/Paris", "America/Santiago", "America/Havana", "Australia/Lord_Howe"])
def test_days_end_and_close_on_schedule_even_where_dst_changes_at_midnight(zone):
    calendar = DailyCalendar(ZoneInfo(zone))
    for day in (date(2027, 1, 1) + day_offset * ONE_DAY for day_offset in range(365)):
        assert [calendar.get_day_at(calendar.get_end_time(day) + offset_seconds) for offset_seconds in (-1, 0)] == [
            day,
            day + ONE_DAY,
        ]
        assert [
            calendar.has_closed(day, calendar.get_close_time(day) + offset_seconds) for offset_seconds in (-1, 0)
        ] == [False, True]


@pytest.mark.parametrize("seed", range(5))
def test_changing_zones_skips_no_date_and_moves_no_open_days_close(seed):
    rng, now = Random(seed), parse_utc_timestamp("2027-01-15 12:00")
    zones = ["Etc/GMT+12", "America/New_York", "UTC", "Asia/Tokyo", "Pacific/Kiritimati"]
    calendar, today = DailyCalendar(ZoneInfo("UTC")), date(2027, 1, 15)
    for _ in range(300):
        before, now = calendar, now + rng.uniform(0, 3 * HOUR)
        calendar = calendar.apply_changes(calendar.compute_pending_changes(now))
        calendar = replace(calendar, zone=ZoneInfo(rng.choice(zones))) if rng.random() < 0.2 else calendar
        yesterday, today = today, calendar.get_day_at(now)
        assert today in (yesterday, yesterday + ONE_DAY) and not calendar.has_closed(today, now)
        for day, window in before.days.items():
            assert calendar.get_close_time(day) == window.closes_at
            assert calendar.is_permanently_closed(day) == (now >= window.closes_at)


def test_a_day_that_ended_in_a_long_outage_closes_permanently_once_two_more_have_ended():
    day, start = date(2027, 1, 15), parse_utc_timestamp("2027-01-15 12:00")
    calendar, closed = DailyCalendar(ZoneInfo("UTC")), []
    for days_later in 0, 40, 41, 42:
        calendar = calendar.apply_changes(calendar.compute_pending_changes(start + days_later * 24 * HOUR))
        closed.append(calendar.is_permanently_closed(day))
    assert closed == [False, False, False, True]
