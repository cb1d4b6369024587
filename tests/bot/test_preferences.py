"""Personal settings, highlight scenes and the Intermission."""

import pytest

from bot.ui.options import PERSONAL_OPTIONS, TABLE_OPTIONS
from data.people import IntermissionTheme
from hearts import deal_code
from hearts.options import PlaySpeed, TableOptions
from hearts.rules import Direction
from render.intermission import IntermissionScene
from render.scenes import CardStyle, HandHighlight, HighlightScene
from tests.helpers import build_deal

SHOOTER_HAND = "2C AC KC QC JC TC 9C 8C 7C 6C 5C 4C 3C"  # All 13 clubs: leads and wins every trick.


async def set_option(player, name, label):
    await player.select_options(
        "Choose what" if player.panel.has_control("Choose what") else player.panel.enabled_labels[0], name
    )
    await player.tap_button(label, player.panel)


@pytest.mark.parametrize("option", PERSONAL_OPTIONS, ids=lambda option: option.name)
async def test_every_setting_accepts_and_saves_each_of_its_values(harness, ann, option):
    await ann.run_command("hearts-settings")
    for value, label in option.labels.items():
        await set_option(ann, option.name, label)
        person = await harness.bot.services.user_cache.fetch_person(1)
        assert getattr(person.options if option.name == "speed" else person.preferences, option.name) == value


@pytest.mark.parametrize("option", TABLE_OPTIONS, ids=lambda option: option.name)
async def test_every_table_option_takes_each_of_its_values(harness, ann, option):
    await ann.run_command()
    await ann.tap_button("Options")
    for value, label in option.labels.items():
        if option.name == "players" and value == 7:
            await set_option(ann, "game", "Cancellation")
        await set_option(ann, option.name, label)
        assert getattr(harness.get_table(ann).options, option.name) == value


async def test_settings_change_my_hand_at_once_and_nobody_elses(harness, ann, ben):
    await harness.start_match(ann, ben)
    before = list(ann.panel.card_buttons)
    await ann.tap_button("Menu")
    await ann.tap_button("My settings")
    changes = {"four_colours": "On", "large_cards": "Large", "plain_courts": "Classic", "high_first": "High to low"}
    for name, label in {**changes, "suit_order": "Hearts, spades"}.items():
        await set_option(ann, name, label)
    assert (await ann.panel.read_scene()).card_style == CardStyle(True, True, True)
    await ann.tap_button("My hand", ann.panel)
    assert list(ann.panel.card_buttons) == before[::-1]
    assert (await ann.panel.read_scene()).card_style == CardStyle(True, True, True)
    assert {button.emoji.name for code, button in ann.panel.card_buttons.items() if code[1] == "C"} == {"clubs_4c"}
    assert (await ben.panel.read_scene()).card_style == CardStyle()


async def test_a_table_uses_its_hosts_speed(harness, ann, ben):
    await harness.start_match(ann, ben)
    match_id = harness.get_table(ann).id
    for player, expected in (ben, PlaySpeed.OFF), (ann, PlaySpeed.STATELY):
        await player.run_command("hearts-settings")
        await set_option(player, "speed", "Stately")
        assert (await harness.load_table(match_id)).options.speed == expected


async def test_with_tap_twice_the_first_tap_raises_and_the_second_plays(harness, ann):
    await ann.run_command("hearts-settings")
    await set_option(ann, "tap_twice", "On")
    await harness.start_match(ann)
    await ann.pass_three_cards()
    panel = ann.panel
    await ann.tap_button(code := panel.playable_cards[0], panel)
    assert ann.panel.raised_cards == [code]
    await ann.tap_button(code, panel)
    assert code not in ann.panel.card_buttons


@pytest.fixture(autouse=True)
def no_sure_winner(monkeypatch):
    """Disable the automatic claim, which would play `SHOOTER_HAND` out with no highlights."""
    monkeypatch.setattr("hearts.table.forced_moves.find_remaining_tricks_winner", lambda hand: None)


async def play_moon_hand(harness, player, speed):
    await player.run_command("hearts-settings")
    await set_option(player, "speed", speed)
    code = deal_code.encode_deal_code(deal_code.SharedDeal(TableOptions(), build_deal(SHOOTER_HAND), Direction.HOLD, 0))
    await player.run_command("hearts-replay", code=code)
    await harness.play_hand(player, every_tap=True)
    return [scene for scene in harness.fake_renderer.scenes.values() if isinstance(scene, HighlightScene)]


async def test_the_first_heart_the_queen_and_a_moon_are_highlighted(harness, ann):
    highlights = await play_moon_hand(harness, ann, "Stately")
    assert {scene.highlight for scene in highlights} == set(HandHighlight) - {HandHighlight.MOON_STOPPED}
    assert (await ann.panel.read_scene()).animated
    assert "You shot the moon!" in ann.last_private_text


async def test_speed_off_highlights_only_the_moon_without_animation(harness, ann):
    highlights = await play_moon_hand(harness, ann, "Off")
    assert [(scene.highlight, scene.animated) for scene in highlights] == [(HandHighlight.MOON, False)]


async def test_a_highlight_has_its_text_and_does_not_block_my_turn(harness, ann):
    await harness.start_match(ann, speed="brisk")
    await harness.play_until(
        ann, condition=lambda: "Hearts are broken!" in ann.last_private_text and bool(ann.panel.playable_cards)
    )
    assert (await ann.panel.read_scene()).highlight == HandHighlight.HEARTS_BROKEN


async def test_the_intermission_hides_everything_and_restores_the_hand_unchanged(harness, ann):
    await harness.start_match(ann)
    await ann.tap_button(ann.panel.playable_cards[0])
    before = ann.panel
    await ann.tap_button("Intermission")
    await harness.advance_time(2)
    assert await ann.panel.read_scene() == IntermissionScene(IntermissionTheme.SPREADSHEET)
    for snapshot in ann.visible_messages:
        files = [f"{attachment.filename} {attachment.description}" for attachment in snapshot.message.attachments]
        visible_text = " ".join([snapshot.text, *snapshot.enabled_labels, *files]).lower()
        assert not any(word in visible_text for word in ("heart", "hand", "card", "pass", "♥", "table"))
    await harness.restart_bot(downtime_seconds=3600)
    await ann.tap_button("Open", ann.panel)
    assert (ann.last_private_text, ann.panel.raised_cards) == (before.text, before.raised_cards)
    await harness.advance_time(4)
    assert harness.get_public_messages()[0].has_control("My hand")


async def test_no_update_or_reminder_replaces_the_intermission_but_the_turn_timer_runs(harness, ann, ben):
    await harness.start_match(ann, ben, clock=30)
    await ann.tap_button("Intermission")
    intermission_text = ann.last_private_text
    await ben.pass_three_cards()
    await ben.send_chat(6)
    await harness.advance_time(61)
    assert not harness.get_table(ben).board.passing
    await harness.advance_time(20 * 60)
    assert ann.last_private_text == intermission_text
    assert ann.actor.id not in harness.get_pinged_ids()


async def test_the_queen_highlight_takes_precedence_over_a_heart_in_the_same_trick(harness, ann):
    highlights = await play_moon_hand(harness, ann, "Brisk")
    assert highlights[0].highlight == HandHighlight.QUEEN
    assert any(card.code[1] == "H" for _, card in highlights[0].table.board.tricks[-1])
