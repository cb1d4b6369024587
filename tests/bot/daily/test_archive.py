"""Closed days can be played from the archive, and change no ranking."""

from bot.ui.custom_ids import ComponentAction, CustomId
from data import archive, attempts
from hearts.cards import format_card_codes
from hearts.daily.calendar import ONE_DAY
from hearts.daily.deal import format_decision_key
from hearts.options import Level
from tests.bot.daily.helpers import (
    BEST,
    WORST,
    advance_to_next_day,
    finish_attempt,
    get_today,
    play_daily,
    read_leaderboard,
)
from tests.bot.daily.stub_deals import build_stub_deal
from tests.bot.daily.test_privacy import export_data


async def open_archive(player):
    await player.run_command("hearts-leaderboard")
    await player.tap_button("Past deals")


def get_archive_options(player):
    return {
        option.value.partition("/")[2]: option.description
        for option in player.panel.get_control("Choose a day").options
    }


async def test_a_past_deal_has_the_same_cards_and_wins_no_stars_place_or_streak(harness, ann, ben):
    await advance_to_next_day(harness)
    day, worst = get_today(harness), await play_daily(harness, ann, WORST)
    await advance_to_next_day(harness)
    await open_archive(ben)
    await ben.tap_button("Play ")
    deal = build_stub_deal(day)
    assert sorted(ben.panel.card_buttons) == sorted(format_card_codes(deal.cards[deal.seat]).split())
    assert "unranked" in ben.panel.text and ben.panel.has_control("Hint")

    best = await finish_attempt(harness, ben, BEST)
    assert "it would have come 1st of 2" in ben.panel.text and not ben.panel.has_control("Share")
    await ben.tap_custom_id(CustomId(ComponentAction.SHARE, harness.get_table(ben).id), ben.panel)
    assert harness.get_public_messages() == [] and await attempts.fetch_daily_score_histogram(harness.db, day) == {
        worst: 1
    }
    await ben.tap_button("Past deals")
    assert get_archive_options(ben)[str(day)].replace("−", "-") == f"You scored {best} unranked, par {deal.par}"
    assert await read_leaderboard(ben, "all") == await read_leaderboard(ben, "streaks") == [(1, "Ann", "1")]
    assert [
        (exported_match["mode"], exported_match["day"]) for exported_match in (await export_data(ben))["matches"]
    ] == [("archive", str(day))]


async def test_no_day_is_offered_or_dealt_from_the_archive_until_it_has_closed(harness, ann):
    await advance_to_next_day(harness)
    day = get_today(harness)
    await advance_to_next_day(harness, 1, 58)
    await open_archive(ann)
    assert max(get_archive_options(ann)) < str(day)
    for unclosed_day in day, day + ONE_DAY, day + 2 * ONE_DAY:
        await ann.tap_custom_id(CustomId(ComponentAction.ARCHIVE, argument=f"play/{unclosed_day}"), ann.panel)
        assert "stay hidden" in ann.last_private_text
    await ann.tap_custom_id(CustomId(ComponentAction.ARCHIVE, argument="play/2001-01-01"), ann.panel)
    assert (
        "no daily deal that day" in ann.last_private_text and await harness.db.fetch_all("SELECT * FROM matches") == []
    )
    await harness.skip_time(3 * 60)
    await open_archive(ann)
    assert max(get_archive_options(ann)) == str(day)


async def test_an_empty_archive_says_that_no_day_has_closed(ann):
    await open_archive(ann)
    assert "No day has closed yet" in ann.last_private_text


async def test_a_past_deal_persists_across_a_restart_until_another_is_chosen(harness, ann, monkeypatch):
    monkeypatch.setattr(archive, "PAGE_SIZE", 1)
    for _ in range(3):
        await advance_to_next_day(harness)
    await open_archive(ann)
    await ann.tap_button("Play ")
    await ann.pass_three_cards()
    first_match_id = harness.get_table(ann).id
    await harness.restart_bot(downtime_seconds=3600)
    assert "Past deal" in (await ann.run_command("hearts-games")).text
    await open_archive(ann)
    await ann.tap_button("Play ")
    assert harness.get_table(ann).id == first_match_id and not harness.get_table(ann).board.passing
    await open_archive(ann)
    await ann.tap_button("Older")
    await ann.select_options("Choose a day", f"play/{get_today(harness) - 2 * ONE_DAY}")
    assert not (await harness.load_table(first_match_id)).over
    await ann.tap_button("End it and play this")
    assert (
        harness.get_table(ann).day == str(get_today(harness) - 2 * ONE_DAY)
        and (await harness.load_table(first_match_id)).over
    )


async def test_following_experts_line_gets_the_stored_replies_even_with_a_newer_expert(harness, ann, monkeypatch):
    await advance_to_next_day(harness)
    deal = build_stub_deal(get_today(harness))
    await advance_to_next_day(harness)
    await open_archive(ann)
    await ann.tap_button("Play ")
    monkeypatch.setattr("hearts.computers.expert.choose_move", lambda view: view.legal[-1:] or view.hand[:3])
    hand, replies = deal.build_initial_hand(), dict(deal.iter_computer_moves())
    for action in deal.expert_actions:
        if action.seat != deal.seat:
            view = hand.view(action.seat)
            chosen = await harness.bot.services.computers.choose_move(harness.get_table(ann), Level.EXPERT, view)
            assert chosen == replies[format_decision_key(view)]
        hand = hand.apply_action(action)
