"""The lobby and the hand show only what is needed now, within the screen limits."""

from dataclasses import replace
from itertools import product

import pytest

from bot.features.lobby import build_public_lobby_message, format_posting_problem
from bot.features.play.screens.card_rows import split_into_rows
from bot.features.play.screens.panel import build_panel_content
from bot.ui.content import Button
from bot.ui.panel_state import PanelState, PanelStatus
from hearts.cards import Suit
from tests.bot.screen_limits import assert_within_limits, measure_content


def split_suits(suit_lengths):
    """Return each row of a hand with `suit_lengths` as a string of suit letters."""
    suits = [suit for suit, length in zip(Suit, suit_lengths, strict=True) for _ in range(length)]
    rows = split_into_rows([Button("", None, suit=suit) for suit in suits])
    return ["".join(button.suit.letter for button in row) for row in rows]


def get_row_labels(snapshot):
    return [[control.label for control in row] for row in snapshot.rows]


async def propose_pause(player):
    await player.tap_button("Menu", player.panel)
    await player.tap_button("Pause")


@pytest.mark.parametrize(
    ("suit_lengths", "expected_lengths"),
    [((3, 3, 4, 3), [3, 3, 4, 3]), ((5, 3, 3, 2), [4, 4, 3, 2]), ((2, 1, 0, 3), [3, 3]), ((1, 1, 1, 1), [4])],
)
def test_whole_suits_share_a_row_if_they_fit(suit_lengths, expected_lengths):
    assert [len(row) for row in split_suits(suit_lengths)] == expected_lengths


def test_no_suit_that_fits_a_row_is_split_and_playing_a_card_never_adds_a_row():
    for suit_lengths in product(range(6), repeat=4):
        if 2 <= sum(suit_lengths) <= 9:
            rows = split_suits(suit_lengths)
            assert max(map(len, rows)) <= 4
            for index, (suit, length) in enumerate(zip(Suit, suit_lengths, strict=True)):
                assert max(row.count(suit.letter) for row in rows) == min(length, 4)
                shorter_lengths = (*suit_lengths[:index], max(0, length - 1), *suit_lengths[index + 1 :])
                assert len(split_suits(shorter_lengths)) <= len(rows)


async def test_a_question_has_its_own_line_and_row(harness, ann, ben):
    await harness.start_match(ann, ben, players=5, aids=True)
    await harness.play_until(ann, ben, condition=lambda: len(ann.panel.rows) < 5)
    await propose_pause(ben)
    assert "Ben would like to pause." in ann.panel.text.splitlines()
    answer_row, *_, control_row = get_row_labels(ann.panel)
    assert (answer_row, control_row[:2]) == (["Agree to pause", "No"], ["Hint", "Undo"])


async def test_with_five_rows_in_use_the_answers_replace_hint_and_undo(harness, ann, ben):
    await harness.start_match(ann, ben, aids=True)
    await propose_pause(ben)
    assert get_row_labels(ann.panel)[-1] == ["Agree to pause", "No", "Menu", "Intermission: hide 🙈", "Pass"]
    await ann.tap_button("No", ann.panel)
    assert get_row_labels(ann.panel)[-1][:2] == ["Hint", "Undo"]


@pytest.mark.parametrize("is_beginner", [True, False])
async def test_only_a_beginner_is_reminded_of_the_standard_rules(harness, ann, screen_log, is_beginner):
    await ann.run_command(speed="off", hands=1)
    if is_beginner:
        await ann.tap_button("I'm new")
    await ann.tap_button("Deal")
    await harness.play_hand(ann, every_tap=True)
    text = "".join(measurement.text for measurement in screen_log if measurement.kind == "hand")
    assert ["Lowest wins" in text, "first suit played" in text] == [is_beginner] * 2


@pytest.mark.parametrize("options", [{}, {"players": 3}, {"game": "cancellation"}, {"private": True}])
async def test_the_lobby_and_the_hand_are_within_the_limits(harness, ann, ben, screen_log, options):
    players = [ann] if options.get("private") else [ann, ben]
    await ann.run_command(speed="off", **options)
    for player in players[1:]:
        await player.tap_button("Join")
    await harness.advance_time(2)
    for player in players:
        await player.tap_button("Options")
    await ann.tap_button("House rules")
    await ann.tap_button("Deal")
    await harness.play_until(*players, condition=lambda: len(harness.get_table(ann).board.tricks) > 2)
    assert {measurement.kind for measurement in screen_log} >= {"lobby", "options", "hand"}
    assert_within_limits(screen_log)


async def test_the_hand_is_within_the_limits_with_a_forfeit_warning(harness, ann, ben, screen_log):
    await harness.start_match(ann, ben, clock=30)
    await harness.play_until(ann, condition=lambda: "You forfeit unless" in ben.panel.text)
    await ben.tap_button("My hand", ben.panel)
    assert "A computer played" in ben.panel.text and "You forfeit" in ben.panel.text
    assert_within_limits(measurement for measurement in screen_log if measurement.kind == "hand")


async def test_the_hand_is_within_the_limits_with_a_timeout_a_vote_and_a_question(harness, ann, ben, screen_log):
    await harness.start_match(ann, ben)
    await propose_pause(ben)
    await ann.pass_three_cards()
    await harness.advance_time(121)
    assert "Time ran out" in ben.panel.text and "New to Hearts?" in ben.panel.text
    assert_within_limits(measurement for measurement in screen_log if measurement.kind == "hand")


@pytest.mark.parametrize(
    "problem",
    [
        {"missing_permissions": ("View Channel", "Send Messages", "Attach Files")},
        {"invite_link": "https://example.invalid/invite"},
        {"is_post_refused": True},
        {"is_outside_thread": True},
    ],
)
async def test_the_lobby_is_within_the_limits_with_a_posting_problem(harness, ann, ben, problem):
    await ann.run_command()
    await ben.tap_button("Join")
    [display] = harness.bot.displays
    public_context, *private_contexts = (
        replace(display.build_context(viewer), **problem) for viewer in (None, *display.table.people)
    )
    contents = [build_public_lobby_message(public_context)]
    contents += [build_panel_content(context, PanelStatus(PanelState())) for context in private_contexts]
    assert all(format_posting_problem(public_context) in content.text for content in contents)
    assert_within_limits(measure_content(content, "lobby") for content in contents)


async def test_the_lobbys_green_button_is_join_until_it_is_full(harness, ann, ben, cleo):
    assert (await ann.run_command(players=3)).green_labels == ["Join"]
    for player in ben, cleo:
        await player.tap_button("Join")
    await harness.advance_time(5)
    assert harness.get_public_messages()[0].green_labels == ["Deal"]


async def test_options_offers_a_guest_only_what_a_guest_may_do(harness, ann, ben):
    lobby = await ann.run_command()
    await ben.tap_button("Options", lobby)
    assert ben.panel.enabled_labels == ["Join", "Rules", "Notify me", "Menu"] and "To 100" in ben.panel.text
    for label in "Options", "House rules":
        await ann.tap_button(label)
    assert not ann.panel.has_control("Save for this server")


async def test_the_intermission_is_on_the_hand_and_elsewhere_only_once_it_has_been_used(harness, ann):
    assert not (await ann.run_command("hearts-learn")).has_control("Intermission")
    await harness.start_match(ann)
    await ann.tap_button("Menu", ann.panel)
    assert not ann.panel.has_control("Intermission")
    for label in "My hand", "Intermission", "Open", "Menu":
        await ann.tap_button(label, ann.panel)
    assert ann.panel.has_control("Intermission")
    await harness.restart_bot()
    assert (await ann.run_command("hearts-learn")).has_control("Intermission")


async def test_a_page_without_the_intermission_keeps_its_back_button_across_a_restart(harness, ann):
    await ann.run_command("hearts-learn")
    await ann.tap_button("Playing well")
    await harness.restart_bot()
    for label in "Common questions", "Back to Learn":
        await ann.tap_button(label, ann.panel)
    assert "Learn Hearts" in ann.panel.text
