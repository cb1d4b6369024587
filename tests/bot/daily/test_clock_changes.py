"""A change of time zone or system clock never reopens a revealed day or closes an open day early."""

import json
import shutil
import sqlite3
from contextlib import closing
from datetime import date
from pathlib import Path
from zoneinfo import ZoneInfo

import pytest

from bot.ui.custom_ids import ComponentAction, CustomId
from data import calendar, daily_posts
from data.connection import open_database
from hearts.daily.calendar import ONE_DAY
from hearts.durations import HOUR
from tests.bot.coach.conftest import reviewer  # noqa: F401
from tests.bot.daily.helpers import BEST, advance_to_next_day, finish_attempt, get_today, play_daily, read_leaderboard

FORTY_DAYS_SECONDS = 40 * 24 * HOUR


async def change_time_zone(harness, zone):
    harness.settings = harness.settings.model_copy(update={"timezone": ZoneInfo(zone)})
    await harness.restart_bot()


async def set_clock_offset(harness, offset_seconds):
    harness.clock.offset_seconds = offset_seconds
    await harness.advance_time(125)


def build_reveal_custom_ids(match_id, day):
    custom_ids = [
        CustomId(action, match_id, 0, "0")
        for action in (ComponentAction.ALL_HANDS, ComponentAction.DEAL_DETAILS, ComponentAction.REPLAY)
    ]
    return custom_ids + [CustomId(ComponentAction.DAILY, 0, 0, f"{subject}/{day}") for subject in ("expert", "winner")]


@pytest.mark.parametrize("change", ["to New York", "clock set back"])
async def test_a_day_whose_cards_were_shown_never_reopens(harness, ann, ben, cleo, change):
    await advance_to_next_day(harness)
    day, score = get_today(harness), await play_daily(harness, ann)
    await cleo.run_command("hearts-daily")
    await advance_to_next_day(harness, 2, 30)
    await ben.run_command("hearts-leaderboard", board="yesterday")
    await ben.tap_button("Expert's play")
    await (
        change_time_zone(harness, "America/New_York")
        if change == "to New York"
        else set_clock_offset(harness, -3 * HOUR)
    )

    await ben.run_command("hearts-daily")
    assert harness.get_table(ben).day == str(day + ONE_DAY)
    await cleo.tap_button("Menu")
    await cleo.tap_button("Menu")
    await finish_attempt(harness, cleo, BEST)
    assert "unranked" in cleo.panel.text
    await cleo.tap_button("Review")
    assert cleo.panel.has_control("Show all hands")
    assert await read_leaderboard(ben, "yesterday") == [(1, "Ann", str(score))]


async def test_changing_to_an_eastern_time_zone_closes_no_day_early(harness, ann, ben, cleo):
    await advance_to_next_day(harness, 18)
    day = get_today(harness)
    await daily_posts.set_daily_post_channel(harness.db, harness.guild.id, harness.channel.id)
    await play_daily(harness, ann)
    match_id = harness.get_table(ann).id
    await ben.run_command("hearts-daily")
    await change_time_zone(harness, "Asia/Tokyo")
    await harness.advance_time(125)

    for custom_id in build_reveal_custom_ids(match_id, day):
        await ann.tap_custom_id(custom_id, ann.panel)
        assert "stay hidden" in ann.last_private_text
    assert await read_leaderboard(ben, "today") == [(0, "Ann", "")]
    assert (await (await ben.run_command("hearts-stats", player=ann.actor)).read_scene()).recent_scores == ()
    await ann.run_command("hearts-settings")
    await ann.tap_button("My data")
    await ann.tap_button("Export")
    exported = json.loads(await ann.private_messages[-1].message.attachments[0].read())
    assert exported["matches"] == exported["daily_results"] == []
    assert harness.get_public_messages() == [] and await harness.db.fetch_one(
        "SELECT 1 FROM computer_replies WHERE event = ?", str(day)
    )
    await cleo.run_command("hearts-daily")
    assert harness.get_table(cleo).day == str(day)

    await harness.skip_time(9 * HOUR)
    await ann.run_command("hearts-daily")
    assert harness.get_table(ann).day == str(day + ONE_DAY) and len(harness.get_public_messages()) == 1


async def test_a_clock_set_far_ahead_and_corrected_loses_no_day_attempt_or_streak(harness, ann, ben, cleo):
    await daily_posts.set_daily_post_channel(harness.db, harness.guild.id, harness.channel.id)
    await advance_to_next_day(harness)
    await play_daily(harness, ann)
    await advance_to_next_day(harness)
    day = get_today(harness)
    await ann.run_command("hearts-daily")
    await ben.run_command("hearts-daily")
    await set_clock_offset(harness, FORTY_DAYS_SECONDS)
    best = await finish_attempt(harness, ben, BEST)
    await play_daily(harness, ann)
    await set_clock_offset(harness, 0)

    score = await play_daily(harness, ann)
    assert harness.get_table(ann).day == str(day) and "2-day streak" in ann.panel.text
    assert await read_leaderboard(ann, "today") == [(1, "Ben", str(best)), (2, "Ann", str(score))]
    assert len(harness.get_public_messages()) == 1
    for days_later in 1, 2:
        await advance_to_next_day(harness)
        await harness.advance_time(65)
        await play_daily(harness, ann)
        assert (
            harness.get_table(ann).day == str(day + days_later * ONE_DAY)
            and len(harness.get_public_messages()) == 1 + days_later
        )
        assert (
            await read_leaderboard(ann, "streaks")
            == [(1, "Ann", str(2 + days_later)), (2, "Ben", "1")][: 3 - days_later]
        )


async def test_cards_shown_under_a_clock_that_is_far_ahead_end_that_day(harness, ann, ben):
    await advance_to_next_day(harness)
    day = get_today(harness)
    await play_daily(harness, ann)
    match_id = harness.get_table(ann).id
    await set_clock_offset(harness, FORTY_DAYS_SECONDS)
    await ann.tap_custom_id(CustomId(ComponentAction.DEAL_DETAILS, match_id, 0, "0"), ann.panel)
    assert "H1-" in ann.panel.text
    await set_clock_offset(harness, 0)
    await ben.run_command("hearts-daily")
    assert harness.get_table(ben).day == str(day + ONE_DAY)


async def test_deleting_under_a_wrong_clock_gives_no_second_attempt(harness, ann):
    await advance_to_next_day(harness)
    await play_daily(harness, ann)
    await set_clock_offset(harness, FORTY_DAYS_SECONDS)
    await ann.run_command("hearts-settings")
    for label in "My data", "Delete my data", "Yes":
        await ann.tap_button(label)
    await harness.advance_time(65)
    await set_clock_offset(harness, 0)
    assert "new one tomorrow" in (await ann.run_command("hearts-daily")).text


async def test_version_1s_days_keep_their_times_and_those_that_it_pruned_stay_closed(tmp_path):
    path = Path(shutil.copy(Path(__file__).parents[2] / "release" / "version-1.sqlite", tmp_path))
    with closing(sqlite3.connect(path, isolation_level=None)) as connection:
        connection.execute("DELETE FROM replies WHERE day = '2027-03-01'")
        [(state,)] = connection.execute("SELECT state FROM matches WHERE id = 13")
    async with open_database(path) as db:
        monday, tuesday = map((await calendar.load_daily_calendar(db)).get, (date(2027, 3, 1), date(2027, 3, 2)))
    assert monday.closed and not tuesday.closed
    assert tuesday.closes_at == json.loads(state)["sealed_until"]


@pytest.mark.parametrize(
    "offset_seconds", [FORTY_DAYS_SECONDS, -FORTY_DAYS_SECONDS, -HOUR], ids=["ahead", "far back", "back"]
)
async def test_a_start_under_a_wrong_clock_ends_no_attempt(harness, ann, ben, offset_seconds):
    await advance_to_next_day(harness, 0, 30)
    day = get_today(harness)
    await ann.run_command("hearts-daily")
    match_id = harness.get_table(ann).id
    for harness.clock.offset_seconds in offset_seconds, 0:
        await harness.restart_bot()
        await harness.advance_time(125)
    score, best = await play_daily(harness, ann), await play_daily(harness, ben, BEST)
    assert (harness.get_table(ann).id, harness.get_table(ben).day) == (match_id, str(day))
    assert await read_leaderboard(ann, "today") == [(1, "Ben", str(best)), (2, "Ann", str(score))]
