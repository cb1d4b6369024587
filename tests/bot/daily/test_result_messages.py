"""The daily screens show current results, and reveal nothing of a deal that the viewer can still play."""

import pytest

from bot.ui.score_formatting import format_long_date
from data import daily_posts
from hearts.daily.calendar import ONE_DAY
from hearts.durations import HOUR
from hearts.leaderboards import get_week_start
from tests.bot.daily.helpers import (
    BEST,
    PAR,
    WORST,
    advance_to,
    advance_to_next_day,
    finish_attempt,
    get_today,
    play_daily,
    read_leaderboard,
)


async def read_daily_stars(viewer, player):
    scene = await (await viewer.run_command("hearts-stats", player=player.actor)).read_scene()
    return [stars for _, stars in scene.days]


@pytest.mark.parametrize("restart", [False, True])
async def test_any_tap_on_a_result_shows_the_current_place(harness, ann, ben, cleo, restart):
    await advance_to_next_day(harness)
    await play_daily(harness, ann, WORST)
    await ann.tap_button("Menu")
    await play_daily(harness, ben, BEST)
    await play_daily(harness, cleo, PAR)
    if restart:
        await harness.restart_bot()
    await ann.tap_button("My hand")
    assert "3rd of 3 in this server" in ann.panel.text
    assert len((await ann.panel.read_scene()).score_counts) == 3


async def test_a_visible_result_is_refreshed_and_shows_its_last_update_time(harness, ann, ben, cleo):
    await advance_to_next_day(harness)
    await play_daily(harness, ann, WORST)
    await harness.advance_time(185)
    await play_daily(harness, ben, BEST)
    await harness.advance_time(65)
    assert "2nd of 2 in this server, as of <t:" in ann.panel.text
    await harness.skip_time(HOUR)
    await play_daily(harness, cleo, BEST)
    await harness.advance_time(65)
    assert "2nd of 2 in this server, as of <t:" in ann.panel.text


async def test_a_results_leaderboard_is_that_days_after_midnight_too(harness, ann):
    await advance_to_next_day(harness, 23, 50)
    day, score = get_today(harness), await play_daily(harness, ann)
    await harness.skip_time(12 * 60)
    await ann.tap_button("Leaderboard")
    assert f"**Yesterday** · {format_long_date(day)}" in ann.panel.text and f"scored {score}" in ann.panel.text


async def test_yesterdays_unfinished_hand_gives_its_date_and_deadline(harness, ann):
    await advance_to_next_day(harness, 23)
    day = get_today(harness)
    await ann.run_command("hearts-daily")
    assert "Daily deal · **one attempt**" in ann.panel.text and "<t:" not in ann.panel.text
    line_count = ann.panel.text.count("\n")
    await advance_to_next_day(harness, 1)
    await ann.run_command("hearts-daily")
    closes_at = round(harness.clock.now() // HOUR * HOUR + HOUR)
    assert f"Yesterday's deal, {format_long_date(day)}" in ann.panel.text and f"<t:{closes_at}:R>" in ann.panel.text
    assert ann.panel.text.count("\n") == line_count
    await harness.skip_time(HOUR)
    await ann.tap_button("Menu")
    assert "unranked" in ann.panel.text


@pytest.mark.parametrize("finishes", [True, False])
async def test_a_streak_is_kept_while_yesterdays_hand_can_still_extend_it(harness, ann, ben, finishes):
    for _ in range(2):
        await advance_to_next_day(harness)
        await play_daily(harness, ann)
        await play_daily(harness, ben)
    await advance_to_next_day(harness, 23)
    await ann.run_command("hearts-daily")
    await advance_to_next_day(harness, 1)
    assert "2-day streak" in (await (await ann.run_command("hearts-stats")).read_scene()).subtitle
    assert await read_leaderboard(ben, "streaks") == [(1, "Ann", "2")]
    if finishes:
        await play_daily(harness, ann)
    await harness.skip_time(HOUR)
    assert await read_leaderboard(ben, "streaks") == [(1, "Ann", "3")] * finishes
    await ann.run_command("hearts-stats")
    await ann.select_options("More statistics", "/daily")
    assert f"streak {3 * finishes}" in ann.panel.text


async def test_your_result_from_yesterday_is_a_tap_from_its_board_and_from_todays_result(harness, ann, ben):
    await advance_to_next_day(harness)
    day, score = get_today(harness), await play_daily(harness, ann, WORST)
    await advance_to_next_day(harness)
    assert not (await ben.run_command("hearts-leaderboard", board="yesterday")).has_control("My result")
    await ann.run_command("hearts-leaderboard", board="yesterday")
    await ann.tap_button("My result")
    assert format_long_date(day) in ann.panel.text and f"You scored {score}," in ann.panel.text
    assert ann.panel.has_control("Review")

    await ann.tap_button("Today's deal")
    await finish_attempt(harness, ann)
    await ann.tap_button("Yesterday")
    assert format_long_date(day) in ann.panel.text and f"You scored {score}," in ann.panel.text


async def test_no_stars_for_a_deal_show_until_the_reader_has_finished_it(harness, ann, ben, cleo):
    moderator = harness.create_player("Mo", is_moderator=True)
    await advance_to(harness, get_week_start(get_today(harness)) + 14 * ONE_DAY)
    await play_daily(harness, ann, WORST)
    await play_daily(harness, ben, PAR)
    await advance_to_next_day(harness)
    await play_daily(harness, ann, BEST)
    await play_daily(harness, cleo, BEST)

    for name in "week", "month", "all":
        assert await read_leaderboard(ben, name) == [(1, "Ben", "2"), (2, "Ann", "1")]
        assert "once you have finished" in ben.last_private_text
    assert (await read_daily_stars(ben, ann))[-2:] == [1, 0]
    await ben.select_options("More statistics", ben.panel.get_control("More statistics").options[-1].value)
    assert "1 played · 0 under par" in ben.last_private_text.replace("\N{NO-BREAK SPACE}", " ")
    await moderator.run_command("hearts-admin")
    await moderator.tap_button("Daily results")
    await moderator.select_options("Take a member", ann)
    [picker] = [control for control in moderator.panel.controls if hasattr(control, "options")]
    assert [option.label.count("⭐") for option in picker.options] == [0, 1]

    await play_daily(harness, ben, WORST)
    assert await read_leaderboard(ben, "week") == [(1, "Ann", "4"), (2, "Ben", "3"), (2, "Cleo", "3")]
    assert (await read_daily_stars(ben, ann))[-2:] == [1, 3]


async def test_yesterdays_stars_are_hidden_from_someone_who_is_still_playing_it(harness, ann, ben, cleo):
    await advance_to(harness, get_week_start(get_today(harness)) + 13 * ONE_DAY)
    await play_daily(harness, ann, BEST)
    await ben.run_command("hearts-daily")
    await advance_to_next_day(harness, 1)
    await play_daily(harness, ann, PAR)
    await play_daily(harness, cleo, WORST)
    assert await read_leaderboard(ben, "all") == await read_leaderboard(ben, "week") == []
    assert await read_leaderboard(cleo, "all") == [(1, "Ann", "5"), (2, "Cleo", "1")]


async def test_a_refused_daily_post_is_sent_once_permission_is_restored(harness, ann):
    await advance_to_next_day(harness)
    await play_daily(harness, ann)
    await daily_posts.set_daily_post_channel(harness.db, harness.guild.id, harness.channel.id)
    harness.env.inject_error("POST", "/channels/*/messages", status=403, code=50013, times=None)
    await advance_to_next_day(harness)
    await harness.advance_time(190)
    assert harness.get_public_messages() == []
    harness.env.backend.faults.clear()
    for _ in range(2):
        await harness.skip_time(15 * 60)
        await harness.advance_time(65)
        assert len(harness.get_public_messages()) == 1
    assert not (await daily_posts.find_daily_post_state(harness.db, harness.guild.id)).is_refused
