"""Leaderboards, their moderation and the daily results post."""

from datetime import date
from unittest.mock import ANY

import pytest

from bot.ui.custom_ids import ComponentAction, CustomId
from data import daily_posts, finishers, leaderboards, moderation
from hearts.daily.calendar import ONE_DAY
from hearts.daily.scoring import DailyResult
from hearts.leaderboards import Leaderboard, get_week_start, iter_leaderboard_entries
from hearts.ratings import Rating
from tests.bot.daily.helpers import (
    BEST,
    PAR,
    WORST,
    advance_to,
    advance_to_next_day,
    get_today,
    join_new_guild,
    play_daily,
    read_leaderboard,
)
from tests.bot.interrupted_posts import get_last_nonce, interrupt_posts


@pytest.fixture
def moderator(harness):
    return harness.create_player("Mo", is_moderator=True)


async def open_moderation(moderator):
    await moderator.run_command("hearts-admin")
    await moderator.tap_button("Daily results")


async def test_an_empty_board_or_an_unknown_player_gets_an_explanatory_message(harness, ann, ben):
    for name in Leaderboard:
        snapshot = await ann.run_command("hearts-leaderboard", board=str(name))
        assert "No" in snapshot.text and snapshot.has_control("Today's deal")
    assert "haven't finished a hand" in (await ann.run_command("hearts-stats")).text
    assert "Ben has no results to show" in (await ann.run_command("hearts-stats", player=ben.actor)).text


async def test_today_shows_only_who_has_played_until_you_have_finished(harness, ann, ben, cleo):
    await advance_to_next_day(harness)
    worst, best = await play_daily(harness, ann, WORST), await play_daily(harness, ben, BEST)
    await cleo.run_command("hearts-daily")
    assert await read_leaderboard(cleo, "today") == [(0, "Ann", ""), (0, "Ben", "")]
    assert "par" not in cleo.last_private_text and "⭐" not in cleo.last_private_text
    profile = await (await cleo.run_command("hearts-stats", player=ann.actor)).read_scene()
    assert profile.recent_scores == () and profile.stats[1].value_text == "–"

    await play_daily(harness, cleo, BEST)
    assert await read_leaderboard(cleo, "today") == [
        (1, "Ben", str(best)),
        (1, "Cleo", str(best)),
        (3, "Ann", str(worst)),
    ]


async def test_longer_boards_add_up_stars_and_a_missed_day_ends_a_streak(harness, ann, ben):
    await advance_to(harness, get_week_start(get_today(harness)) + 13 * ONE_DAY)
    for ann_outcome, ben_outcome in (BEST, BEST), (PAR, None), (WORST, BEST):
        await play_daily(harness, ann, ann_outcome)
        if ben_outcome:
            await play_daily(harness, ben, ben_outcome)
        await advance_to_next_day(harness)
    assert await read_leaderboard(ann, "week") == [(1, "Ann", "3"), (1, "Ben", "3")]
    assert await read_leaderboard(ann, "all") == [(1, "Ann", "6"), (1, "Ben", "6")]
    assert await read_leaderboard(ann, "streaks") == [(1, "Ann", "3"), (2, "Ben", "1")]
    await advance_to_next_day(harness)
    assert await read_leaderboard(ann, "streaks") == []


async def test_your_own_row_is_on_every_page_and_ties_share_a_place_across_pages(harness, ann, ben, cleo, monkeypatch):
    monkeypatch.setattr(leaderboards, "PAGE_SIZE", 1)
    await advance_to_next_day(harness)
    for player, outcome in (ann, BEST), (ben, BEST), (cleo, WORST):
        await play_daily(harness, player, outcome)
    await cleo.run_command("hearts-leaderboard")
    await cleo.tap_button("Next")
    scene = await cleo.panel.read_scene()
    assert [(row.place, row.badge.name) for row in (*scene.rows, scene.viewer_row)] == [(1, "Ben"), (3, "Cleo")]
    assert "1st Ben" in cleo.panel.text and "**3rd Cleo" in cleo.panel.text
    await cleo.tap_custom_id(CustomId(ComponentAction.LEADERBOARD, argument="today/99"), cleo.panel)
    assert "Page 3 of 3" in cleo.panel.alt_text and not cleo.panel.has_control("Next")


async def test_other_servers_appear_only_in_the_chart_of_the_field(harness, ann, ben):
    await advance_to_next_day(harness)
    best, par = await play_daily(harness, join_new_guild(harness, ben), BEST), await play_daily(harness, ann)
    assert "1st of 1 in this server · 2nd of 2 overall" in ann.panel.text
    assert (await ann.panel.read_scene()).score_counts == ((best, 1), (par, 1))
    assert await read_leaderboard(ann, "today") == [(1, "Ann", str(par))]
    assert "has no results to show" in (await ann.run_command("hearts-stats", player=ben.actor)).text


async def test_a_moderator_removes_and_restores_a_result_or_a_member_on_one_servers_boards(harness, ann, moderator):
    other_guild_player = join_new_guild(harness, ann)
    for outcome in BEST, PAR:
        await advance_to_next_day(harness)
        await play_daily(harness, ann, outcome)
    await other_guild_player.run_command("hearts-daily")
    person, yesterday = harness.get_table(other_guild_player).host, get_today(harness) - ONE_DAY
    await open_moderation(moderator)
    await moderator.select_options("Take a member", ann)

    await moderator.select_options("Take a result off", f"strike/{person}/{yesterday}")
    assert (await read_leaderboard(ann, "all"), await read_leaderboard(ann, "yesterday")) == ([(1, "Ann", "2")], [])
    assert await leaderboards.fetch_daily_deal_winners(harness.db, harness.guild.id, yesterday) == []
    await moderator.tap_button("Take off all boards")
    assert (await read_leaderboard(ann, "all"), await read_leaderboard(other_guild_player, "all")) == (
        [],
        [(1, "Ann", "5")],
    )

    await ann.tap_custom_id(CustomId(ComponentAction.MODERATE, argument=f"show/{person}"), ann.panel)
    assert "Manage Server" in ann.last_private_text
    await moderator.tap_button("Back")
    await moderator.select_options("Put something back", f"member/{person}")
    await moderator.tap_button("Put back")
    await moderator.select_options("Put a result back", f"restore/{person}/{yesterday}")
    assert await read_leaderboard(ann, "all") == [(1, "Ann", "5")]


async def test_yesterdays_results_are_posted_once_across_restarts(harness, ann, moderator):
    await advance_to_next_day(harness)
    await open_moderation(moderator)
    await moderator.tap_button("Post results here")
    score = await play_daily(harness, ann)
    await advance_to_next_day(harness, 1, 50)
    assert harness.get_public_messages() == []

    for downtime_seconds in 3600, 0, 3600:
        await harness.restart_bot(downtime_seconds)
        await harness.advance_time(65)
    await open_moderation(moderator)
    await moderator.tap_button("Stop posting")
    await moderator.tap_button("Post results here")
    await harness.advance_time(65)
    [post] = harness.get_public_messages()
    assert f"1st Ann · scored {score} ⭐⭐" in post.text
    await moderator.tap_button("Play", post)
    assert len(moderator.panel.card_buttons) == 13

    await advance_to_next_day(harness)
    await harness.advance_time(65)
    assert len(harness.get_public_messages()) == 1  # Nobody finished.


@pytest.mark.parametrize("downtime_seconds", [5, 3600])
async def test_a_post_interrupted_by_a_crash_is_sent_again_with_the_same_nonce(harness, ann, downtime_seconds):
    await advance_to_next_day(harness)
    await play_daily(harness, ann)
    await advance_to_next_day(harness)
    nonces = interrupt_posts(harness)
    await daily_posts.set_daily_post_channel(harness.db, harness.guild.id, harness.channel.id)
    await harness.advance_time(65)
    await harness.restart_bot(downtime_seconds)
    await harness.advance_time(125)
    assert len(harness.get_public_messages()) == 1 and nonces == {get_last_nonce(harness)}
    assert get_last_nonce(harness).endswith(f"{get_today(harness) - ONE_DAY:%Y%m%d}")


async def test_a_post_that_is_disabled_while_queued_is_not_sent(harness, ann, monkeypatch):
    await advance_to_next_day(harness)
    await play_daily(harness, ann)
    await daily_posts.set_daily_post_channel(harness.db, harness.guild.id, harness.channel.id)
    queued_jobs = []
    monkeypatch.setattr(
        harness.bot.services.channel_scheduler, "enqueue_job", lambda channel, job, priority: queued_jobs.append(job)
    )
    await advance_to_next_day(harness)
    await harness.advance_time(125)
    await daily_posts.set_daily_post_channel(harness.db, harness.guild.id, None)
    [job] = queued_jobs
    await job()
    assert harness.get_public_messages() == []


@pytest.mark.parametrize(
    ("status", "code", "times", "attachment_counts"),
    [(429, 0, 1, [1]), (403, 50013, 1, [0]), (403, 50013, None, [])],
    ids=["a transient error", "no Attach Files", "no Send Messages"],
)
async def test_a_refused_post_is_retried_sent_as_text_or_reported(
    harness, ann, moderator, status, code, times, attachment_counts
):
    await advance_to_next_day(harness)
    await play_daily(harness, ann)
    await daily_posts.set_daily_post_channel(harness.db, harness.guild.id, harness.channel.id)
    harness.env.inject_error("POST", "/channels/*/messages", status=status, code=code, times=times)
    await advance_to_next_day(harness)
    await harness.advance_time(190)
    assert [len(post.message.attachments) for post in harness.get_public_messages()] == attachment_counts
    await open_moderation(moderator)
    assert ("refused" in moderator.last_private_text) == (not attachment_counts)


@pytest.mark.parametrize("argument", ["decade", "today/-1", "strike/1/soon"])
async def test_a_forged_custom_id_is_refused_with_a_message(harness, moderator, argument):
    await advance_to_next_day(harness)
    await play_daily(harness, moderator)
    for action in ComponentAction.LEADERBOARD, ComponentAction.MODERATE, ComponentAction.DAILY:
        message_count = len(moderator.private_messages)
        await moderator.tap_custom_id(CustomId(action, argument=argument), moderator.panel)
        assert len(moderator.private_messages) == message_count + 1 and "don't recognise" in moderator.last_private_text


async def test_mondays_post_names_the_champion_of_the_best_five_days_and_long_streaks(harness, ann, ben):
    await advance_to(harness, get_week_start(get_today(harness)) + 8 * ONE_DAY)
    for ann_outcome, ben_outcome in (WORST, BEST), (PAR, BEST), (PAR, None), (PAR, PAR), (PAR, PAR), (BEST, PAR):
        await play_daily(harness, ann, ann_outcome)
        if ben_outcome:
            await play_daily(harness, ben, ben_outcome)
        if get_today(harness).weekday() == 6:
            assert await read_leaderboard(ben, "week") == [(1, "Ben", "12"), (2, "Ann", "11")]
            assert "Ann · 11 ⭐ · best 5 of 6" in ben.last_private_text
        await advance_to_next_day(harness)
    await daily_posts.set_daily_post_channel(harness.db, harness.guild.id, harness.channel.id)
    await harness.advance_time(65)
    [post] = harness.get_public_messages()
    assert post.text.startswith("🏆 **Ben** is the champion of the week") and "with 12 stars" in post.text
    assert "1st Ann · scored" in post.text and post.text.endswith("🔥 Days in a row: Ann 6.")

    await play_daily(harness, ann)
    await advance_to_next_day(harness)
    await harness.advance_time(65)
    assert "champion" not in harness.get_public_messages()[1].text and "Ann 7." in harness.get_public_messages()[1].text


async def test_a_moderator_who_removes_the_leader_keeps_their_place_and_is_not_the_champion(harness, ann, ben):
    await advance_to(harness, get_week_start(get_today(harness)) + 13 * ONE_DAY)
    await play_daily(harness, ann, BEST)
    await play_daily(harness, ben, WORST)
    leader, moderator = [await harness.bot.services.user_cache.find_person(player.actor.id) for player in (ann, ben)]
    await moderation.set_member_hidden(harness.db, harness.guild.id, leader.id, True, moderator.id)
    assert await read_leaderboard(ben, "week") == [(2, "Ben", ANY)]
    await advance_to_next_day(harness)
    await daily_posts.set_daily_post_channel(harness.db, harness.guild.id, harness.channel.id)
    await harness.advance_time(65)
    [post] = harness.get_public_messages()
    assert "2nd Ben" in post.text and "champion" not in post.text


async def test_the_week_has_its_champions_even_if_nobody_played_on_sunday(harness, ann, ben):
    await advance_to(harness, get_week_start(get_today(harness)) + 12 * ONE_DAY)
    await play_daily(harness, ann)
    await play_daily(harness, ben)
    await advance_to_next_day(harness)
    await advance_to_next_day(harness)
    await daily_posts.set_daily_post_channel(harness.db, harness.guild.id, harness.channel.id)
    await harness.advance_time(65)
    [post] = harness.get_public_messages()
    assert "**Ann** and **Ben** are the champions" in post.text and "Yesterday" not in post.text


@pytest.mark.parametrize(("stop_day", "restart_day"), [(5, 7), (6, 9)], ids=["all Sunday", "all Monday and Tuesday"])
async def test_the_champion_is_named_once_though_the_bot_was_down(harness, ann, stop_day, restart_day):
    await daily_posts.set_daily_post_channel(harness.db, harness.guild.id, harness.channel.id)
    await advance_to(harness, get_week_start(get_today(harness)) + (7 + stop_day) * ONE_DAY)
    await harness.advance_time(65)
    await play_daily(harness, ann)
    await harness.restart_bot(downtime_seconds=((restart_day - stop_day) * ONE_DAY).total_seconds())
    for _ in range(2):
        await harness.advance_time(65)
        [post] = harness.get_public_messages()
        assert post.text.startswith("🏆 **Ann** is the champion of the week, 5 Jan to 11 Jan")
        await advance_to_next_day(harness)


def test_last_weeks_row_lasts_all_this_week_for_a_post_that_is_late():
    sunday = date(2027, 3, 7)
    rows = iter_leaderboard_entries([DailyResult(sunday + offset * ONE_DAY, 5, 5) for offset in range(8)], Rating())
    assert (Leaderboard.WEEK.get_key(sunday), 2, 1) in rows


async def test_duplicate_names_are_disambiguated_across_pages(harness, ann, monkeypatch):
    monkeypatch.setattr(leaderboards, "PAGE_SIZE", 1)
    monkeypatch.setattr(finishers, "PAGE_SIZE", 1)
    await play_daily(harness, harness.create_player("Sam", username="sam_k"), BEST)
    await play_daily(harness, harness.create_player("SAM", username="other_sam"), WORST)
    await play_daily(harness, ann)
    await ann.tap_button("Compare")
    assert "Sam (sam\\_k)" in ann.panel.text and "other" not in ann.panel.text.partition("-#")[0]
    assert await read_leaderboard(ann, "today") == [(1, "Sam (sam_k)", ANY)]


async def test_a_champion_is_disambiguated_from_a_loser_with_the_same_name(harness):
    await daily_posts.set_daily_post_channel(harness.db, harness.guild.id, harness.channel.id)
    await advance_to(harness, get_week_start(get_today(harness)) + 13 * ONE_DAY)
    await play_daily(harness, harness.create_player("Sam", username="sam_k"), BEST)
    await play_daily(harness, harness.create_player("Sam", username="other_sam"), WORST)
    await advance_to_next_day(harness)
    await harness.advance_time(65)
    assert harness.get_public_messages()[-1].text.startswith("🏆 **Sam (sam\\_k)** is the champion")
