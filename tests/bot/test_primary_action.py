"""Each screen highlights one primary action, and each standalone page has a back button."""

import pytest

from bot.ui import breadcrumbs
from bot.ui.intermission import build_intermission_screen
from bot.ui.location import Screen, ScreenLocation
from data.people import IntermissionTheme
from tests.bot.daily.helpers import advance_to_next_day, play_daily
from tests.bot.test_navigation_state import get_visible_state
from tests.bot.tournaments.helpers import create_tournament, get_signup_post, play_all_deals, play_round, tap_play


def get_back_labels(player):
    return [label for label in player.panel.enabled_labels if label.startswith("Back")]


@pytest.mark.usefixtures("used_intermission")
async def test_back_navigation_survives_the_intermission_and_a_restart(harness, ann):
    await advance_to_next_day(harness)
    await play_daily(harness, ann)
    await ann.run_command("hearts-stats")
    await ann.tap_button("Leaderboard", ann.panel)
    await ann.select_options("Another board", "week")
    weekly_page = get_visible_state(ann.panel)
    await ann.tap_button("Past deals", ann.panel)
    await ann.tap_button("Intermission", ann.panel)
    await harness.restart_bot()
    await ann.tap_button("Open", ann.panel)
    await ann.tap_button("Back to the leaderboard", ann.panel)
    assert get_visible_state(ann.panel) == weekly_page
    await ann.tap_button("Back to statistics", ann.panel)
    assert ann.panel.has_control("More statistics") and not get_back_labels(ann)


async def test_paging_through_the_rule_book_keeps_its_back_button(ann):
    learn_page = get_visible_state(await ann.run_command("hearts-learn"))
    await ann.tap_button("Playing well", ann.panel)
    await ann.select_options("Read more", "advice/pass")
    for label in "‹ Playing well", "Common questions", "Back to Learn":
        await ann.tap_button(label, ann.panel)
    assert get_visible_state(ann.panel) == learn_page


@pytest.mark.parametrize(
    ("command", "label", "expected_labels"),
    [("hearts-learn", "Puzzles", ["Back to Learn"]), ("hearts-settings", "My data", [])],
)
async def test_a_page_with_its_own_back_button_gets_no_duplicate(ann, command, label, expected_labels):
    await ann.run_command(command)
    await ann.tap_button(label)
    assert get_back_labels(ann) == expected_labels


@pytest.mark.parametrize("argument", ["", "table", "nowhere/1", "|learn"])
async def test_a_back_button_that_names_no_page_is_refused(ann, argument):
    await ann.tap_custom_id(f"1:return:0:0:{argument}", await ann.run_command("hearts-learn"))
    assert "don't recognise" in ann.last_private_text


def test_long_breadcrumbs_drop_their_oldest_entries_to_fit_a_custom_id():
    location = None
    for screen in Screen.GAMES, Screen.SEASON, Screen.TOURNAMENT, Screen.LEADERBOARD, Screen.PROFILE:
        location = breadcrumbs.link_navigation_history(ScreenLocation(screen, "1798567445000/deal/17985"), location)
    [[button]] = build_intermission_screen(IntermissionTheme.CURTAIN, page=location).rows
    parsed = breadcrumbs.find_displayed_location([str(button.custom_id)])
    assert len(str(button.custom_id)) <= 100
    assert (parsed.screen, parsed.back.screen, parsed.back.back) == (Screen.PROFILE, Screen.LEADERBOARD, None)


async def test_my_hand_is_the_primary_action_if_a_page_has_none_or_others_are_waiting(harness, ann, ben, cleo):
    await harness.start_match(ann)
    for label in "Menu", "More", "How to play":
        await ann.tap_button(label, ann.panel)
    assert ann.panel.green_labels == ["My hand"]
    await harness.start_match(ben, cleo)
    for player in ann, ben:
        for label in "Menu", "More", "Learn":
            await player.tap_button(label, player.panel)
    assert ann.panel.green_labels == ["Play a first hand"]
    assert "My hand" in ben.panel.green_labels


async def test_my_hand_is_not_the_primary_action_once_the_match_is_over(harness, ann):
    await harness.start_match(ann, hands=1)
    await harness.play_match(ann)
    for label in "Menu", "More", "How to play":
        await ann.tap_button(label, ann.panel)
        assert ann.panel.has_control("My hand") and "My hand" not in ann.panel.green_labels


async def test_the_games_list_says_whether_the_daily_deal_is_played(ann):
    assert "You haven't played today's deal" in (await ann.run_command("hearts-games")).text


async def test_the_standings_between_rounds_have_one_primary_action(harness, ann, ben):
    await create_tournament(harness, ann, ben, format="live", deals=8)
    await ann.tap_button("Start", get_signup_post(harness))
    await harness.advance_time(4)
    await tap_play(harness, ben)
    await play_round(harness, ann, ben)
    assert ann.panel.green_labels == ["Next hand"]
    await ann.tap_button("Standings", ann.panel)
    assert ann.panel.green_labels == ["Play"]


async def test_after_the_last_deal_the_standings_are_the_primary_action(harness, ann, ben):
    await create_tournament(harness, ann, ben)
    await play_all_deals(harness, ann)
    assert ann.panel.green_labels == ["Standings"]
    assert (
        "Your 21 counts as 18: 6.5 points worse than average" in ann.panel.text
        and ":f>" not in ann.panel.text
        and ":f>" in get_signup_post(harness).text
    )


async def test_a_tournaments_private_pages_offer_each_person_their_own_primary_action(harness, ann, ben):
    await create_tournament(harness, ann, format="live")
    await ben.tap_button("Menu", get_signup_post(harness))
    await ben.tap_button("Enter", ben.panel)
    assert "Starts when Ann taps Start" in ben.panel.text and not ben.panel.has_control("Start")
    await ann.tap_button("Enter", get_signup_post(harness))
    assert "Starts when you tap Start" in ann.panel.text
    await ann.tap_button("Start", ann.panel)
    assert len(ann.panel.card_buttons) == 13


async def test_a_tournament_can_be_entered_from_my_games_but_another_pairs_challenge_cannot(harness, ann, ben, cleo):
    await create_tournament(harness, ann, name="Friday night")
    await create_tournament(harness, ann, against=ben.actor)
    games_page = await cleo.run_command("hearts-games")
    assert "Friday night\n-# 1 entered · Closes" in games_page.text and "Challenge" not in games_page.text
    await cleo.tap_button("Enter 1", games_page)
    assert "You're in: Friday night" in cleo.panel.text
    await cleo.tap_button("Back to my games", cleo.panel)
    assert not cleo.panel.has_control("Enter") and cleo.panel.green_labels == ["Play 1"]


async def test_todays_deal_is_not_the_primary_action_once_it_is_played(harness, ann, ben):
    await advance_to_next_day(harness)
    await play_daily(harness, ann)
    for command in "hearts-leaderboard", "hearts-stats":
        assert not (await ann.run_command(command)).has_control("Today's deal")
        assert (await ben.run_command(command)).green_labels == ["Today's deal"]


async def test_the_newcomer_prompt_names_its_button_and_offers_extra_time_only_if_there_is_a_clock(ann, ben):
    assert "Tap **I'm new**" in (await ann.run_command()).text
    await ann.tap_button("Join")
    assert "Tap **I'm new** for hints and extra time." in ann.panel.text
    assert "Tap **I'm new** for hints." in (await ben.run_command(private=True)).text


async def test_an_entrants_waiting_page_becomes_their_hand_when_a_live_tournament_starts(harness, ann, ben):
    await create_tournament(harness, ann, ben, format="live")
    waiting_page_id = ben.panel.id
    await ann.tap_button("Start", get_signup_post(harness))
    await harness.advance_time(4)
    assert (ben.panel.id, len(ben.panel.card_buttons)) == (waiting_page_id, 13)
    await tap_play(harness, ben)
    assert [len(snapshot.card_buttons) for snapshot in ben.private_messages] == [13]


async def test_someone_who_leaves_a_tournament_is_not_prompted_to_create_a_table(harness, ann, ben):
    await create_tournament(harness, ann, ben, format="live")
    await ann.tap_button("Start", get_signup_post(harness))
    for label in "Menu", "Leave", "Leave the tournament":
        await ann.tap_button(label, ann.panel)
    assert "You've left the tournament" in ann.last_private_text and "/hearts" not in ann.last_private_text


async def test_the_rule_book_mentions_a_table_only_to_someone_who_has_one(harness, ann):
    assert (await ann.run_command("hearts-rules")).has_control("The rules in full")
    await harness.start_match(ann)
    assert (await ann.run_command("hearts-rules")).has_control("This table's rules")


@pytest.mark.parametrize(("hands", "is_offered"), [(1, False), (4, True)])
async def test_ending_after_this_hand_is_offered_only_if_another_would_follow(harness, ann, hands, is_offered):
    await harness.start_match(ann, hands=hands)
    for label in "Menu", "This match":
        await ann.tap_button(label, ann.panel)
    assert ann.panel.has_control("End after this hand") == is_offered
