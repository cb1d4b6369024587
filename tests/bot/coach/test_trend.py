"""The cost of mistakes per hand, shown on a person's own profile."""

from statistics import fmean

import pytest

from bot.features.coach import ReviewQueue
from data import reviews
from tests.bot.coach.helpers import open_report, start_two_hand_match


async def test_ones_own_profile_reviews_the_latest_hands_and_shows_their_cost_to_nobody_else(
    harness, ann, ben, reviewer
):
    await start_two_hand_match(harness, ann)
    await harness.play_match(ann)
    await ben.run_command("hearts-stats", player=ann.actor)
    assert not reviewer.calls
    await ann.run_command("hearts-stats")
    assert (await ann.panel.read_scene()).mistake_costs == (7.5, 8.5)
    assert "Reviewing" not in ann.last_private_text
    await ann.select_options("More statistics", "/mistakes")
    assert "8.0 points a hand in the last 2 reviewed" in ann.last_private_text
    await ben.run_command("hearts-stats", player=ann.actor)
    assert (
        "mistakes" not in ben.last_private_text + ben.panel.alt_text
        and not (await ben.panel.read_scene()).mistake_costs
    )


async def test_ones_own_profile_splits_the_losses_and_offers_puzzles_on_the_worst(harness, ann, ben, reviewer):
    reviewer.pass_cost = 9
    await start_two_hand_match(harness, ann)
    await harness.play_match(ann)
    await ann.run_command("hearts-stats")
    table = await harness.load_table(1)
    stored = await reviews.fetch_match_reviews(harness.db, table.id, table.host)
    accuracy = round(fmean(review.accuracy for review in stored.values()))
    assert f"**Accuracy:** {accuracy} of 100 · Weak spot: passing" in ann.panel.text.replace("\xa0", " ")
    await ann.select_options("More statistics", "/mistakes")
    assert "**Points lost a hand:** passing 9.0 · " in ann.panel.text.replace("\xa0", " ")
    await ann.tap_button("Puzzles: passing", ann.panel)
    assert (await ann.panel.read_table_scene()).view.must_pass
    await ben.run_command("hearts-stats", player=ann.actor)
    assert "Accuracy" not in ben.last_private_text and not ben.panel.has_control("Puzzles: passing")


async def test_the_trend_is_in_classic_points_and_excludes_an_assisted_hand(harness, ann, reviewer):
    await start_two_hand_match(harness, ann, game="partnership")
    await ann.tap_button("Hint")
    await harness.play_match(ann)
    await open_report(ann)
    await ann.run_command("hearts-stats")
    assert (await ann.panel.read_scene()).mistake_costs == (8.5 / 2,)


@pytest.mark.usefixtures("used_intermission")
async def test_a_late_trend_result_neither_ends_the_intermission_nor_reopens_the_profile(harness, ann, monkeypatch):
    callbacks = []
    monkeypatch.setattr(ReviewQueue, "enqueue_hands", lambda _, person, hands, callback: callbacks.append(callback))
    await harness.start_match(ann, hands=1)
    await harness.play_match(ann)
    table_panel = ann.panel
    await ann.run_command("hearts-stats")
    assert "Reviewing 1 hand" in ann.last_private_text
    await ann.tap_button("Leaderboard", ann.panel)
    await ann.run_command("hearts-stats")
    for stale_callback in callbacks:
        before = [snapshot.text for snapshot in ann.private_messages]
        await stale_callback()
        assert [snapshot.text for snapshot in ann.private_messages] == before
        await ann.tap_custom_id(table_panel.get_control("Intermission").custom_id, table_panel)
