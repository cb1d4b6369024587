"""Each person has one attempt per day on the same cards, which counts for the day on which it started."""

import asyncio
from datetime import date
from zoneinfo import ZoneInfo

import pytest

from bot.features.daily.deals import DailyDealService
from bot.features.daily.screens import DailyAttemptReport
from bot.features.daily.sharing import build_daily_share_message
from bot.ui.custom_ids import ComponentAction, CustomId
from bot.ui.score_formatting import format_long_date
from data import days
from hearts.cards import format_card_codes
from hearts.daily.calendar import ONE_DAY
from hearts.daily.scoring import DailyResult
from hearts.leaderboards import get_week_start
from render.scenes import PlayerBadge
from tests.bot.daily.helpers import (
    BEST,
    WORST,
    advance_to,
    advance_to_next_day,
    finish_attempt,
    get_today,
    join_new_guild,
    play_daily,
    read_leaderboard,
)
from tests.bot.daily.stub_deals import build_stub_deal
from tests.bot.harness import open_harness


async def test_the_command_goes_straight_to_the_cards_and_posts_nothing(harness, ann):
    await advance_to_next_day(harness)
    await ann.run_command("hearts-daily")
    deal = build_stub_deal(get_today(harness))
    assert sorted(ann.panel.card_buttons) == sorted(format_card_codes(deal.cards[deal.seat]).split())
    assert "one attempt" in ann.panel.text and "par: Expert's score" in ann.panel.text
    assert not {"Hint", "Undo"} & {getattr(control, "label", "") for control in ann.panel.controls}

    await harness.play_hand(ann, every_tap=True)
    score = harness.get_table(ann).board.scores[deal.seat]
    assert f"You scored {score}, and par is {deal.par}" in ann.panel.text
    assert "1st of 1 in this server" in ann.panel.text and "1-day streak" in ann.panel.text
    assert f"<t:{round(harness.clock.now() // 86400 * 86400 + 86400)}:R>" in ann.panel.text
    assert [button.label for button in ann.panel.rows[0]] == ["Share", "Review"] and ann.panel.has_control("Menu")
    assert [option.label for option in ann.panel.rows[1][0].options] == [
        "Compare",
        "Leaderboard",
        "Past deals",
        "Remind me",
    ]
    assert (await ann.panel.read_scene()).score_counts == ((score, 1),)
    assert harness.get_public_messages() == []


async def test_days_are_prepared_ahead(harness):
    await advance_to_next_day(harness)
    await harness.advance_time(130)
    stored = await days.find_daily_deal(harness.db, get_today(harness) + ONE_DAY)
    assert stored == build_stub_deal(get_today(harness) + ONE_DAY)


async def test_the_same_plays_get_the_same_replies_after_an_upgrade(harness, ann, ben, monkeypatch):
    await advance_to_next_day(harness)
    await ann.run_command("hearts-daily")
    await harness.play_until(ann, condition=lambda: len(harness.get_table(ann).board.tricks) >= 4)
    before = harness.get_table(ann).board.tricks[:4]
    monkeypatch.setattr("hearts.computers.expert.choose_move", lambda view: view.legal[-1:] or view.hand[:3])
    await harness.restart_bot()
    await ben.run_command("hearts-daily")
    await harness.play_until(ben, condition=lambda: len(harness.get_table(ben).board.tricks) >= 4)
    assert harness.get_table(ben).board.tricks[:4] == before


async def test_concurrent_starts_in_two_servers_create_one_attempt(harness, ann, monkeypatch):
    await advance_to_next_day(harness)
    other_guild_player = join_new_guild(harness, ann)
    stats_pages = {player: await player.run_command("hearts-stats") for player in (ann, other_guild_player)}
    original_deal = DailyDealService.fetch_or_create_deal
    barrier = asyncio.Barrier(2)

    async def deal_after_barrier(deals, day):
        await barrier.wait()
        return await original_deal(deals, day)

    monkeypatch.setattr(DailyDealService, "fetch_or_create_deal", deal_after_barrier)
    await asyncio.gather(*(player.tap_button("Today's deal", stats_page) for player, stats_page in stats_pages.items()))
    assert await harness.db.fetch_all("SELECT count(*) FROM attempts") == [(1,)]
    assert await harness.db.fetch_all("SELECT count(*) FROM matches") == [(1,)]
    assert [
        snapshot
        for player in (ann, other_guild_player)
        for snapshot in player.private_messages
        if snapshot.card_buttons
    ]


async def test_an_attempt_is_resumed_and_never_restarted_or_finished_by_a_computer(harness, ann):
    await advance_to_next_day(harness, hour=3)
    await ann.run_command("hearts-daily")
    await harness.play_until(ann, condition=lambda: harness.get_table(ann).board.tricks and ann.panel.playable_cards)
    table = harness.get_table(ann)
    for action in ComponentAction.LEAVE, ComponentAction.NEW_TABLE, ComponentAction.UNDO, ComponentAction.HINT:
        await ann.tap_custom_id(
            CustomId(action, table.id, table.seat_states[table.find_seat(table.host)].decision, "sure"), ann.panel
        )
    await harness.restart_bot(downtime_seconds=8 * 3600)
    other_guild_player = join_new_guild(harness, ann)
    await other_guild_player.run_command("hearts-daily")
    assert harness.get_table(other_guild_player).id == table.id
    assert harness.get_table(other_guild_player).record.hand == table.record.hand


async def test_a_finished_attempt_gives_its_result_again_and_no_second_try(harness, ann):
    await advance_to_next_day(harness)
    score = await play_daily(harness, ann, WORST)
    await harness.restart_bot(downtime_seconds=3600)
    await ann.run_command("hearts-daily")
    assert f"You scored {score}," in ann.panel.text and not ann.panel.card_buttons
    assert await read_leaderboard(ann, "today") == [(1, "Ann", str(score))]


@pytest.mark.parametrize("day", [date(2027, 3, 27), date(2027, 10, 30)], ids=["clocks forward", "clocks back"])
async def test_a_hand_begun_at_23_59_counts_for_that_day_until_it_closes(tmp_path, fake_renderer, day):
    async with open_harness(tmp_path / "hearts.db", fake_renderer, timezone=ZoneInfo("Europe/London")) as harness:
        ann, ben, cleo = harness.create_players(3)
        await advance_to(harness, day, 23, 59)
        await ann.run_command("hearts-daily")
        await ben.run_command("hearts-daily")
        assert list(ann.panel.card_buttons) == list(ben.panel.card_buttons)

        await harness.skip_time(119 * 60)
        await cleo.run_command("hearts-daily")
        assert harness.get_table(cleo).day == str(day + ONE_DAY)
        score = await play_daily(harness, ann)
        assert await read_leaderboard(cleo, "yesterday") == [(1, "Ann", str(score))]
        assert await read_leaderboard(ben, "yesterday") == [(0, "Ann", "")]

        await ben.run_command("hearts-daily")
        await harness.skip_time(3 * 60)
        await finish_attempt(harness, ben, BEST)
        assert "unranked" in ben.panel.text and not ben.panel.has_control("Share")
        await ben.tap_button("Today's deal")
        assert harness.get_table(ben).day == str(day + ONE_DAY)
        assert await read_leaderboard(ben, "yesterday") == [(1, "Ann", str(score))]


async def test_nothing_shows_the_four_hands_or_the_code_until_the_day_has_closed(harness, ann):
    await advance_to_next_day(harness)
    day = get_today(harness)
    await play_daily(harness, ann, BEST)
    match_id = harness.get_table(ann).id
    taps = [
        CustomId(action, match_id, 0, "0")
        for action in (ComponentAction.ALL_HANDS, ComponentAction.DEAL_DETAILS, ComponentAction.REPLAY)
    ]
    taps += [CustomId(ComponentAction.DAILY, 0, 0, f"{subject}/{day}") for subject in ("expert", "winner")]
    await advance_to_next_day(harness, 1, 58)
    for tap in [*taps, CustomId(ComponentAction.DAILY, 0, 0, f"expert/{day + 2 * ONE_DAY}")]:
        await ann.tap_custom_id(tap, ann.panel)
        assert "stay hidden" in ann.last_private_text

    await harness.skip_time(3 * 60)
    await ann.run_command("hearts-leaderboard", board="yesterday")
    await ann.tap_button("Expert's play")
    assert (await ann.panel.read_scene()).board == build_stub_deal(day).replay_expert_actions().board
    await ann.tap_button("The winner's play")
    assert (await ann.panel.read_scene()).board == (await harness.load_table(match_id)).board
    assert "the winner, Ann" in ann.panel.text


async def test_share_posts_stars_and_the_week_and_starts_the_readers_own_attempt(harness, ann, ben):
    await advance_to(harness, get_week_start(get_today(harness)) + 8 * ONE_DAY)
    await play_daily(harness, ann)
    await advance_to_next_day(harness)
    await play_daily(harness, ann, BEST)
    result_page = ann.panel
    await ann.tap_button("Share")
    assert not ann.panel.has_control("Share")
    await ann.tap_button("Share", result_page)
    [post] = harness.get_public_messages()
    assert "already" in ann.panel.text
    assert post.text.splitlines() == [
        f"**Ann** beat par in the daily deal, {format_long_date(get_today(harness))}",
        "⭐⭐⭐ First to finish here · 🔥 2 days in a row · 5 stars this week",
    ]
    assert [stars for _, stars in (await post.read_scene()).week] == [0, 2, 3, 0, 0, 0, 0]

    await ben.tap_button("Play", post)
    assert len(ben.panel.card_buttons) == 13 and harness.get_table(ben).id != harness.get_table(ann).id
    await ben.tap_custom_id(CustomId(ComponentAction.SHARE, harness.get_table(ann).id), ben.panel)
    await ben.tap_custom_id(CustomId(ComponentAction.SHARE, harness.get_table(ben).id), ben.panel)
    assert len(harness.get_public_messages()) == 1


def test_a_share_is_the_same_whatever_the_score_and_par_behind_its_stars():
    def build_share(score, par):
        day = date(2027, 3, 3)
        report = DailyAttemptReport(
            DailyResult(day, score, par), True, False, {score: 1}, (1, 4), 2, day, 0, {day: 3}, False
        )
        return build_daily_share_message(PlayerBadge("Ann", "ann"), report)

    assert build_share(-26, 12) == build_share(2, 3) != build_share(3, 3)
