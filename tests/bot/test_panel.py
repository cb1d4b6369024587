"""The private panel: passing, playing, move delays, and taps that must be ignored or refused."""

import discord
import pytest

from bot.displays.panel import DOUBLE_TAP_SECONDS
from bot.ui.custom_ids import ComponentAction, CustomId
from hearts.cards import Card
from hearts.record import MoveSource
from render.scenes import HandSummaryScene
from tests.bot.harness import Player

# Seat 0 passes its three highest diamonds and keeps the 2♣, so it leads first. Nothing else is guaranteed.
OPENING_HAND = "2C 3C 4C 5D QD KD AD 2S 3S 4S 2H 3H 4H"


async def play_until_turn(harness, player):
    await harness.play_until(player, condition=lambda: "Your turn" in player.panel.text)


async def test_the_trick_the_hand_and_the_buttons_are_one_private_message(harness, ann, ben):
    await harness.start_match(ann)
    await play_until_turn(harness, ann)
    [panel] = ann.private_messages
    scene = await panel.read_scene()
    assert {card.code for card in scene.view.hand} == set(panel.card_buttons)
    assert all(card.name in panel.alt_text for card in scene.view.hand)
    assert all(play.card.name in panel.alt_text for play in scene.board.trick)
    assert not ben.private_messages


async def test_while_one_person_plays_the_public_table_is_one_line_with_buttons(harness, ann):
    await harness.start_match(ann)
    await harness.advance_time(2)
    [line] = harness.get_public_messages()
    assert (line.enabled_labels, line.message.attachments) == (["My hand", "Join"], [])


async def test_three_quick_taps_on_one_unrefreshed_panel_choose_three_cards(harness, ann):
    await harness.start_match(ann)
    panel = ann.panel
    assert not panel.has_control("Pass")
    for code in panel.playable_cards[:3]:
        await ann.tap_button(code, panel)
    assert ann.panel.raised_cards == panel.playable_cards[:3]
    assert ann.panel.has_control("Pass")


async def test_a_fourth_card_for_the_pass_is_refused_and_a_second_tap_deselects_a_card(harness, ann):
    await harness.start_match(ann)
    held_cards = ann.panel.playable_cards
    for code in held_cards[:4]:
        await ann.tap_button(code)
    assert "only three" in ann.last_private_text
    assert ann.panel.raised_cards == held_cards[:3]
    await ann.tap_button(held_cards[0])
    assert ann.panel.raised_cards == held_cards[1:3]


async def test_pass_with_too_few_cards_says_how_many_are_chosen(harness, ann):
    await harness.start_match(ann)
    await ann.tap_button(ann.panel.playable_cards[0])
    await ann.tap_custom_id(
        CustomId.parse(ann.panel.controls[0].custom_id)._replace(action=ComponentAction.PASS, argument=""), ann.panel
    )
    assert "you have 1" in ann.last_private_text


async def test_other_peoples_passes_do_not_make_my_taps_stale(harness, ann, ben):
    await harness.start_match(ann, ben)
    old_panel = ann.panel
    await ben.pass_three_cards()
    await ann.tap_button(old_panel.playable_cards[0], old_panel)
    assert ann.panel.raised_cards == old_panel.playable_cards[:1]


async def test_the_panel_has_only_the_held_cards_in_order_and_shrinks_with_the_hand(harness, ann):
    await harness.start_match(ann)
    await play_until_turn(harness, ann)
    row_counts = []
    while (panel := ann.panel).playable_cards:
        *card_rows, control_row = panel.rows
        scene = await panel.read_table_scene()
        assert [button.custom_id[-2:] for row in card_rows for button in row] == [card.code for card in scene.order]
        assert [button.label for button in control_row] == ["Hint", "Undo", "Menu", "Intermission: hide 🙈"]
        row_counts.append(len(card_rows))
        await ann.make_move()
    assert row_counts == sorted(row_counts, reverse=True) and row_counts[0] > row_counts[-1]


async def test_seventeen_cards_and_the_controls_fit(harness, ann):
    await harness.start_match(ann, players=3)
    assert sorted(len(row) for row in ann.panel.rows) == [4, 4, 4, 5, 5]


async def test_an_illegal_card_is_disabled_and_refused_with_the_rule(harness, ann, set_hands):
    set_hands(OPENING_HAND)
    await harness.start_match(ann)
    for code in "QD", "KD", "AD", "Pass":
        await ann.tap_button(code)
    assert ann.panel.playable_cards == ["2C"]
    await ann.tap_custom_id(ann.panel.card_buttons["2H"].custom_id, ann.panel)
    assert "⚠️ The 2 of clubs must open" in ann.last_private_text
    assert not harness.get_table(ann).board.plays


@pytest.mark.parametrize(("delay_seconds", "expected_card_count"), [(0.4, 12), (0.6, 11)])
async def test_a_tap_on_another_card_within_500_ms_of_a_play_does_nothing(
    harness, ann, monkeypatch, delay_seconds, expected_card_count
):
    monkeypatch.setattr("bot.displays.panel.DOUBLE_TAP_SECONDS", DOUBLE_TAP_SECONDS)
    await harness.start_match(ann)
    await play_until_turn(harness, ann)
    await ann.make_move()
    await harness.advance_time(delay_seconds)
    await ann.make_move()
    assert len(ann.panel.card_buttons) == expected_card_count and "⚠️" not in ann.panel.text


async def test_a_double_tap_plays_one_card(harness, ann):
    await harness.start_match(ann)
    await play_until_turn(harness, ann)
    panel = ann.panel
    await ann.tap_button(panel.playable_cards[0], panel)
    expected_board = harness.get_table(ann).board
    for button in panel.card_buttons.values():
        await ann.tap_custom_id(button.custom_id, panel)
    assert harness.get_table(ann).board == expected_board
    assert "⚠️" not in ann.last_private_text


@pytest.mark.parametrize(
    "custom_id",
    ["", "x", "2:play:1:1:QS", "1:dance:1:1:", "1:play:x:1:QS", "1:play:1:1:ZZ", "1:play:0:0:QS", "1:vote:1:0:x"],
)
async def test_a_malformed_id_is_answered_and_changes_nothing(harness, ann, custom_id):
    await harness.start_match(ann)
    table_before = harness.get_table(ann)
    await ann.tap_custom_id(custom_id, ann.panel)
    assert "don't recognise" in ann.last_private_text
    assert harness.get_table(ann) == table_before


@pytest.mark.parametrize("argument", ["", "9", "-1", "é", "9" * 30, "a=b", "level=x", "0.x"])
async def test_no_component_action_fails_on_an_invalid_argument(harness, ann, argument):
    await harness.start_match(ann)
    table = harness.get_table(ann)
    for action in ComponentAction:
        if not any(snapshot.controls for snapshot in ann.private_messages):  # Leave closes the panel.
            await ann.run_command()
        await ann.tap_custom_id(CustomId(action, table.id, 1, argument), ann.panel)
    assert not any("went wrong" in snapshot.text for snapshot in ann.private_messages)


async def test_a_button_of_an_unknown_match_says_so(harness, ann):
    await harness.start_match(ann)
    await ann.tap_custom_id("1:hand:999:0:", ann.panel)
    assert "no record" in ann.last_private_text


async def test_someone_elses_button_plays_nothing_and_shows_nothing(harness, ann, ben, cleo):
    await harness.start_match(ann, ben)
    panel, table_before = ann.panel, harness.get_table(ann)
    for other_player, reason in (ben, "somebody else's hand"), (cleo, "don't have a seat"):
        await other_player.tap_button(panel.playable_cards[0], panel)
        assert reason in other_player.last_private_text
    assert (ann.panel.text, ann.panel.raised_cards, harness.get_table(ann)) == (panel.text, [], table_before)


async def test_a_viewer_has_one_live_panel(harness, ann):
    await harness.start_match(ann)
    await harness.advance_time(2)
    first = ann.panel
    await ann.tap_button("My hand", harness.get_public_messages()[0])
    [second] = ann.private_messages
    assert second.id != first.id
    assert list(second.card_buttons) == list(first.card_buttons)


async def test_a_panel_reports_that_it_stopped_updating_and_a_tap_resumes_it_after_20_minutes(harness, ann):
    await harness.start_match(ann)
    await harness.advance_time(20 * 60)
    assert "No longer updating" in ann.last_private_text
    await ann.tap_button(code := ann.panel.playable_cards[0])
    assert ann.panel.raised_cards == [code]
    assert "No longer updating" not in ann.last_private_text


async def test_a_restart_mid_pass_keeps_the_chosen_cards_and_the_old_buttons(harness, ann, ben):
    await harness.start_match(ann, ben)
    old_panel = ann.panel
    await ann.tap_button(old_panel.playable_cards[0], old_panel)
    await ben.pass_three_cards()
    await harness.restart_bot(downtime_seconds=30)
    for code in old_panel.playable_cards[1:3]:
        await ann.tap_button(code, old_panel)
    await ann.tap_button("Pass")
    assert "Passed" in ben.last_private_text  # Ben's panel was edited with its stored token.
    assert harness.get_table(ann).record.hand.view(harness.get_table(ann).find_seat(1)).passed == tuple(
        sorted(map(Card.parse, old_panel.playable_cards[:3]))
    )


async def test_after_a_restart_mid_trick_the_computers_resume_automatically(harness, ann, set_hands):
    set_hands(OPENING_HAND)
    await harness.start_match(ann, speed="stately")
    for code in "QD", "KD", "AD", "Pass", "2C":
        await ann.tap_button(code)
    assert len(harness.get_table(ann).board.plays) == 1
    await harness.restart_bot()
    await harness.advance_time(10)
    assert "Your turn" in ann.last_private_text


@pytest.mark.parametrize(
    ("speed", "cards_shown"), [("stately", [1, 2, 3, 4]), ("brisk", [4]), ("off", [])], ids=lambda value: str(value)
)
async def test_each_speed_renders_the_expected_frames_of_a_trick(
    harness, ann, set_hands, fake_renderer, speed, cards_shown
):
    set_hands(OPENING_HAND)
    await harness.start_match(ann, speed=speed)
    for code in "QD", "KD", "AD", "Pass":
        await ann.tap_button(code)
    fake_renderer.scenes.clear()
    await ann.tap_button("2C")
    assert ("Your turn" in ann.last_private_text) == (speed == "off")
    await harness.advance_time(10)
    play_counts = [len(getattr(scene, "table", scene).board.plays) for scene in fake_renderer.scenes.values()]
    assert [count for count in play_counts if count <= 4] == cards_shown
    assert "Your turn" in ann.last_private_text


async def test_the_last_trick_is_autoplayed_and_the_summary_says_who_gave_the_queen_to_whom(harness, ann):
    await harness.start_match(ann)
    await harness.play_hand(ann)
    assert [move.actor for move in harness.get_table(ann).record.moves[-4:]] == [MoveSource.AUTOMATIC] * 4
    assert "gave the Q♠ to" in ann.last_private_text or "played the Q♠, and took her" in ann.last_private_text
    assert isinstance(await ann.panel.read_scene(), HandSummaryScene)


async def test_the_next_hand_waits_for_a_lone_player_and_the_summary_stays_under_the_menu(harness, ann):
    await harness.start_match(ann)
    await harness.play_hand(ann)
    summary = await ann.panel.read_scene()
    await harness.advance_time(600)
    for label in "Next hand", "Menu", "Last summary":
        await ann.tap_button(label)
    assert await ann.panel.read_scene() == summary
    await ann.tap_button("Menu")
    await ann.tap_button("Score sheet")
    assert sorted(ann.last_private_text.split("All")[1].split()[:4]) == sorted(map(str, summary.board.scores))


async def test_with_several_people_the_next_hand_comes_when_all_are_ready_or_after_20_seconds(harness, ann, ben):
    await harness.start_match(ann, ben)
    await harness.play_hand(ann, ben)
    await ann.tap_button("Next hand")
    await harness.advance_time(19)
    assert not ann.panel.card_buttons
    await harness.advance_time(2)
    assert ann.panel.card_buttons
    await harness.play_hand(ann, ben)
    await ann.tap_button("Next hand")
    await ben.tap_button("Next hand")
    assert ann.panel.card_buttons


async def test_suits_on_buttons_are_emojis_with_a_distinct_text_fallback(harness, ann, set_hands):
    set_hands(OPENING_HAND)
    await harness.start_match(ann)
    card_codes = ["2C", "5D", "2S", "2H"]
    assert [ann.panel.card_buttons[code].emoji.name for code in card_codes] == ["clubs", "diamonds", "spades", "hearts"]
    harness.env.inject_error("GET", "/applications/*/emojis", status=403, code=50001)
    await harness.restart_bot()
    assert [ann.panel.card_buttons[code].label[-1] for code in card_codes] == list("CDSH")


async def test_only_a_chosen_card_has_the_primary_style(harness, ann):
    await harness.start_match(ann)
    await ann.tap_button(code := ann.panel.playable_cards[0])
    primary_buttons = [
        control
        for snapshot in ann.visible_messages
        for control in snapshot.controls
        if control.style == discord.ButtonStyle.primary
    ]
    assert [button.custom_id[-2:] for button in primary_buttons] == [code]


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("李雷", "李雷"),
        ("🦊🦊", "🦊🦊"),
        ("**@everyone**", "\\*\\*@\u200beveryone\\*\\*"),
        ("<@123> <t:1:R>", "<\u200b@\u200b123\\> <\u200bt:\u200b1:\u200bR\\>"),
        ("[a](https://b)", "\\[a\\](https:\u200b//b)"),
        ("W" * 32, "W" * 19 + "…"),
        ("♠\u202eace", "\\♠ace"),
    ],
)
async def test_a_name_is_escaped_and_pings_nobody(harness, name, expected):
    lobby = await harness.create_player(name, username="someone").run_command()
    assert f"**{expected}**" in lobby.message.content
    assert not lobby.message.mention_everyone
    assert not harness.get_pinged_ids()


async def test_an_old_notice_hides_neither_a_missed_turn_nor_the_stopped_updating_notice(harness, ann, ben):
    await harness.start_match(ann, ben, clock=30)
    for code in ann.panel.playable_cards[:4]:
        await ann.tap_button(code)
    await ben.pass_three_cards()
    await harness.advance_time(61)
    assert "Time ran out" in ann.last_private_text
    await harness.advance_time(15 * 60)
    assert "No longer updating" in ann.last_private_text


async def test_a_nickname_is_shown_only_at_its_own_servers_table(harness, ann, ben):
    await harness.start_match(ann, ben)
    other_guild = harness.env.create_guild("Elsewhere")
    nicknamed_ann = Player(
        harness, other_guild.add_member(ann.actor.user, nick="Queenie"), other_guild.create_text_channel("cards")
    )
    assert "Queenie" in (await nicknamed_ann.run_command()).text
    await ben.pass_three_cards()
    assert "Waiting for Ann" in ben.last_private_text
