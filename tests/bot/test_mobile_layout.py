"""Screens fit a phone: they have few buttons, and the buttons keep their positions."""

import pytest

from bot.ui import mobile_layout
from bot.ui.content import Button, ButtonStyle, MessageContent, build_action_rows
from bot.ui.custom_ids import ComponentAction, CustomId
from bot.ui.intermission import add_standalone_page_buttons
from bot.ui.location import Screen, ScreenLocation

SUBMENUS = "This match", "More", "Last summary", "Score sheet"


def get_button_layout(panel, *labels):
    positions = {control.label: (y, x) for y, row in enumerate(panel.rows[::-1]) for x, control in enumerate(row)}
    return [positions.get(label) for label in labels]


async def test_no_page_of_the_menu_has_over_ten_buttons(harness, ann, ben, cleo):
    await harness.start_match(ann, ben, aids=True)
    await harness.play_hand(ann, ben)
    await cleo.tap_button("Join")
    await ben.tap_button("Menu", ben.panel)
    await ben.tap_button("Pause")
    for submenu in SUBMENUS:
        await ann.tap_button("Menu", ann.panel)
        assert len(ann.panel.controls) <= 10
        await ann.tap_button(submenu)
        assert len(ann.panel.controls) <= 10
        assert not ann.panel.has_control("My settings")


async def test_a_submenu_survives_a_restart_and_menu_returns_to_its_parent_and_then_closes(harness, ann):
    await harness.start_match(ann)
    for label in "Menu", "More":
        await ann.tap_button(label)
    await harness.restart_bot()
    assert ann.panel.has_control("How to play")
    await ann.tap_button("Menu")
    assert ann.panel.has_control("My settings")
    await ann.tap_button("Menu")
    assert ann.panel.card_buttons


@pytest.mark.parametrize("aids", [True, False])
@pytest.mark.parametrize("players", [3, 4, 5, 6])
async def test_each_control_keeps_its_position_after_the_pass(harness, ann, players, aids):
    await harness.start_match(ann, players=players, aids=aids)
    before = get_button_layout(ann.panel, "Hint", "Menu", "Intermission: hide 🙈")
    await ann.pass_three_cards()
    assert get_button_layout(ann.panel, "Hint", "Menu", "Intermission: hide 🙈") == before


@pytest.mark.parametrize("aids", [True, False])
@pytest.mark.parametrize("players", [3, 4, 5])
async def test_a_vote_from_another_player_moves_no_card(harness, ann, ben, players, aids):
    await harness.start_match(ann, ben, players=players, aids=aids)
    *card_rows, _ = [[control.custom_id for control in row] for row in ann.panel.rows]
    await ben.tap_button("Menu", ben.panel)
    await ben.tap_button("Pause")
    assert ann.panel.has_control("Agree to pause")
    assert [[control.custom_id for control in row] for row in ann.panel.rows[-len(card_rows) - 1 : -1]] == card_rows


async def test_a_partnerships_score_sheet_has_a_column_for_each_side(harness, ann, set_hands):
    set_hands()
    await harness.start_match(ann, game="partnership")
    await harness.play_hand(ann)
    for label in "Menu", "Score sheet":
        await ann.tap_button(label)
    headers, first_row, _ = ann.last_private_text.split("```")[1].strip().splitlines()
    assert headers.split() == ["You+Walt", "Maya+Rosa"]
    assert first_row.split() == ["1", *map(str, harness.get_table(ann).board.scores[:2])]


async def test_the_replay_button_names_its_hand(harness, ann):
    await harness.start_match(ann)
    await harness.play_hand(ann)
    for label in "Next hand", "Menu", "Last summary":
        await ann.tap_button(label)
    assert CustomId.parse(ann.panel.get_control("Replay this deal (hand 1)").custom_id)[::3] == (
        ComponentAction.REPLAY,
        "0",
    )


@pytest.mark.usefixtures("used_intermission")
async def test_the_intermission_shares_a_pages_last_row_if_it_fits(ann):
    assert [button.label for button in (await ann.run_command("hearts-learn")).rows[-1]] == [
        "Watch a hand",
        "Intermission: hide 🙈",
    ]
    assert [button.label for button in (await ann.run_command("hearts-settings")).rows[-1]] == ["Intermission: hide 🙈"]


def test_the_intermission_never_shares_a_row_with_a_destructive_button():
    page = MessageContent(
        "Sure?", build_action_rows([Button("Delete", CustomId(ComponentAction.DATA), ButtonStyle.DANGER)])
    )
    assert len(add_standalone_page_buttons(page, ScreenLocation(Screen.SETTINGS), has_intermission=True).rows) == 2


async def test_a_cancellation_panel_has_no_duplicate_line(harness, ann):
    await harness.start_match(ann, game="cancellation", players=10)
    for _ in range(4):
        text_lines = ann.panel.text.splitlines()
        assert len(set(text_lines)) == len(text_lines)
        await ann.make_move()


async def test_a_hands_score_is_shown_only_if_it_differs_from_the_total(harness, ann):
    await harness.start_match(ann)
    await harness.play_hand(ann)
    assert "(+" not in ann.panel.text
    await ann.tap_button("Next hand")
    await harness.play_hand(ann)
    assert "(+" in ann.panel.text


async def test_a_four_line_hint_fits_above_thirteen_cards(harness, ann, monkeypatch):
    hint = (
        "The usual advice is to pass a short queen, but not here. Your chance of taking the queen is"
        " 4 in 10 by passing 10♣ K♣ A♣, and 7 in 10 by passing K♣ A♣ Q♠."
    )
    monkeypatch.setattr("bot.ui.panel_state.format_move_reason", lambda reason: hint)
    await harness.start_match(ann)
    await ann.tap_button("Hint")
    assert hint in ann.panel.text
    assert (
        mobile_layout.estimate_text_height(ann.panel.text)
        <= mobile_layout.MAX_MESSAGE_HEIGHT_PIXELS
        - mobile_layout.IMAGE_HEIGHT_PIXELS
        - 6 * mobile_layout.BUTTON_LINE_HEIGHT_PIXELS
    )
