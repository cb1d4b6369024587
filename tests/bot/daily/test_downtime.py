"""Downtime after a day's end delays its close, so that an attempt in progress is still ranked."""

import pytest

from hearts.durations import DAY, HOUR
from tests.bot.daily.helpers import BEST, advance_to_next_day, finish_attempt, get_today, play_daily, read_leaderboard
from tests.bot.daily.test_clock_changes import build_reveal_custom_ids


async def restart_after_downtime(harness, seconds):
    await harness.restart_bot(downtime_seconds=seconds)


async def disconnect_shard(harness, seconds):
    await harness.bot.on_shard_disconnect(0)
    for _ in range(seconds // HOUR):
        await harness.skip_time(HOUR)
    await harness.bot.on_shard_resumed(0)


@pytest.mark.parametrize("interrupt", [restart_after_downtime, disconnect_shard])
async def test_an_attempt_interrupted_over_the_close_is_ranked_and_the_deal_stays_sealed(harness, ann, ben, interrupt):
    await advance_to_next_day(harness, 23)
    day = get_today(harness)
    await play_daily(harness, ben)
    finished_match = harness.get_table(ben).id
    await ann.run_command("hearts-daily")
    await interrupt(harness, 9 * HOUR)
    await harness.advance_time(65)
    await harness.restart_bot()
    await harness.skip_time(1.9 * HOUR)

    await ben.run_command("hearts-leaderboard")
    for custom_id in build_reveal_custom_ids(finished_match, day):
        await ben.tap_custom_id(custom_id, ben.panel)
        assert "stay hidden" in ben.last_private_text
    assert (await (await ann.run_command("hearts-stats", player=ben.actor)).read_scene()).recent_scores == ()
    await ann.run_command("hearts-daily")
    assert "Yesterday's deal" in ann.panel.text
    score = await finish_attempt(harness, ann, BEST)
    assert (await read_leaderboard(ann, "yesterday"))[0] == (1, "Ann", str(score))


@pytest.mark.parametrize(
    ("stopped_hour", "downtime_seconds", "closing_hour"),
    [(20, 3 * HOUR, 26), (23, 9 * HOUR, 34), (23, 2 * HOUR, 27), (23, 22 * HOUR, 46), (23, 3 * DAY, 26)],
)
async def test_only_downtime_after_the_days_end_is_added_and_only_within_the_next_day(
    harness, ann, stopped_hour, downtime_seconds, closing_hour
):
    await advance_to_next_day(harness, stopped_hour)
    day = get_today(harness)
    await ann.run_command("hearts-daily")
    await harness.restart_bot(downtime_seconds)
    calendar, _ = await harness.bot.services.calendar.refresh_calendar()
    assert calendar.get_close_time(day) - calendar.get_end_time(day) == pytest.approx(
        (closing_hour - 24) * HOUR, abs=60
    )


async def test_a_day_with_no_attempt_in_progress_closes_on_time(harness, ann):
    await advance_to_next_day(harness, 23)
    day = get_today(harness)
    await play_daily(harness, ann)
    await harness.restart_bot(downtime_seconds=9 * HOUR)
    assert await harness.bot.services.calendar.finalize_closed_days([day]) == {day}


async def test_a_day_on_which_the_bot_never_ran_does_not_end_a_streak(harness, ann):
    for _ in range(2):
        await advance_to_next_day(harness)
        await play_daily(harness, ann)
    await harness.restart_bot(downtime_seconds=2 * DAY)
    assert "2-day streak" in (await (await ann.run_command("hearts-stats")).read_scene()).subtitle
    await play_daily(harness, ann)
    assert "3-day streak" in ann.panel.text
    assert await read_leaderboard(ann, "streaks") == [(1, "Ann", "3")]
    for _ in range(2):
        await advance_to_next_day(harness)
    await play_daily(harness, ann)
    assert "1-day streak" in ann.panel.text


async def test_a_day_spent_disconnected_does_not_end_a_streak(harness, ann):
    await advance_to_next_day(harness)
    await play_daily(harness, ann)
    await harness.bot.on_shard_disconnect(0)
    for _ in range(2):
        await advance_to_next_day(harness)
        await harness.advance_time(65)
    await harness.bot.on_shard_resumed(0)
    await play_daily(harness, ann)
    assert "2-day streak" in ann.panel.text


async def test_a_day_played_while_another_shard_is_disconnected_is_opened(harness, ann):
    await harness.bot.on_shard_disconnect(1)
    await advance_to_next_day(harness)
    await play_daily(harness, ann)
    calendar, day = await harness.bot.services.calendar.refresh_calendar()
    assert day in calendar.days
